/* Erasing a person from what a store keeps outside the ledger. */
#ifndef JINHUA_STORE_REMOVAL_OUTSIDE_H
#define JINHUA_STORE_REMOVAL_OUTSIDE_H

#include "store/removal/traces.h"

/* Each counts the rows that it changes, or would change unless it `acts`. A note on the person's game goes whole. */
uint64_t erase_from_notes(struct sql *sql, struct traces *traces, bool acts);

/* In events' settings and in published standings, the entrant becomes the alias, with no keys. */
uint64_t erase_from_rosters(struct sql *sql, struct traces *traces, bool acts);

/* Files an erasure's reason under its alias, with the person taken out. */
void keep_reason(struct sql *sql, const struct person *person, struct instant time, const char *reason);

#endif
