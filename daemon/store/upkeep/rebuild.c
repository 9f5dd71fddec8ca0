#include "base/hex.h"
#include "store/signing.h"
#include "store/upkeep/check.h"
#include "store/writing/derive.h"

struct rebuild {
    struct check *check;
    struct sql *scratch;
    struct tree tree;
    struct derivation derivation;
    uint64_t next_leaf;
    bool has_gap; /* a leaf could not be entered, so all that follows from the leaves would differ */
    const struct schema_table *table;
    const char *remove; /* takes a row of that table as the checked store has it */
};

static bool item_from_row(struct item *item, struct sql_values *row, struct error *error)
{
    int64_t kind = row_integer(row);
    struct sql_value body = row_value(row);
    bool has_record = row_integer(row);
    if (kind < 0 || kind >= LEAF_KIND_COUNT)
        return fail(error, "it is of no known kind");
    item->kind = kind == LEAF_VERDICT && has_record ? ITEM_GAME : item_kind_of((enum leaf_kind)kind);
    item->is_anew = true; /* a referee may enter again what was displaced or withdrawn */
    buffer_add(&item->body, body.bytes, body.length);
    return item_describe(item, error);
}

static bool tile_vouches(struct sql_value tile, uint64_t index, const struct item *item, struct error *error)
{
    if (tile_has(tile, (int64_t)index, item->leaf_hash))
        return true;
    if (item->kind == ITEM_RESULT || item->kind == ITEM_DIRECTIVE)
        return fail(error, "it does not have the hash that the tree has for it");
    return fail(error, "it names %s, and does not have the hash that the tree has for it",
                hex_of(item->subject, HASH_SIZE).text);
}

static bool enter_item(struct rebuild *rebuild, struct item *item, struct error *error)
{
    derive_look_up(rebuild->scratch, item);
    if (item_lacks_game(item))
        return fail(error, "game %s has no record", hex_of(item->subject, HASH_SIZE).text);
    if (item->outcome.is_duplicate)
        return fail(error, "it repeats leaf %llu", (unsigned long long)item->outcome.leaf);
    derive_append(&rebuild->derivation, item);
    derive_conflicts(rebuild->scratch, item);
    return true;
}

static void take_leaf(void *context, struct sql_values row)
{
    struct rebuild *rebuild = context;
    uint64_t index = (uint64_t)row_integer(&row);
    if (index != rebuild->next_leaf) {
        check_fault(rebuild->check, "leaves %llu to %llu are missing", (unsigned long long)rebuild->next_leaf,
                    (unsigned long long)index - 1);
        rebuild->has_gap = true;
    }
    rebuild->next_leaf = index + 1;
    rebuild->derivation.received = row_integer(&row);
    struct item item = {0};
    struct error error = {0};
    if (!item_from_row(&item, &row, &error) || !tile_vouches(row_value(&row), index, &item, &error) ||
        (!rebuild->has_gap && !enter_item(rebuild, &item, &error))) {
        check_fault(rebuild->check, "leaf %llu is damaged: %s", (unsigned long long)index, error.text);
        rebuild->has_gap = true;
    }
    item_free(&item);
}

static void report_row(struct rebuild *rebuild, const char *complaint, struct sql_values row)
{
    struct buffer text = {0};
    for (size_t i = 0; i < row.count; i++) {
        const struct sql_value *value = &row.items[i];
        buffer_add_text(&text, i ? ", " : "");
        if (value->type == SQL_INTEGER)
            buffer_printf(&text, "%lld", (long long)value->integer);
        else if (value->type == SQL_TEXT)
            buffer_printf(&text, "\"%s\"", printable(value->bytes).text);
        else
            buffer_printf(&text, "%s%s",
                          hex_of(value->bytes, value->length < HASH_SIZE ? value->length : HASH_SIZE).text,
                          value->length > HASH_SIZE ? "..." : "");
    }
    check_fault(rebuild->check, "the table %s %s (%s)", rebuild->table->name, complaint, buffer_text(&text));
    buffer_free(&text);
}

static void strike_out_row(void *context, struct sql_values row)
{
    struct rebuild *rebuild = context;
    if (!sql_ask_integer(rebuild->scratch, rebuild->remove, row, 0) && sql_wait(rebuild->scratch))
        report_row(rebuild, "should not have the row", row);
}

static void report_missing_row(void *rebuild, struct sql_values row)
{
    report_row(rebuild, "lacks the row", row);
}

/* An older store may have an index that its upgrade throws away. That one is not compared. */
static void compare_tables(struct rebuild *rebuild)
{
    for (rebuild->table = schema_tables(SCHEMA_VERSION); rebuild->table->name; rebuild->table++) {
        const struct schema_table *stored = schema_table_as_of(rebuild->check->ledger.version, rebuild->table);
        if (!rebuild->table->is_derived || !stored)
            continue;
        /* Version 2 has added columns at the end of some tables, and renamed those of the others. */
        rebuild->remove = stored->column_count < rebuild->table->column_count ? stored->remove : rebuild->table->remove;
        sql_send(rebuild->check->sql, stored->select, SQL_NO_VALUES, strike_out_row, rebuild);
        if (sql_wait(rebuild->check->sql))
            sql_send(rebuild->scratch, rebuild->table->select, SQL_NO_VALUES, report_missing_row, rebuild);
    }
}

/* This is what shows that leaves were cut off the end, or were changed together with their hashes. */
static void compare_checkpoint(struct rebuild *rebuild, const struct checkpoint *checkpoint)
{
    struct error error = {0};
    if (!tree_extends(&rebuild->tree, checkpoint, &error))
        check_fault(rebuild->check, "%s", error.text);
}

void check_by_rebuilding(struct check *check, const struct checkpoint *checkpoint)
{
    struct rebuild rebuild = {.check = check, .scratch = sql_sqlite("", SQL_WRITE), .derivation.tree = &rebuild.tree};
    sql_begin(rebuild.scratch, SQL_WRITE);
    schema_upgrade(rebuild.scratch, &(struct ledger_row){0}, SCHEMA_VERSION);
    tree_open(&rebuild.tree, rebuild.scratch, 0);
    sql_send(check->sql,
             "SELECT leaf, (SELECT received FROM games WHERE game = leaf), kind, body,"
             " (SELECT count(*) FROM records WHERE game = leaf), (SELECT hashes FROM tiles WHERE tile = leaf / ?1)"
             " FROM leaves ORDER BY leaf",
             SQL_VALUES(sql_integer(TILE_WIDTH)), take_leaf, &rebuild);
    if (sql_wait(check->sql) && !rebuild.has_gap) {
        derive_finish(&rebuild.derivation);
        compare_checkpoint(&rebuild, checkpoint);
        tree_root(&rebuild.tree, rebuild.next_leaf, check->report->ledger.root);
        compare_tables(&rebuild);
    }
    struct error error = {0};
    if (sql_commit(rebuild.scratch, &error) != STORE_OK)
        sql_fail(check->sql, STORE_UNAVAILABLE, "the temporary database (see TMPDIR) failed%s", error.text);
    tree_close(&rebuild.tree);
    sql_close(rebuild.scratch);
}
