/* What the commands that work on a store share. */
#ifndef JINHUA_ADMIN_UPKEEP_H
#define JINHUA_ADMIN_UPKEEP_H

#include "admin/commands.h"
#include "server/config.h"
#include "store/upkeep.h"

/* Finds the store from the options and the config file, and returns what `work` returns. */
int run_on_store(struct call *call, int (*work)(struct call *call, const struct store_options *options));

/* Prints the ledger if `is_done`, or else call->error. Frees the report, and returns the exit status. */
int finish_with_ledger(struct call *call, bool is_done, const char *heading, struct ledger_report *report);

/* For a check_report. */
void print_fault(const char *description);

#endif
