/* Which games a referee or a checker may still need to replay. */
#ifndef JINHUA_STORE_REMOVAL_SPARING_H
#define JINHUA_STORE_REMOVAL_SPARING_H

#include "ledger/summary.h"
#include "store/damage.h"
#include "store/removal/leaf_set.h"

/* Zero knows of nothing yet. Both functions learn more between transactions. */
struct sparing {
    int64_t next_table;
    struct leaf_set certified; /* games */
    struct leaf_set events;    /* the index keys of those that were looked at */
    struct leaf_set held;      /* latest verdicts */
};

/* Takes in the tables that were certified since the last call. */
bool sparing_learn_tables(struct sparing *sparing, struct sql *sql, struct error *error);

/* Takes in the games that the event's standings hold, once. */
bool sparing_learn_event(struct sparing *sparing, struct sql *sql, const char *event, struct error *error);

/* Whether the game is held for a reason that needs no look at the rest of its event. */
bool is_held_by_itself(const struct game_row *game, const struct summary *summary);

void sparing_free(struct sparing *sparing);

#endif
