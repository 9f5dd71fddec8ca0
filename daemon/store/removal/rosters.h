/* The rosters that a store keeps, in events' settings and in published standings, as an erasure needs them. */
#ifndef JINHUA_STORE_REMOVAL_ROSTERS_H
#define JINHUA_STORE_REMOVAL_ROSTERS_H

#include "ledger/summary.h"
#include "standings/roster.h"
#include "store/removal/traces.h"

/* Zero is an empty list. */
struct stored_rosters {
    struct stored_roster {
        uint8_t event[HASH_SIZE]; /* the hash of its name */
        struct roster roster;
    } * items;
    size_t count, capacity;
};

void stored_rosters_read(struct stored_rosters *rosters, struct sql *sql);
void stored_rosters_free(struct stored_rosters *rosters);

/* By the roster in the settings of the game's event, or failing that by one that was published for it. */
bool stored_rosters_admit(const struct stored_rosters *rosters, const struct summary *game, int seat);

/* The entrant becomes the alias, with no keys. Counts the rosters that it changes, or would change unless it `acts`. */
uint64_t erase_from_rosters(struct sql *sql, struct traces *traces, bool acts);

#endif
