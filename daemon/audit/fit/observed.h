/* What a body of games shows of its house rules: for each hand, the little that the rules bear on. */
#ifndef JINHUA_AUDIT_FIT_OBSERVED_H
#define JINHUA_AUDIT_FIT_OBSERVED_H

#include "record/record.h"
#include "rules/game.h"

enum { NO_FINDING = -1 };

/* Tiles with a winning reading. Tiles are counted as if none were dead. */
struct observed_win {
    struct win win;
    int tiles_left;
};

struct observed_hand {
    uint32_t game;   /* from 0 */
    uint16_t number; /* 0 for a fault outside any hand */
    int8_t fault;    /* a finding that no house rule takes away, or NO_FINDING */
    bool allows_dealer_keeps[2];
    bool has_free_timeout, is_won_on_wild, is_drawn, is_won;
    uint8_t spare_tiles; /* the most that could have been dead */

    /* First the wins that the host passed over, which the rules must not allow; then the one that it paid, if any. */
    uint8_t passed_wins;
    uint32_t first_win;
    int64_t paid;
};

/* Zero is an empty body. */
struct observed {
    uint32_t game_count;
    struct observed_hand *hands;
    size_t hand_count, hand_capacity;
    struct observed_win *wins;
    size_t win_count, win_capacity;

    /* How often the two rules that only allow something could have been used. */
    uint64_t timeouts, winning_wild_discards;
};

/* Takes no notice of the rules that the record declares, or of its signatures. Unfinished hands are left out. */
void observed_add(struct observed *body, const struct record *record);
void observed_free(struct observed *body);

/*
 * A finding that the hand would get under these rules, or NO_FINDING. The first half looks only at the rules of play:
 * dealer_keeps, dead_tiles, free_timeouts and win_on_wild. The second looks at the wins.
 */
int observed_play_finding(const struct observed_hand *hand, const struct house_rules *rules);
int observed_win_finding(const struct observed *body, const struct observed_hand *hand,
                         const struct house_rules *rules);

/* False if the tiles do not win under these rules. */
bool observed_score(const struct observed_win *observed, const struct house_rules *rules, struct score *score);

#endif
