/* What a published link opens, with no token: one table, and nothing else. */
#include <qrencode.h>
#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "server/resources.h"
#include "server/resources/links.h"
#include "server/resources/public_tables.h"
#include "server/resources/selection.h"
#include "server/resources/table_rows.h"
#include "server/resources/tables.h"

enum { QUIET_ZONE = 4, SITE_BYTES_MAX = 500 };

static bool table_of(const struct annex_rows *link, uint8_t id[HASH_SIZE])
{
    return json_get_hex(link->items->body, "table", id, HASH_SIZE, &(struct error){0});
}

/* Tables come newest first, so going backwards meets each correction after the table that it corrects. */
static enum store_status put_corrections(struct request *request, struct json_writer *json, const char *event,
                                         const uint8_t id[HASH_SIZE], const struct annex_rows *links)
{
    struct digests ids = {0};
    struct buffer line = {0}; /* the table, its corrections, theirs, and so on */
    const struct annex_row *latest = NULL;
    buffer_add(&line, id, HASH_SIZE);
    enum store_status status = load_table_ids(request, event, &ids);
    for (size_t end = ids.count; status == STORE_OK && end; end--) {
        struct certificate one = {0};
        status = load_certificate(request, ids.items[end - 1], &one);
        if (one.options.has_supersedes && memmem(line.data, line.length, one.options.supersedes, HASH_SIZE)) {
            buffer_add(&line, one.id, HASH_SIZE);
            const struct annex_row *link = link_to_table(links, one.id);
            latest = link ? link : latest;
        }
        certificate_free(&one);
    }
    json_put_bool(json, "corrected", line.length > HASH_SIZE);
    json_put_text(json, "correction", latest ? json_member_text(latest->body, "link") : NULL);
    buffer_free(&line);
    free(ids.items);
    return status;
}

static enum store_status put_certified(struct request *request, struct json_writer *json, const uint8_t id[HASH_SIZE])
{
    struct certificate certificate = {0};
    struct annex_rows links = {0};
    enum store_status status = load_certificate(request, id, &certificate);
    if (status == STORE_OK)
        status = store_annex(request->reader, ANNEX_LINK, NULL, &links, &request->error);
    if (status == STORE_OK) {
        json_put_hex(json, "table", id, HASH_SIZE);
        json_put_text(json, "certified", instant_format(certificate.time).text);
        status = put_corrections(request, json, certificate.options.event, id, &links);
    }
    annex_rows_free(&links);
    certificate_free(&certificate);
    return status;
}

void get_published(struct request *request)
{
    struct annex_rows link = {0};
    uint8_t id[HASH_SIZE];
    if (request_link(request, &link)) {
        struct object_reply object;
        struct json_writer *json = object_reply_begin(&object);
        json_put_text(json, "event", json_member_text(link.items->body, "event"));
        enum store_status status = table_of(&link, id) ? put_certified(request, json, id) : STORE_OK;
        object_reply_end(request, &object, HTTP_200_OK, status);
    }
    annex_rows_free(&link);
}

/* A phone needs the standings, and then one player's rows, rather than every game of a large event. */
struct excerpt {
    struct request *request;
    struct buffer mention; /* "account":"007", as rows spell it; empty for the standings alone */
    bool needs_comma;
};

static bool belongs(const struct excerpt *excerpt, const struct table_walk *walk, struct span row)
{
    if (walk_is_in(walk, "games") || walk_is_in(walk, "results"))
        return excerpt->mention.length && memmem(row.text, row.length, excerpt->mention.data, excerpt->mention.length);
    if (walk_is_in(walk, "rulings") || walk_is_in(walk, "directives"))
        return excerpt->mention.length > 0;
    return walk_is_in(walk, "standings");
}

static void send_line(const struct table_walk *walk, struct span line, bool is_row)
{
    struct excerpt *excerpt = walk->context;
    if (is_row && !belongs(excerpt, walk, line))
        return;
    if (is_row && excerpt->needs_comma)
        reply_stream_write(excerpt->request, ",", 1);
    reply_stream_write(excerpt->request, line.text, line.length);
    excerpt->needs_comma = is_row;
}

static void reply_excerpt(struct request *request, const struct table_source *source)
{
    struct excerpt excerpt = {.request = request};
    const char *account = query_value(&request->query, "account");
    if (account) {
        buffer_add_text(&excerpt.mention, "\"account\":");
        struct json_writer json = json_begin(&excerpt.mention);
        json_put_text(&json, NULL, account);
        json_finish(&json);
    }
    reply_stream_begin(request, TYPE_JSON);
    reply_stream_end(
        request, request_walk_table(request, source, &(struct table_walk){.visit = send_line, .context = &excerpt}));
    buffer_free(&excerpt.mention);
}

static void reply_from_live_table(struct request *request, const struct current_table *current, bool is_made,
                                  const void *context)
{
    (void)context;
    if (!is_made) {
        reply_problem(request, HTTP_422_UNPROCESSABLE, "these standings cannot be shown now; ask the organiser");
        return;
    }
    const char *account = query_value(&request->query, "account");
    struct table part = current->table;
    if (account)
        part = table_select(&current->table, &(struct selection){.account = account});
    else
        part.game_count = part.result_count = part.ruling_count = 0;
    reply_excerpt(request, &(struct table_source){.live = &part});
    if (account)
        selected_table_free(&part);
}

static void reply_live_excerpt(struct request *request, const struct json_value *published)
{
    struct table_options options = {0};
    if (options_from_json(published, &options, &request->error))
        reply_from_public_table(request, &options, (struct public_table_use){.reply = reply_from_live_table});
    else
        reply_error(request, HTTP_422_UNPROCESSABLE);
    options_free(&options);
}

void get_published_rows(struct request *request)
{
    struct annex_rows link = {0};
    struct table_source source = {0};
    if (request_allow(request, (const char *const[]){"account", NULL}) && request_link(request, &link)) {
        if (table_of(&link, source.id))
            reply_excerpt(request, &source);
        else
            reply_live_excerpt(request, json_member(link.items->body, "standings"));
    }
    annex_rows_free(&link);
}

void get_published_files(struct request *request)
{
    struct annex_rows link = {0};
    uint8_t id[HASH_SIZE];
    if (request_link(request, &link)) {
        if (table_of(&link, id))
            reply_table_files(request, id);
        else
            reply_problem(request, HTTP_404_NOT_FOUND, "live standings are not certified, so they have no files");
    }
    annex_rows_free(&link);
}

static void reply_qr_code(struct request *request, const char *text)
{
    QRcode *code = must_exist(QRcode_encodeString8bit(text, 0, QR_ECLEVEL_M));
    int side = code->width + 2 * QUIET_ZONE;
    struct buffer svg = {0};
    buffer_printf(&svg,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"240\" height=\"240\""
                  " shape-rendering=\"crispEdges\"><rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/><path d=\"",
                  side, side);
    for (int i = 0; i < code->width * code->width; i++)
        if (code->data[i] & 1)
            buffer_printf(&svg, "M%d %dh1v1h-1z", i % code->width + QUIET_ZONE, i / code->width + QUIET_ZONE);
    buffer_add_text(&svg, "\"/></svg>\n");
    QRcode_free(code);
    reply(request, HTTP_200_OK, "image/svg+xml", &svg);
}

/* Behind a proxy the daemon does not know its own address, so the client says it. */
void get_published_qr_code(struct request *request)
{
    struct annex_rows link = {0};
    struct buffer address = {0};
    const char *site = query_value(&request->query, "site");
    if (request_allow(request, (const char *const[]){"site", NULL}) && request_link(request, &link)) {
        if (site && strlen(site) <= SITE_BYTES_MAX) {
            buffer_printf(&address, "%s%s?table=%s", site, site[strlen(site) - 1] == '/' ? "" : "/", request->argument);
            reply_qr_code(request, address.data);
        } else {
            reply_problem(request, HTTP_400_BAD_REQUEST, "site must be the address at which players reach the daemon");
        }
    }
    buffer_free(&address);
    annex_rows_free(&link);
}
