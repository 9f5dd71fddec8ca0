/* Erasures: what erasing an account would remove and, once that is confirmed, removing it. */
#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "server/log.h"
#include "server/resources.h"
#include "server/resources/refereeing.h"
#include "store/removal/erase.h"

enum { BODY_BYTES_MAX = 1 << 20 };

static bool read_hashes(const struct json_value *object, const char *name, struct digests *hashes, struct error *error)
{
    const struct json_value *list = json_member(object, name);
    if (list && !json_expect(list, JSON_ARRAY, error))
        return fail_at(error, "%s", name);
    for (size_t i = 0; list && i < list->count; i++) {
        const struct json_value *item = &list->items[i];
        hashes->items = grow(hashes->items, &hashes->capacity, hashes->count + 1, HASH_SIZE);
        if (!json_expect(item, JSON_TEXT, error) ||
            !hex_read(item->text, strlen(item->text), hashes->items[hashes->count++], HASH_SIZE, error))
            return fail_at(error, "%s", name);
    }
    return true;
}

static bool read_hosts(const struct json_value *object, struct trust *hosts, struct error *error)
{
    struct digests keys = {0};
    bool is_read = read_hashes(object, "host", &keys, error);
    for (size_t i = 0; is_read && i < keys.count; i++)
        trust_add(hosts, keys.items[i]);
    free(keys.items);
    return is_read;
}

static bool read_switch(const struct json_value *object, const char *name, bool *value, struct error *error)
{
    const struct json_value *member = json_member(object, name);
    if (member && !json_expect(member, JSON_BOOL, error))
        return fail_at(error, "%s", name);
    *value = member ? member->truth : *value;
    return true;
}

static bool read_choice(const struct json_value *object, enum table_choice *choice, struct error *error)
{
    const char *text = json_member_text(object, "tables");
    if (text && strcmp(text, "keep") == 0)
        *choice = TABLES_KEPT;
    else if (text && strcmp(text, "withdraw") == 0)
        *choice = TABLES_WITHDRAWN;
    else if (json_member(object, "tables"))
        return fail(error, "tables: expected \"keep\" or \"withdraw\"");
    return true;
}

static bool read_subject(const struct json_value *object, struct erasing *erasing, struct error *error)
{
    if (!json_get_text(object, "account", &erasing->account, error))
        return false;
    if (!*erasing->account)
        return fail(error, "%s must not be blank", "account");
    if (is_alias(erasing->account))
        return fail(error, "that is the alias of an account which is erased already");
    erasing->reason = json_member_text(object, "reason");
    if (!erasing->reason || !*erasing->reason)
        return fail(error, "%s must not be blank", "reason");
    return reason_check(erasing->reason, strlen(erasing->reason), error) || fail_at(error, "%s", "reason");
}

static bool read_erasing(const struct json_value *object, struct erasing *erasing, bool *sweeps, struct error *error)
{
    static const char *const members[] = {"account", "reason", "host", "confirm", "tables", "withdraw", "sweep", NULL};
    return json_check_members(object, members, error) && read_subject(object, erasing, error) &&
           read_hosts(object, &erasing->hosts, error) &&
           read_switch(object, "confirm", &erasing->is_confirmed, error) &&
           read_choice(object, &erasing->other_tables, error) &&
           read_hashes(object, "withdraw", &erasing->withdrawn, error) && read_switch(object, "sweep", sweeps, error);
}

static void put_tables(struct json_writer *json, const char *name, const struct traces *traces)
{
    json_open_array(json, name);
    for (const struct traced_table *table = traces->tables; table < traces->tables + traces->table_count; table++) {
        json_open_object(json, NULL);
        json_put_hex(json, "id", table->id, HASH_SIZE);
        json_put_text(json, "event", table->event);
        json_put_bool(json, "withdrawn", table->is_withdrawn);
        json_close_object(json);
    }
    json_close_array(json);
}

static void reply_erasing(struct request *request, const struct erasing *erasing, bool is_swept)
{
    const struct traces *traces = &erasing->traces;
    struct object_reply object;
    struct json_writer *json = object_reply_begin(&object);
    json_put_bool(json, "erased", erasing->outcome == ERASURE_DONE);
    json_open_array(json, "names");
    for (size_t i = 0; i < traces->person.name_count; i++)
        json_put_text(json, NULL, traces->person.names[i]);
    json_close_array(json);
    json_put_integer(json, "games", (int64_t)traces->games.count);
    json_put_integer(json, "entries", (int64_t)traces->entry_count);
    json_put_integer(json, "notes", (int64_t)erasing->note_count);
    json_put_integer(json, "rosters", (int64_t)erasing->roster_count);
    json_put_integer(json, "named_in_ids", (int64_t)traces->labels_naming);
    put_tables(json, "tables", traces);
    json_put_text(json, "alias", erasing->receipt_count ? traces->person.alias : NULL);
    json_open_array(json, "receipts");
    for (size_t i = 0; i < erasing->receipt_count; i++)
        json_put_bytes(json, NULL, erasing->receipts[i].data, erasing->receipts[i].length);
    json_close_array(json);
    json_put_bool(json, "swept", is_swept);
    object_reply_end(request, &object, erasing->receipt_count ? HTTP_201_CREATED : HTTP_200_OK, STORE_OK);
}

static void reply_question(struct request *request, const struct erasing *erasing)
{
    bool needs_host = erasing->outcome == ERASURE_NEEDS_HOST;
    struct buffer list = {0};
    struct json_writer json = json_begin(&list);
    if (needs_host) {
        json_put_hosts(&json, NULL, &erasing->traces.hosts);
        error_set(&request->error,
                  "several hosts have such an account, among them %s and %s; say with the host option whose it is",
                  hex_of(erasing->traces.hosts.keys[0], KEY_SIZE).text,
                  hex_of(erasing->traces.hosts.keys[1], KEY_SIZE).text);
    } else {
        put_tables(&json, NULL, &erasing->traces);
        error_set(&request->error, "certified tables name this account; say whether to keep or to withdraw them");
    }
    json_finish(&json);
    reply_error_with(request, HTTP_409_CONFLICT, needs_host ? "hosts" : "tables", &list);
    buffer_free(&list);
}

static void reply_doubt(struct request *request, const struct doubt *doubt)
{
    error_set(
        &request->error,
        "result \"%s\" of event \"%s\" is held, since this account may be spelt in two ways there; correct, confirm or withdraw that result first",
        printable(doubt->id).text, printable(doubt->event).text);
    reply_error(request, HTTP_409_CONFLICT);
}

/* It sweeps even if nothing was found, so sending the request again finishes an erasure that was cut off. */
static void finish_erasing(struct request *request, const struct erasing *erasing, bool sweeps)
{
    if (erasing->receipt_count)
        log_line("an account is now %s; games erased: %zu", erasing->traces.person.alias, erasing->traces.games.count);
    const char *database = store_location(request->store).database;
    if (!sweeps || request_check_store(request, store_sweep(request->store, &request->error)))
        reply_erasing(request, erasing, sweeps && !database);
}

static void erase(struct request *request, struct erasing *erasing, bool sweeps)
{
    if (!request_check_store(request, store_erase(request->reader, erasing, &request->error)))
        return;
    if (erasing->outcome == ERASURE_DONE)
        finish_erasing(request, erasing, sweeps);
    else if (erasing->outcome == ERASURE_SHOWN)
        reply_erasing(request, erasing, false);
    else if (erasing->outcome == ERASURE_NEEDS_REFEREE)
        reply_doubt(request, &erasing->doubt);
    else
        reply_question(request, erasing);
}

void post_erasure(struct request *request)
{
    struct json_value *document = NULL;
    struct erasing erasing = {0};
    bool sweeps = true;
    if (request_allow(request, (const char *const[]){NULL}) && request_json(request, BODY_BYTES_MAX, &document)) {
        if (read_erasing(document, &erasing, &sweeps, &request->error))
            erase(request, &erasing, sweeps);
        else
            reply_error(request, HTTP_422_UNPROCESSABLE);
    }
    erasing_free(&erasing);
    json_free(document);
}

void get_erasures(struct request *request)
{
    reply_annex(request, "erasures", ANNEX_ERASURE, NULL);
}
