#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "client/client.h"
#include "client/replies.h"
#include "commands.h"

/* The wait is shorter than the silence that proxies commonly allow. */
enum { PAGE_MOST = 1000, WAIT_SECONDS = 25, RETRY_SECONDS = 1, FIRST_SERVER_FAULT = 500 };

struct follower {
    struct call *call;
    struct client *client;
    int64_t after, wanted;
    bool follows;
    bool has_been_answered, is_cut_off;
};

static void say_points(struct buffer *out, const struct wording *wording, const struct json_value *game)
{
    const struct json_value *accounts = json_member(game, "accounts");
    int64_t paid[SEAT_COUNT] = {0}, due[SEAT_COUNT] = {0}, final[SEAT_COUNT] = {0};
    struct error ignored = {0};
    json_get_pair(game, "paid", paid, &ignored);
    json_get_pair(game, "due", due, &ignored);
    bool counts = json_get_pair(game, "final", final, &ignored);
    for (size_t seat = 0; accounts && seat < accounts->count && seat < SEAT_COUNT; seat++) {
        buffer_printf(out, "    %s  ", printable(spelling_of(&accounts->items[seat])).text);
        if (counts)
            say(out, wording, "paid %lld, due %lld, final %lld\n", (long long)paid[seat], (long long)due[seat],
                (long long) final[seat]);
        else if (is_true(game, "ruled"))
            say(out, wording, "paid %lld, due %lld, excluded\n", (long long)paid[seat], (long long)due[seat]);
        else
            say(out, wording, "paid %lld, due %lld, still to be decided\n", (long long)paid[seat],
                (long long)due[seat]);
    }
}

static void print_change(const struct call *call, const struct json_value *change)
{
    static const char *const members[] = {"time", "kind", "event", "id", "digest", NULL};
    const struct json_value *rivals = json_member(change, "rivals");
    struct buffer out = {0};
    buffer_printf(&out, "%lld", (long long)integer_of(change, "number"));
    for (const char *const *name = members; *name; name++)
        if (*text_of(change, *name))
            buffer_printf(&out, "  %s", printable(text_of(change, *name)).text);
    buffer_add_text(&out, "\n");
    say_points(&out, call->wording, change);
    for (size_t i = 0; rivals && i < rivals->count; i++) {
        say(&out, call->wording, "  and the game in conflict, %s\n",
            printable(text_of(&rivals->items[i], "digest")).text);
        say_points(&out, call->wording, &rivals->items[i]);
    }
    print_and_free(&out);
}

/* Gives how many it printed, or -1. */
static int64_t print_page(struct follower *follower, const struct buffer *body)
{
    struct call *call = follower->call;
    struct json_value *page = json_parse(buffer_text(body), body->length, &call->error);
    const struct json_value *changes = json_member(page, "changes");
    int64_t count = -1;
    if (changes && json_get_integer(page, "next", follower->after, JSON_INTEGER_MAX, &follower->after, &call->error))
        count = (int64_t)changes->count;
    else
        client_unexpected(follower->client, &call->error);
    for (int64_t i = 0; i < count; i++) {
        if (call_has(call, "json"))
            print_json_line(&changes->items[i]);
        else
            print_change(call, &changes->items[i]);
    }
    json_free(page);
    return count;
}

/* A follower outlasts any absence of a daemon that has once answered, and says so once. */
static bool outlast(struct follower *follower, int status)
{
    if (!follower->follows || !follower->has_been_answered || (status && status < FIRST_SERVER_FAULT))
        return false;
    if (!follower->is_cut_off)
        fprintf(stderr, translate(follower->call->wording, "%s; still trying\n"), follower->call->error.text);
    follower->is_cut_off = true;
    sleep(RETRY_SECONDS);
    return true;
}

static int64_t read_page(struct follower *follower)
{
    struct buffer target = {0};
    struct client_reply reply = {0};
    int64_t count = -1;
    buffer_printf(&target, "/v1/changes?after=%lld&limit=%d&wait=%d", (long long)follower->after,
                  (int)MIN(follower->wanted, PAGE_MOST),
                  follower->follows && follower->has_been_answered ? WAIT_SECONDS : 0);
    if (client_send(follower->client, &(struct client_request){.target = target.data}, &reply,
                    &follower->call->error)) {
        follower->has_been_answered = true;
        follower->is_cut_off = false;
        count = print_page(follower, &reply.body);
    } else if (outlast(follower, reply.status)) {
        count = 0;
    }
    buffer_free(&reply.body);
    buffer_free(&target);
    return count;
}

static int run_changes(struct call *call)
{
    struct follower follower = {.call = call, .wanted = INT64_MAX, .follows = call_has(call, "follow")};
    if (!call_integer(call, "after", 0, JSON_INTEGER_MAX, &follower.after) ||
        !call_integer(call, "limit", 1, INT64_MAX, &follower.wanted))
        return call_refuse(call);
    follower.client = client_open(call);
    if (!follower.client)
        return call_refuse(call);
    int64_t count = 0;
    do {
        count = read_page(&follower);
        follower.wanted -= MAX(count, 0);
        fflush(stdout);
    } while (count >= 0 && (count || follower.follows) && follower.wanted > 0 && !ferror(stdout));
    client_close(follower.client);
    return count < 0 ? call_refuse(call) : EXIT_PASSED;
}

const struct command changes_command = {
    .name = "changes",
    .summary = PHRASE("print a daemon's verdicts, rulings and other entries, in the ledger's order"),
    .description = PHRASE("A game's entry has what was paid, what was due, and its final points as of that entry."),
    .example = "jinhua changes --follow --json --after 1200",
    .options =
        (const struct option_spec[]){
            {"after", "N", PHRASE("begin after the entry with this number")},
            {"limit", "N", PHRASE("stop after N entries")},
            {"follow", NULL, PHRASE("keep printing new entries, across the daemon's restarts"), .letter = 'f'},
            {"json", NULL, PHRASE("write one JSON object for each entry, as JSON Lines")},
            SERVER_OPTIONS,
            {0},
        },
    .run = run_changes,
};
