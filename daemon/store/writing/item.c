#include "store/writing/item.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "store/damage.h"

enum item_kind item_kind_of(enum leaf_kind kind)
{
    static const enum item_kind kinds[LEAF_KIND_COUNT] = {
        [LEAF_VERDICT] = ITEM_CORRECTION, [LEAF_RULING] = ITEM_RULING,       [LEAF_RESULT] = ITEM_RESULT,
        [LEAF_TABLE] = ITEM_TABLE,        [LEAF_DIRECTIVE] = ITEM_DIRECTIVE, [LEAF_ERASURE] = ITEM_ERASURE,
    };
    return kinds[kind];
}

enum leaf_kind item_leaf_kind(const struct item *item)
{
    static const enum leaf_kind kinds[] = {
        [ITEM_GAME] = LEAF_VERDICT,    [ITEM_CORRECTION] = LEAF_VERDICT, [ITEM_RULING] = LEAF_RULING,
        [ITEM_RESULT] = LEAF_RESULT,   [ITEM_TABLE] = LEAF_TABLE,        [ITEM_DIRECTIVE] = LEAF_DIRECTIVE,
        [ITEM_ERASURE] = LEAF_ERASURE,
    };
    return kinds[item->kind];
}

static bool describe_verdict(struct item *item, struct error *error)
{
    if (!summary_unpack(buffer_text(&item->body), item->body.length, &item->summary, error))
        return false;
    leaf_write_verdict(&item->leaf, &item->summary);
    memcpy(item->subject, item->summary.digest, HASH_SIZE);
    item->keys = game_keys_of(&item->summary);
    return true;
}

static void file_under(struct item *item, const char *event, struct buffer *id)
{
    item->event = copy_text(event);
    item->id = buffer_take(id);
    struct hasher hasher;
    hasher_begin(&hasher);
    hasher_add(&hasher, event, strlen(event) + 1);
    hasher_add(&hasher, item->id, strlen(item->id));
    hasher_finish(&hasher, item->subject);
}

/* This is the only time that the leaf is read, so the item keeps all that the derived tables need of it. */
static bool describe_text(struct item *item, struct error *error)
{
    struct leaf leaf;
    if (!leaf_parse(buffer_text(&item->body), item->body.length, &leaf, error))
        return false;
    if (leaf.kind != item_leaf_kind(item))
        return fail(error, "the leaf is not of the kind that its row says");
    buffer_add(&item->leaf, item->body.data, item->body.length);
    struct buffer id = {0};
    if (leaf.kind == LEAF_DIRECTIVE) {
        buffer_printf(&id, ID_SEPARATOR "%s", leaf.directive.account ? leaf.directive.account : "");
        file_under(item, leaf.directive.event, &id);
    } else if (leaf.kind == LEAF_RESULT) {
        buffer_add_text(&id, leaf.result.label.id);
        if (leaf.result.round)
            buffer_printf(&id, ID_SEPARATOR "%d", leaf.result.round);
        file_under(item, leaf.result.label.event, &id);
        item->started = leaf.result.label.started_at;
    } else if (leaf.kind == LEAF_TABLE) {
        memcpy(item->subject, leaf.table.id, HASH_SIZE);
        item->event = copy_text(leaf.table.event);
    } else if (leaf.kind == LEAF_RULING) {
        memcpy(item->subject, leaf.ruling.digest, HASH_SIZE);
    }
    return true;
}

bool item_describe(struct item *item, struct error *error)
{
    if (!(item_leaf_kind(item) == LEAF_VERDICT ? describe_verdict(item, error) : describe_text(item, error)))
        return false;
    leaf_hash(item->leaf.data, item->leaf.length, item->leaf_hash);
    return true;
}

void item_compare(struct item *item, uint64_t index, const char *text, size_t length)
{
    bool is_duplicate =
        item->kind == ITEM_GAME || item->kind == ITEM_TABLE ||
        (item->kind != ITEM_CORRECTION && !item->is_anew && leaves_differ_only_in_time(&item->leaf, text, length));
    item->outcome = (struct stored_item){.leaf = index, .is_duplicate = is_duplicate};
    buffer_clear(&item->standing);
    buffer_add(&item->standing, text, length);
}

const struct buffer *item_text(const struct item *item)
{
    return item->outcome.is_duplicate ? &item->standing : &item->leaf;
}

void item_put_facts(struct sql *sql, int64_t leaf, const struct item *item)
{
    struct sql_value facts = sql_blob(item->facts.data, item->facts.length);
    int64_t checksum = checksum_of_facts(leaf, item->finding_count, facts);
    sql_send(sql,
             "INSERT INTO verdicts (leaf, findings, facts, checksum) VALUES (?1, ?2, ?3, ?4)"
             " ON CONFLICT (leaf) DO UPDATE SET findings = ?2, facts = ?3, checksum = ?4",
             SQL_VALUES(sql_integer(leaf), sql_integer(item->finding_count), facts, sql_integer(checksum)), NULL, NULL);
}

void item_put_record(struct sql *sql, int64_t game, const struct item *item)
{
    struct sql_value packed = sql_blob(item->record.data, item->record.length);
    sql_send(sql,
             "INSERT INTO records (game, packed, checksum) VALUES (?1, ?2, ?3)"
             " ON CONFLICT (game) DO UPDATE SET packed = ?2, checksum = ?3",
             SQL_VALUES(sql_integer(game), packed, sql_integer(checksum_of_record(game, packed))), NULL, NULL);
}

void item_forget_store(struct item *item)
{
    item->is_known = item->is_erased = item->was_repaired = false;
    item->earlier_conflict_keys = 0;
    free(item->outcome.conflicts.items);
    item->outcome = (struct stored_item){0};
    buffer_clear(&item->proof);
}

void item_free(struct item *item)
{
    buffer_free(&item->body);
    buffer_free(&item->leaf);
    free(item->event);
    free(item->id);
    buffer_free(&item->standing);
    buffer_free(&item->record);
    buffer_free(&item->facts);
    buffer_free(&item->proof);
    certified_free(&item->certified);
    free(item->outcome.conflicts.items);
}
