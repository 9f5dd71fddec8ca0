/* Entering leaves, with all that follows from them. A commit adds to a store with this, and fsck makes one anew. */
#ifndef JINHUA_STORE_WRITING_DERIVE_H
#define JINHUA_STORE_WRITING_DERIVE_H

#include "store/tree.h"
#include "store/writing/item.h"

struct event_tally {
    char name[TEXT_MAX + 1];
    int64_t games, flagged, earliest, latest;
    int64_t game_sum, result_sum; /* see store/damage.h */
};

/* Start with the tree alone. An event's row is written once for many games, since PostgreSQL keeps every version. */
struct derivation {
    struct tree *tree;
    int64_t received; /* for the games that follow, in milliseconds */
    struct event_tally tallies[32];
    size_t tally_count;
};

/*
 * Each item goes through these steps in order, with a wait after each. The first finds what is stored on its subject,
 * which may make it a duplicate; a duplicate takes no second step.
 */
void derive_look_up(struct sql *sql, struct item *item);
void derive_append(struct derivation *derivation, struct item *item);
void derive_conflicts(struct sql *sql, struct item *item);

/* Whether an item that was looked up is about a game that is not stored. */
bool item_lacks_game(const struct item *item);

/* Writes what was held back. */
void derive_finish(struct derivation *derivation);

#endif
