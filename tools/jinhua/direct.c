#include <string.h>

#include "base/memory.h"
#include "client/client.h"
#include "client/replies.h"
#include "commands.h"
#include "ledger/leaf.h"

static bool put_number(struct call *call, struct json_writer *json, const char *name)
{
    int64_t number = 0;
    if (!call_integer(call, name, 0, JSON_INTEGER_MAX, &number))
        return false;
    if (call_has(call, name))
        json_put_integer(json, name, number);
    return true;
}

static bool put_text(struct call *call, struct json_writer *json, const char *name, const char *text)
{
    if (text && !reason_check(text, strlen(text), &call->error))
        return fail_at(&call->error, "%s", name);
    if (text)
        json_put_text(json, name, text);
    return true;
}

/* The daemon says which options the kind needs. */
static bool add_directive(struct call *call, struct buffer *body)
{
    static const char *const texts[] = {"event", "account", "opponents", "from", "to", "id", "referee", "reason"};
    static const char *const numbers[] = {"points", "round", "entry"};
    struct json_writer json = json_begin(body);
    json_open_object(&json, NULL);
    bool is_sound = put_text(call, &json, "kind", call->operands[0]);
    for (size_t i = 0; is_sound && i < COUNT_OF(texts); i++)
        is_sound = put_text(call, &json, texts[i], call_value(call, texts[i]));
    for (size_t i = 0; is_sound && i < COUNT_OF(numbers); i++)
        is_sound = put_number(call, &json, numbers[i]);
    json_close_object(&json);
    json_finish(&json);
    return is_sound;
}

static bool show_answer(struct call *call, const struct client *client, const struct json_value *answer)
{
    int64_t entry;
    if (!json_member_text(answer, "receipt") ||
        !json_get_integer(json_member(answer, "directive"), "entry", 0, JSON_INTEGER_MAX, &entry, &call->error))
        return client_unexpected(client, &call->error);
    struct buffer out = {0};
    if (call_has(call, "json"))
        print_json_line(answer);
    else
        say(&out, call->wording,
            stored_of(answer) == STORED_DUPLICATE
                ? PHRASE("The same stands already as entry %lld, so nothing was entered.\n")
                : PHRASE("Entered as entry %lld.\n"),
            (long long)entry);
    print_and_free(&out);
    return save_receipt(call, answer);
}

static int run_direct(struct call *call)
{
    struct buffer body = {0};
    struct client *client = add_directive(call, &body) ? client_open(call) : NULL;
    const struct client_request request = {.target = "/v1/directives", .body = body.data, .body_length = body.length};
    struct json_value *answer = client ? client_ask(client, &request, &call->error) : NULL;
    bool is_done = answer ? show_answer(call, client, answer) : false;
    json_free(answer);
    client_close(client);
    buffer_free(&body);
    return is_done ? EXIT_PASSED : call_refuse(call);
}

const struct command direct_command = {
    .name = "direct",
    .operands = "KIND",
    .least_operands = 1,
    .most_operands = 1,
    .summary = PHRASE("enter a penalty, a disqualification, a round or a withdrawal"),
    .description = PHRASE("KIND is penalty, bonus, disqualification, round or withdrawal."),
    .example = "jinhua direct penalty --event spring-cup --account 007 --points 8 --referee 李明 --reason Late",
    .options =
        (const struct option_spec[]){
            {"event", "NAME", PHRASE("the event"), .required = true},
            {"account", "ACCOUNT", PHRASE("whose penalty, bonus or disqualification")},
            {"points", "N", PHRASE("the points that are taken or given")},
            {"opponents", "EFFECT", PHRASE("keep their results, void those games, or win them")},
            {"round", "N", PHRASE("the round; for an account, the first after which it applies")},
            {"from", "TIME", PHRASE("only games started at this time or later")},
            {"to", "TIME", PHRASE("only games started before this time")},
            {"entry", "N", PHRASE("the entry to withdraw")},
            {"id", "ID", PHRASE("the result to withdraw")},
            {"referee", "NAME", PHRASE("who rules; a referee's own token says that by itself")},
            {"reason", "TEXT", PHRASE("why; players will read it"), .required = true},
            {"receipt", "FILE", PHRASE("save the receipt")},
            {"json", NULL, PHRASE("write the daemon's answer, with receipts")},
            SERVER_OPTIONS,
            {0},
        },
    .run = run_direct,
};
