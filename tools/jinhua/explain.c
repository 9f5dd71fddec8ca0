#include "render/explain.h"
#include "client/other_games.h"
#include "client/replies.h"
#include "commands.h"
#include "common/dispute.h"
#include "render/overview.h"

static void say_ruling(struct buffer *out, const struct wording *wording, const struct header *header,
                       const struct json_value *ruling, bool stands)
{
    struct error ignored = {0};
    int64_t points[SEAT_COUNT];
    say(out, wording, stands ? "Ruling by %s" : "Earlier ruling by %s, now replaced",
        printable(text_of(ruling, "referee")).text);
    buffer_printf(out, " (%s)\n  ", printable(text_of(ruling, "time")).text);
    if (json_get_pair(ruling, "points", points, &ignored)) {
        struct buffer ruled = {0};
        say_points(&ruled, wording, header, points);
        say(out, wording, "The game counts as %s.", buffer_text(&ruled));
        buffer_free(&ruled);
    } else {
        say(out, wording, json_member(ruling, "exclude") ? "The game does not count." : "The points due count.");
    }
    buffer_add_text(out, "\n  ");
    add_printable(out, text_of(ruling, "reason"));
    buffer_add_text(out, "\n");
}

/* What only the daemon knows. */
static void say_stored(struct buffer *out, const struct wording *wording, const struct dispute *dispute)
{
    const struct json_value *conflicts = json_member(dispute->stored, "conflicts");
    const struct json_value *rulings = json_member(dispute->stored, "rulings");
    buffer_add_text(out, "\n");
    for (size_t i = 0; conflicts && i < conflicts->count; i++)
        buffer_printf(out, "%s %s\n", translate(wording, "The host signed another game with this id, secret or play:"),
                      printable(spelling_of(&conflicts->items[i])).text);
    say_other_conflicts(out, wording, "", dispute->stored);
    for (size_t i = 0; rulings && i < rulings->count; i++)
        say_ruling(out, wording, &dispute->record.header, &rulings->items[i], i + 1 == rulings->count);
    say(out, wording, "The link for the player: %s\n", printable(buffer_text(&dispute->link)).text);
}

static bool explain(struct call *call, const struct dispute *dispute)
{
    int64_t hand = 0;
    if (!call_integer(call, "hand", 1, HANDS_MAX, &hand))
        return false;
    if (dispute->verdict.status != STATUS_UNAUTHENTIC && (size_t)hand > dispute->verdict.hand_count)
        return fail(&call->error, "there is no hand %lld: the log has %zu", (long long)hand,
                    dispute->verdict.hand_count);
    struct buffer out = {0};
    say_overview(&out, call->wording, &dispute->record, &dispute->verdict);
    if (dispute->stored)
        say_stored(&out, call->wording, dispute);
    say_timeline(&out, call->wording, &dispute->record, &dispute->verdict, (int)hand);
    print_and_free(&out);
    return true;
}

static int run(struct call *call)
{
    return dispute_run(call, explain);
}

const struct command explain_command = {
    .name = "explain",
    .operands = "PATH|DIGEST",
    .least_operands = 1,
    .most_operands = 1,
    .summary = PHRASE("show a game move by move, with each finding and each score explained"),
    .description = PHRASE("A digest names a game on the daemon; its record is fetched and verified here. Without\n"
                          "--trust, the hosts that the daemon trusts are trusted. Exit status 1 means that the game\n"
                          "did not pass."),
    .example = "jinhua explain games.jsonl.zst --game t7-0012 --hand 3",
    .options =
        (const struct option_spec[]){
            {"hand", "N", PHRASE("show only this hand's moves")},
            DISPUTE_OPTIONS,
            {0},
        },
    .run = run,
};
