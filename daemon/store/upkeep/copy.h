/* Copying a store row by row, between any two databases. */
#ifndef JINHUA_STORE_UPKEEP_COPY_H
#define JINHUA_STORE_UPKEEP_COPY_H

#include "store/schema.h"
#include "store/upkeep.h"

/* Within a transaction, reads the ledger's row and describes the ledger. */
bool ledger_describe(struct sql *sql, struct ledger_row *ledger, struct ledger_report *report);

/*
 * Copies one snapshot into a database that is empty, or holds an unfinished copy of the same ledger. The copy is left
 * as LEDGER_ARRIVING, and `ledger` is its row.
 */
bool copy_store(struct sql *source, struct sql *target, struct ledger_row *ledger, struct ledger_report *report,
                struct error *error);

/* Writes the ledger's row with a new state, in a transaction of its own. */
bool ledger_change_state(struct sql *sql, struct ledger_row *ledger, enum ledger_state state, struct error *error);

#endif
