#include <string.h>

#include "client/client.h"
#include "client/replies.h"
#include "commands.h"
#include "render/columns.h"

static bool add_referee(struct call *call, struct client *client, struct buffer *out)
{
    const char *name = call_value(call, "add");
    if (!text_check(name, strlen(name), &call->error))
        return fail_at(&call->error, "--%s", "add");
    struct json_value *answer = client_post_member(client, "/v1/referees", "name", name, &call->error);
    if (!answer)
        return false;
    buffer_printf(out, "%s\n", printable(text_of(answer, "token")).text);
    json_free(answer);
    return true;
}

static bool revoke_token(struct call *call, struct client *client, const struct json_value *referee, struct buffer *out)
{
    struct buffer target = {0};
    buffer_printf(&target, "/v1/referees/%s/revoke", text_of(referee, "id"));
    struct json_value *answer = client_post_member(client, target.data, NULL, NULL, &call->error);
    bool is_revoked = answer != NULL;
    if (is_revoked)
        say(out, call->wording, "Revoked the token %s of %s.\n", printable(text_of(referee, "id")).text,
            printable(text_of(referee, "name")).text);
    json_free(answer);
    buffer_free(&target);
    return is_revoked;
}

static bool revoke_tokens(struct call *call, struct client *client, const struct json_value *list, struct buffer *out)
{
    const char *whose = call_value(call, "revoke");
    for (size_t i = 0; i < list->count; i++) {
        const struct json_value *referee = &list->items[i];
        bool is_meant = strcmp(text_of(referee, "id"), whose) == 0 || strcmp(text_of(referee, "name"), whose) == 0;
        if (is_meant && !revoke_token(call, client, referee, out))
            return false;
    }
    return out->length || fail(&call->error, "no referee's token has the name or id \"%s\"", printable(whose).text);
}

static void say_list(struct buffer *out, const struct wording *wording, const struct json_value *list, bool are_notes)
{
    struct columns table = {.alignment = "llll"};
    for (size_t i = 0; i < list->count; i++) {
        const struct json_value *item = &list->items[i];
        const char *state = json_member(item, "revoked") ? PHRASE("Revoked") : PHRASE("In force");
        columns_add(&table, text_of(item, "time"));
        columns_add(&table, text_of(item, are_notes ? "referee" : "name"));
        columns_add(&table, text_of(item, are_notes ? "reason" : "id"));
        columns_add(&table, are_notes ? text_of(item, "note") : translate(wording, state));
    }
    columns_finish(&table, out);
}

static bool act_on_list(struct call *call, struct client *client, struct buffer *out)
{
    const char *digest = call_value(call, "notes");
    struct buffer target = {0};
    if (digest)
        buffer_printf(&target, "/v1/games/%.*s/notes", (int)strspn(digest, "0123456789abcdefABCDEF"), digest);
    struct json_value *answer = client_get_json(client, digest ? target.data : "/v1/referees", &call->error);
    const struct json_value *list = json_member(answer, digest ? "notes" : "referees");
    bool is_done = answer && (list || client_unexpected(client, &call->error));
    if (list && call_has(call, "revoke"))
        is_done = revoke_tokens(call, client, list, out);
    else if (list)
        say_list(out, call->wording, list, digest != NULL);
    json_free(answer);
    buffer_free(&target);
    return is_done;
}

static int run_referees(struct call *call)
{
    if (call_has(call, "add") + call_has(call, "revoke") + call_has(call, "notes") > 1) {
        error_set(&call->error, "give at most one of --add, --revoke and --notes");
        return call_refuse(call);
    }
    struct client *client = client_open(call);
    if (!client)
        return call_refuse(call);
    struct buffer out = {0};
    bool is_done = call_has(call, "add") ? add_referee(call, client, &out) : act_on_list(call, client, &out);
    print_and_free(&out);
    client_close(client);
    return is_done ? EXIT_PASSED : call_refuse(call);
}

const struct command referees_command = {
    .name = "referees",
    .summary = PHRASE("make, list and revoke referees' tokens"),
    .description = PHRASE("Needs the admin token; a referee's will do for --notes. With no option, lists the tokens."),
    .example = "jinhua referees --add 李明 > li-ming.token",
    .options =
        (const struct option_spec[]){
            {"add", "NAME", PHRASE("make a token for this referee, and write it; it is never shown again")},
            {"revoke", "NAME", PHRASE("revoke this referee's tokens, or the one with this id")},
            {"notes", "DIGEST", PHRASE("show the private notes on a game's rulings")},
            SERVER_OPTIONS,
            {0},
        },
    .run = run_referees,
};
