/*
 * POST /v1/games and /v1/verify. The whole body is read first, so that one past a limit costs no signature check and
 * stores nothing. It is then judged and stored in slices, between which other uploads get their turn at the writer.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "record/pack.h"
#include "render/verdict.h"
#include "server/exchange.h"
#include "server/metrics.h"
#include "server/resources.h"
#include "server/resources/games.h"

enum { SLICE_RECORDS = 256, SLICE_BYTES = 1 << 20, RECEIPT_BYTES = 2048 };

/* The verdicts that an upload earns. A game needs far less; a log made to have a finding at each entry needs more. */
enum { EARNED_AT_LEAST = 4 << 20, EARNED_BY_RECORD = 4096, EARNED_BY_ENTRY = 32 };

struct item {
    enum upload_outcome outcome;
    size_t packed_length;           /* of a record that waits to be judged */
    size_t text_start, text_length; /* its verdict; for an untrusted host, its whole result */
};

struct slice {
    struct item *items;
    size_t count, capacity;
    struct buffer packed, texts;
    struct store_write *write;
};

struct upload {
    struct request *request;
    bool stores;
    struct slice *slices;
    size_t count, capacity;
    size_t held, text_length, text_earned;
    bool is_refused;

    struct buffer results;
    struct json_writer json;
    bool is_all_stored;
};

static void slice_free(struct slice *slice)
{
    free(slice->items);
    buffer_free(&slice->packed);
    buffer_free(&slice->texts);
    if (slice->write)
        store_write_free(slice->write);
    *slice = (struct slice){0};
}

static void upload_free(struct upload *upload)
{
    for (size_t i = 0; i < upload->count; i++)
        slice_free(&upload->slices[i]);
    free(upload->slices);
    json_finish(&upload->json);
    buffer_free(&upload->results);
    free(upload);
}

static size_t slice_size(const struct slice *slice)
{
    size_t size = slice->packed.length + slice->texts.length + slice->count * sizeof *slice->items;
    return slice->write ? size + store_write_size(slice->write) + store_write_count(slice->write) * RECEIPT_BYTES : size;
}

/* Takes the text after item->text_start as the item's, and accounts for the slice's growth from `size_before`. */
static bool account(struct upload *upload, struct slice *slice, struct item *item, size_t size_before)
{
    item->text_length = slice->texts.length - item->text_start;
    upload->text_length += item->text_length;
    upload->held += slice_size(slice) - size_before;
    if (upload->text_length > upload->text_earned)
        return reply_problem(upload->request, HTTP_413_TOO_LARGE,
                             "the verdicts would be far larger than the records; send fewer at a time");
    return request_hold(upload->request, upload->held);
}

static struct slice *open_slice(struct upload *upload)
{
    struct slice *last = upload->count ? &upload->slices[upload->count - 1] : NULL;
    if (last && last->count < SLICE_RECORDS && last->packed.length < SLICE_BYTES)
        return last;
    upload->slices = grow(upload->slices, &upload->capacity, upload->count + 1, sizeof *upload->slices);
    upload->slices[upload->count] = (struct slice){0};
    return &upload->slices[upload->count++];
}

static void write_untrusted(struct buffer *out, const struct header *header)
{
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    json_put_text(&json, "stored", "no");
    json_put_text(&json, "reason", "untrusted_host");
    json_put_text(&json, "id", header->id);
    if (!header->is_transcript)
        json_put_hex(&json, "host", header->parties[PARTY_HOST].key, KEY_SIZE);
    json_close_object(&json);
    json_finish(&json);
}

static bool is_from_trusted_host(const struct request *request, const struct header *header)
{
    return !header->is_transcript && trust_has(&request->config->trust, header->parties[PARTY_HOST].key);
}

static bool take_record(void *context, const struct read_item *read)
{
    struct upload *upload = context;
    struct slice *slice = open_slice(upload);
    size_t size_before = slice_size(slice);
    slice->items = grow(slice->items, &slice->capacity, slice->count + 1, sizeof *slice->items);
    struct item *item = &slice->items[slice->count++];
    *item = (struct item){.outcome = UPLOAD_REFUSED, .text_start = slice->texts.length};
    if (read->problem) {
        struct json_writer json = json_begin(&slice->texts);
        json_put_malformed(&json, NULL, read, upload->request->wording);
        json_finish(&json);
    } else if (upload->stores && !is_from_trusted_host(upload->request, &read->record->header)) {
        item->outcome = UPLOAD_UNTRUSTED;
        write_untrusted(&slice->texts, &read->record->header);
    } else {
        size_t start = slice->packed.length;
        record_pack(&slice->packed, read->record);
        item->packed_length = slice->packed.length - start;
    }
    if (read->record)
        upload->text_earned += EARNED_BY_RECORD + EARNED_BY_ENTRY * read->record->entry_count;
    upload->is_refused = !account(upload, slice, item, size_before);
    return !upload->is_refused;
}

/* What judging one record after another reuses. */
struct judge {
    struct record record;
    struct verdict verdict;
    struct buffer english;
};

static bool judge_record(struct upload *upload, struct slice *slice, struct item *item, struct judge *judge)
{
    const struct request *request = upload->request;
    size_t size_before = slice_size(slice);
    verify_record(&judge->record, &request->config->trust, &judge->verdict);
    enum status status = judge->verdict.status;
    item->text_start = slice->texts.length;
    write_verdict(&slice->texts, &judge->record, &judge->verdict, request->wording);
    if (upload->stores && judge->verdict.trusted && (status == STATUS_VERIFIED || status == STATUS_FLAGGED)) {
        buffer_clear(&judge->english);
        if (request->wording->language == LANGUAGE_ENGLISH)
            buffer_add(&judge->english, slice->texts.data + item->text_start, slice->texts.length - item->text_start);
        else
            write_verdict(&judge->english, &judge->record, &judge->verdict, NULL);
        if (!slice->write)
            slice->write = store_write_new();
        store_write_game(slice->write, &judge->record, &judge->verdict, &judge->english);
        item->outcome = status == STATUS_VERIFIED ? UPLOAD_VERIFIED : UPLOAD_FLAGGED;
    }
    return account(upload, slice, item, size_before);
}

static bool judge_slice(struct upload *upload, struct slice *slice, struct judge *judge)
{
    struct request *request = upload->request;
    size_t at = 0;
    for (struct item *item = slice->items; item < slice->items + slice->count; at += item->packed_length, item++) {
        if (!item->packed_length)
            continue;
        if (!record_unpack(slice->packed.data + at, item->packed_length, &judge->record, &request->error))
            return reply_error(request, HTTP_500_INTERNAL);
        if (!judge_record(upload, slice, item, judge))
            return false;
    }
    upload->held -= slice->packed.length;
    buffer_free(&slice->packed);
    return true;
}

static bool judge_all(struct upload *upload)
{
    struct judge judge = {0};
    bool judged = true;
    for (size_t i = 0; judged && i < upload->count; i++)
        judged = judge_slice(upload, &upload->slices[i], &judge);
    record_free(&judge.record);
    verdict_free(&judge.verdict);
    buffer_free(&judge.english);
    return judged;
}

/* `written` is the item's index in the slice's write, if it is there. */
static void put_result(struct upload *upload, const struct slice *slice, struct item *item, size_t written)
{
    struct json_writer *json = &upload->json;
    const char *text = slice->texts.data + item->text_start;
    if (item->outcome == UPLOAD_UNTRUSTED) {
        json_put_raw(json, NULL, text, item->text_length);
        return;
    }
    const struct stored_item *stored = item->outcome != UPLOAD_REFUSED ? store_write_item(slice->write, written) : NULL;
    json_open_object(json, NULL);
    if (upload->stores)
        json_put_text(json, "stored", !stored ? "no" : stored->is_duplicate ? "duplicate" : "new");
    json_put_raw(json, "verdict", text, item->text_length);
    if (stored) {
        struct buffer receipt = {0};
        store_write_receipt(slice->write, written, &receipt);
        json_put_bytes(json, "receipt", receipt.data, receipt.length);
        buffer_free(&receipt);
        json_put_conflicts(json, &stored->conflicts);
        item->outcome = stored->is_duplicate ? UPLOAD_DUPLICATE : item->outcome;
    }
    json_close_object(json);
}

static void answer_slice(struct upload *upload, struct slice *slice)
{
    size_t written = 0;
    for (struct item *item = slice->items; item < slice->items + slice->count; item++) {
        bool is_stored = item->outcome != UPLOAD_REFUSED && item->outcome != UPLOAD_UNTRUSTED;
        put_result(upload, slice, item, written);
        written += is_stored;
        upload->is_all_stored &= is_stored;
        if (upload->stores)
            metrics_count_record(exchange_of(upload->request)->server->metrics, item->outcome);
    }
    slice_free(slice);
}

/* With the last slice's write, if it has one, done. */
static void finish(struct request *request)
{
    struct upload *upload = request->state;
    struct slice *last = upload->count ? &upload->slices[upload->count - 1] : NULL;
    if (!last || !last->write || request_check_store(request, store_write_status(last->write, &request->error))) {
        if (last)
            answer_slice(upload, last);
        json_close_array(&upload->json);
        json_close_object(&upload->json);
        buffer_add_text(&upload->results, "\n");
        bool is_good = upload->is_all_stored || !upload->stores;
        reply(request, is_good ? HTTP_200_OK : HTTP_422_UNPROCESSABLE, TYPE_JSON, &upload->results);
    }
    upload_free(upload);
}

static bool read_all(struct upload *upload)
{
    struct request *request = upload->request;
    if (!request_records(request, take_record, upload) || upload->is_refused)
        return false;
    request_drop_body(request);
    return upload->count || !upload->stores ||
           reply_problem(request, HTTP_422_UNPROCESSABLE, "the upload holds no record");
}

static bool store_all_but_last(struct upload *upload)
{
    for (size_t i = 0; i + 1 < upload->count; i++) {
        struct slice *slice = &upload->slices[i];
        if (slice->write && !request_write(upload->request, slice->write))
            return false;
        answer_slice(upload, slice);
    }
    return true;
}

static void take_upload(struct request *request, bool stores)
{
    struct upload *upload = request->state = allocate(1, sizeof *upload);
    *upload = (struct upload){request, stores, .text_earned = EARNED_AT_LEAST, .is_all_stored = true};
    upload->json = json_begin(&upload->results);
    json_open_object(&upload->json, NULL);
    json_open_array(&upload->json, "results");
    if (!read_all(upload) || !judge_all(upload) || !store_all_but_last(upload))
        upload_free(upload);
    else if (upload->count && upload->slices[upload->count - 1].write)
        request_write_then(request, upload->slices[upload->count - 1].write, finish);
    else
        finish(request);
}

void post_games(struct request *request)
{
    take_upload(request, true);
}

void post_verify(struct request *request)
{
    take_upload(request, false);
}
