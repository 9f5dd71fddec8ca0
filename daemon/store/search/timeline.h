/*
 * A search's candidates in the order of their `started`, latest first. The index lists games in the order of receipt,
 * so they are taken a period at a time and sorted. A period with too many is split: half a year with 9,000 candidates
 * into its 16 periods of 12 days, the latest of those, with 500, into 16 of 18 hours, and those have 30 each to sort.
 */
#ifndef JINHUA_STORE_SEARCH_TIMELINE_H
#define JINHUA_STORE_SEARCH_TIMELINE_H

#include "store/lookup.h"
#include "store/search/criteria.h"

/* Games that started together are in the order of their receipt. */
struct start {
    struct instant started;
    int64_t game;
};

struct timeline {
    struct lookup *lookup;
    const struct criteria *criteria;
    struct start latest; /* no game after it is wanted */
    int level;
    struct key_range unread[PERIOD_LEVELS]; /* the periods still to be taken, of this level and those above */
    struct start *starts;                   /* those of the period in hand */
    size_t count, capacity, next;
};

/* Begins at the game `first`, or at the latest if that is NO_GAME. False if there is no such game; free it even so. */
bool timeline_open(struct timeline *timeline, struct lookup *lookup, const struct criteria *criteria, int64_t first);

/* NO_GAME at the end. */
int64_t timeline_next(struct timeline *timeline);

void timeline_free(struct timeline *timeline);

#endif
