#include "standings/words.h"

#include "render/columns.h"

const struct stat_info stat_table[STAT_COUNT] = {
    [STAT_POINTS] = {.name = "points", .title = PHRASE("Points")},
    [STAT_GAMES] = {.name = "games", .title = PHRASE("Played")},
    [STAT_WON] = {.name = "won", .title = PHRASE("Won")},
    [STAT_LOST] = {.name = "lost", .title = PHRASE("Lost")},
    [STAT_TIED] = {.name = "tied", .title = PHRASE("Tied")},
    [STAT_HANDS] = {.name = "hands", .title = PHRASE("Hands")},
    [STAT_HANDS_WON] = {.name = "hands_won", .title = PHRASE("Hands won")},
    [STAT_SELF_DRAWS] = {.name = "self_draws", .title = PHRASE("Self-draws")},
    [STAT_DEALT_IN] = {.name = "dealt_in", .title = PHRASE("Dealt in")},
    [STAT_TIMEOUTS] = {.name = "timeouts", .title = PHRASE("Timeouts")},
    [STAT_BEST_DOUBLES] = {.name = "best_doubles", .title = PHRASE("Best doubles")},
};

static const char *const treatment_titles[TREATMENT_COUNT] = {
    [TREATMENT_RULED] = PHRASE("ruled"),           [TREATMENT_ATTESTED] = PHRASE("attested"),
    [TREATMENT_REPLACED] = PHRASE("replaced"),     [TREATMENT_HELD] = PHRASE("held"),
    [TREATMENT_RECOMPUTED] = PHRASE("recomputed"), [TREATMENT_VERIFIED] = PHRASE("verified"),
    [TREATMENT_VOUCHED] = PHRASE("vouched"),       [TREATMENT_SET_ASIDE] = PHRASE("set aside"),
    [TREATMENT_ERASED] = PHRASE("erased"),
};

static const char *const bar_titles[BAR_COUNT] = {
    [BAR_CONFLICT] = PHRASE("in conflict with another record"),
    [BAR_OTHER_RULES] = PHRASE("played under other house rules"),
    [BAR_OFF_ROSTER] = PHRASE("an account or key is not on the roster"),
    [BAR_UNTRUSTED_HOST] = PHRASE("its host is not trusted"),
    [BAR_FINDINGS] = PHRASE("it has findings"),
    [BAR_EXCLUDED] = PHRASE("excluded by the referee"),
    [BAR_ID_TAKEN] = PHRASE("a result of another game has this id"),
    [BAR_DOUBTFUL_ACCOUNT] = PHRASE("an account differs from another only by leading zeros or full-width digits"),
    [BAR_OUTRULED] = PHRASE("a ruled game with this id counts instead"),
    [BAR_HOST_SIGNED] = PHRASE("the players did not sign it"),
    [BAR_NO_ROUND] = PHRASE("it is in no round"),
    [BAR_LATER_ROUND] = PHRASE("it is of a later round"),
    [BAR_WITHDRAWN] = PHRASE("withdrawn by a referee"),
    [BAR_DISQUALIFIED] = PHRASE("a player was disqualified"),
    [BAR_RESIGNED] = PHRASE("a resignation needs a referee"),
};

const char *treatment_title(const struct wording *wording, enum treatment treatment)
{
    return translate(wording, treatment_titles[treatment]);
}

static const char *semicolon(const struct wording *wording)
{
    return wording && wording->language != LANGUAGE_ENGLISH ? "；" : "; ";
}

static void say_codes(struct buffer *out, uint32_t findings)
{
    buffer_add_text(out, " (");
    findings_describe(out, findings, ", ");
    buffer_add_text(out, ")");
}

void say_bars(struct buffer *out, const struct wording *wording, uint32_t bars, uint32_t findings)
{
    for (int bar = 0; bar < BAR_COUNT; bar++) {
        if (!(bars >> bar & 1))
            continue;
        buffer_add_text(out, translate(wording, bar_titles[bar]));
        if (bar == BAR_FINDINGS && findings)
            say_codes(out, findings);
        buffer_add_text(out, bars >> bar > 1 ? semicolon(wording) : "");
    }
}

void say_standings(struct buffer *out, const struct wording *wording, const struct standing *rows, size_t count)
{
    struct columns table = {.alignment = "rllrrrrrrrrrrr"};
    columns_add(&table, translate(wording, "Rank"));
    columns_add(&table, translate(wording, "Account"));
    columns_add(&table, translate(wording, "Name"));
    for (int stat = 0; stat < STAT_COUNT; stat++)
        columns_add(&table, translate(wording, stat_table[stat].title));
    for (const struct standing *row = rows; row < rows + count; row++) {
        if (row->rank == NO_RANK)
            columns_add(&table, translate(wording, "disqualified"));
        else
            columns_add_integer(&table, row->rank);
        columns_add(&table, row->player.account);
        columns_add(&table, row->player.name);
        for (int stat = 0; stat < STAT_COUNT; stat++)
            columns_add_integer(&table, row->stats[stat]);
    }
    columns_finish(&table, out);
    for (const struct standing *row = rows; row < rows + count; row++)
        if (row->adjustment)
            say(out, wording, "The points of %s include %lld from penalties and bonuses.\n",
                printable(row->player.account).text, (long long)row->adjustment);
}

void say_host_signed(struct buffer *out, const struct wording *wording, size_t count)
{
    if (count)
        say(out, wording,
            "Games that count on the host's word: %zu. No player signed their moves, and their shuffles cannot be checked.\n",
            count);
}

void say_treatments(struct buffer *out, const struct wording *wording, const size_t treated[TREATMENT_COUNT])
{
    const char *between = "";
    for (int treatment = TREATMENT_COUNT - 1; treatment >= 0; treatment--) {
        if (!treated[treatment])
            continue;
        buffer_printf(out, "%s%s %zu", between, treatment_title(wording, treatment), treated[treatment]);
        between = semicolon(wording);
    }
    buffer_add_text(out, *between ? "" : "0");
}
