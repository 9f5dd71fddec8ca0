/* Filling a write, and reading what became of it. commit.c stores it. */
#include <stdlib.h>

#include "base/memory.h"
#include "record/pack.h"
#include "store/facts.h"
#include "store/writing/item.h"

enum { PROOF_ALLOWANCE = 2048 };

struct store_write *store_write_new(void)
{
    return allocate(1, sizeof(struct store_write));
}

void store_write_free(struct store_write *write)
{
    if (!write)
        return;
    for (size_t i = 0; i < write->count; i++)
        item_free(&write->items[i]);
    free(write->items);
    for (size_t i = 0; i < write->annexed_count; i++)
        buffer_free(&write->annexed[i].body);
    free(write->annexed);
    buffer_free(&write->checkpoint);
    free(write);
}

static size_t add_item(struct store_write *write, struct item *item)
{
    /* What could not be read back must never enter the ledger. */
    if (!item_describe(item, &write->error))
        write->status = STORE_UNAVAILABLE;
    write->size += sizeof *item + item->body.capacity + item->leaf.capacity + item->record.capacity +
                   item->facts.capacity + PROOF_ALLOWANCE;
    write->items = grow(write->items, &write->capacity, write->count + 1, sizeof *item);
    write->items[write->count] = *item;
    return write->count++;
}

static size_t add_verdict(struct store_write *write, struct item *item, const struct record *record,
                          const struct verdict *verdict)
{
    summary_pack(&item->body, record, verdict, instant_now());
    facts_pack(&item->facts, &record->header, verdict);
    item->finding_count = (int64_t)verdict->finding_count;
    return add_item(write, item);
}

size_t store_write_game(struct store_write *write, const struct record *record, const struct verdict *verdict)
{
    struct item item = {.kind = ITEM_GAME};
    record_pack(&item.record, record);
    return add_verdict(write, &item, record, verdict);
}

size_t store_write_correction(struct store_write *write, const struct record *record, const struct verdict *verdict)
{
    struct item item = {.kind = ITEM_CORRECTION};
    return add_verdict(write, &item, record, verdict);
}

size_t store_write_ruling(struct store_write *write, const struct ruling *ruling)
{
    struct item item = {.kind = ITEM_RULING};
    leaf_write_ruling(&item.body, ruling);
    return add_item(write, &item);
}

void store_write_anew(struct store_write *write, size_t index)
{
    write->items[index].is_anew = true;
}

size_t store_write_result(struct store_write *write, const struct result *result)
{
    struct item item = {.kind = ITEM_RESULT};
    leaf_write_result(&item.body, result);
    return add_item(write, &item);
}

size_t store_write_directive(struct store_write *write, const struct directive *directive)
{
    struct item item = {.kind = ITEM_DIRECTIVE};
    leaf_write_directive(&item.body, directive);
    return add_item(write, &item);
}

size_t store_write_table(struct store_write *write, const struct table_entry *table, const struct certified *certified)
{
    struct item item = {.kind = ITEM_TABLE};
    leaf_write_table(&item.body, table);
    for (int part = 0; part < PART_COUNT; part++) {
        buffer_add(&item.certified.parts[part], certified->parts[part].data, certified->parts[part].length);
        write->size += certified->parts[part].length;
    }
    return add_item(write, &item);
}

void store_write_rest_on(struct store_write *write, uint64_t size)
{
    write->has_premise = true;
    write->premise = size;
}

bool store_write_is_outdated(const struct store_write *write)
{
    return write->newer_leaves != 0;
}

size_t store_write_count(const struct store_write *write)
{
    return write->count;
}

size_t store_write_size(const struct store_write *write)
{
    return write->size;
}

enum store_status store_write_status(const struct store_write *write, struct error *error)
{
    if (write->status != STORE_OK && write->status != STORE_NOT_FOUND)
        error_set(error, "%s", write->error.text);
    return write->status;
}

const struct stored_item *store_write_item(const struct store_write *write, size_t index)
{
    return &write->items[index].outcome;
}

const struct buffer *store_write_leaf(const struct store_write *write, size_t index)
{
    return item_text(&write->items[index]);
}

size_t store_write_repairs(const struct store_write *write)
{
    size_t count = 0;
    for (size_t i = 0; i < write->count; i++)
        count += write->items[i].was_repaired;
    return count;
}

void store_write_receipt(const struct store_write *write, size_t index, struct buffer *receipt)
{
    buffer_add(receipt, write->items[index].proof.data, write->items[index].proof.length);
    buffer_add(receipt, write->checkpoint.data, write->checkpoint.length);
}
