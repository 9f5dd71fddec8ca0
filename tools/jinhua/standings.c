#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "client/replies.h"
#include "client/table_options.h"
#include "commands.h"
#include "standings/words.h"

static int64_t integer_of(const struct json_value *object, const char *name)
{
    int64_t value = 0;
    json_get_integer(object, name, -JSON_INTEGER_MAX, JSON_INTEGER_MAX, &value, &(struct error){0});
    return value;
}

static void say_rows(struct buffer *out, const struct wording *wording, const struct json_value *list)
{
    struct standing *rows = allocate(list->count, sizeof *rows);
    for (size_t i = 0; i < list->count; i++) {
        const struct json_value *row = &list->items[i];
        rows[i] = (struct standing){.rank = integer_of(row, "rank"),
                                    .player = {.account = text_of(row, "account"), .name = text_of(row, "name")}};
        for (int stat = 0; stat < STAT_COUNT; stat++)
            rows[i].stats[stat] = integer_of(row, stat_table[stat].name);
    }
    say_standings(out, wording, rows, list->count);
    free(rows);
}

static bool print_table(struct call *call, const struct client *client, const struct buffer *body)
{
    struct json_value *table = json_parse(buffer_text(body), body->length, &call->error);
    const struct json_value *standings = json_member(table, "standings");
    size_t treated[TREATMENT_COUNT];
    size_t total = 0;
    for (int treatment = 0; treatment < TREATMENT_COUNT; treatment++) {
        treated[treatment] = (size_t)integer_of(json_member(table, "treatments"), treatment_names[treatment]);
        total += treated[treatment];
    }
    struct buffer out = {0};
    if (standings && total) {
        say_rows(&out, call->wording, standings);
        say(&out, call->wording, "\nGames: ");
        say_treatments(&out, call->wording, treated);
        buffer_add_text(&out, "\n");
        say_host_signed(&out, call->wording, (size_t)integer_of(table, "host_signed"));
        buffer_add_text(&out, treated[TREATMENT_HELD] ? "\n" : "");
        say_held_games(&out, call->wording, json_member(table, "games"));
    } else if (standings) {
        say(&out, call->wording, "the event \"%s\" has no game in scope", printable(call_value(call, "event")).text);
        buffer_add_text(&out, "\n");
    }
    print_and_free(&out);
    json_free(table);
    return standings || client_unexpected(client, &call->error);
}

static bool save_workbook(struct call *call, struct client *client, const char *path)
{
    struct client_reply reply = {0};
    bool is_saved = send_table_options(call, client, "/v1/standings.xlsx", &reply) &&
                    file_replace(path, reply.body.data, reply.body.length, 0644, &call->error);
    buffer_free(&reply.body);
    return is_saved;
}

static int run_standings(struct call *call)
{
    struct client *client = client_open(call);
    if (!client)
        return call_refuse(call);
    bool as_json = call_has(call, "json");
    struct client_reply reply = {0};
    bool is_shown = send_table_options(call, client, as_json ? "/v1/standings" : "/v1/standings?games=held", &reply) &&
                    (as_json || print_table(call, client, &reply.body));
    if (is_shown && as_json)
        print_and_free(&reply.body);
    if (is_shown && call_has(call, "xlsx"))
        is_shown = save_workbook(call, client, call_value(call, "xlsx"));
    buffer_free(&reply.body);
    client_close(client);
    return is_shown ? EXIT_PASSED : call_refuse(call);
}

const struct command standings_command = {
    .name = "standings",
    .summary = PHRASE("show an event's table as it stands, and the games that are held"),
    .example = "jinhua standings --event spring-cup",
    .options =
        (const struct option_spec[]){
            {"event", "NAME", PHRASE("the event"), .required = true},
            SCOPE_OPTIONS,
            {"json", NULL, PHRASE("write what table.json would be now")},
            {"xlsx", "FILE", PHRASE("also save it as an Excel workbook, with headings in the language of --lang")},
            SERVER_OPTIONS,
            {0},
        },
    .run = run_standings,
};
