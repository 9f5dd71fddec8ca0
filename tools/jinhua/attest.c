/* The command's options, and its one request. attest/ reads the referee's files and gathers their results. */
#include <stdio.h>
#include <string.h>

#include "attest/reading.h"
#include "base/memory.h"
#include "client/other_games.h"
#include "client/replies.h"
#include "client/table_options.h"
#include "commands.h"
#include "common/inputs.h"
#include "sheets/timezone.h"
#include "standings/options.h"

static bool read_style(struct call *call, struct results_style *style, uint32_t *accept)
{
    static const char *const defaults[] = {"event", "referee", "reason"};
    struct error *error = &call->error;
    const char *order = call_value(call, "date-order");
    const char *zone = call_value(call, "timezone");
    *style = (struct results_style){.encoding = call_value(call, "encoding"),
                                    .event = call_value(call, "event"),
                                    .referee = call_value(call, "referee"),
                                    .reason = call_value(call, "reason")};
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        const char *text = call_value(call, defaults[i]);
        if (text && !(text == style->reason ? reason_check : text_check)(text, strlen(text), error))
            return fail_at(error, "--%s", defaults[i]);
    }
    for (size_t i = 0; call_value_at(call, "accept", i); i++)
        if (!accepted_from_text(call_value_at(call, "accept", i), accept, error))
            return fail_at(error, "--%s", "accept");
    if (order && !date_order_parse(order, &style->clock.order))
        return fail(error, "--date-order must be dmy or mdy");
    if (zone && !timezone_choose(zone, &style->clock, error))
        return fail_at(error, "--%s", "timezone");
    return true;
}

static bool say_entered(struct call *call, const struct client *client, const struct buffer *body, struct buffer *out)
{
    struct json_value *answer = json_parse(buffer_text(body), body->length, &call->error);
    const struct json_value *results = json_member(answer, "results");
    size_t known = 0;
    for (size_t i = 0; results && i < results->count; i++)
        known += strcmp(text_of(&results->items[i], "stored"), "duplicate") == 0;
    if (results)
        say(out, call->wording, "\nResults entered: %zu; there already: %zu\n", results->count - known, known);
    for (size_t i = 0; results && i < results->count; i++)
        say_replaced(out, call->wording, &results->items[i]);
    json_free(answer);
    return results || client_unexpected(client, &call->error);
}

/* Gives false if the reply is not a refusal of single results. */
static bool print_refusals(struct call *call, const struct buffer *body)
{
    struct json_value *answer = json_parse(buffer_text(body), body->length, &(struct error){0});
    const struct json_value *refused = json_member(answer, "refused");
    bool is_refusal = refused != NULL;
    for (size_t i = 0; is_refusal && i < refused->count; i++)
        fprintf(stderr, "%s\n", printable(text_of(&refused->items[i], "detail")).text);
    if (is_refusal)
        error_set(&call->error, "nothing was entered");
    json_free(answer);
    return is_refusal;
}

/* `out` has the results as a table, and is what will be printed. */
static int enter_results(struct call *call, struct client *client, const struct buffer *body, struct buffer *out)
{
    struct client_reply reply = {0};
    const struct client_request request = {
        .target = "/v1/results", .body = body->data, .body_length = body->length, .is_repeatable = true};
    int status = EXIT_CANNOT_RUN;
    if (client_send(client, &request, &reply, &call->error)) {
        if (say_entered(call, client, &reply.body, out))
            status = EXIT_PASSED;
    } else if (print_refusals(call, &reply.body)) {
        status = EXIT_NOT_PASSED;
    }
    if (call_has(call, "json")) {
        buffer_clear(out);
        buffer_add_text(out, buffer_text(&reply.body));
    }
    buffer_free(&reply.body);
    return status;
}

static int conclude(struct call *call, struct client *client, struct collection *collection, struct buffer *out)
{
    bool is_trial = call_has(call, "dry-run");
    int status = EXIT_NOT_PASSED;
    if (collection_check(collection, &call->error)) {
        if (!is_trial)
            status = enter_results(call, client, &collection->body, out);
        else if (collection_check_alone(collection, &call->error))
            status = EXIT_PASSED;
    }
    if (status != EXIT_PASSED) {
        call_refuse(call);
        return status;
    }
    print_and_free(is_trial && call_has(call, "json") ? &collection->body : out);
    return EXIT_PASSED;
}

static int attest_files(struct call *call, struct client *client, const struct results_style *style, uint32_t accept)
{
    struct collection collection;
    struct buffer out = {0};
    collection_open(&collection, call->wording, call_has(call, "replace"), call_has(call, "distinct-accounts"));
    int status = collect_results(call, style, accept, &collection);
    collection_close(&collection, &out);
    if (status == EXIT_PASSED) {
        status = conclude(call, client, &collection, &out);
    } else {
        error_set(&call->error, "nothing was entered");
        call_refuse(call);
    }
    buffer_free(&out);
    collection_free(&collection);
    return status;
}

/* What the daemon knows and the command line left out. The style points into it. */
struct known {
    struct json_value *identity, *settings;
};

static bool ask_for_name(struct call *call, struct client *client, struct known *known, struct results_style *style)
{
    if (style->referee || !client_is_a_referee(client))
        return true;
    known->identity = client_get_json(client, "/v1/whoami", &call->error);
    style->referee = json_member_text(known->identity, "referee");
    return known->identity != NULL;
}

/* If the daemon does not say, a time that needs the zone is refused, so no failure has to be reported here. */
static void ask_for_zone(struct client *client, struct known *known, struct results_style *style)
{
    if (style->clock.zone || !style->event)
        return;
    struct error ignored = {0};
    struct buffer target = {0};
    buffer_add_text(&target, "/v1/settings");
    target_add(&target, "event", style->event);
    known->settings = client_get_json(client, target.data, &ignored);
    buffer_free(&target);
    const char *zone = json_member_text(known->settings, "timezone");
    struct clock_style clock = style->clock;
    if (zone && timezone_choose(zone, &clock, &ignored))
        style->clock = clock;
}

/* A trial needs no daemon, unless it has a referee's own token. */
static int run_attest(struct call *call)
{
    struct results_style style;
    uint32_t accept = 0;
    if (!read_style(call, &style, &accept))
        return call_refuse(call);
    bool is_trial = call_has(call, "dry-run");
    struct client *client = client_open(call);
    if (!client)
        return is_trial ? attest_files(call, NULL, &style, accept) : call_refuse(call);
    struct known known = {0};
    bool is_ready = ask_for_name(call, client, &known, &style);
    if (is_ready && (!is_trial || client_is_a_referee(client)))
        ask_for_zone(client, &known, &style);
    int status = is_ready ? attest_files(call, client, &style, accept) : call_refuse(call);
    json_free(known.identity);
    json_free(known.settings);
    client_close(client);
    return status;
}

const struct command attest_command = {
    .name = "attest",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = PHRASE("enter results that have no signed record, from CSV or from transcripts"),
    .description = PHRASE(
        "A CSV file has the columns id, started, account1, points1, account2 and points2, and may have\n"
        "name1, name2, round, forfeit, forfeited_by, event, referee and reason, in any order.\n"
        "Transcripts are replayed first. Points must cancel, unless one side has 0 or the row's forfeit is yes.\n"
        "If anything is wrong, nothing is entered. Needs a referee's or the admin's token; safe to run twice."),
    .example =
        "jinhua attest --event spring-cup --timezone Asia/Shanghai --referee 李明 --reason \"Real table\" round1.csv",
    .options =
        (const struct option_spec[]){
            {"event", "NAME", PHRASE("the event, for results that name none")},
            {"referee", "NAME", PHRASE("the referee, for results that name none")},
            {"reason", "TEXT", PHRASE("the reason, for results that give none; players will read it")},
            {"timezone", "ZONE", PHRASE("of times that have no offset, such as Asia/Shanghai or +08:00")},
            {"date-order", "ORDER", PHRASE("dmy or mdy, for dates that end in their year")},
            ENCODING_OPTION,
            {"accept", "CODE", PHRASE("enter the computed points of a transcript with this finding"), .repeats = true},
            {"replace", NULL, PHRASE("let a result replace another game that has its id")},
            {"distinct-accounts", NULL, PHRASE("accounts that look alike, such as 007 and 7, are different players")},
            {"dry-run", NULL, PHRASE("show what would be entered, and enter nothing")},
            {"json", NULL, PHRASE("write the daemon's answer, with receipts")},
            IDLE_TRUST_OPTIONS(PHRASE("has no effect here: a result rests on its referee's word")),
            SERVER_OPTIONS,
            {0},
        },
    .run = run_attest,
};
