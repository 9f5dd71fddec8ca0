/* GET /v1/games. */
#include <string.h>

#include "server/resources.h"
#include "store/search/search.h"

enum { PAGE_STANDARD = 50, PAGE_MOST = 1000 };

/* A search, and what it points to. */
struct filters {
    struct game_search search;
    uint8_t host[KEY_SIZE];
    enum status status;
    struct instant from, to;
};

static bool read_status(const char *name, enum status *status, struct error *error)
{
    for (*status = 0; name && *status < STATUS_COUNT; (*status)++)
        if (strcmp(name, status_names[*status]) == 0)
            return true;
    return !name || fail(error, "status: expected verified, vouched or flagged, found \"%s\"", printable(name).text);
}

static bool read_filters(const struct query *query, struct filters *filters, struct error *error)
{
    static const char *const parameters[] = {"event", "host", "account", "name",   "id", "status",
                                             "from",  "to",   "limit",   "cursor", NULL};
    struct game_search *search = &filters->search;
    int64_t limit = PAGE_STANDARD;
    *search = (struct game_search){
        .event = query_value(query, "event"),
        .id = query_value(query, "id"),
        .account = query_value(query, "account"),
        .name = query_value(query, "name"),
        .host = query_value(query, "host") ? filters->host : NULL,
        .status = query_value(query, "status") ? &filters->status : NULL,
        .from = query_value(query, "from") ? &filters->from : NULL,
        .to = query_value(query, "to") ? &filters->to : NULL,
    };
    bool is_valid = query_check(query, parameters, error) && query_hex(query, "host", filters->host, KEY_SIZE, error) &&
                    read_status(query_value(query, "status"), &filters->status, error) &&
                    query_instant(query, "from", &filters->from, error) &&
                    query_instant(query, "to", &filters->to, error) &&
                    query_integer(query, "limit", 1, INT32_MAX, &limit, error) &&
                    query_integer(query, "cursor", 1, INT64_MAX, &search->cursor, error);
    search->limit = (size_t)(limit < PAGE_MOST ? limit : PAGE_MOST);
    return is_valid;
}

static void put_game(void *context, const struct found_game *game)
{
    struct json_writer *json = context;
    json_open_object(json, NULL);
    json_put_hex(json, "digest", game->digest, HASH_SIZE);
    json_put_text(json, "id", game->id);
    json_put_text(json, "event", game->event);
    json_put_hex(json, "host", game->host, KEY_SIZE);
    json_put_text(json, "started", game->started);
    json_put_text(json, "received", instant_format(game->received).text);
    json_put_text(json, "status", status_names[game->status]);
    json_put_text(json, "signed_by", signed_by_names[game->signed_by]);
    json_open_array(json, "players");
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        json_open_object(json, NULL);
        json_put_text(json, "account", game->accounts[seat]);
        json_put_text(json, "name", game->names[seat]);
        json_close_object(json);
    }
    json_close_array(json);
    json_put_pair(json, "points", game->points);
    json_put_integer(json, "finding_count", game->finding_count);
    json_put_bool(json, "in_conflict", game->in_conflict);
    json_put_bool(json, "ruled", game->is_ruled);
    json_close_object(json);
}

void get_games(struct request *request)
{
    struct filters filters;
    if (!read_filters(&request->query, &filters, &request->error)) {
        reply_error(request, HTTP_400_BAD_REQUEST);
        return;
    }
    struct buffer body = {0};
    struct json_writer json = json_begin(&body);
    int64_t next = 0;
    json_open_object(&json, NULL);
    json_open_array(&json, "games");
    enum store_status status = store_search(request->reader, &filters.search, put_game, &json, &next, &request->error);
    json_close_array(&json);
    char cursor[DECIMAL_MAX + 1];
    *decimal_write(cursor, next) = '\0';
    json_put_text(&json, "next", next ? cursor : NULL);
    json_close_object(&json);
    json_finish(&json);
    buffer_add_text(&body, "\n");
    if (request_check_store(request, status))
        reply(request, HTTP_200_OK, TYPE_JSON, &body);
    buffer_free(&body);
}
