#include "client/standings.h"
#include "base/file.h"
#include "client/replies.h"
#include "client/table_options.h"
#include "commands.h"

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
                    (as_json || print_standings(call, client, &reply.body, NULL));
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
            ROUND_OPTION,
            {"supersedes", "ID", PHRASE("show a correction of this table, with its options")},
            {"json", NULL, PHRASE("write what table.json would be now")},
            {"xlsx", "FILE", PHRASE("also save it as an Excel workbook, with headings in the language of --lang")},
            SERVER_OPTIONS,
            {0},
        },
    .run = run_standings,
};
