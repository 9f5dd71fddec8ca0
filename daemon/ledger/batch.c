#include "ledger/batch.h"

#include <stdlib.h>

#include "base/memory.h"
#include "ledger/receipt.h"
#include "record/reader.h"

/* Takes what was appended to `found` since `offset`. */
static void add_item(struct batch *batch, uint64_t index, size_t offset)
{
    batch->items = grow(batch->items, &batch->item_capacity, batch->item_count + 1, sizeof *batch->items);
    batch->items[batch->item_count++] = (struct batch_item){index, offset, batch->found.length - offset};
}

struct replaying {
    struct batch *batch;
    struct verdict verdict;
};

/* A ledger holds only whole, signed games. Were others let in, dropping a signature would make a game not count. */
static bool replay_record(void *context, const struct read_item *item)
{
    struct replaying *replaying = context;
    struct batch *batch = replaying->batch;
    if (item->problem)
        return fail(&batch->error, "line %llu: %s", (unsigned long long)item->line, item->problem);
    verify_record(item->record, NULL, &replaying->verdict);
    if (item->record->header.is_transcript || replaying->verdict.status == STATUS_UNAUTHENTIC)
        return fail(&batch->error, "game \"%s\" was changed after it was signed", printable(item->id).text);
    if (replaying->verdict.status == STATUS_INCOMPLETE)
        return fail(&batch->error, "game \"%s\" is cut short or sealed", printable(item->id).text);
    size_t offset = batch->found.length;
    summary_pack(&batch->found, item->record, &replaying->verdict, (struct instant){0});
    add_item(batch, 0, offset);
    return true;
}

static bool replay_records(struct batch *batch)
{
    struct replaying replaying = {batch};
    const struct read_job job = {replay_record, &replaying};
    struct reader *reader = reader_new(&job, &batch->error);
    enum read_status status = reader_feed(reader, buffer_text(&batch->content), batch->content.length);
    if (status == READ_OK)
        status = reader_finish(reader, SOURCE_END);
    reader_free(reader);
    verdict_free(&replaying.verdict);
    return status == READ_OK;
}

static bool open_proof(struct batch *batch, const char *text, size_t length, struct receipt *receipt)
{
    if (!receipt_open(text, length, batch->key, receipt, &batch->error))
        return false;
    if (batch->item_count && !checkpoints_equal(&batch->checkpoint, &receipt->checkpoint))
        return fail(&batch->error, "its checkpoint is not the one in the certificate");
    batch->checkpoint = receipt->checkpoint;
    size_t offset = batch->found.length;
    buffer_add_text(&batch->found, receipt->text);
    add_item(batch, receipt->index, offset);
    return true;
}

static bool open_proofs(struct batch *batch)
{
    struct receipt receipt = {0};
    const char *text = buffer_text(&batch->content);
    size_t left = batch->content.length;
    bool holds = true;
    do {
        size_t length = receipt_length(text, left);
        holds = open_proof(batch, text, length, &receipt) || fail_at(&batch->error, "proof %zu", batch->item_count + 1);
        text += length;
        left -= length;
    } while (holds && left);
    receipt_free(&receipt);
    return holds;
}

void batch_run(struct batch *batch)
{
    sha256(buffer_text(&batch->content), batch->content.length, batch->hash);
    batch->failed = !(batch->has_records ? replay_records(batch) : open_proofs(batch));
    buffer_free(&batch->content);
}

void batch_free(struct batch *batch)
{
    free(batch->name);
    buffer_free(&batch->content);
    buffer_free(&batch->found);
    free(batch->items);
    free(batch);
}
