/* The events, and an event's table as it would be now. */
#include <string.h>

#include "certificate/layout.h"
#include "server/resources.h"
#include "server/resources/corrections.h"
#include "server/resources/selection.h"
#include "server/resources/shown.h"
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

/* A part is not table.json, so it has room for the state that the whole has only in its header. */
static void write_part(struct outlet *outlet, const struct table *table, const struct selection *selection,
                       const char *state)
{
    struct table part = table_select(table, selection);
    size_t left_out = table->result_count - part.result_count;
    if (selection->account)
        part.ruling_count = part.result_count = part.conflicting_count = 0;
    files_write_json(outlet, layout_latest()->words, &part, selection->only_held);
    buffer_resize(&outlet->text, outlet->text.length - strlen("}\n"));
    if (selection->latest_results)
        buffer_printf(&outlet->text, ",\n\"earlier_results\":%zu", left_out);
    buffer_printf(&outlet->text, ",\n\"state\":\"%s\"}\n", state);
    selected_table_free(&part);
}

static void reply_json(struct request *request, const struct current_table *current, const struct selection *selection)
{
    struct table_state state = table_state_of(current);
    struct outlet outlet = {.drain = send_piece, .context = request};
    reply_header(request, "Table-State", state.text);
    reply_stream_begin(request, TYPE_JSON);
    if (selection->only_held || selection->only_refereed || selection->account || selection->latest_results)
        write_part(&outlet, &current->table, selection, state.text);
    else
        files_write_json(&outlet, layout_latest()->words, &current->table, false);
    send_piece(&outlet);
    reply_stream_end(request, true);
    buffer_free(&outlet.text);
}

static bool request_selection(struct request *request, struct selection *selection)
{
    const char *games = query_value(&request->query, "games");
    int64_t latest = 0;
    if (!query_integer(&request->query, "results", 1, INT32_MAX, &latest, &request->error))
        return reply_error(request, HTTP_400_BAD_REQUEST);
    *selection = (struct selection){.only_held = games && strcmp(games, "held") == 0,
                                    .only_refereed = games && strcmp(games, "refereed") == 0,
                                    .account = query_value(&request->query, "account"),
                                    .latest_results = (size_t)latest};
    if (games && !selection->only_held && !selection->only_refereed && strcmp(games, "all") != 0)
        return reply_problem(request, HTTP_400_BAD_REQUEST, "games must be all, held or refereed");
    return true;
}

static void reply_standings(struct request *request, struct table_options *options)
{
    struct selection selection = {0};
    struct current_table current = {0};
    if (!request_selection(request, &selection))
        return;
    if (request_table(request, options, &current)) {
        if (strstr(request->path, ".xlsx"))
            reply_workbook(request, &(struct table_source){.live = &current.table});
        else
            reply_json(request, &current, &selection);
    }
    current_table_free(&current);
}

/* A query's options reach a correction as a body's do. */
static bool inherit_options(struct request *request, struct table_options *options)
{
    if (!options->has_supersedes)
        return true;
    struct json_value *given = options_as_json(options, false);
    options_free(options);
    *options = (struct table_options){0};
    bool was_read = request_options_from(request, given, options);
    json_free(given);
    return was_read;
}

void get_standings(struct request *request)
{
    static const char *const parameters[] = {
        "event",      "host...", "from",       "to",    "rules...", "roster",  "accept...", "signed_by", "allow_held",
        "supersedes", "games",   "rank_by...", "round", "timezone", "account", "results",   NULL};
    if (!request_allow(request, parameters))
        return;
    struct table_options options = {0};
    if (!options_from_query(&request->query, &options, &request->error))
        reply_error(request, HTTP_400_BAD_REQUEST);
    else if (inherit_options(request, &options))
        reply_standings(request, &options);
    options_free(&options);
}

void post_standings(struct request *request)
{
    struct table_options options = {0};
    if (request_allow(request, (const char *const[]){"games", "account", "results", NULL}) &&
        request_options(request, &options))
        reply_standings(request, &options);
    options_free(&options);
}
