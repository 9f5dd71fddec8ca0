/* Certifying a table, and what is known about those that were certified. */
#include <stdlib.h>
#include <string.h>

#include "base/base64.h"
#include "base/hex.h"
#include "base/memory.h"
#include "certificate/layout.h"
#include "server/resources.h"
#include "server/resources/shown.h"
#include "server/resources/tables.h"
#include "store/tables.h"

static enum store_status open_note(struct request *request, const uint8_t id[HASH_SIZE], struct buffer *note,
                                   struct certificate *certificate)
{
    enum store_status status = store_table_part(request->reader, id, PART_CERTIFICATE, note, NULL, &request->error);
    const uint8_t *key = signer_key(store_signer(request->store));
    if (status == STORE_OK && !certificate_open(note->data, note->length, key, certificate, &request->error))
        return STORE_DAMAGED;
    return status;
}

enum store_status load_certificate(struct request *request, const uint8_t id[HASH_SIZE],
                                   struct certificate *certificate)
{
    struct buffer note = {0};
    enum store_status status = open_note(request, id, &note, certificate);
    buffer_free(&note);
    return status;
}

static void collect_id(void *context, const struct table_entry *table)
{
    struct digests *ids = context;
    ids->items = grow(ids->items, &ids->capacity, ids->count + 1, HASH_SIZE);
    memcpy(ids->items[ids->count++], table->id, HASH_SIZE);
}

enum store_status load_table_ids(struct request *request, const char *event, struct digests *ids)
{
    return store_tables(request->reader, event, collect_id, ids, &request->error);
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

static bool check_certifiable(struct request *request, const struct table *table)
{
    if (!table->game_count)
        return reply_problem(request, HTTP_422_UNPROCESSABLE, "the event \"%s\" has no game in scope",
                             printable(table->options->event).text);
    if (table_is_certifiable(table, &request->error))
        return request_check_store(request, store_check_leaves(request->reader, table->leaves, table->leaf_count,
                                                               LEAVES_ALONE, &request->error));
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

/* A table that was just signed, and is not yet in the ledger. */
struct signed_table {
    struct certificate certificate;
    struct certified certified;
    struct buffer changes; /* as JSON, if the table that was shown is out of date. It is then never entered */
};

static bool refuse_changed(struct request *request, const struct buffer *changes)
{
    error_set(&request->error, "the standings have changed since they were shown, so nothing was certified");
    return reply_error_with(request, HTTP_409_CONFLICT, "changes", changes);
}

static bool sign_table(struct request *request, const struct current_table *current, struct signed_table *fresh)
{
    fresh->certificate.head = current->head;
    if (!certify(&current->table, &fresh->certificate, store_signer(request->store), &fresh->certified,
                 &request->error))
        return reply_error(request, HTTP_422_UNPROCESSABLE);
    return true;
}

/* The request may repeat one whose reply was lost. The table that was shown is made again, to look for that. */
static bool sign_outdated(struct request *request, const struct shown *shown, const struct current_table *now,
                          struct signed_table *fresh)
{
    struct current_table then = {0};
    bool made = request_table_then(request, shown, now, &then);
    if (made) {
        write_changes(&fresh->changes, &then, now);
        made = was_shown(shown, &then) ? sign_table(request, &then, fresh) : refuse_changed(request, &fresh->changes);
    }
    current_table_free(&then);
    return made;
}

static bool make_certified(struct request *request, const struct shown *shown, struct signed_table *fresh)
{
    struct certificate *certificate = &fresh->certificate;
    /* Before the snapshot, so that whatever was committed by this time is in it. */
    certificate->time = (struct instant){.seconds = instant_now().seconds};
    for (size_t i = 0; i < request->config->trust.count; i++)
        trust_add(&certificate->trusted, request->config->trust.keys[i]);
    struct current_table current = {0};
    bool made = request_table(request, &certificate->options, &current);
    if (made && shown->text && !was_shown(shown, &current))
        made = sign_outdated(request, shown, &current, fresh);
    else if (made)
        made = check_certifiable(request, &current.table) && sign_table(request, &current, fresh);
    current_table_free(&current);
    return made;
}

static bool have_same_options(const struct table_options *a, const struct table_options *b)
{
    struct buffer texts[2] = {0};
    for (int i = 0; i < 2; i++) {
        struct json_writer json = json_begin(&texts[i]);
        json_put_options(&json, NULL, i ? b : a, true);
        json_finish(&json);
    }
    bool are_same = strcmp(texts[0].data, texts[1].data) == 0;
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
    return are_same;
}

/* table.json has the version and all that the table rests on, and does not have the time. */
static bool certify_the_same(const struct certificate *a, const struct certificate *b)
{
    bool is_alike = memcmp(a->hashes[TABLE_JSON], b->hashes[TABLE_JSON], HASH_SIZE) == 0 && a->engine == b->engine &&
                    strcmp(a->head.name, b->head.name) == 0 && a->trusted.count == b->trusted.count;
    for (size_t i = 0; is_alike && i < a->trusted.count; i++)
        is_alike = trust_has(&b->trusted, a->trusted.keys[i]);
    return is_alike && have_same_options(&a->options, &b->options);
}

/* Each correction, as the id of the table that it corrects and then its own. */
enum { CORRECTION_SIZE = 2 * HASH_SIZE };

static const uint8_t *correction_of(const struct buffer *corrections, const uint8_t id[HASH_SIZE])
{
    for (size_t at = 0; at < corrections->length; at += CORRECTION_SIZE)
        if (memcmp(corrections->data + at, id, HASH_SIZE) == 0)
            return (const uint8_t *)corrections->data + at + HASH_SIZE;
    return NULL;
}

/*
 * Looks for a table that certifies the same and has not been corrected. `earlier` has a layout only if there is one;
 * if there is none, `corrections` has all the event's.
 */
static bool find_repeated(struct request *request, const struct certificate *fresh, struct certificate *earlier,
                          struct buffer *corrections)
{
    struct digests ids = {0};
    enum store_status status = load_table_ids(request, fresh->options.event, &ids);
    for (size_t i = 0; status == STORE_OK && i < ids.count; i++) {
        status = load_certificate(request, ids.items[i], earlier);
        if (status == STORE_OK && certify_the_same(earlier, fresh) && !correction_of(corrections, earlier->id))
            break;
        if (earlier->options.has_supersedes) {
            buffer_add(corrections, earlier->options.supersedes, HASH_SIZE);
            buffer_add(corrections, earlier->id, HASH_SIZE);
        }
        certificate_free(earlier);
        *earlier = (struct certificate){0};
    }
    free(ids.items);
    return request_check_store(request, status);
}

/* Two corrections of one table would both look final. */
static bool check_new(struct request *request, const struct signed_table *fresh, const struct buffer *corrections)
{
    const struct table_options *options = &fresh->certificate.options;
    const uint8_t *correction = options->has_supersedes ? correction_of(corrections, options->supersedes) : NULL;
    if (!correction)
        return fresh->changes.length ? refuse_changed(request, &fresh->changes) : true;
    struct buffer id = {0};
    buffer_printf(&id, "\"%s\"", hex_of(correction, HASH_SIZE).text);
    error_set(&request->error, "that table has been corrected already, by %s; correct that one instead",
              hex_of(correction, HASH_SIZE).text);
    reply_error_with(request, HTTP_409_CONFLICT, "correction", &id);
    buffer_free(&id);
    return false;
}

static void reply_table(struct request *request, const struct certificate *certificate, const struct store_write *write)
{
    struct buffer location = {0};
    struct object_reply object;
    buffer_printf(&location, "/v1/tables/%s", hex_of(certificate->id, HASH_SIZE).text);
    reply_header(request, "Location", location.data);
    put_certificate_members(object_reply_begin(&object), certificate);
    json_put_stored(&object.json, write, 0);
    json_put_receipt(&object.json, write, 0);
    object_reply_end(request, &object, HTTP_201_CREATED, STORE_OK);
    buffer_free(&location);
}

/* A table that was made before an erasure would bring the player's name back into the store. */
static bool check_nobody_erased(struct request *request, const struct certificate *certificate)
{
    int64_t count;
    if (!request_check_store(request,
                             store_erasures_since(request->reader, certificate->head.size, &count, &request->error)))
        return false;
    return !count || reply_problem(request, HTTP_503_UNAVAILABLE, "an account was erased meanwhile; try again");
}

/* The store takes an earlier table's id as a duplicate, and gives its receipt. */
static enum entry_outcome try_table(struct request *request, void *context)
{
    const struct signed_table *fresh = context;
    struct checkpoint head;
    struct certificate earlier = {0};
    struct buffer corrections = {0};
    enum entry_outcome outcome = ENTRY_REFUSED;
    if (request_check_store(request, store_checkpoint(request->reader, &head, NULL, &request->error)) &&
        check_nobody_erased(request, &fresh->certificate) &&
        find_repeated(request, &fresh->certificate, &earlier, &corrections) &&
        (earlier.layout || check_new(request, fresh, &corrections))) {
        const struct certificate *chosen = earlier.layout ? &earlier : &fresh->certificate;
        const struct table_entry entry = {.time = chosen->time, .id = chosen->id, .event = chosen->options.event};
        struct store_write *write = store_write_new();
        store_write_table(write, &entry, &fresh->certified);
        outcome = request_enter(request, write, head.size);
        if (outcome == ENTRY_STORED)
            reply_table(request, chosen, write);
        store_write_free(write);
    }
    buffer_free(&corrections);
    certificate_free(&earlier);
    return outcome;
}

void post_table(struct request *request)
{
    struct signed_table fresh = {0};
    struct table_options *options = &fresh.certificate.options;
    struct shown shown;
    if (request_allow(request, (const char *const[]){"shown", NULL}) && request_shown(request, &shown) &&
        request_options(request, options) && make_certified(request, &shown, &fresh))
        request_until_current(request, try_table, &fresh);
    buffer_free(&fresh.changes);
    certified_free(&fresh.certified);
    certificate_free(&fresh.certificate);
}

static enum store_status put_summary(struct request *request, struct json_writer *json,
                                     const struct certificate *certificate)
{
    enum store_status status = store_table_stands(request->reader, certificate->id, &request->error);
    json_open_object(json, NULL);
    put_identity(json, certificate);
    if (certificate->options.has_supersedes)
        json_put_hex(json, "supersedes", certificate->options.supersedes, HASH_SIZE);
    else
        json_put_text(json, "supersedes", NULL);
    if (status == STORE_ERASED)
        json_put_bool(json, "withdrawn", true);
    json_close_object(json);
    return status == STORE_ERASED ? STORE_OK : status;
}

/* Lists an event's tables; or, given `earlier`, the ids of those that supersede it. */
static enum store_status put_tables(struct request *request, struct json_writer *json, const char *name,
                                    const char *event, const uint8_t *earlier)
{
    struct digests ids = {0};
    enum store_status status = load_table_ids(request, event, &ids);
    json_open_array(json, name);
    for (size_t i = 0; status == STORE_OK && i < ids.count; i++) {
        struct certificate one = {0};
        status = load_certificate(request, ids.items[i], &one);
        if (status == STORE_OK && !earlier)
            status = put_summary(request, json, &one);
        else if (earlier && one.options.has_supersedes && memcmp(one.options.supersedes, earlier, HASH_SIZE) == 0)
            json_put_hex(json, NULL, one.id, HASH_SIZE);
        certificate_free(&one);
    }
    json_close_array(json);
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
        request_check_store(request, store_table_stands(request->reader, id, &request->error)) &&
        request_check_store(request, open_note(request, id, &note, &certificate))) {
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
