/* The report on an intact bundle whose games an earlier engine judged otherwise. */
#include "base/hex.h"
#include "check/checking.h"
#include "standings/words.h"
#include "words/vocabulary.h"

static void say_outcome(struct buffer *out, const struct wording *wording, const struct summary *game)
{
    buffer_add_text(out, status_title(wording, game->status));
    if (game->findings) {
        buffer_add_text(out, " (");
        findings_describe(out, game->findings, ", ");
        buffer_add_text(out, ")");
    }
    say(out, wording, ", points %lld and %lld\n", (long long)game->points[0], (long long)game->points[1]);
}

static void say_games(struct buffer *out, const struct wording *wording, const struct bundle_scan *scan)
{
    for (size_t i = 0; i < scan->verdicts.rejudged_count; i++) {
        const struct rejudged_game *game = &scan->verdicts.rejudged[i];
        const struct summary *entered = &scan->evidence.games[game->place].summary;
        say(out, wording, "Game %s (%s) is now judged differently:\n", printable(entered->label.id).text,
            hex_of(entered->digest, HASH_SIZE).text);
        say(out, wording, "    in the ledger, by engine revision %u: ", (unsigned)entered->engine);
        say_outcome(out, wording, entered);
        say(out, wording, "    replayed, by engine revision %d: ", ENGINE_REVISION);
        say_outcome(out, wording, &game->replayed);
    }
}

static void say_recounts(struct buffer *out, const struct wording *wording, const struct recounts *recounts)
{
    if (recounts->count)
        say(out, wording,
            "The ledger holds no counts of hands, so these figures rest on the certifier's word alone:\n");
    for (size_t i = 0; i < recounts->count; i++) {
        const struct recount *recount = &recounts->items[i];
        say(out, wording, "    account %s, %s: %lld in the table, %lld replayed\n", printable(recount->account).text,
            translate(wording, stat_table[recount->statistic].title), (long long)recount->certified,
            (long long)recount->replayed);
    }
}

void say_rejudged(struct checking *checking, const struct bundle_check *check)
{
    const struct wording *wording = checking->call->wording;
    struct buffer *out = &checking->out;
    say(out, wording,
        "\nThe bundle is intact: every signature and proof holds, and the table follows from the ledger's verdicts.\n"
        "But the ledger names an earlier engine for them, and this one, revision %d, does not agree in all.\n\n",
        ENGINE_REVISION);
    say_games(out, wording, &check->scan);
    say_recounts(out, wording, &check->recounts);
    say(out, wording, "\nBy this engine the table would be:\n");
    say_table(checking, &check->replayed_table);
    say(out, wording,
        "\nA corrected engine explains this, but only the earlier one can show that it really judged so.\n"
        "Check the bundle with the release that has it, or ask the organiser for a corrected table.\n");
}
