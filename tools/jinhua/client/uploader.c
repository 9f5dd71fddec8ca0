#include "client/uploader.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "client/replies.h"
#include "record/writer.h"
#include "render/verdict.h"

enum { BATCH_BYTES_LEAST = 4096, COMPRESSION_LEVEL = 1, UNPROCESSABLE = 422, TOO_LARGE = 413 };

struct uploader uploader_begin(struct client *client, const struct wording *wording, struct upload_listener listener)
{
    return (struct uploader){
        .client = client, .listener = listener, .batch_bytes = BATCH_BYTES, .error = {.wording = wording}};
}

static void report(const struct uploader *uploader, struct upload_result result)
{
    uploader->listener.on_result(uploader->listener.context, &result);
}

/* A result that was reached here: for a malformed item, or with `detail` for one that the daemon will not take. */
static void report_refusal(const struct uploader *uploader, const struct piece *piece, const struct read_item *item,
                           const char *detail)
{
    struct buffer text = {0};
    struct json_writer json = json_begin(&text);
    json_open_object(&json, NULL);
    json_put_text(&json, "stored", "no");
    if (detail) {
        json_put_text(&json, "reason", "too_large");
        json_put_text(&json, "id", item->id);
        json_put_text(&json, "detail", detail);
    } else {
        json_put_malformed(&json, "verdict", item, uploader->error.wording);
    }
    json_close_object(&json);
    json_finish(&json);
    struct json_value *result = must_exist(json_parse(text.data, text.length, &(struct error){0}));
    report(uploader, (struct upload_result){.json = result, .piece = piece, .is_local = true});
    json_free(result);
    buffer_free(&text);
}

static void report_malformed(const struct uploader *uploader, const struct piece *piece, struct read_item item,
                             uint64_t records_before)
{
    item.number += records_before;
    report_refusal(uploader, piece, &item, NULL);
}

/* Compresses the text into `packed`, unless that holds it already. */
static struct transfer *post(struct uploader *uploader, const struct buffer *text, struct buffer *packed)
{
    if (!packed->length)
        compress_zstd(packed, text->data, text->length, COMPRESSION_LEVEL);
    const struct client_request request = {
        .target = "/v1/games", .body = packed->data, .body_length = packed->length, .is_repeatable = true};
    return client_start(uploader->client, &request);
}

/* NULL unless it has `expected` results. With 0, any number of them will do. */
static struct json_value *parse_answer(const struct buffer *body, size_t expected)
{
    struct json_value *answer = json_parse(buffer_text(body), body->length, &(struct error){0});
    const struct json_value *results = json_member(answer, "results");
    if (results && results->type == JSON_ARRAY && results->count && (!expected || results->count == expected))
        return answer;
    json_free(answer);
    return NULL;
}

/* The daemon's answer. NULL if the upload was too large, as the error says, or if the uploader has failed. */
static struct json_value *await_answer(struct uploader *uploader, struct transfer *transfer, size_t expected,
                                       struct error *error)
{
    struct client_reply reply = {0};
    struct json_value *answer = NULL;
    bool is_all_stored = client_finish(transfer, &reply, error);
    if (is_all_stored || reply.status == UNPROCESSABLE) {
        answer = parse_answer(&reply.body, expected);
        if (!answer)
            client_unexpected(uploader->client, error);
    }
    if (!answer && reply.status != TOO_LARGE && !uploader->has_failed) {
        uploader->has_failed = true;
        uploader->error = *error;
    }
    buffer_free(&reply.body);
    return answer;
}

static void send_alone(struct uploader *uploader, const struct piece *piece, const struct read_item *item)
{
    struct buffer text = {0};
    struct buffer packed = {0};
    struct error error = {.wording = uploader->error.wording};
    record_write_line(&text, item->record);
    struct json_value *answer = await_answer(uploader, post(uploader, &text, &packed), 1, &error);
    if (answer)
        report(uploader, (struct upload_result){.json = json_member(answer, "results")->items, .piece = piece});
    else if (!uploader->has_failed)
        report_refusal(uploader, piece, item, error.text);
    json_free(answer);
    buffer_free(&packed);
    buffer_free(&text);
}

/* Reads a batch here, in step with the daemon's results as far as they go. */
struct review {
    struct uploader *uploader;
    const struct json_value *results; /* may be NULL */
    size_t next;
    const struct piece *piece;
    uint64_t records_before;
};

static bool review_item(void *context, const struct read_item *item)
{
    struct review *review = context;
    struct uploader *uploader = review->uploader;
    bool is_answered = review->results && review->next < review->results->count;
    if (item->problem)
        report_malformed(uploader, review->piece, *item, review->records_before);
    else if (is_answered)
        report(uploader, (struct upload_result){.json = &review->results->items[review->next], .piece = review->piece});
    else if (!uploader->has_failed)
        send_alone(uploader, review->piece, item);
    review->next++;
    uploader->records_in_file++;
    return true;
}

/*
 * The daemon can place a fault only within the batch, reads nothing after broken JSON, and takes nothing of a batch
 * that is too large. So faults are worded again here, by file and line, and what it left is sent record by record.
 *
 * Say that a batch has the files a (two records), b (broken JSON) and c (one record). The daemon gives three results:
 * two for a, and "malformed, line 3". The first two are passed on, the third becomes "b, line 1", and c is sent alone.
 */
static void review_batch(struct uploader *uploader, const struct batch *batch, const struct json_value *results)
{
    struct review review = {.uploader = uploader, .results = results};
    struct error error = {.wording = uploader->error.wording};
    struct read_job job = {.sink = review_item, .context = &review};
    struct reader *reader = reader_new(&job, &error);
    const char *text = batch->text.data;
    for (const struct piece *piece = batch->pieces; piece < batch->pieces + batch->count; piece++) {
        if (piece->is_first)
            uploader->records_in_file = 0;
        review.piece = piece;
        review.records_before = uploader->records_in_file;
        reader_restart(reader, piece->line);
        enum read_status status = reader_feed(reader, text, piece->length);
        if (status == READ_OK)
            status = reader_finish(reader, SOURCE_END);
        if (status != READ_OK && !piece->is_last && uploader->listener.on_gap)
            uploader->listener.on_gap(uploader->listener.context, piece);
        text += piece->length + 1;
    }
    reader_free(reader);
}

static bool has_malformed(const struct json_value *results)
{
    for (size_t i = 0; i < results->count; i++) {
        const struct json_value *verdict = json_member(&results->items[i], "verdict");
        if (verdict && status_of(verdict) == STATUS_MALFORMED)
            return true;
    }
    return false;
}

/* The number of the batch's records, or 0 if only parsing could tell. */
static size_t known_record_count(const struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        if (!batch->pieces[i].id)
            return 0;
    return batch->count;
}

static void settle_oldest(struct uploader *uploader)
{
    struct batch *batch = &uploader->ring[uploader->oldest];
    struct error error = {.wording = uploader->error.wording};
    size_t expected = known_record_count(batch);
    struct json_value *answer = await_answer(uploader, batch->transfer, expected, &error);
    const struct json_value *results = json_member(answer, "results");
    if (results && !has_malformed(results)) {
        for (size_t i = 0; i < results->count; i++)
            report(uploader,
                   (struct upload_result){.json = &results->items[i], .piece = expected ? &batch->pieces[i] : NULL});
        uploader->records_in_file = results->count + (batch->pieces[0].is_first ? 0 : uploader->records_in_file);
    } else if (results || !uploader->has_failed) {
        review_batch(uploader, batch, results);
    }
    if (!results && uploader->batch_bytes > BATCH_BYTES_LEAST)
        uploader->batch_bytes /= 2;
    json_free(answer);
    buffer_clear(&batch->text);
    buffer_clear(&batch->packed);
    batch->count = 0;
    uploader->oldest = (uploader->oldest + 1) % COUNT_OF(uploader->ring);
    uploader->in_flight--;
}

static struct batch *open_batch(struct uploader *uploader)
{
    return &uploader->ring[(uploader->oldest + uploader->in_flight) % COUNT_OF(uploader->ring)];
}

static void send_open_batch(struct uploader *uploader)
{
    struct batch *batch = open_batch(uploader);
    if (!batch->count || uploader->has_failed)
        return;
    batch->transfer = post(uploader, &batch->text, &batch->packed);
    uploader->in_flight++;
    if (uploader->in_flight > BATCHES_IN_FLIGHT)
        settle_oldest(uploader);
}

static bool is_zstd(const struct buffer *packed)
{
    const char *compression = compression_of(packed->data, packed->length);
    return compression && strcmp(compression, "zstd") == 0;
}

/* zstd frames may follow each other, so a batch of nothing but zstd files is sent as those files, a line apart. */
static void add_packed_bytes(struct batch *batch, const struct buffer *packed)
{
    if (batch->count && !(is_zstd(&batch->packed) && is_zstd(packed))) {
        buffer_clear(&batch->packed);
        return;
    }
    if (batch->count)
        compress_zstd(&batch->packed, "\n", 1, COMPRESSION_LEVEL);
    buffer_add(&batch->packed, packed->data, packed->length);
}

void uploader_add_packed(struct uploader *uploader, const struct piece *piece, const char *text,
                         const struct buffer *packed)
{
    /*
     * A part of a file goes alone, so that the number of its results is the number of its records. A compressed file
     * does too, unless it is so small that a request of its own would cost more than joining it to others.
     */
    bool is_whole = piece->is_first && piece->is_last;
    bool goes_alone = !is_whole || (packed->length && piece->length >= uploader->batch_bytes / 4);
    if (goes_alone)
        send_open_batch(uploader);
    if (uploader->has_failed)
        return;
    struct batch *batch = open_batch(uploader);
    add_packed_bytes(batch, packed);
    batch->pieces = grow(batch->pieces, &batch->capacity, batch->count + 1, sizeof *piece);
    batch->pieces[batch->count++] = *piece;
    buffer_add(&batch->text, text, piece->length);
    buffer_add_text(&batch->text, "\n");
    if (goes_alone || MAX(batch->text.length, batch->packed.length) >= uploader->batch_bytes)
        send_open_batch(uploader);
}

void uploader_add_text(struct uploader *uploader, const struct piece *piece, const char *text)
{
    uploader_add_packed(uploader, piece, text, &(struct buffer){0});
}

void uploader_add_item(struct uploader *uploader, const char *path, const struct read_item *item,
                       uint64_t records_before)
{
    struct piece piece = {.path = path, .is_first = true, .is_last = true};
    if (item->problem) {
        uploader_drain(uploader);
        report_malformed(uploader, &piece, *item, records_before);
        return;
    }
    struct buffer line = {0};
    record_write_line(&line, item->record);
    piece.length = line.length;
    uploader_add_text(uploader, &piece, line.data);
    buffer_free(&line);
}

void uploader_drain(struct uploader *uploader)
{
    send_open_batch(uploader);
    while (uploader->in_flight)
        settle_oldest(uploader);
}

void uploader_finish(struct uploader *uploader)
{
    uploader_drain(uploader);
    for (size_t i = 0; i < COUNT_OF(uploader->ring); i++) {
        buffer_free(&uploader->ring[i].text);
        buffer_free(&uploader->ring[i].packed);
        free(uploader->ring[i].pieces);
    }
}
