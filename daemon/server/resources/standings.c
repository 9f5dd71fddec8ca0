/* The events, and an event's table as it would be now. */
#include <string.h>

#include "certificate/layout.h"
#include "server/resources.h"
#include "server/resources/refereeing.h"
#include "server/resources/table_rows.h"
#include "store/search/search.h"

static void put_event(void *json, const struct found_event *event)
{
    json_open_object(json, NULL);
    json_put_text(json, "event", event->name);
    json_put_integer(json, "games", event->games);
    json_put_integer(json, "flagged", event->flagged);
    json_put_integer(json, "results", event->results);
    json_put_text(json, "first", instant_format(event->first).text);
    json_put_text(json, "last", instant_format(event->last).text);
    json_close_object(json);
}

void get_events(struct request *request)
{
    if (!request_allow(request, (const char *const[]){NULL}))
        return;
    struct object_reply object;
    struct json_writer *json = object_reply_begin(&object);
    json_open_array(json, "events");
    enum store_status status = store_events(request->reader, put_event, json, &request->error);
    json_close_array(json);
    object_reply_end(request, &object, HTTP_200_OK, status);
}

static bool options_from_query(const struct query *query, struct table_options *options, struct error *error)
{
    static const char *const as_text[] = {"event",      "host",       "rules",   "roster", "accept",   "signed_by",
                                          "allow_held", "supersedes", "rank_by", "round",  "timezone", NULL};
    for (const char *const *name = as_text; *name; name++)
        for (size_t i = 0; query_value_at(query, *name, i); i++)
            if (!options_set(options, *name, query_value_at(query, *name, i), error))
                return false;
    options->has_from = query_value(query, "from") != NULL;
    options->has_to = query_value(query, "to") != NULL;
    return query_instant(query, "from", &options->from, error) && query_instant(query, "to", &options->to, error) &&
           options_check(options, error);
}

static void send_piece(struct outlet *outlet)
{
    reply_stream_write(outlet->context, outlet->text.data, outlet->text.length);
    buffer_clear(&outlet->text);
}

static void reply_json(struct request *request, const struct table *table, bool only_held)
{
    struct outlet outlet = {.drain = send_piece, .context = request};
    reply_stream_begin(request, TYPE_JSON);
    files_write_json(&outlet, layout_latest()->words, table, only_held);
    send_piece(&outlet);
    reply_stream_end(request, true);
    buffer_free(&outlet.text);
}

static void reply_standings(struct request *request, struct table_options *options)
{
    const char *games = query_value(&request->query, "games");
    bool only_held = games && strcmp(games, "held") == 0;
    struct current_table current = {0};
    if (games && !only_held && strcmp(games, "all") != 0) {
        reply_problem(request, HTTP_400_BAD_REQUEST, "games must be all or held");
    } else if (request_table(request, options, &current)) {
        if (strstr(request->path, ".xlsx"))
            reply_workbook(request, &(struct table_source){.live = &current.table});
        else
            reply_json(request, &current.table, only_held);
    }
    current_table_free(&current);
}

void get_standings(struct request *request)
{
    static const char *const parameters[] = {"event",  "host...",    "from",      "to",         "rules...",
                                             "roster", "accept...",  "signed_by", "allow_held", "supersedes",
                                             "games",  "rank_by...", "round",     "timezone",   NULL};
    if (!request_allow(request, parameters))
        return;
    struct table_options options = {0};
    if (options_from_query(&request->query, &options, &request->error))
        reply_standings(request, &options);
    else
        reply_error(request, HTTP_400_BAD_REQUEST);
    options_free(&options);
}

void post_standings(struct request *request)
{
    struct table_options options = {0};
    if (request_allow(request, (const char *const[]){"games", NULL}) && request_options(request, &options))
        reply_standings(request, &options);
    options_free(&options);
}
