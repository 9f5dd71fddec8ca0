#include "certificate/v1/words.h"

#include <assert.h>
#include <string.h>

#include "base/embed.h"
#include "base/memory.h"

EMBED_CATALOGUE(v1_simplified, "daemon/certificate/v1/zh-Hans");
EMBED_CATALOGUE(v1_traditional, "daemon/certificate/v1/zh-Hant");

const struct v1_term v1_statistics[] = {
    {.value = STAT_POINTS, .name = "points", .title = PHRASE("Points")},
    {.value = STAT_GAMES, .name = "games", .title = PHRASE("Played")},
    {.value = STAT_WON, .name = "won", .title = PHRASE("Won")},
    {.value = STAT_LOST, .name = "lost", .title = PHRASE("Lost")},
    {.value = STAT_TIED, .name = "tied", .title = PHRASE("Tied")},
    {.value = STAT_HANDS, .name = "hands", .title = PHRASE("Hands")},
    {.value = STAT_HANDS_WON, .name = "hands_won", .title = PHRASE("Hands won")},
    {.value = STAT_SELF_DRAWS, .name = "self_draws", .title = PHRASE("Self-draws")},
    {.value = STAT_DEALT_IN, .name = "dealt_in", .title = PHRASE("Dealt in")},
    {.value = STAT_TIMEOUTS, .name = "timeouts", .title = PHRASE("Timeouts")},
    {.value = STAT_BEST_DOUBLES, .name = "best_doubles", .title = PHRASE("Best doubles")},
    {0},
};

const struct v1_term v1_treatments[] = {
    {.value = TREATMENT_RULED, .name = "ruled", .title = PHRASE("ruled")},
    {.value = TREATMENT_ATTESTED, .name = "attested", .title = PHRASE("attested")},
    {.value = TREATMENT_REPLACED, .name = "replaced", .title = PHRASE("replaced")},
    {.value = TREATMENT_HELD, .name = "held", .title = PHRASE("held")},
    {.value = TREATMENT_RECOMPUTED, .name = "recomputed", .title = PHRASE("recomputed")},
    {.value = TREATMENT_VERIFIED, .name = "verified", .title = PHRASE("verified")},
    {0},
};

const struct v1_term v1_bars[] = {
    {.value = BAR_CONFLICT, .name = "conflict", .title = PHRASE("in conflict with another record")},
    {.value = BAR_OTHER_RULES, .name = "other_rules", .title = PHRASE("played under other house rules")},
    {.value = BAR_OFF_ROSTER, .name = "off_roster", .title = PHRASE("an account or key is not on the roster")},
    {.value = BAR_UNTRUSTED_HOST, .name = "untrusted_host", .title = PHRASE("its host is not trusted")},
    {.value = BAR_FINDINGS, .name = "findings", .title = PHRASE("it has findings")},
    {.value = BAR_EXCLUDED, .name = "excluded", .title = PHRASE("excluded by the referee")},
    {.value = BAR_OUTRULED, .name = "outruled", .title = PHRASE("a ruled game with this id counts instead")},
    {0},
};

const struct v1_term v1_findings[] = {
    {.value = FINDING_MALFORMED, .name = "malformed"},
    {.value = FINDING_MISSING_SIGNATURE, .name = "missing_signature"},
    {.value = FINDING_BAD_SIGNATURE, .name = "bad_signature"},
    {.value = FINDING_OUT_OF_TURN, .name = "out_of_turn"},
    {.value = FINDING_WRONG_DEALER, .name = "wrong_dealer"},
    {.value = FINDING_WRONG_WILD, .name = "wrong_wild"},
    {.value = FINDING_WRONG_TILE, .name = "wrong_tile"},
    {.value = FINDING_TILE_NOT_HELD, .name = "tile_not_held"},
    {.value = FINDING_ILLEGAL_TIMEOUT, .name = "illegal_timeout"},
    {.value = FINDING_ILLEGAL_CHOW, .name = "illegal_chow"},
    {.value = FINDING_ILLEGAL_PONG, .name = "illegal_pong"},
    {.value = FINDING_ILLEGAL_KONG, .name = "illegal_kong"},
    {.value = FINDING_FALSE_WIN, .name = "false_win"},
    {.value = FINDING_ABORTED, .name = "aborted"},
    {.value = FINDING_TIMED_OUT_WIN, .name = "timed_out_win"},
    {.value = FINDING_WRONG_POINTS, .name = "wrong_points"},
    {.value = FINDING_BAD_COMMIT, .name = "bad_commit"},
    {.value = FINDING_WRONG_TOTAL, .name = "wrong_total"},
    {.value = FINDING_WRONG_LENGTH, .name = "wrong_length"},
    {0},
};

const struct v1_term v1_decisions[] = {
    {.value = DECISION_ACCEPT, .name = "accept"},
    {.value = DECISION_POINTS, .name = "points"},
    {.value = DECISION_EXCLUDE, .name = "exclude"},
    {0},
};

/* As records spell them. */
static const char *const rule_names[] = {
    "all_pungs",
    "seven_pairs",
    "pure_seven_pairs",
    "seven_honours",
    "unrelated",
    "full_flush",
    "pure_full_flush",
    "half_flush",
    "pure_half_flush",
    "loose_honours",
    "ordered_honours",
    "one_home",
    "unrelated_home",
    "two_home",
    "three_home",
    "wild_pair",
    "wild_pung",
    "knock",
    "kong_knock",
    "knock_wild",
    "three_wilds",
    "lone_tile",
    "kong_bloom",
    "robbed_kong",
    "heavenly",
    "earthly",
    "sea_moon",
    "base",
    "cap",
    "dead_tiles",
    "sea_tiles",
    "dealer_keeps",
    "win_on_wild",
};

const struct v1_term *v1_term_of(const struct v1_term *list, int value)
{
    while (list->name && list->value != value)
        list++;
    assert(list->name);
    return list;
}

static bool is_in(uint32_t set, const struct v1_term *term)
{
    return set >> term->value & 1;
}

bool v1_names_all(const struct v1_term *list, uint32_t set)
{
    for (; list->name; list++)
        set &= ~(UINT32_C(1) << list->value);
    return set == 0;
}

void v1_put_names(struct json_writer *json, const char *name, const struct v1_term *list, uint32_t set)
{
    json_open_array(json, name);
    for (; list->name; list++)
        if (is_in(set, list))
            json_put_text(json, NULL, list->name);
    json_close_array(json);
}

const struct wording *v1_wording(enum language language)
{
    static const struct wording english = {.language = LANGUAGE_ENGLISH, .tag = "en"};
    static const struct wording chinese[] = {
        {.language = LANGUAGE_SIMPLIFIED, .tag = "zh-Hans", .catalogue = v1_simplified},
        {.language = LANGUAGE_TRADITIONAL, .tag = "zh-Hant", .catalogue = v1_traditional},
    };
    for (size_t i = 0; i < COUNT_OF(chinese); i++)
        if (chinese[i].language == language)
            return &chinese[i];
    return &english;
}

static const char *semicolon(const struct wording *wording)
{
    return wording->language == LANGUAGE_ENGLISH ? "; " : "；";
}

void v1_say_findings(struct buffer *out, uint32_t findings)
{
    const char *between = "";
    for (const struct v1_term *finding = v1_findings; finding->name; finding++) {
        if (!is_in(findings, finding))
            continue;
        buffer_printf(out, "%s%s", between, finding->name);
        between = ", ";
    }
}

static void say_codes(struct buffer *out, uint32_t findings)
{
    buffer_add_text(out, " (");
    v1_say_findings(out, findings);
    buffer_add_text(out, ")");
}

void v1_say_bars(struct buffer *out, const struct wording *wording, uint32_t bars, uint32_t findings)
{
    const char *between = "";
    for (const struct v1_term *bar = v1_bars; bar->name; bar++) {
        if (!is_in(bars, bar))
            continue;
        buffer_printf(out, "%s%s", between, translate(wording, bar->title));
        if (bar->value == BAR_FINDINGS && findings)
            say_codes(out, findings);
        between = semicolon(wording);
    }
}

void v1_say_reason(struct buffer *out, const struct wording *wording, const struct table_game *game)
{
    if (game->ruling || game->result) {
        buffer_add_text(out, game->ruling ? game->ruling->ruling.reason : game->result->reason);
    } else if (game->treatment == TREATMENT_REPLACED) {
        buffer_add_text(out, translate(wording, "an attested result has this id"));
    } else if (game->bars) {
        v1_say_bars(out, wording, game->bars, game->summary->findings);
    } else if (game->summary->findings) {
        buffer_add_text(out, translate(wording, "the computed points count"));
        say_codes(out, game->summary->findings);
    } else {
        buffer_add_text(out, translate(wording, "no finding"));
    }
}

/* The page has them from the last to the first, so that the verified games lead. */
void v1_say_treatments(struct buffer *out, const struct wording *wording, const size_t treated[TREATMENT_COUNT])
{
    const char *between = "";
    for (int i = (int)COUNT_OF(v1_treatments) - 2; i >= 0; i--) {
        const struct v1_term *treatment = &v1_treatments[i];
        if (!treated[treatment->value])
            continue;
        buffer_printf(out, "%s%s %zu", between, translate(wording, treatment->title), treated[treatment->value]);
        between = semicolon(wording);
    }
    buffer_add_text(out, *between ? "" : "0");
}

/* The word "name=value" in the text, or NULL. */
static const char *find_rule(const char *described, const char *name)
{
    size_t length = strlen(name);
    for (const char *word = described; *word; word += strspn(word, " ")) {
        if (strncmp(word, name, length) == 0 && word[length] == '=')
            return word;
        word += strcspn(word, " ");
    }
    return NULL;
}

void v1_say_rules(struct buffer *out, const char *described)
{
    const char *between = "";
    for (size_t i = 0; i < COUNT_OF(rule_names); i++) {
        const char *word = find_rule(described, rule_names[i]);
        if (!word)
            continue;
        buffer_printf(out, "%s%.*s", between, (int)strcspn(word, " "), word);
        between = " ";
    }
}
