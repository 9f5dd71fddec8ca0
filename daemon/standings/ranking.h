/* The last step of table_make: from games and their treatments to ranked rows. */
#ifndef JINHUA_STANDINGS_RANKING_H
#define JINHUA_STANDINGS_RANKING_H

#include "standings/table.h"

/* Fills in the standings. Fails if an account's points pass what JSON holds exactly. */
bool standings_make(struct table *table, struct error *error);

/* Orders and ranks the rows again, after a change to their statistics. */
void standings_rank(struct table *table);

/* SEAT_NONE for a tie. A seat that resigned has lost even if it was ahead, unless a referee set other points. */
static inline int seat_that_lost(const int64_t points[SEAT_COUNT], enum ending ending, const struct ruling *ruling)
{
    int resigner = !ruling || ruling->decision == DECISION_ACCEPT ? ending_resigner(ending) : SEAT_NONE;
    if (resigner != SEAT_NONE)
        return resigner;
    return points[0] == points[1] ? SEAT_NONE : points[1] < points[0];
}

/* For a game that counts: 1 if the seat won it, -1 if it lost, and 0 for a tie. */
int game_outcome(const struct table_game *game, int seat);

/* Whether a game adds to the statistics of hands. One that counts with a referee's points does not. */
bool game_adds_hands(const struct table_game *game);

/* Those statistics. A verdict's leaf holds none of them. */
enum { HAND_STAT_COUNT = 6 };
extern const enum statistic hand_statistics[HAND_STAT_COUNT];

#endif
