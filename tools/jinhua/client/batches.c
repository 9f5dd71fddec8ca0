#include "client/batches.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "record/writer.h"
#include "render/verdict.h"

enum { BATCH_BYTES_LEAST = 4096, COMPRESSION_LEVEL = 1, UNPROCESSABLE = 422, TOO_LARGE = 413 };

/* `path` is shown if it is not NULL. */
static void report(struct uploader *uploader, const struct json_value *result, const char *path)
{
    enum stored stored = stored_of(result);
    uploader->tally[stored]++;
    uploader->flagged += stored != STORED_NO && status_of(json_member(result, "verdict")) == STATUS_FLAGGED;
    if (uploader->prints_to_terminal)
        progress_hide(&uploader->progress);
    if (call_has(uploader->call, "json")) {
        print_json_line(result);
        return;
    }
    struct buffer text = {0};
    say_upload_result(&text, uploader->call->wording, result);
    if (path)
        say(&text, uploader->call->wording, "    It is in %s.\n", printable(path).text);
    print_and_free(&text);
}

/* A result that was reached here: for a malformed item, or with `detail` for one that the daemon will not take. */
static void report_refusal(struct uploader *uploader, const char *path, const struct read_item *item,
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
        json_put_malformed(&json, "verdict", item, uploader->call->wording);
    }
    json_close_object(&json);
    json_finish(&json);
    struct json_value *result = must_exist(json_parse(text.data, text.length, &(struct error){0}));
    report(uploader, result, path);
    json_free(result);
    buffer_free(&text);
}

static void report_malformed(struct uploader *uploader, const char *path, struct read_item item,
                             uint64_t records_before)
{
    item.number += records_before;
    report_refusal(uploader, path, &item, NULL);
}

static struct transfer *post(struct uploader *uploader, const struct buffer *text, struct buffer *packed)
{
    buffer_clear(packed);
    compress_zstd(packed, text->data, text->length, COMPRESSION_LEVEL);
    return client_start(uploader->client, &(struct client_request){"/v1/games", packed->data, packed->length, true});
}

/* The reply, which has `results`. NULL if the upload was too large, as the error says, or if the uploader has failed.
 */
static struct json_value *await_results(struct uploader *uploader, struct transfer *transfer, struct error *error)
{
    struct client_reply reply = {0};
    struct json_value *answer = NULL;
    if (client_finish(transfer, &reply, error) || reply.status == UNPROCESSABLE) {
        answer = json_parse(buffer_text(&reply.body), reply.body.length, error);
        const struct json_value *results = json_member(answer, "results");
        if (!results || !results->count) {
            client_unexpected(uploader->client, error);
            json_free(answer);
            answer = NULL;
        }
    }
    if (!answer && reply.status != TOO_LARGE && !uploader->has_failed) {
        uploader->has_failed = true;
        uploader->call->error = *error;
    }
    buffer_free(&reply.body);
    return answer;
}

static void send_alone(struct uploader *uploader, const char *path, const struct read_item *item)
{
    struct buffer text = {0};
    struct buffer packed = {0};
    struct error error = {.wording = uploader->call->wording};
    record_write_line(&text, item->record);
    struct json_value *answer = await_results(uploader, post(uploader, &text, &packed), &error);
    if (answer)
        report(uploader, json_member(answer, "results")->items, NULL);
    else if (!uploader->has_failed)
        report_refusal(uploader, path, item, error.text);
    json_free(answer);
    buffer_free(&packed);
    buffer_free(&text);
}

/* Reads a batch here, in step with the daemon's results as far as they go. */
struct review {
    struct uploader *uploader;
    const struct json_value *results; /* may be NULL */
    size_t next;
    const char *path;
    uint64_t records_before;
};

static bool review_item(void *context, const struct read_item *item)
{
    struct review *review = context;
    struct uploader *uploader = review->uploader;
    bool is_answered = review->results && review->next < review->results->count;
    if (item->problem)
        report_malformed(uploader, review->path, *item, review->records_before);
    else if (is_answered)
        report(uploader, &review->results->items[review->next], NULL);
    else if (!uploader->has_failed)
        send_alone(uploader, review->path, item);
    review->next++;
    uploader->records_in_file++;
    return true;
}

/*
 * The daemon can place a fault only within the batch, reads nothing after broken JSON, and takes nothing of a batch
 * that is too large. So faults are worded again here, by file and line, and what it left is sent record by record.
 */
static void review_batch(struct uploader *uploader, const struct batch *batch, const struct json_value *results)
{
    struct review review = {uploader, results};
    struct error error = {.wording = uploader->call->wording};
    struct read_job job = {review_item, &review};
    struct reader *reader = reader_new(&job, &error);
    const char *text = batch->text.data;
    for (const struct piece *piece = batch->pieces; piece < batch->pieces + batch->count; piece++) {
        review.path = piece->path;
        review.records_before = uploader->records_in_file = piece->is_first ? 0 : uploader->records_in_file;
        reader_restart(reader, piece->line);
        bool is_read =
            reader_feed(reader, text, piece->length) == READ_OK && reader_finish(reader, SOURCE_END) == READ_OK;
        if (!is_read && !piece->is_last) {
            progress_hide(&uploader->progress);
            fflush(stdout);
            fprintf(stderr, translate(error.wording, "%s: reading goes on at line %llu\n"), printable(piece->path).text,
                    (unsigned long long)piece->next_line);
        }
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

static void settle_oldest(struct uploader *uploader)
{
    struct batch *batch = &uploader->ring[uploader->oldest];
    struct error error = {.wording = uploader->call->wording};
    struct json_value *answer = await_results(uploader, batch->transfer, &error);
    const struct json_value *results = json_member(answer, "results");
    if (results && !has_malformed(results)) {
        for (size_t i = 0; i < results->count; i++)
            report(uploader, &results->items[i], NULL);
        uploader->records_in_file = results->count + (batch->pieces[0].is_first ? 0 : uploader->records_in_file);
    } else if (results || !uploader->has_failed) {
        review_batch(uploader, batch, results);
    }
    if (!results && uploader->batch_bytes > BATCH_BYTES_LEAST)
        uploader->batch_bytes /= 2;
    json_free(answer);
    const unsigned long long *tally = uploader->tally;
    progress_show(&uploader->progress, error.wording, tally[STORED_NEW] + tally[STORED_DUPLICATE] + tally[STORED_NO]);
    buffer_clear(&batch->text);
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
    if (++uploader->in_flight > BATCHES_IN_FLIGHT)
        settle_oldest(uploader);
}

void uploader_add_text(struct uploader *uploader, const struct piece *piece, const char *text)
{
    /* A part of a file goes alone, so that the number of its results is the number of its records. */
    bool is_whole = piece->is_first && piece->is_last;
    if (!is_whole)
        send_open_batch(uploader);
    if (uploader->has_failed)
        return;
    struct batch *batch = open_batch(uploader);
    batch->pieces = grow(batch->pieces, &batch->capacity, batch->count + 1, sizeof *piece);
    batch->pieces[batch->count++] = *piece;
    buffer_add(&batch->text, text, piece->length);
    buffer_add_text(&batch->text, "\n");
    if (!is_whole || batch->text.length >= uploader->batch_bytes)
        send_open_batch(uploader);
}

void uploader_add_item(struct uploader *uploader, const char *path, const struct read_item *item,
                       uint64_t records_before)
{
    if (item->problem) {
        uploader_drain(uploader);
        report_malformed(uploader, path, *item, records_before);
        return;
    }
    struct buffer line = {0};
    record_write_line(&line, item->record);
    uploader_add_text(uploader, &(struct piece){path, .is_first = true, .is_last = true, .length = line.length},
                      line.data);
    buffer_free(&line);
}

void uploader_drain(struct uploader *uploader)
{
    send_open_batch(uploader);
    while (uploader->in_flight)
        settle_oldest(uploader);
    progress_hide(&uploader->progress);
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
