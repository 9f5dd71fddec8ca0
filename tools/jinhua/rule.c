#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "client/client.h"
#include "client/other_games.h"
#include "client/replies.h"
#include "commands.h"
#include "ledger/entry_json.h"

static bool parse_points(const char *given, int64_t points[SEAT_COUNT], struct error *error)
{
    char *text = copy_text(given);
    char *second = text + strcspn(text, ",: ");
    bool has_two = *second != '\0';
    if (has_two)
        *second++ = '\0';
    bool is_valid = has_two && decimal_parse(text, -JSON_INTEGER_MAX, JSON_INTEGER_MAX, &points[0], error) &&
                    decimal_parse(second + strspn(second, " "), -JSON_INTEGER_MAX, JSON_INTEGER_MAX, &points[1], error);
    free(text);
    return is_valid ||
           fail(error, "--points: expected the two seats' points, such as 16,-16, found \"%s\"", printable(given).text);
}

static bool read_ruling(struct call *call, struct ruling *ruling)
{
    struct error *error = &call->error;
    *ruling = (struct ruling){.referee = call_value(call, "referee"), .reason = call_value(call, "reason")};
    int given = 0;
    for (int decision = 0; decision < DECISION_COUNT; decision++) {
        if (call_has(call, decision_names[decision])) {
            ruling->decision = decision;
            given++;
        }
    }
    if (given != 1)
        return fail(error, "give exactly one of --accept, --points and --exclude");
    const char *forfeiters = call_value(call, "forfeited-by");
    if (forfeiters && !forfeiters_from_text(forfeiters, &ruling->forfeiters, error))
        return fail_at(error, "--%s", "forfeited-by");
    ruling->is_forfeit = forfeiters || call_has(call, "forfeit");
    if (ruling->decision == DECISION_POINTS) {
        if (!parse_points(call_value(call, "points"), ruling->points, error))
            return false;
    } else if (ruling->is_forfeit) {
        return fail(error, "a forfeit needs points");
    }
    const char *note = call_value(call, "note");
    if (note && !reason_check(note, strlen(note), error))
        return fail_at(error, "--%s", "note");
    return (!ruling->referee || text_check(ruling->referee, strlen(ruling->referee), error) ||
            fail_at(error, "--%s", "referee")) &&
           (reason_check(ruling->reason, strlen(ruling->reason), error) || fail_at(error, "--%s", "reason"));
}

/* NULL on failure. */
static struct json_value *send_ruling(struct call *call, struct client *client, const uint8_t digest[HASH_SIZE],
                                      const struct ruling *ruling)
{
    struct buffer target = {0};
    struct buffer body = {0};
    buffer_printf(&target, "/v1/games/%s/rulings", hex_of(digest, HASH_SIZE).text);
    target_add(&target, "shown", call_value(call, "shown"));
    struct json_writer json = json_begin(&body);
    json_open_object(&json, NULL);
    json_put_decision_members(&json, ruling);
    if (call_has(call, "note"))
        json_put_text(&json, "note", call_value(call, "note"));
    json_close_object(&json);
    json_finish(&json);
    const struct client_request request = {.target = target.data, .body = body.data, .body_length = body.length};
    struct json_value *answer = client_ask(client, &request, &call->error);
    buffer_free(&body);
    buffer_free(&target);
    return answer;
}

static void print_ruling(const struct wording *wording, const struct ruling *ruling, const struct json_value *answer)
{
    const char *id = text_of(json_member(answer, "ruling"), "id");
    struct buffer out = {0};
    if (ruling->decision == DECISION_ACCEPT)
        say(&out, wording, "Ruled: game %s counts with its computed points.\n", printable(id).text);
    else if (ruling->decision == DECISION_EXCLUDE)
        say(&out, wording, "Ruled: game %s does not count.\n", printable(id).text);
    else
        say(&out, wording, "Ruled: game %s counts with the points %lld and %lld.\n", printable(id).text,
            (long long)ruling->points[0], (long long)ruling->points[1]);
    if (stored_of(answer) == STORED_DUPLICATE)
        say(&out, wording, "That ruling stood already, so nothing was entered.\n");
    say_replaced(&out, wording, answer);
    print_and_free(&out);
}

static bool show_answer(struct call *call, const struct client *client, const struct ruling *ruling,
                        const struct json_value *answer)
{
    if (!json_member_text(answer, "receipt"))
        return client_unexpected(client, &call->error);
    if (call_has(call, "json"))
        print_json_line(answer);
    else
        print_ruling(call->wording, ruling, answer);
    return save_receipt(call, answer);
}

static int run_rule(struct call *call)
{
    uint8_t digest[HASH_SIZE];
    struct ruling ruling;
    if (!hex_read(call->operands[0], strlen(call->operands[0]), digest, HASH_SIZE, &call->error)) {
        error_prefix(&call->error, "a game is named by its digest, which `jinhua games --id ID` finds");
        return call_refuse(call);
    }
    struct client *client = read_ruling(call, &ruling) ? client_open(call) : NULL;
    if (!client)
        return call_refuse(call);
    struct json_value *answer = send_ruling(call, client, digest, &ruling);
    bool is_done = answer ? show_answer(call, client, &ruling, answer) : false;
    json_free(answer);
    client_close(client);
    return is_done ? EXIT_PASSED : call_refuse(call);
}

const struct command rule_command = {
    .name = "rule",
    .operands = "DIGEST",
    .least_operands = 1,
    .most_operands = 1,
    .summary = PHRASE("enter a referee's ruling on a stored game"),
    .description = PHRASE(
        "Needs a referee's or the admin's token. A later ruling replaces an earlier one, and both stay visible."),
    .example = "jinhua rule \"$DIGEST\" --points 16,-16 --referee 李明 --reason \"Seat 1 left in hand 3\"",
    .options =
        (const struct option_spec[]){
            {"accept", NULL, PHRASE("the game counts with its computed points")},
            {"points", "A,B", PHRASE("the game counts with these points, for seats 0 and 1")},
            {"forfeit", NULL, PHRASE("the game was forfeited, so those points need not cancel")},
            {"forfeited-by", "SEAT", PHRASE("0, 1 or both: who forfeited, and so loses whatever the points")},
            {"exclude", NULL, PHRASE("the game does not count")},
            {"referee", "NAME", PHRASE("who rules; a referee's own token says that by itself")},
            {"reason", "TEXT", PHRASE("why; players will read it, in the table and on the game's page"),
             .required = true},
            {"note", "TEXT", PHRASE("a private note, which only referees see and which is not in the ledger")},
            {"shown", "STATE", PHRASE("refuse if a referee has decided the game since the standings had this state")},
            {"receipt", "FILE", PHRASE("save the ruling's receipt")},
            {"json", NULL, PHRASE("write the daemon's answer, with receipts")},
            SERVER_OPTIONS,
            {0},
        },
    .run = run_rule,
};
