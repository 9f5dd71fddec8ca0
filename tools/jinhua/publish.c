#include <string.h>

#include "client/replies.h"
#include "client/table_options.h"
#include "commands.h"
#include "render/columns.h"

static const char *site_of(struct call *call, const struct client *client)
{
    return call_has(call, "site") ? call_value(call, "site") : client_url(client);
}

static void add_address(struct buffer *out, const char *site, const struct json_value *link)
{
    const char *slash = *site && site[strlen(site) - 1] == '/' ? "" : "/";
    buffer_printf(out, "%s%s?table=%s", site, slash, printable(text_of(link, "link")).text);
}

static struct json_value *publish_standings(struct call *call, struct client *client)
{
    struct buffer body = {0};
    buffer_add_text(&body, "{\"standings\":");
    bool is_read = add_table_options(call, &body);
    buffer_add_text(&body, "}");
    const struct client_request request = {
        .target = "/v1/links", .body = body.data, .body_length = body.length, .is_repeatable = true};
    struct json_value *link = is_read ? client_ask(client, &request, &call->error) : NULL;
    buffer_free(&body);
    return link;
}

static bool publish(struct call *call, struct client *client, struct buffer *out)
{
    const char *table = call_value(call, "table");
    struct json_value *link =
        table ? client_post_member(client, "/v1/links", "table", printable(table).text, &call->error)
              : publish_standings(call, client);
    if (!link)
        return false;
    add_address(out, site_of(call, client), link);
    buffer_add_text(out, "\n");
    struct buffer target = {0};
    buffer_printf(&target, "/v1/published/%s/qr.svg", text_of(link, "link"));
    target_add(&target, "site", site_of(call, client));
    const char *path = call_value(call, "qr");
    bool is_done = path ? client_download(client, target.data, path, &call->error) : true;
    buffer_free(&target);
    json_free(link);
    return is_done;
}

static bool take_back(struct call *call, struct client *client, struct buffer *out)
{
    const char *given = call_value(call, "revoke");
    const char *named = strstr(given, "table=");
    const char *link = named ? named + strlen("table=") : given;
    struct buffer target = {0};
    buffer_printf(&target, "/v1/links/%.*s/revoke", (int)strspn(link, "0123456789abcdef"), link);
    struct json_value *answer = client_post_member(client, target.data, NULL, NULL, &call->error);
    bool is_done = answer != NULL;
    if (is_done)
        say(out, call->wording, "The link no longer opens anything.\n");
    json_free(answer);
    buffer_free(&target);
    return is_done;
}

static bool list_links(struct call *call, struct client *client, struct buffer *out)
{
    struct json_value *answer = client_get_json(client, "/v1/links", &call->error);
    const struct json_value *links = json_member(answer, "links");
    struct columns table = {.alignment = "lll"};
    for (size_t i = 0; links && i < links->count; i++) {
        const struct json_value *link = &links->items[i];
        const char *id = json_member_text(link, "table");
        struct buffer address = {0};
        add_address(&address, site_of(call, client), link);
        columns_add(&table, address.data);
        columns_add(&table, text_of(link, "event"));
        columns_add(&table, id ? id : translate(call->wording, PHRASE("Live standings")));
        buffer_free(&address);
    }
    columns_finish(&table, out);
    bool is_done = answer != NULL;
    json_free(answer);
    return is_done;
}

/* A certified table's scope is fixed, so an option that seemed to narrow it would publish more than was meant. */
static bool options_fit(struct call *call, int tasks)
{
    if (tasks > 1)
        return fail(&call->error, "give at most one of --table, --event and --revoke");
    if (call_has(call, "table"))
        return call_takes_only(call, (const char *[]){"table", "qr", "site", "server", "token-file", NULL});
    if (call_has(call, "revoke"))
        return call_takes_only(call, (const char *[]){"revoke", "site", "server", "token-file", NULL});
    const char *other = tasks ? NULL : call_other_option(call, (const char *[]){"site", "server", "token-file", NULL});
    return !other || fail(&call->error, "--%s has no effect on the list of links; say what to publish", other);
}

static int run_publish(struct call *call)
{
    int tasks = call_has(call, "table") + call_has(call, "event") + call_has(call, "revoke");
    struct client *client = options_fit(call, tasks) ? client_open(call) : NULL;
    if (!client)
        return call_refuse(call);
    struct buffer out = {0};
    bool is_done = !tasks                     ? list_links(call, client, &out)
                   : call_has(call, "revoke") ? take_back(call, client, &out)
                                              : publish(call, client, &out);
    print_and_free(&out);
    client_close(client);
    return is_done ? EXIT_PASSED : call_refuse(call);
}

const struct command publish_command = {
    .name = "publish",
    .summary = PHRASE("give players a link to a table, or take it back"),
    .description = PHRASE("Needs the admin token. The link needs none. With no option, lists the links."),
    .example = "jinhua publish --table \"$TABLE_ID\" --qr table.svg",
    .options =
        (const struct option_spec[]){
            {"table", "ID", PHRASE("publish this certified table")},
            {"event", "NAME", PHRASE("publish this event's live standings")},
            SCOPE_OPTIONS,
            {"revoke", "LINK", PHRASE("take this link back")},
            {"qr", "FILE", PHRASE("save the link's QR code, as SVG")},
            {"site", "URL", PHRASE("where players reach the daemon; by default as --server")},
            SERVER_OPTIONS,
            {0},
        },
    .run = run_publish,
};
