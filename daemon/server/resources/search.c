/* GET /v1/games. */
#include <string.h>

#include "audit/settlement.h"
#include "base/memory.h"
#include "server/resources.h"
#include "store/search/search.h"

enum { PAGE_STANDARD = 50, PAGE_MOST = 1000 };

/* A search, and what it points to. */
struct filters {
    struct game_search search;
    uint8_t host[KEY_SIZE];
    enum status status;
    enum finding_code finding;
    bool is_ruled;
    struct instant from, to;
};

/* Leaves `choice` alone if the parameter is absent. `offered` is the names, as the error is to list them. */
static bool read_choice(const struct query *query, const char *parameter, const char *const *names, int count,
                        const char *offered, int *choice, struct error *error)
{
    const char *name = query_value(query, parameter);
    for (int i = 0; name && i < count; i++) {
        if (strcmp(name, names[i]) == 0) {
            *choice = i;
            return true;
        }
    }
    return !name || fail(error, "%s: expected one of %s; found \"%s\"", parameter, offered, printable(name).text);
}

static bool read_finding(const char *name, struct filters *filters, struct error *error)
{
    int code = name ? finding_named(name, strlen(name)) : 0;
    filters->finding = code;
    return code >= 0 || fail(error, "finding: there is no such code as \"%s\"", printable(name).text);
}

static bool read_choices(const struct query *query, struct filters *filters, struct error *error)
{
    static const char *const truths[] = {"false", "true"};
    static const char *const orders[ORDER_COUNT] = {[ORDER_RECEIVED] = "received", [ORDER_STARTED] = "started"};
    int status = 0;
    int is_ruled = false;
    int order = ORDER_RECEIVED;
    bool is_valid =
        read_choice(query, "status", status_names, STATUS_COUNT, "verified, vouched, flagged", &status, error) &&
        read_choice(query, "ruled", truths, COUNT_OF(truths), "true, false", &is_ruled, error) &&
        read_choice(query, "order", orders, ORDER_COUNT, "received, started", &order, error) &&
        read_finding(query_value(query, "finding"), filters, error);
    filters->status = status;
    filters->is_ruled = is_ruled;
    filters->search.order = order;
    return is_valid;
}

static bool read_filters(const struct query *query, struct filters *filters, struct error *error)
{
    static const char *const parameters[] = {"event", "host",   "account...", "name",   "nickname",
                                             "id",    "status", "finding",    "ruled",  "from",
                                             "to",    "order",  "limit",      "cursor", NULL};
    struct game_search *search = &filters->search;
    int64_t limit = PAGE_STANDARD;
    *search = (struct game_search){
        .event = query_value(query, "event"),
        .id = query_value(query, "id"),
        .account = query_value(query, "account"),
        .other_account = query_value_at(query, "account", 1),
        .name = query_value(query, "name"),
        .nickname = query_value(query, "nickname"),
        .host = query_value(query, "host") ? filters->host : NULL,
        .status = query_value(query, "status") ? &filters->status : NULL,
        .finding = query_value(query, "finding") ? &filters->finding : NULL,
        .is_ruled = query_value(query, "ruled") ? &filters->is_ruled : NULL,
        .from = query_value(query, "from") ? &filters->from : NULL,
        .to = query_value(query, "to") ? &filters->to : NULL,
    };
    if (query_value_at(query, "account", SEAT_COUNT))
        return fail(error, "account: a game has two players, so give at most two accounts");
    bool is_valid = query_check(query, parameters, error) && query_hex(query, "host", filters->host, KEY_SIZE, error) &&
                    read_choices(query, filters, error) && query_instant(query, "from", &filters->from, error) &&
                    query_instant(query, "to", &filters->to, error) &&
                    query_integer(query, "limit", 1, INT32_MAX, &limit, error) &&
                    query_integer(query, "cursor", 1, INT64_MAX, &search->cursor, error);
    search->limit = (size_t)(limit < PAGE_MOST ? limit : PAGE_MOST);
    return is_valid;
}

static void put_points(struct json_writer *json, const char *name, const int64_t *points)
{
    if (points)
        json_put_pair(json, name, points);
    else
        json_put_text(json, name, NULL);
}

static void put_outcome(struct json_writer *json, const struct found_game *game)
{
    put_points(json, "points", game->due);
    put_points(json, "paid", game->paid);
    put_points(json, "due", game->due);
    struct audit_standing standing = {.ruling = game->ruling, .is_in_conflict = game->in_conflict};
    struct settlement settlement = settlement_of(game->findings, game->due, standing);
    put_points(json, "final", settlement.counts ? settlement.due : NULL);
    json_put_integer(json, "finding_count", game->finding_count);
    json_open_array(json, "finding_codes");
    for (int code = 0; code < FINDING_CODE_COUNT; code++)
        if (game->findings >> code & 1)
            json_put_text(json, NULL, finding_table[code].name);
    json_close_array(json);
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
    put_outcome(json, game);
    json_put_bool(json, "in_conflict", game->in_conflict);
    json_put_bool(json, "ruled", game->ruling != NULL);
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
    if (status == STORE_NOT_FOUND)
        reply_problem(request, HTTP_400_BAD_REQUEST, "cursor: no page has ended there");
    else if (request_check_store(request, status))
        reply(request, HTTP_200_OK, TYPE_JSON, &body);
    buffer_free(&body);
}
