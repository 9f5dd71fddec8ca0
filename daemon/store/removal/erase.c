#include "store/removal/erase.h"

#include <stdlib.h>

#include "base/memory.h"
#include "store/folder.h"
#include "store/handle.h"
#include "store/lookup.h"
#include "store/removal/marker.h"
#include "store/removal/outside.h"
#include "store/removal/rosters.h"
#include "store/search/index_rows.h"
#include "store/writing/derive.h"

/* The item that a body gives, for its rows in the derived tables. The caller frees it. */
static struct item item_of(struct sql *sql, int64_t kind, const struct buffer *body)
{
    struct item item = {.kind = item_kind_of((enum leaf_kind)kind)};
    struct error error = {0};
    buffer_add(&item.body, body->data, body->length);
    if (!item_describe(&item, &error))
        damage_found(sql, "%s", error.text);
    return item;
}

static void erase_facts(struct sql *sql, int64_t leaf)
{
    struct sql_value marker = marker_of(STORE_ERASED);
    int64_t count =
        sql_ask_integer(sql, "SELECT findings FROM verdicts WHERE leaf = ?1", SQL_VALUES(sql_integer(leaf)), 0);
    sql_send(sql, "UPDATE verdicts SET facts = ?2, checksum = ?3 WHERE leaf = ?1",
             SQL_VALUES(sql_integer(leaf), marker, sql_integer(checksum_of_facts(leaf, count, marker))), NULL, NULL);
}

static void rewrite_leaf(struct sql *sql, const struct traced_leaf *leaf)
{
    struct sql_value index = sql_integer(leaf->index);
    struct sql_value body = sql_buffer(&leaf->after);
    struct item before = item_of(sql, leaf->kind, &leaf->before);
    struct item after = item_of(sql, leaf->kind, &leaf->after);
    sql_send(sql, "UPDATE leaves SET body = ?2, checksum = ?3 WHERE leaf = ?1",
             SQL_VALUES(index, body, sql_integer(checksum_of_leaf(leaf->index, leaf->kind, body))), NULL, NULL);
    if (leaf->kind == LEAF_VERDICT)
        erase_facts(sql, leaf->index);
    if (leaf->is_latest) {
        remove_record(sql, leaf->game, STORE_ERASED);
        index_remove(sql, leaf->game, &before.keys);
        index_enter(sql, leaf->game, &after.keys);
    }
    /* A directive is filed under its account. */
    if (before.id && after.id)
        sql_send(sql, "UPDATE results SET id = ?4 WHERE event = ?2 AND id = ?3 AND leaf = ?1",
                 SQL_VALUES(index, sql_text(before.event), sql_text(before.id), sql_text(after.id)), NULL, NULL);
    item_free(&before);
    item_free(&after);
}

/* Its files say all this already, and its bundle needs it to give them again. The first copy is the certified one. */
static void keep_table(struct sql *sql, const struct traces *traces, int64_t table)
{
    struct leaf_set contents = {0};
    leaf_set_add_table(&contents, sql, table);
    for (const struct traced_leaf *leaf = traces->leaves; leaf < traces->leaves + traces->leaf_count; leaf++) {
        struct sql_value body = sql_buffer(&leaf->before);
        if (leaf_set_has(&contents, (uint64_t)leaf->index))
            sql_send(sql,
                     "INSERT INTO kept_leaves (table_leaf, leaf, body, checksum) VALUES (?1, ?2, ?3, ?4)"
                     " ON CONFLICT DO NOTHING",
                     SQL_VALUES(sql_integer(table), sql_integer(leaf->index), body,
                                sql_integer(checksum_of_leaf(leaf->index, table, body))),
                     NULL, NULL);
    }
    leaf_set_free(&contents);
}

/* The certificate stays if it can, since it says which table this one corrected. */
static void withdraw_table(struct sql *sql, const struct traced_table *table)
{
    struct sql_value leaf = sql_integer(table->leaf);
    struct sql_value marker = marker_of(STORE_ERASED);
    for (int part = table->certificate_names_person ? PART_CERTIFICATE : PART_FILES; part < PART_COUNT; part++)
        sql_send(sql, "UPDATE table_parts SET bytes = ?3, checksum = ?4 WHERE leaf = ?1 AND part = ?2",
                 SQL_VALUES(leaf, sql_integer(part), marker,
                            sql_integer(checksum_of_part(table->leaf, part, table->id, marker))),
                 NULL, NULL);
    sql_send(sql, "DELETE FROM kept_leaves WHERE table_leaf = ?1", SQL_VALUES(leaf), NULL, NULL);
}

/* Fills `changed` with the leaves that the erasure must declare. */
static void rewrite_rows(struct sql *sql, const struct traces *traces, struct leaf_set *changed)
{
    for (size_t i = 0; i < traces->leaf_count; i++) {
        rewrite_leaf(sql, &traces->leaves[i]);
        leaf_set_add(changed, (uint64_t)traces->leaves[i].index);
    }
    for (const struct traced_table *table = traces->tables; table < traces->tables + traces->table_count; table++) {
        if (table->is_withdrawn) {
            withdraw_table(sql, table);
            leaf_set_add(changed, (uint64_t)table->leaf);
        } else {
            keep_table(sql, traces, table->leaf);
        }
    }
}

static void enter_erasure(struct tree *tree, struct erasing *erasing, const struct leaf_set *changed)
{
    struct erasure erasure = {.time = instant_now(), .alias = erasing->traces.person.alias};
    keep_reason(tree->sql, &erasing->traces.person, erasure.time, erasing->reason);
    size_t count = changed->count ? (changed->count - 1) / ERASED_PER_LEAF + 1 : 1;
    struct item *items = allocate(count, sizeof *items);
    struct derivation derivation = {.tree = tree};
    for (size_t i = 0, done = 0; i < count; i++) {
        for (erasure.leaf_count = 0; erasure.leaf_count < ERASED_PER_LEAF && done < changed->count; done++)
            erasure.leaves[erasure.leaf_count++] = changed->items[done];
        struct buffer text = {0};
        leaf_write_erasure(&text, &erasure);
        items[i] = item_of(tree->sql, LEAF_ERASURE, &text);
        derive_append(&derivation, &items[i]);
        buffer_free(&text);
    }
    derive_finish(&derivation);
    erasing->receipts = allocate(count, sizeof *erasing->receipts);
    erasing->receipt_count = count;
    for (size_t i = 0; i < count; i++) {
        if (sql_wait(tree->sql))
            tree_prove(tree, &items[i].leaf, items[i].outcome.leaf, &erasing->receipts[i]);
        item_free(&items[i]);
    }
    free(items);
}

static bool is_listed(const struct digests *ids, const uint8_t id[HASH_SIZE])
{
    for (size_t i = 0; i < ids->count; i++)
        if (memcmp(ids->items[i], id, HASH_SIZE) == 0)
            return true;
    return false;
}

/* Each host numbers its own players, so the same account at two of them is two people unless the operator says so. */
static enum erasure_outcome decide(struct erasing *erasing)
{
    struct traces *traces = &erasing->traces;
    if (traces->hosts.count > 1 && !erasing->hosts.count)
        return ERASURE_NEEDS_HOST;
    if (*erasing->doubt.id)
        return ERASURE_NEEDS_REFEREE;
    bool is_undecided = false;
    for (size_t i = 0; i < traces->table_count; i++) {
        traces->tables[i].is_withdrawn =
            erasing->other_tables == TABLES_WITHDRAWN || is_listed(&erasing->withdrawn, traces->tables[i].id);
        is_undecided |= !traces->tables[i].is_withdrawn && erasing->other_tables == TABLES_UNDECIDED;
    }
    if (!erasing->is_confirmed)
        return ERASURE_SHOWN;
    return is_undecided ? ERASURE_NEEDS_CHOICE : ERASURE_DONE;
}

static void erase_in(struct tree *tree, struct erasing *erasing)
{
    traces_find(&erasing->traces, tree->sql);
    erasing->outcome = decide(erasing);
    bool acts = erasing->outcome == ERASURE_DONE;
    erasing->note_count = erase_from_notes(tree->sql, &erasing->traces, acts);
    erasing->roster_count = erase_from_rosters(tree->sql, &erasing->traces, acts);
    if (!acts)
        return;
    struct leaf_set changed = {0};
    rewrite_rows(tree->sql, &erasing->traces, &changed);
    if (sql_wait(tree->sql) && changed.count + erasing->note_count + erasing->roster_count > 0)
        enter_erasure(tree, erasing, &changed);
    leaf_set_free(&changed);
}

static struct sql *connect_to(const struct store *store, enum sql_access access)
{
    struct store_options options = store_location(store);
    return must_exist(folder_connect(&options, access, &(struct error){0}));
}

enum store_status store_erase(struct store_reader *reader, struct erasing *erasing, struct error *error)
{
    enum store_status status = doubt_find(&erasing->doubt, reader->sql, erasing->account, error);
    if (status != STORE_OK)
        return status;
    struct store *store = reader->store;
    enum sql_access access = erasing->is_confirmed ? SQL_WRITE : SQL_READ;
    struct sql *sql = connect_to(store, access);
    struct tree tree;
    struct buffer note = {0};
    erasing->traces = (struct traces){.person = person_new(erasing->account), .chosen_hosts = &erasing->hosts};
    struct checkpoint latest = signing_begin(&store->signing, sql, access, &tree);
    if (tree_require_extends(&tree, &latest))
        erase_in(&tree, erasing);
    status = signing_commit(&store->signing, &tree, NULL, &note, error);
    for (size_t i = 0; i < erasing->receipt_count; i++)
        buffer_add(&erasing->receipts[i], note.data, note.length);
    buffer_free(&note);
    sql_close(sql);
    return status;
}

void erasing_free(struct erasing *erasing)
{
    for (size_t i = 0; i < erasing->receipt_count; i++)
        buffer_free(&erasing->receipts[i]);
    free(erasing->receipts);
    free(erasing->withdrawn.items);
    trust_free(&erasing->hosts);
    traces_free(&erasing->traces);
}

enum store_status store_sweep(const struct store *store, struct error *error)
{
    struct sql *sql = connect_to(store, SQL_WRITE);
    /* A transaction is what connects. */
    sql_begin(sql, SQL_READ);
    enum store_status status = sql_commit(sql, error);
    if (status == STORE_OK)
        status = sql_sweep(sql, error);
    sql_close(sql);
    return status;
}

struct remains_lookup {
    struct lookup lookup;
    int64_t table;
    struct buffer *body;
    int64_t *erasure;
};

static void take_remains(void *context, struct sql_values row)
{
    struct remains_lookup *found = context;
    struct leaf_row leaf;
    if (!take_leaf_row(found->lookup.sql, &row, &leaf))
        return;
    *found->erasure = row_integer(&row);
    struct sql_value kept = row_value(&row);
    if (kept.type != SQL_NULL && row_integer(&row) != checksum_of_leaf(leaf.index, found->table, kept))
        damage_found(found->lookup.sql, "a table's copy of leaf %lld does not match its checksum",
                     (long long)leaf.index);
    struct sql_value body = kept.type == SQL_NULL ? leaf.body : kept;
    buffer_add(found->body, body.bytes, body.length);
    lookup_took(&found->lookup, true);
}

enum store_status store_remains(struct store_reader *reader, uint64_t table, uint64_t index, struct buffer *body,
                                int64_t *erasure, struct error *error)
{
    struct remains_lookup found = {
        .lookup = lookup_begin(reader->sql), .table = (int64_t)table, .body = body, .erasure = erasure};
    sql_send(reader->sql,
             "SELECT leaves.leaf, kind, leaves.body, leaves.checksum,"
             " coalesce((SELECT min(erasure) FROM erased WHERE erased.leaf = ?2), -1), kept.body, kept.checksum"
             " FROM leaves LEFT JOIN kept_leaves AS kept ON table_leaf = ?1 AND kept.leaf = ?2 WHERE leaves.leaf = ?2",
             SQL_VALUES(sql_integer(found.table), sql_integer((int64_t)index)), take_remains, &found);
    return lookup_end(&found.lookup, error);
}
