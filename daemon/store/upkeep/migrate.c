/*
 * From SQLite to PostgreSQL under the same name. The order is copy, retire the source, bring the copy to life: so the
 * two are never both live, wherever it is cut off.
 */
#include <unistd.h>

#include "store/folder.h"
#include "store/upkeep/copy.h"

/* The source was retired by an earlier run. Only the copy that that run made may take its place. */
static bool find_copy(struct sql *target, struct ledger_row *ledger, struct ledger_report *report, struct error *error)
{
    struct ledger_row found;
    sql_begin(target, SQL_READ);
    bool is_copy = ledger_row_find(target, &found) && strcmp(found.name, ledger->name) == 0;
    if (is_copy && found.state == LEDGER_LIVE)
        sql_fail(target, STORE_UNAVAILABLE, "the store is in this database already; start the daemon with --database");
    else if (!is_copy || found.size != ledger->size)
        sql_fail(target, STORE_UNAVAILABLE, "the store was migrated to another database, and is retired");
    ledger_describe(target, ledger, report);
    return sql_commit(target, error) == STORE_OK;
}

static bool move_store(struct sql *source, struct sql *target, struct ledger_row *ledger, struct ledger_report *report,
                       struct error *error)
{
    if (ledger->state != LEDGER_LIVE && ledger->state != LEDGER_RETIRED)
        return fail(error, "%s", ledger_refusal(ledger));
    bool is_copied = ledger->state == LEDGER_RETIRED ? find_copy(target, ledger, report, error)
                                                     : copy_store(source, target, ledger, report, error) &&
                                                           ledger_change_state(source, ledger, LEDGER_RETIRED, error);
    return is_copied && ledger_change_state(target, ledger, LEDGER_LIVE, error);
}

bool store_migrate(const struct store_options *options, struct ledger_report *report, struct error *error)
{
    struct store_options embedded = {.folder = options->folder};
    struct ledger_row ledger;
    struct sql *target = folder_connect(options, SQL_WRITE, error);
    int lock = target ? folder_lock(&embedded, error) : -1;
    struct sql *source = lock >= 0 ? folder_inspect(&embedded, SQL_WRITE, &ledger, error) : NULL;
    bool is_moved = source && move_store(source, target, &ledger, report, error);
    sql_close(source);
    sql_close(target);
    if (lock >= 0)
        close(lock);
    return is_moved;
}
