/* Certifying a table, and what is known about those that were certified. */
#include <stdlib.h>
#include <string.h>

#include "base/base64.h"
#include "base/hex.h"
#include "base/memory.h"
#include "certificate/layout.h"
#include "server/resources.h"
#include "server/resources/refereeing.h"
#include "store/tables.h"

/* Replaces what `note` holds. The caller frees the certificate either way. */
static enum store_status load_certificate(struct request *request, const uint8_t id[HASH_SIZE], struct buffer *note,
                                          struct certificate *certificate)
{
    buffer_clear(note);
    enum store_status status = store_table_part(request->reader, id, PART_CERTIFICATE, note, NULL, &request->error);
    const uint8_t *key = signer_key(store_signer(request->store));
    if (status == STORE_OK && !certificate_open(note->data, note->length, key, certificate, &request->error))
        return STORE_UNAVAILABLE;
    return status;
}

static void put_identity(struct json_writer *json, const struct certificate *certificate)
{
    json_put_hex(json, "id", certificate->id, HASH_SIZE);
    json_put_text(json, "event", certificate->options.event);
    json_put_text(json, "time", instant_format(certificate->time).text);
}

static void put_certificate_members(struct json_writer *json, const struct certificate *certificate)
{
    struct buffer root = {0};
    base64_add(&root, certificate->head.root, HASH_SIZE);
    put_identity(json, certificate);
    json_put_text(json, "ledger", certificate->head.name);
    json_put_integer(json, "size", (int64_t)certificate->head.size);
    json_put_text(json, "root", root.data);
    json_put_options(json, "options", &certificate->options, true);
    json_put_hosts(json, "trusted", &certificate->trusted);
    json_open_object(json, "files");
    for (int file = 0; file < TABLE_FILE_COUNT; file++)
        json_put_hex(json, table_file_names[file], certificate->hashes[file], HASH_SIZE);
    json_close_object(json);
    buffer_free(&root);
}

static bool check_superseded(struct request *request, const struct table_options *options)
{
    if (!options->has_supersedes)
        return true;
    struct buffer note = {0};
    struct certificate earlier = {0};
    enum store_status status = load_certificate(request, options->supersedes, &note, &earlier);
    bool is_other =
        status == STORE_NOT_FOUND || (status == STORE_OK && strcmp(earlier.options.event, options->event) != 0);
    certificate_free(&earlier);
    buffer_free(&note);
    if (is_other)
        return reply_problem(request, HTTP_422_UNPROCESSABLE, "supersedes: this event has no table with that id");
    return request_check_store(request, status);
}

static bool check_certifiable(struct request *request, const struct table *table)
{
    if (!table->game_count)
        return reply_problem(request, HTTP_422_UNPROCESSABLE, "the event \"%s\" has no game in scope",
                             printable(table->options->event).text);
    if (table_is_certifiable(table, &request->error))
        return true;
    struct buffer held = {0};
    struct json_writer json = json_begin(&held);
    json_open_array(&json, NULL);
    for (size_t i = 0; i < table->game_count; i++)
        if (table->games[i].treatment == TREATMENT_HELD)
            files_put_game(&json, layout_latest()->words, &table->games[i]);
    json_close_array(&json);
    json_finish(&json);
    reply_error_with(request, HTTP_409_CONFLICT, "held", &held);
    buffer_free(&held);
    return false;
}

static bool make_certified(struct request *request, struct certificate *certificate, struct certified *certified)
{
    /* Before the snapshot, so that whatever was committed by this time is in it. */
    certificate->time = (struct instant){.seconds = instant_now().seconds};
    for (size_t i = 0; i < request->config->trust.count; i++)
        trust_add(&certificate->trusted, request->config->trust.keys[i]);
    struct current_table current = {0};
    bool made = request_table(request, &certificate->options, &current) && check_certifiable(request, &current.table);
    certificate->head = current.head;
    if (made && !certify(&current.table, certificate, store_signer(request->store), certified, &request->error))
        made = reply_error(request, HTTP_422_UNPROCESSABLE);
    current_table_free(&current);
    return made;
}

static void enter_table(struct request *request, const struct certificate *certificate,
                        const struct certified *certified)
{
    const struct table_entry entry = {
        .time = certificate->time, .id = certificate->id, .event = certificate->options.event};
    struct store_write *write = store_write_new();
    size_t index = store_write_table(write, &entry, certified);
    if (request_write(request, write)) {
        struct buffer location = {0};
        struct object_reply object;
        buffer_printf(&location, "/v1/tables/%s", hex_of(certificate->id, HASH_SIZE).text);
        reply_header(request, "Location", location.data);
        put_certificate_members(object_reply_begin(&object), certificate);
        json_put_receipt(&object.json, write, index);
        object_reply_end(request, &object, HTTP_201_CREATED, STORE_OK);
        buffer_free(&location);
    }
    store_write_free(write);
}

void post_table(struct request *request)
{
    struct certificate certificate = {0};
    struct certified certified = {0};
    if (request_allow(request, (const char *const[]){NULL}) && request_options(request, &certificate.options) &&
        check_superseded(request, &certificate.options) && make_certified(request, &certificate, &certified))
        enter_table(request, &certificate, &certified);
    certified_free(&certified);
    certificate_free(&certificate);
}

static void collect_id(void *context, const struct table_entry *table)
{
    struct digests *ids = context;
    ids->items = grow(ids->items, &ids->capacity, ids->count + 1, HASH_SIZE);
    memcpy(ids->items[ids->count++], table->id, HASH_SIZE);
}

static void put_summary(struct json_writer *json, const struct certificate *certificate)
{
    json_open_object(json, NULL);
    put_identity(json, certificate);
    if (certificate->options.has_supersedes)
        json_put_hex(json, "supersedes", certificate->options.supersedes, HASH_SIZE);
    else
        json_put_text(json, "supersedes", NULL);
    json_close_object(json);
}

/* Lists an event's tables; or, given `earlier`, the ids of those that supersede it. */
static enum store_status put_tables(struct request *request, struct json_writer *json, const char *name,
                                    const char *event, const uint8_t *earlier)
{
    struct digests ids = {0};
    struct buffer note = {0};
    enum store_status status = store_tables(request->reader, event, collect_id, &ids, &request->error);
    json_open_array(json, name);
    for (size_t i = 0; status == STORE_OK && i < ids.count; i++) {
        struct certificate one = {0};
        status = load_certificate(request, ids.items[i], &note, &one);
        if (!earlier)
            put_summary(json, &one);
        else if (one.options.has_supersedes && memcmp(one.options.supersedes, earlier, HASH_SIZE) == 0)
            json_put_hex(json, NULL, one.id, HASH_SIZE);
        certificate_free(&one);
    }
    json_close_array(json);
    buffer_free(&note);
    free(ids.items);
    return status;
}

void get_tables(struct request *request)
{
    if (!request_allow(request, (const char *const[]){"event", NULL}))
        return;
    struct object_reply object;
    struct json_writer *json = object_reply_begin(&object);
    enum store_status status = put_tables(request, json, "tables", query_value(&request->query, "event"), NULL);
    object_reply_end(request, &object, HTTP_200_OK, status);
}

void get_table(struct request *request)
{
    uint8_t id[HASH_SIZE];
    struct buffer note = {0};
    struct certificate certificate = {0};
    if (request_digest(request, id) &&
        request_check_store(request, load_certificate(request, id, &note, &certificate))) {
        struct object_reply object;
        struct json_writer *json = object_reply_begin(&object);
        put_certificate_members(json, &certificate);
        json_put_text(json, "certificate", note.data);
        enum store_status status = put_tables(request, json, "superseded_by", certificate.options.event, id);
        object_reply_end(request, &object, HTTP_200_OK, status);
    }
    certificate_free(&certificate);
    buffer_free(&note);
}
