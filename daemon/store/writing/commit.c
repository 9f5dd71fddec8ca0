/*
 * One transaction for all the writes that are waiting. Each step is sent for every item before any answer is awaited,
 * so a batch of new games takes four round trips, whatever its size.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "store/conflicts.h"
#include "store/damage.h"
#include "store/handle.h"
#include "store/writing/derive.h"
#include "store/writing/repair.h"

/* An item, and the nearest earlier one in the batch with the same subject. */
struct slot {
    struct item *item;
    const struct item *before;
};

struct batch {
    struct sql *sql;
    struct tree tree;
    struct slot *slots;
    size_t count, capacity;
    bool has_kind[LEAF_KIND_COUNT];
};

static bool lacks_a_game(const struct store_write *write)
{
    for (size_t i = 0; i < write->count; i++)
        if (item_lacks_game(&write->items[i]))
            return true;
    return false;
}

static void look_up(struct sql *sql, struct store_write *write)
{
    for (size_t i = 0; i < write->count; i++)
        derive_look_up(sql, &write->items[i]);
    if (write->has_premise)
        sql_send(sql, "SELECT count(*) FROM leaves WHERE leaf >= ?1 AND kind IN (?2, ?3)",
                 SQL_VALUES(sql_integer((int64_t)write->premise), sql_integer(item_leaf_kind(write->items)),
                            sql_integer(LEAF_ERASURE)),
                 sql_take_integer, &write->newer_leaves);
}

static void admit(struct batch *batch, struct store_write *write)
{
    if (write->has_premise)
        write->newer_leaves += batch->has_kind[item_leaf_kind(write->items)];
    if (store_write_is_outdated(write))
        return;
    if (write->status == STORE_OK && lacks_a_game(write))
        write->status = STORE_NOT_FOUND;
    for (size_t i = 0; write->status == STORE_OK && i < write->count; i++) {
        batch->slots = grow(batch->slots, &batch->capacity, batch->count + 1, sizeof *batch->slots);
        batch->slots[batch->count++] = (struct slot){.item = &write->items[i]};
        batch->has_kind[item_leaf_kind(&write->items[i])] = true;
    }
    for (size_t i = 0; write->status == STORE_OK && i < write->annexed_count; i++)
        annex_apply(batch->sql, &write->annexed[i]);
}

static int compare_subjects(const struct item *a, const struct item *b)
{
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : memcmp(a->subject, b->subject, HASH_SIZE);
}

static int compare_slots(const void *left, const void *right, void *context)
{
    const struct slot *slots = context;
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    int order = compare_subjects(slots[a].item, slots[b].item);
    return order ? order : (a > b) - (a < b);
}

static void find_repeats(struct batch *batch)
{
    size_t *order = allocate(batch->count + 1, sizeof *order);
    for (size_t i = 0; i < batch->count; i++)
        order[i] = i;
    qsort_r(order, batch->count, sizeof *order, compare_slots, batch->slots);
    for (size_t i = 1; i < batch->count; i++)
        if (compare_subjects(batch->slots[order[i - 1]].item, batch->slots[order[i]].item) == 0)
            batch->slots[order[i]].before = batch->slots[order[i - 1]].item;
    free(order);
}

/* What a look-up would have found, had the earlier item been stored by then. */
static void follow(struct item *item, const struct item *before)
{
    item->game = before->game;
    item->known_status = before->summary.status;
    item->known_keys = before->keys;
    item_compare(item, before->outcome.leaf, item_text(before)->data, item_text(before)->length);
}

static void insert_parts(struct sql *sql, int64_t leaf, const struct item *item)
{
    for (int part = 0; part < PART_COUNT; part++) {
        struct sql_value bytes = sql_buffer(&item->certified.parts[part]);
        int64_t checksum = checksum_of_part(leaf, part, item->subject, bytes);
        sql_send(sql, "INSERT INTO table_parts (leaf, part, bytes, checksum) VALUES (?1, ?2, ?3, ?4)",
                 SQL_VALUES(sql_integer(leaf), sql_integer(part), bytes, sql_integer(checksum)), NULL, NULL);
    }
}

static void insert_attachments(struct sql *sql, const struct item *item)
{
    int64_t leaf = (int64_t)item->outcome.leaf;
    if (item_leaf_kind(item) == LEAF_VERDICT)
        item_put_facts(sql, leaf, item);
    if (item->kind == ITEM_GAME)
        item_put_record(sql, leaf, item);
    if (item->kind == ITEM_TABLE)
        insert_parts(sql, leaf, item);
}

static bool append_items(struct batch *batch)
{
    /* Read under the lock, so that times of receipt are in the ledger's order. */
    struct instant now = instant_now();
    struct derivation derivation = {.tree = &batch->tree, .received = now.seconds * 1000 + now.nanoseconds / 1000000};
    for (const struct slot *slot = batch->slots; slot < batch->slots + batch->count; slot++) {
        if (slot->before)
            follow(slot->item, slot->before);
        if (slot->item->outcome.is_duplicate)
            continue;
        derive_append(&derivation, slot->item);
        insert_attachments(batch->sql, slot->item);
    }
    derive_finish(&derivation);
    return sql_wait(batch->sql);
}

/* The first game of a conflict learns of it only from a later one, which may be in the same batch. */
static void settle_conflicts(struct batch *batch)
{
    bool has_conflict = false;
    for (size_t i = 0; i < batch->count; i++) {
        derive_conflicts(batch->sql, batch->slots[i].item);
        has_conflict |= batch->slots[i].item->earlier_conflict_keys != 0;
    }
    for (size_t i = 0; has_conflict && i < batch->count; i++) {
        struct item *item = batch->slots[i].item;
        if (item->kind == ITEM_GAME)
            conflicts_list(batch->sql, item->game, item->summary.players, &item->outcome.conflicts);
    }
}

static void store_items(struct batch *batch, struct store_write *const *writes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        repair_known_games(&batch->tree, writes[i]);
    for (size_t i = 0; i < count; i++)
        admit(batch, writes[i]);
    if (!batch->count)
        return;
    find_repeats(batch);
    if (!append_items(batch))
        return;
    settle_conflicts(batch);
    /* Damage in the rivals must be known before the commit is sent. */
    if (!sql_wait(batch->sql))
        return;
    for (size_t i = 0; i < batch->count; i++) {
        struct item *item = batch->slots[i].item;
        item->outcome.is_erased = item->is_erased;
        tree_prove(&batch->tree, item_text(item), item->outcome.leaf, &item->proof);
    }
}

static enum store_status commit_together(struct store *store, struct store_write *const *writes, size_t count)
{
    struct batch batch = {.sql = store->writer};
    struct checkpoint latest = signing_begin(&store->signing, batch.sql, SQL_WRITE, &batch.tree);
    for (size_t i = 0; i < count; i++)
        look_up(batch.sql, writes[i]);
    if (tree_require_extends(&batch.tree, &latest))
        store_items(&batch, writes, count);

    struct buffer note = {0};
    struct error error = {0};
    enum store_status status = signing_commit(&store->signing, &batch.tree, NULL, &note, &error);
    for (size_t i = 0; i < count; i++) {
        if (writes[i]->status != STORE_OK)
            continue;
        writes[i]->status = status;
        if (status == STORE_OK)
            buffer_add(&writes[i]->checkpoint, note.data, note.length);
        else
            writes[i]->error = error;
    }
    buffer_free(&note);
    free(batch.slots);
    return status;
}

/* Damage that one write has met must not fail those that only shared its transaction, so each then tries alone. */
void store_commit(struct store *store, struct store_write *const *writes, size_t count)
{
    if (commit_together(store, writes, count) != STORE_DAMAGED || count == 1)
        return;
    for (size_t i = 0; i < count; i++) {
        if (writes[i]->status != STORE_DAMAGED)
            continue;
        writes[i]->status = STORE_OK;
        for (size_t j = 0; j < writes[i]->count; j++)
            item_forget_store(&writes[i]->items[j]);
        commit_together(store, &writes[i], 1);
    }
}

void store_catch_up(struct store *store)
{
    sql_catch_up(store->writer);
}
