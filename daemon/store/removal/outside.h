/* Erasing a person from the free text that a store keeps outside the ledger. */
#ifndef JINHUA_STORE_REMOVAL_OUTSIDE_H
#define JINHUA_STORE_REMOVAL_OUTSIDE_H

#include "store/removal/traces.h"

/* Counts the rows that it changes, or would change unless it `acts`. A note on the person's game goes whole. */
uint64_t erase_from_notes(struct sql *sql, struct traces *traces, bool acts);

/* Files an erasure's reason under its alias, with the person taken out. */
void keep_reason(struct sql *sql, const struct person *person, struct instant time, const char *reason);

#endif
