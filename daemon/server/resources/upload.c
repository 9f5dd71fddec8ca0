/* POST /v1/games and /v1/verify. A large upload is stored in slices, between which others get their turn to write. */
#include <stdlib.h>

#include "base/memory.h"
#include "render/verdict.h"
#include "server/metrics.h"
#include "server/resources.h"
#include "server/resources/games.h"
#include "server/resources/refereeing.h"
#include "server/resources/upload_scan.h"
#include "server/work/exchange.h"

enum { SLICE_BYTES = 2 << 20 };

/* A record's result, before the store has had its say. */
struct pending {
    enum upload_outcome outcome;
    size_t text_length; /* of its verdict; for an untrusted host, of its whole result */
};

struct upload {
    struct request *request;
    bool stores;
    struct upload_scan scan;
    struct verdict verdict;
    bool has_failed, is_all_stored;

    /* The slice. */
    struct pending *items;
    size_t count, capacity;
    struct buffer texts;
    struct store_write *write;

    struct buffer results;
    struct json_writer json;
};

static void upload_free(struct upload *upload)
{
    upload_scan_free(&upload->scan);
    verdict_free(&upload->verdict);
    free(upload->items);
    buffer_free(&upload->texts);
    store_write_free(upload->write);
    json_finish(&upload->json);
    buffer_free(&upload->results);
    free(upload);
}

/* `stored` is NULL unless the game is in the slice's write, at `index`. */
static void put_result(struct upload *upload, const char *verdict, size_t length, const struct stored_item *stored,
                       size_t index)
{
    struct json_writer *json = &upload->json;
    json_open_object(json, NULL);
    if (upload->stores)
        json_put_text(json, "stored", !stored ? "no" : stored->is_duplicate ? "duplicate" : "new");
    json_put_raw(json, "verdict", verdict, length);
    if (stored) {
        json_put_receipt(json, upload->write, index);
        json_put_conflicts(json, &stored->conflicts);
    }
    json_close_object(json);
}

/* Once the slice's write is durable. */
static void answer_slice(struct upload *upload)
{
    struct metrics *metrics = exchange_of(upload->request)->server->metrics;
    const char *text = upload->texts.data;
    size_t written = 0;
    for (size_t i = 0; i < upload->count; text += upload->items[i++].text_length) {
        const struct pending *item = &upload->items[i];
        bool is_stored = item->outcome == UPLOAD_VERIFIED || item->outcome == UPLOAD_FLAGGED;
        const struct stored_item *stored = is_stored ? store_write_item(upload->write, written) : NULL;
        if (item->outcome == UPLOAD_UNTRUSTED)
            json_put_raw(&upload->json, NULL, text, item->text_length);
        else
            put_result(upload, text, item->text_length, stored, written);
        written += is_stored;
        upload->is_all_stored &= is_stored;
        if (upload->stores)
            metrics_count_record(metrics, stored && stored->is_duplicate ? UPLOAD_DUPLICATE : item->outcome);
    }
    upload->count = 0;
    buffer_clear(&upload->texts);
    store_write_free(upload->write);
    upload->write = store_write_new();
}

static enum upload_outcome describe_malformed(struct upload *upload, const struct read_item *item)
{
    struct json_writer json = json_begin(&upload->texts);
    json_put_malformed(&json, NULL, item, upload->request->wording);
    json_finish(&json);
    return UPLOAD_REFUSED;
}

static enum upload_outcome describe_untrusted(struct upload *upload, const struct header *header)
{
    struct json_writer json = json_begin(&upload->texts);
    json_open_object(&json, NULL);
    json_put_text(&json, "stored", "no");
    json_put_text(&json, "reason", "untrusted_host");
    json_put_text(&json, "id", header->id);
    if (!header->is_transcript)
        json_put_hex(&json, "host", header->parties[PARTY_HOST].key, KEY_SIZE);
    json_close_object(&json);
    json_finish(&json);
    return UPLOAD_UNTRUSTED;
}

static enum upload_outcome judge(struct upload *upload, const struct record *record)
{
    const struct wording *wording = upload->request->wording;
    struct verdict *verdict = &upload->verdict;
    verify_record(record, &upload->request->config->trust, verdict);
    upload->has_failed = !upload_scan_count_findings(&upload->scan, verdict->finding_count);
    if (upload->has_failed)
        return UPLOAD_REFUSED;
    bool is_whole = verdict->status == STATUS_VERIFIED || verdict->status == STATUS_FLAGGED;
    bool is_storable = upload->stores && verdict->trusted && is_whole;
    struct buffer english = {0};
    if (is_storable) {
        write_verdict(&english, record, verdict, NULL);
        store_write_game(upload->write, record, verdict, &english);
    }
    if (is_storable && wording->language == LANGUAGE_ENGLISH)
        buffer_add(&upload->texts, english.data, english.length);
    else
        write_verdict(&upload->texts, record, verdict, wording);
    buffer_free(&english);
    if (!is_storable)
        return UPLOAD_REFUSED;
    return verdict->status == STATUS_VERIFIED ? UPLOAD_VERIFIED : UPLOAD_FLAGGED;
}

static bool take_item(void *context, const struct read_item *item)
{
    struct upload *upload = context;
    size_t start = upload->texts.length;
    enum upload_outcome outcome = UPLOAD_REFUSED;
    if (!item->record)
        outcome = describe_malformed(upload, item);
    else if (!upload_scan_will_judge(&upload->scan, item->record))
        outcome = describe_untrusted(upload, &item->record->header);
    else
        outcome = judge(upload, item->record);
    upload->items = grow(upload->items, &upload->capacity, upload->count + 1, sizeof *upload->items);
    upload->items[upload->count++] = (struct pending){outcome, upload->texts.length - start};

    if (upload->scan.is_large && upload->texts.length + store_write_size(upload->write) >= SLICE_BYTES) {
        upload->has_failed = store_write_count(upload->write) && !request_write(upload->request, upload->write);
        if (!upload->has_failed)
            answer_slice(upload);
    }
    return !upload->has_failed;
}

/* With the last slice's write done, or empty. */
static void finish(struct request *request)
{
    struct upload *upload = request->state;
    if (request_check_store(request, store_write_status(upload->write, &request->error))) {
        answer_slice(upload);
        json_close_array(&upload->json);
        json_close_object(&upload->json);
        buffer_add_text(&upload->results, "\n");
        bool is_good = upload->is_all_stored || !upload->stores;
        reply(request, is_good ? HTTP_200_OK : HTTP_422_UNPROCESSABLE, TYPE_JSON, &upload->results);
    }
    upload_free(upload);
}

static bool judge_all(struct upload *upload)
{
    if (!upload_scan_read(&upload->scan))
        return false;
    if (upload->stores && !upload->scan.count)
        return reply_problem(upload->request, HTTP_422_UNPROCESSABLE, "the upload holds no record");
    bool is_judged = upload_scan_visit(&upload->scan, take_item, upload) && !upload->has_failed;
    upload_scan_free(&upload->scan);
    return is_judged;
}

static void take_upload(struct request *request, bool stores)
{
    struct upload *upload = request->state = allocate(1, sizeof *upload);
    *upload = (struct upload){request, stores, {request, stores ? &request->config->trust : NULL}};
    upload->is_all_stored = true;
    upload->write = store_write_new();
    upload->json = json_begin(&upload->results);
    json_open_object(&upload->json, NULL);
    json_open_array(&upload->json, "results");
    if (!judge_all(upload))
        upload_free(upload);
    else if (store_write_count(upload->write))
        request_write_then(request, upload->write, finish);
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
