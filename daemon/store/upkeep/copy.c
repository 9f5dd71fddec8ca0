#include "store/upkeep/copy.h"

#include "store/tree.h"

/* Committing now and then keeps the target's log small. */
enum { BYTES_PER_COMMIT = 16 << 20 };

struct copy {
    struct sql *source, *target;
    const struct schema_table *table;
    size_t uncommitted_bytes;
};

bool ledger_describe(struct sql *sql, struct ledger_row *ledger, struct ledger_report *report)
{
    if (!ledger_row_read(sql, ledger))
        return false;
    buffer_clear(&report->verifier_key);
    verifier_write(&report->verifier_key, ledger->name, ledger->key);
    report->size = ledger->size;
    struct tree tree;
    tree_open(&tree, sql, ledger->size);
    tree_root(&tree, ledger->size, report->root);
    bool is_read = sql_wait(sql);
    tree_close(&tree);
    return is_read;
}

/* The source's transaction carries the failure of either side. */
static void commit_target(struct copy *copy)
{
    struct error error = {0};
    enum store_status status = sql_commit(copy->target, &error);
    if (status != STORE_OK)
        sql_fail(copy->source, status, "%s", error.text);
    copy->uncommitted_bytes = 0;
}

static void copy_row(void *context, struct sql_values row)
{
    struct copy *copy = context;
    sql_send(copy->target, copy->table->insert, row, NULL, NULL);
    for (size_t i = 0; i < row.count; i++)
        copy->uncommitted_bytes += sizeof(int64_t) + row.items[i].length;
    if (copy->uncommitted_bytes >= BYTES_PER_COMMIT) {
        commit_target(copy);
        sql_begin(copy->target, SQL_WRITE);
    }
}

static bool prepare_target(struct sql *target, const struct ledger_row *ledger)
{
    struct ledger_row found;
    if (!ledger_row_find(target, &found))
        return false;
    if (!found.version) {
        struct ledger_row made = *ledger;
        made.version = 0;
        schema_upgrade(target, &made, ledger->version);
    } else if (found.state == LEDGER_ARRIVING && found.version == ledger->version &&
               strcmp(found.name, ledger->name) == 0) {
        for (const struct schema_table *table = schema_tables(ledger->version); table->name; table++)
            sql_send(target, table->clear, SQL_NO_VALUES, NULL, NULL);
    } else {
        sql_fail(target, STORE_UNAVAILABLE, "there is a store there already; use an empty folder or database");
    }
    return sql_wait(target);
}

static void compare_target(struct sql *target, const struct ledger_report *original)
{
    struct ledger_row ledger;
    struct ledger_report copied = {0};
    if (ledger_describe(target, &ledger, &copied) &&
        (copied.size != original->size || memcmp(copied.root, original->root, HASH_SIZE) != 0))
        sql_fail(target, STORE_UNAVAILABLE, "the copy's root differs from the original's");
    buffer_free(&copied.verifier_key);
}

static void copy_tables(struct copy *copy, const struct ledger_row *ledger, const struct ledger_report *report)
{
    sql_begin(copy->target, SQL_WRITE);
    if (prepare_target(copy->target, ledger)) {
        for (copy->table = schema_tables(ledger->version); copy->table->name; copy->table++) {
            sql_send(copy->source, copy->table->select, SQL_NO_VALUES, copy_row, copy);
            sql_wait(copy->source);
        }
    }
    if (sql_wait(copy->source))
        compare_target(copy->target, report);
    commit_target(copy);
}

bool copy_store(struct sql *source, struct sql *target, struct ledger_row *ledger, struct ledger_report *report,
                struct error *error)
{
    sql_begin(source, SQL_READ);
    if (ledger_describe(source, ledger, report) &&
        (ledger->state != LEDGER_ARRIVING || ledger_require_live(source, ledger))) {
        ledger->state = LEDGER_ARRIVING;
        copy_tables(&(struct copy){.source = source, .target = target}, ledger, report);
    }
    return sql_commit(source, error) == STORE_OK;
}

bool ledger_change_state(struct sql *sql, struct ledger_row *ledger, enum ledger_state state, struct error *error)
{
    ledger->state = state;
    sql_begin(sql, SQL_WRITE);
    ledger_row_write(sql, ledger);
    return sql_commit(sql, error) == STORE_OK;
}
