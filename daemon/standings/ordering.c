/* Putting a table's rows in order, and giving them their ranks. */
#include <stdlib.h>
#include <string.h>

#include "standings/numbering.h"
#include "standings/ranking.h"

/* The greater comes first. */
static int64_t merit_of(const struct standing *row, enum rank_key key)
{
    static const struct {
        enum statistic statistic;
        int sign;
    } measures[RANK_KEY_COUNT] = {
        [RANK_POINTS] = {.statistic = STAT_POINTS, .sign = 1},
        [RANK_WON] = {.statistic = STAT_WON, .sign = 1},
        [RANK_HANDS_WON] = {.statistic = STAT_HANDS_WON, .sign = 1},
        [RANK_HEAD_TO_HEAD] = {.sign = 0}, /* add_head_to_head counts it */
        [RANK_SELF_DRAWS] = {.statistic = STAT_SELF_DRAWS, .sign = 1},
        [RANK_BEST_DOUBLES] = {.statistic = STAT_BEST_DOUBLES, .sign = 1},
        [RANK_LOST] = {.statistic = STAT_LOST, .sign = -1},
        [RANK_DEALT_IN] = {.statistic = STAT_DEALT_IN, .sign = -1},
        [RANK_TIMEOUTS] = {.statistic = STAT_TIMEOUTS, .sign = -1},
    };
    return measures[key].sign * row->stats[measures[key].statistic];
}

/*
 * Wins less losses, in the games among rows that still share a rank. If A, B and C share one, and A beat B and C, and B
 * beat C, they get 2, 0 and -2. Had C beaten A, all would get 0, and the next key would decide.
 */
static void add_head_to_head(struct table *table)
{
    struct numbering places = {0};
    for (size_t i = 0; i < table->standing_count; i++)
        number_of(&places, table->standings[i].player.account);
    for (const struct table_game *game = table->games; game < table->games + table->game_count; game++) {
        if (!game->points || is_bye(game))
            continue;
        struct standing *first = &table->standings[number_of(&places, game->players[0].account)];
        struct standing *second = &table->standings[number_of(&places, game->players[1].account)];
        if (first->rank != second->rank)
            continue;
        first->merit += game_outcome(game, 0);
        second->merit += game_outcome(game, 1);
    }
    numbering_free(&places);
}

static int by_rank_and_merit(const struct standing *a, const struct standing *b)
{
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->merit < b->merit) - (a->merit > b->merit);
}

static int by_rank_merit_and_account(const void *first, const void *second)
{
    const struct standing *a = first;
    const struct standing *b = second;
    int order = by_rank_and_merit(a, b);
    return order ? order : strcmp(a->player.account, b->player.account);
}

/* Rows that are still equal share the rank of the first of them, and the next row skips as many: 1, 2, 2, 4. */
static void split_ranks(struct standing *rows, size_t count)
{
    qsort(rows, count, sizeof *rows, by_rank_merit_and_account);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && by_rank_and_merit(&rows[first], &rows[end]) == 0)
            end++;
        for (size_t i = first; i < end; i++)
            rows[i].rank = (int64_t)first + 1;
    }
}

void standings_rank(struct table *table)
{
    struct rank_order order = rank_order_in_force(&table->options->rank_by);
    struct standing *rows = table->standings;
    size_t count = table->standing_count;
    for (size_t i = 0; i < count; i++)
        rows[i].rank = rows[i].is_disqualified ? 2 : 1;
    for (int step = 0; count && step < order.count; step++) {
        for (size_t i = 0; i < count; i++)
            rows[i].merit = merit_of(&rows[i], order.keys[step]);
        if (order.keys[step] == RANK_HEAD_TO_HEAD)
            add_head_to_head(table);
        split_ranks(rows, count);
    }
    for (size_t i = 0; i < count; i++)
        if (rows[i].is_disqualified)
            rows[i].rank = NO_RANK;
}
