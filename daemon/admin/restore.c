#include "admin/upkeep.h"

static int restore(struct call *call, const struct store_options *options)
{
    struct ledger_report report = {0};
    bool is_done = store_restore(call->operands[0], options, &report, &call->error);
    return finish_with_ledger(call, is_done,
                              "Restored under a new ledger name. Publish the new key; earlier receipts and "
                              "certificates still hold.",
                              &report);
}

static int run(struct call *call)
{
    return run_on_store(call, restore);
}

const struct command restore_command = {
    .name = "restore",
    .operands = "BACKUP",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "make a store from a backup, under a new ledger name",
    .description = "The key and the tree stay the same. The name changes, because the old ledger may have grown after\n"
                   "the backup was made, and one name must never have two histories. No store is overwritten.",
    .example = "jinhuad restore --data /var/lib/jinhua /var/backups/jinhua/2027-03-03T030000.000Z",
    .options = (const struct option_spec[]){STORE_OPTIONS, {0}},
    .run = run,
};
