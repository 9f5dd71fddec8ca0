/* The parts of fsck. They all read one snapshot. */
#ifndef JINHUA_STORE_UPKEEP_CHECK_H
#define JINHUA_STORE_UPKEEP_CHECK_H

#include "store/schema.h"
#include "store/upkeep.h"

struct check {
    struct sql *sql;
    struct ledger_row ledger;
    struct check_report *report;
};

/* As store_check, but against a checkpoint from elsewhere, unless that is NULL. */
bool check_store(const struct store_options *options, const struct checkpoint *known, struct check_report *report,
                 struct error *error);

void check_fault(struct check *check, const char *format, ...) __attribute__((format(printf, 2, 3)));

/*
 * Hashes every leaf again, and makes the tree and the derived tables anew in a temporary database, with the code that
 * a commit uses. They must equal the stored ones row for row, and the tree must extend the checkpoint.
 */
void check_by_rebuilding(struct check *check, const struct checkpoint *checkpoint);

#endif
