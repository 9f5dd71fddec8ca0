/* Publishing a table or live standings, and taking that back. published.c answers whoever has a link. */
#include "server/resources/links.h"

#include <string.h>

#include "base/hex.h"
#include "server/resources.h"
#include "server/resources/refereeing.h"
#include "server/resources/table_rows.h"
#include "server/resources/tables.h"

enum { LINK_SIZE = 16 };

bool request_link(struct request *request, struct annex_rows *rows)
{
    uint8_t hash[HASH_SIZE];
    sha256(request->argument, strlen(request->argument), hash);
    if (!request_check_store(request, store_annex(request->reader, ANNEX_LINK, hash, rows, &request->error)))
        return false;
    if (!rows->count)
        return reply_problem(request, HTTP_404_NOT_FOUND,
                             "this link is incomplete, or the organiser has taken it back");
    return true;
}

const struct annex_row *link_to_table(const struct annex_rows *rows, const uint8_t id[HASH_SIZE])
{
    for (size_t i = 0; i < rows->count; i++) {
        const char *table = json_member_text(rows->items[i].body, "table");
        if (table && strcmp(table, hex_of(id, HASH_SIZE).text) == 0)
            return &rows->items[i];
    }
    return NULL;
}

/* What is to be published. */
struct target {
    const struct json_value *standings; /* NULL for a certified table */
    struct table_source table;
    struct table_options options;
    struct certificate certificate;
    const char *event;
};

static void note_conflicting(const struct table_walk *walk, struct span line, bool is_row)
{
    (void)line;
    *(bool *)walk->context |= is_row && walk_is_in(walk, "conflicting");
}

static bool read_table(struct request *request, struct target *target)
{
    enum store_status status = load_certificate(request, target->table.id, &target->certificate);
    if (status == STORE_NOT_FOUND)
        return reply_problem(request, HTTP_422_UNPROCESSABLE, "table: there is no table with that id");
    if (!request_check_store(request, status))
        return false;
    target->event = target->certificate.options.event;
    if (!target->certificate.options.counts_as_version_1)
        return true;
    /* The first release handed over every game in conflict with one of the table's, whoever had played it. */
    bool has_conflicting = false;
    if (!request_walk_table(request, &target->table,
                            &(struct table_walk){.visit = note_conflicting, .context = &has_conflicting}))
        return false;
    if (has_conflicting)
        return reply_problem(
            request, HTTP_409_CONFLICT,
            "this table's files name games from outside it; certify it again, and publish the new table");
    return true;
}

static bool read_standings(struct request *request, struct target *target)
{
    if (!options_from_json(target->standings, &target->options, &request->error))
        return reply_error(request, HTTP_422_UNPROCESSABLE);
    target->event = target->options.event;
    struct current_table current = {0};
    bool is_made = request_table(request, &target->options, &current);
    current_table_free(&current);
    return is_made;
}

static bool read_target(struct request *request, const struct json_value *document, struct target *target)
{
    if (!json_check_members(document, (const char *const[]){"table", "standings", NULL}, &request->error))
        return reply_error(request, HTTP_422_UNPROCESSABLE);
    target->standings = json_member(document, "standings");
    if (!target->standings == !json_member(document, "table"))
        return reply_problem(request, HTTP_422_UNPROCESSABLE, "a link needs exactly one of table and standings");
    if (target->standings)
        return read_standings(request, target);
    if (!json_get_hex(document, "table", target->table.id, HASH_SIZE, &request->error))
        return reply_error(request, HTTP_422_UNPROCESSABLE);
    return read_table(request, target);
}

static void add_json(struct buffer *out, const struct json_value *value)
{
    struct json_writer json = json_begin(out);
    json_put_value(&json, NULL, value);
    json_finish(&json);
}

static const struct annex_row *link_to_standings(const struct annex_rows *rows, const struct json_value *options)
{
    const struct annex_row *found = NULL;
    struct buffer wanted = {0};
    add_json(&wanted, options);
    for (size_t i = 0; i < rows->count; i++) {
        const struct json_value *published = json_member(rows->items[i].body, "standings");
        struct buffer text = {0};
        if (published)
            add_json(&text, published);
        if (strcmp(buffer_text(&text), wanted.data) == 0)
            found = &rows->items[i];
        buffer_free(&text);
    }
    buffer_free(&wanted);
    return found;
}

static bool make_link(struct request *request, const struct target *target, struct buffer *body)
{
    uint8_t secret[LINK_SIZE];
    random_bytes(secret, sizeof secret);
    struct hex link = hex_of(secret, sizeof secret);
    struct annex_key key = {.kind = ANNEX_LINK};
    sha256(link.text, strlen(link.text), key.subject);
    struct json_writer json = json_begin(body);
    json_open_object(&json, NULL);
    json_put_text(&json, "link", link.text);
    json_put_text(&json, "event", target->event);
    json_put_text(&json, "time", instant_format(instant_now()).text);
    if (target->standings)
        json_put_value(&json, "standings", target->standings);
    else
        json_put_hex(&json, "table", target->table.id, HASH_SIZE);
    json_close_object(&json);
    json_finish(&json);
    return request_annex(request, &key, body);
}

/* What is published already keeps its link, so a request may be sent again. */
static void publish(struct request *request, const struct target *target)
{
    struct annex_rows rows = {0};
    struct buffer body = {0};
    if (request_check_store(request, store_annex(request->reader, ANNEX_LINK, NULL, &rows, &request->error))) {
        const struct annex_row *known =
            target->standings ? link_to_standings(&rows, target->standings) : link_to_table(&rows, target->table.id);
        if (known)
            add_json(&body, known->body);
        if (known ? true : make_link(request, target, &body))
            reply(request, HTTP_201_CREATED, TYPE_JSON, &body);
    }
    buffer_free(&body);
    annex_rows_free(&rows);
}

void post_link(struct request *request)
{
    struct json_value *document = NULL;
    struct target target = {0};
    if (request_json(request, OPTIONS_BYTES_MAX, &document) && read_target(request, document, &target))
        publish(request, &target);
    certificate_free(&target.certificate);
    options_free(&target.options);
    json_free(document);
}

void get_links(struct request *request)
{
    if (!request_allow(request, (const char *const[]){"event", NULL}))
        return;
    const char *event = query_value(&request->query, "event");
    struct annex_rows rows = {0};
    enum store_status status = store_annex(request->reader, ANNEX_LINK, NULL, &rows, &request->error);
    struct object_reply object;
    struct json_writer *json = object_reply_begin(&object);
    json_open_array(json, "links");
    for (size_t i = 0; i < rows.count; i++)
        if (!event || strcmp(event, json_member_text(rows.items[i].body, "event")) == 0)
            json_put_value(json, NULL, rows.items[i].body);
    json_close_array(json);
    object_reply_end(request, &object, HTTP_200_OK, status);
    annex_rows_free(&rows);
}

void post_link_revocation(struct request *request)
{
    struct annex_rows rows = {0};
    struct buffer body = {0};
    if (request_link(request, &rows) && request_annex(request, &rows.items->key, NULL)) {
        add_json(&body, rows.items->body);
        reply(request, HTTP_200_OK, TYPE_JSON, &body);
    }
    annex_rows_free(&rows);
}
