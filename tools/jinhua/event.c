#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "client/table_options.h"
#include "commands.h"

/* A setting may be named as its option is, so that rank-by means rank_by. */
static void put_unset(struct json_writer *json, const char *given)
{
    char *name = copy_text(printable(given).text);
    for (char *hyphen = strchr(name, '-'); hyphen; hyphen = strchr(hyphen, '-'))
        *hyphen = '_';
    json_put_text(json, name, NULL);
    free(name);
}

/* The table's options that were given, less those that only a certificate has, and a null for each --unset. */
static bool add_changes(struct call *call, struct buffer *body, size_t *count)
{
    if (!add_table_options(call, body))
        return false;
    struct json_value *options = json_parse(body->data, body->length, &call->error);
    buffer_clear(body);
    struct json_writer json = json_begin(body);
    json_open_object(&json, NULL);
    for (const struct json_value *member = options->items; member < options->items + options->count; member++) {
        if (strcmp(member->name, "allow_held") == 0 || strcmp(member->name, "lang") == 0)
            continue;
        json_put_value(&json, member->name, member);
        *count += strcmp(member->name, "event") != 0;
    }
    for (size_t i = 0; call_value_at(call, "unset", i); i++, ++*count)
        put_unset(&json, call_value_at(call, "unset", i));
    json_close_object(&json);
    json_finish(&json);
    json_free(options);
    return true;
}

/* Only a change needs the admin's token. */
static bool ask(struct call *call, struct client *client, struct client_reply *reply)
{
    struct buffer body = {0};
    struct buffer target = {0};
    size_t count = 0;
    bool is_done = add_changes(call, &body, &count);
    buffer_add_text(&target, "/v1/settings");
    target_add(&target, "event", count ? NULL : call_value(call, "event"));
    const struct client_request request = {.target = target.data,
                                           .body = count ? body.data : NULL,
                                           .body_length = count ? body.length : 0,
                                           .is_repeatable = true};
    if (is_done)
        is_done = client_send(client, &request, reply, &call->error);
    buffer_free(&target);
    buffer_free(&body);
    return is_done;
}

static int run_event(struct call *call)
{
    struct client *client = client_open(call);
    if (!client)
        return call_refuse(call);
    struct client_reply reply = {0};
    bool is_done = ask(call, client, &reply);
    if (is_done)
        print_and_free(&reply.body);
    buffer_free(&reply.body);
    client_close(client);
    return is_done ? EXIT_PASSED : call_refuse(call);
}

const struct command event_command = {
    .name = "event",
    .summary = PHRASE("show or change the options that an event keeps"),
    .description =
        PHRASE("A change needs the admin token. Standings and tables use these unless they are given others."),
    .example = "jinhua event --event spring-cup --rank-by won,points --timezone Asia/Shanghai",
    .options =
        (const struct option_spec[]){
            {"event", "NAME", PHRASE("the event"), .required = true},
            SCOPE_OPTIONS,
            {"unset", "NAME", PHRASE("remove a setting, such as roster or rank_by"), .repeats = true},
            SERVER_OPTIONS,
            {0},
        },
    .run = run_event,
};
