#include "store/item.h"

#include <stdlib.h>
#include <string.h>

enum leaf_kind item_leaf_kind(const struct item *item)
{
    static const enum leaf_kind kinds[] = {
        [ITEM_GAME] = LEAF_VERDICT,  [ITEM_CORRECTION] = LEAF_VERDICT, [ITEM_RULING] = LEAF_RULING,
        [ITEM_RESULT] = LEAF_RESULT, [ITEM_TABLE] = LEAF_TABLE,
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

static void hash_label(const struct label *label, uint8_t hash[HASH_SIZE])
{
    struct hasher hasher;
    hasher_begin(&hasher);
    hasher_add(&hasher, label->event, strlen(label->event) + 1);
    hasher_add(&hasher, label->id, strlen(label->id));
    hasher_finish(&hasher, hash);
}

static bool describe_text(struct item *item, struct error *error)
{
    struct leaf leaf;
    if (!leaf_parse(buffer_text(&item->body), item->body.length, &leaf, error))
        return false;
    if (leaf.kind != item_leaf_kind(item))
        return fail(error, "the leaf is not of the kind that its row says");
    buffer_add(&item->leaf, item->body.data, item->body.length);
    if (leaf.kind == LEAF_RESULT)
        hash_label(&leaf.result.label, item->subject);
    else
        memcpy(item->subject, leaf.kind == LEAF_RULING ? leaf.ruling.digest : leaf.table.id, HASH_SIZE);
    return true;
}

bool item_describe(struct item *item, struct error *error)
{
    if (!(item_leaf_kind(item) == LEAF_VERDICT ? describe_verdict(item, error) : describe_text(item, error)))
        return false;
    merkle_leaf_hash(item->leaf.data, item->leaf.length, item->leaf_hash);
    return true;
}

static bool repeats_result(const struct item *item, const char *text, size_t length)
{
    struct leaf given;
    struct leaf standing;
    struct error ignored = {0};
    if (!leaf_parse(item->body.data, item->body.length, &given, &ignored) ||
        !leaf_parse(text, length, &standing, &ignored) || standing.kind != LEAF_RESULT)
        return false;
    given.result.time = standing.result.time;
    struct buffer backdated = {0};
    leaf_write_result(&backdated, &given.result);
    bool is_same = backdated.length == length && memcmp(backdated.data, text, length) == 0;
    buffer_free(&backdated);
    return is_same;
}

void item_compare(struct item *item, uint64_t index, const char *text, size_t length)
{
    bool is_duplicate = item->kind == ITEM_GAME || item->kind == ITEM_TABLE ||
                        (item->kind == ITEM_RESULT && repeats_result(item, text, length));
    item->outcome = (struct stored_item){index, is_duplicate};
    buffer_clear(&item->standing);
    buffer_add(&item->standing, text, length);
}

const struct buffer *item_text(const struct item *item)
{
    return item->outcome.is_duplicate ? &item->standing : &item->leaf;
}

void item_free(struct item *item)
{
    buffer_free(&item->body);
    buffer_free(&item->leaf);
    buffer_free(&item->standing);
    buffer_free(&item->record);
    buffer_free(&item->facts);
    buffer_free(&item->proof);
    certified_free(&item->certified);
    free(item->outcome.conflicts.items);
}
