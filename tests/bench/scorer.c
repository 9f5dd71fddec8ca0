/* Prints the nanoseconds that the best score of a random winning hand takes, for 0, 1, 2 and 3 wildcards. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../unit/hands.h"
#include "base/memory.h"

/* Each hand is scored once, so the branch predictor cannot learn them. */
enum { HANDS = 200000, WILDS_MAX = 3 };

int main(void)
{
    uint64_t state = (uint64_t)time(NULL);
    struct win *wins = allocate(HANDS, sizeof *wins);
    struct house_rules rules;
    house_rules_init(&rules);
    int won = 0;
    for (int wilds = 0; wilds <= WILDS_MAX; wilds++) {
        for (int i = 0; i < HANDS; i++)
            wins[i] = random_hand(&state, wilds, false);
        struct score score;
        clock_t start = clock();
        for (int i = 0; i < HANDS; i++)
            won += hand_score(&wins[i], &rules, &score, NULL);
        printf("%s%.1f", wilds ? ", " : "[", (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / HANDS);
    }
    puts("]");
    free(wins);
    return won == (WILDS_MAX + 1) * HANDS ? EXIT_SUCCESS : EXIT_FAILURE;
}
