#include "admin/upkeep.h"
#include "store/folder.h"

static int migrate(struct call *call, const struct store_options *options)
{
    struct ledger_report report = {0};
    bool is_done = uses_postgres(options)
                       ? store_migrate(options, &report, &call->error)
                       : fail(&call->error, "give --database, the PostgreSQL database to move the store into");
    return finish_with_ledger(call, is_done, "Migrated. The SQLite store is retired; start the daemon with --database.",
                              &report);
}

static int run(struct call *call)
{
    return run_on_store(call, migrate);
}

const struct command migrate_command = {
    .name = "migrate",
    .summary = "move the SQLite store into an empty PostgreSQL database",
    .description = "Stop the daemon first. The ledger keeps its name and root, so every receipt still holds, and the\n"
                   "SQLite store is retired. If the command is cut off, run it again.",
    .example = "jinhuad migrate --data /var/lib/jinhua --database postgresql://jinhua@db.example.com/jinhua",
    .options = (const struct option_spec[]){STORE_OPTIONS, {0}},
    .run = run,
};
