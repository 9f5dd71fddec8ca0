/*
 * POST /v1/games and /v1/verify, in steps: read_upload, judge_upload, finish. All that one step leaves to the next is
 * in struct upload, so the next may run in another lane. A large upload is judged and stored in slices,
 * between which other clients have their turn.
 */
#include <malloc.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/memory.h"
#include "render/verdict.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/resources.h"
#include "server/resources/games.h"
#include "server/resources/refereeing.h"
#include "server/resources/upload_scan.h"
#include "server/work/exchange.h"

enum { SLICE_BYTES = 2 << 20, SLICE_SIGNATURES = 2048 };

/* Conflicts are known only once a slice is stored, too late to refuse. After so many, each result names only one. */
enum { CONFLICTS_IN_REPLY = 20000 };

/* A record's result, before the store has had its say. */
struct pending {
    enum upload_outcome outcome;
    size_t text_length; /* of its verdict; for an untrusted host, of its whole result */
};

struct upload {
    struct request *request;
    bool stores;
    struct upload_scan scan;
    uint64_t judged; /* how many items have left the queue */
    bool is_all_stored, has_stored_a_slice;
    size_t conflicts_named;

    /* The slice. */
    struct pending *items;
    size_t count, capacity;
    size_t signatures;
    struct buffer texts;
    struct store_write *write;

    struct buffer results;
    struct json_writer json;
};

static void upload_free(void *state)
{
    struct upload *upload = state;
    upload_scan_free(&upload->scan);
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
        size_t most = upload->conflicts_named < CONFLICTS_IN_REPLY ? CONFLICTS_MAX : 1;
        upload->conflicts_named += json_put_conflicts(json, upload->request, &stored->conflicts, most);
    }
    json_close_object(json);
}

static void put_erased(struct upload *upload, size_t index)
{
    const struct buffer *text = store_write_leaf(upload->write, index);
    struct leaf leaf;
    bool is_read = leaf_parse(text->data, text->length, &leaf, &(struct error){0});
    json_open_object(&upload->json, NULL);
    json_put_text(&upload->json, "stored", "no");
    json_put_text(&upload->json, "reason", "erased");
    json_put_text(&upload->json, "id", is_read ? leaf.verdict.label.id : "");
    json_close_object(&upload->json);
}

static enum upload_outcome final_outcome(const struct pending *item, const struct stored_item *stored)
{
    if (stored && stored->is_erased)
        return UPLOAD_REFUSED;
    return stored && stored->is_duplicate ? UPLOAD_DUPLICATE : item->outcome;
}

/* Once the slice's write is durable. */
static void answer_slice(struct upload *upload)
{
    struct metrics *metrics = exchange_of(upload->request)->server->metrics;
    const char *text = upload->texts.data;
    size_t written = 0;
    for (size_t i = 0; i < upload->count; text += upload->items[i++].text_length) {
        const struct pending *item = &upload->items[i];
        bool is_stored =
            item->outcome == UPLOAD_VERIFIED || item->outcome == UPLOAD_VOUCHED || item->outcome == UPLOAD_FLAGGED;
        const struct stored_item *stored = is_stored ? store_write_item(upload->write, written) : NULL;
        if (item->outcome == UPLOAD_UNTRUSTED)
            json_put_raw(&upload->json, NULL, text, item->text_length);
        else if (stored && stored->is_erased)
            put_erased(upload, written);
        else
            put_result(upload, text, item->text_length, stored, written);
        written += is_stored;
        upload->is_all_stored &= stored && !stored->is_erased;
        if (upload->stores)
            metrics_count_record(metrics, final_outcome(item, stored));
    }
    size_t repairs = store_write_repairs(upload->write);
    if (repairs)
        log_line("an upload has repaired %zu damaged games; run `jinhuad fsck`", repairs);
    upload->has_stored_a_slice |= written > 0;
    upload->count = 0;
    upload->signatures = 0;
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
    if (header->form != FORM_TRANSCRIPT)
        json_put_hex(&json, "host", header->parties[PARTY_HOST].key, KEY_SIZE);
    json_close_object(&json);
    json_finish(&json);
    return UPLOAD_UNTRUSTED;
}

static enum upload_outcome judge(struct upload *upload, const struct record *record, struct verdict *verdict)
{
    const struct wording *wording = upload->request->wording;
    for (size_t i = 0; i < record->entry_count; i++)
        upload->signatures += record->entries[i].is_signed;
    verify_proof(record, &upload->request->config->trust, verdict);
    bool is_whole = status_is_sound(verdict->status) || verdict->status == STATUS_FLAGGED;
    bool is_storable = upload->stores && verdict->trusted && is_whole;
    write_verdict(&upload->texts, record, verdict, wording);
    if (!is_storable)
        return UPLOAD_REFUSED;
    store_write_game(upload->write, record, verdict);
    if (verdict->status == STATUS_VOUCHED)
        return UPLOAD_VOUCHED;
    return verdict->status == STATUS_VERIFIED ? UPLOAD_VERIFIED : UPLOAD_FLAGGED;
}

static void add_to_slice(struct upload *upload, struct upload_item *taken)
{
    const struct read_item *item = &taken->read;
    size_t start = upload->texts.length;
    enum upload_outcome outcome = UPLOAD_REFUSED;
    if (!item->record)
        outcome = describe_malformed(upload, item);
    else if (!upload_scan_will_judge(&upload->scan, item->record))
        outcome = describe_untrusted(upload, &item->record->header);
    else
        outcome = judge(upload, item->record, &taken->verdict);
    upload->items = grow(upload->items, &upload->capacity, upload->count + 1, sizeof *upload->items);
    upload->items[upload->count++] = (struct pending){.outcome = outcome, .text_length = upload->texts.length - start};
}

static size_t slice_bytes(const struct upload *upload)
{
    return upload->texts.length + store_write_size(upload->write);
}

/* Only a large upload has more than one slice. */
static bool is_slice_full(const struct upload *upload)
{
    return exchange_of(upload->request)->lane == LANE_LARGE &&
           (slice_bytes(upload) >= SLICE_BYTES || upload->signatures >= SLICE_SIGNATURES);
}

/* The scan's peak is an estimate, which a reply may outgrow a little. A 413 must mean that nothing was stored. */
static bool hold_memory(struct upload *upload)
{
    const struct upload_scan *scan = &upload->scan;
    size_t used = upload_queue_size(&scan->queue) + upload->results.length + upload->texts.length;
    size_t bytes = MAX(used, scan->peak_bytes) + scan->longest_log_bytes;
    if (upload->has_stored_a_slice)
        bytes = MIN(bytes, request_hold_limit(upload->request));
    return request_hold(upload->request, bytes);
}

/* Checks the signatures of as many items as fill a slice. */
static bool judge_slice(struct upload *upload)
{
    for (; upload->judged < upload->scan.weight.records && !is_slice_full(upload); upload->judged++) {
        if (!hold_memory(upload))
            return false;
        struct upload_item *item = upload_queue_take(&upload->scan.queue, &upload->request->error);
        if (!item)
            return reply_error(upload->request, HTTP_500_INTERNAL);
        add_to_slice(upload, item);
    }
    return true;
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
}

static request_handler judge_upload;

/* Stores and answers every slice but the last. False if the upload has failed, or has paused. */
static bool judge_slices(struct upload *upload)
{
    while (judge_slice(upload)) {
        if (upload->judged == upload->scan.weight.records)
            return true;
        if (store_write_count(upload->write) && !request_write(upload->request, upload->write))
            return false;
        answer_slice(upload);
        /* The body and the queue are in small pieces, whose pages the growing reply cannot take over by itself. */
        malloc_trim(0);
        if (exchange_pause(exchange_of(upload->request), judge_upload))
            break;
    }
    return false;
}

static void judge_upload(struct request *request)
{
    struct upload *upload = request->state;
    if (!judge_slices(upload))
        return;
    upload_scan_free(&upload->scan);
    if (store_write_count(upload->write))
        request_write_then(request, upload->write, finish);
    else
        finish(request);
}

static void read_upload(struct request *request)
{
    struct upload *upload = request->state;
    struct upload_scan *scan = &upload->scan;
    if (!upload_scan_read(scan, read_upload))
        return;
    if (upload->stores && !scan->weight.records) {
        reply_problem(request, HTTP_422_UNPROCESSABLE, "the upload holds no record");
    } else if (request_weigh(request, scan->weight, judge_upload)) {
        judge_upload(request);
    } else {
        upload_queue_compact(&scan->queue);
        request_keep(request, upload_queue_size(&scan->queue));
    }
}

static void take_upload(struct request *request, bool stores)
{
    struct upload *upload = allocate(1, sizeof *upload);
    *upload = (struct upload){.request = request,
                              .stores = stores,
                              .scan = {.request = request, .trust = stores ? &request->config->trust : NULL},
                              .is_all_stored = true,
                              .write = store_write_new()};
    upload->json = json_begin(&upload->results);
    json_open_object(&upload->json, NULL);
    json_open_array(&upload->json, "results");
    request->state = upload;
    request->free_state = upload_free;
    read_upload(request);
}

void post_games(struct request *request)
{
    take_upload(request, true);
}

void post_verify(struct request *request)
{
    take_upload(request, false);
}
