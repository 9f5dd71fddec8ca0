#include "certificate/v2/layout.h"

#include "base/embed.h"

EMBED_CATALOGUE(v2_simplified, "daemon/certificate/v2/zh-Hans");
EMBED_CATALOGUE(v2_traditional, "daemon/certificate/v2/zh-Hant");

static const char *const options[] = {"event",         "host",       "from",       "to",    "rules",    "roster",
                                      "accept",        "signed_by",  "rank_by",    "round", "timezone", "utc_offset",
                                      "clock_changes", "supersedes", "allow_held", "lang",  NULL};

static const struct term statistics[] = {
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

static const struct term treatments[] = {
    {.value = TREATMENT_SET_ASIDE, .name = "set_aside", .title = PHRASE("set aside")},
    {.value = TREATMENT_RULED, .name = "ruled", .title = PHRASE("ruled")},
    {.value = TREATMENT_ATTESTED, .name = "attested", .title = PHRASE("attested")},
    {.value = TREATMENT_REPLACED, .name = "replaced", .title = PHRASE("replaced")},
    {.value = TREATMENT_HELD, .name = "held", .title = PHRASE("held")},
    {.value = TREATMENT_ERASED, .name = "erased", .title = PHRASE("erased")},
    {.value = TREATMENT_RECOMPUTED, .name = "recomputed", .title = PHRASE("recomputed")},
    {.value = TREATMENT_VOUCHED, .name = "vouched", .title = PHRASE("vouched")},
    {.value = TREATMENT_VERIFIED, .name = "verified", .title = PHRASE("verified")},
    {0},
};

static const struct term bars[] = {
    {.value = BAR_CONFLICT, .name = "conflict", .title = PHRASE("in conflict with another record")},
    {.value = BAR_OTHER_RULES, .name = "other_rules", .title = PHRASE("played under other house rules")},
    {.value = BAR_OFF_ROSTER, .name = "off_roster", .title = PHRASE("an account or key is not on the roster")},
    {.value = BAR_UNTRUSTED_HOST, .name = "untrusted_host", .title = PHRASE("its host is not trusted")},
    {.value = BAR_FINDINGS, .name = "findings", .title = PHRASE("it has findings")},
    {.value = BAR_HOST_SIGNED, .name = "host_signed", .title = PHRASE("the players did not sign it")},
    {.value = BAR_RESIGNED, .name = "resigned", .title = PHRASE("a resignation needs a referee")},
    {.value = BAR_ID_TAKEN, .name = "id_taken", .title = PHRASE("a result of another game has this id")},
    {.value = BAR_DOUBTFUL_ACCOUNT,
     .name = "doubtful_account",
     .title = PHRASE("an account differs from another only by leading zeros or full-width digits")},
    {.value = BAR_NO_ROUND, .name = "no_round", .title = PHRASE("it is in no round")},
    {.value = BAR_LATER_ROUND, .name = "later_round", .title = PHRASE("it is of a later round")},
    {.value = BAR_WITHDRAWN, .name = "withdrawn", .title = PHRASE("withdrawn by a referee")},
    {.value = BAR_DISQUALIFIED, .name = "disqualified", .title = PHRASE("a player was disqualified")},
    {.value = BAR_EXCLUDED, .name = "excluded", .title = PHRASE("excluded by the referee")},
    {.value = BAR_OUTRULED, .name = "outruled", .title = PHRASE("a ruled game with this id counts instead")},
    {0},
};

static const struct term findings[] = {
    {.value = FINDING_MALFORMED, .name = "malformed", .title = PHRASE("a malformed record")},
    {.value = FINDING_MISSING_SIGNATURE, .name = "missing_signature", .title = PHRASE("a missing signature")},
    {.value = FINDING_BAD_SIGNATURE, .name = "bad_signature", .title = PHRASE("a false signature")},
    {.value = FINDING_OUT_OF_TURN, .name = "out_of_turn", .title = PHRASE("a move out of turn")},
    {.value = FINDING_WRONG_DEALER, .name = "wrong_dealer", .title = PHRASE("the wrong dealer")},
    {.value = FINDING_WRONG_WILD, .name = "wrong_wild", .title = PHRASE("the wrong wildcard")},
    {.value = FINDING_WRONG_TILE, .name = "wrong_tile", .title = PHRASE("a tile out of the wall's order")},
    {.value = FINDING_TILE_NOT_HELD, .name = "tile_not_held", .title = PHRASE("a discard that was not held")},
    {.value = FINDING_ILLEGAL_TIMEOUT, .name = "illegal_timeout", .title = PHRASE("an illegal discard on a timeout")},
    {.value = FINDING_ILLEGAL_CHOW, .name = "illegal_chow", .title = PHRASE("an illegal chow")},
    {.value = FINDING_ILLEGAL_PONG, .name = "illegal_pong", .title = PHRASE("an illegal pong")},
    {.value = FINDING_ILLEGAL_KONG, .name = "illegal_kong", .title = PHRASE("an illegal kong")},
    {.value = FINDING_FALSE_WIN, .name = "false_win", .title = PHRASE("a false win")},
    {.value = FINDING_ABORTED, .name = "aborted", .title = PHRASE("an aborted hand")},
    {.value = FINDING_TIMED_OUT_WIN, .name = "timed_out_win", .title = PHRASE("a win lost to a timeout")},
    {.value = FINDING_WRONG_POINTS, .name = "wrong_points", .title = PHRASE("a hand paid wrongly")},
    {.value = FINDING_BAD_COMMIT, .name = "bad_commit", .title = PHRASE("a secret that was not the one promised")},
    {.value = FINDING_WRONG_TOTAL, .name = "wrong_total", .title = PHRASE("a wrong total")},
    {.value = FINDING_WRONG_LENGTH, .name = "wrong_length", .title = PHRASE("the wrong number of hands")},
    {.value = ACCEPT_RESIGNED, .name = "resigned", .title = PHRASE("a resignation")}, /* only ever in `accept` */
    {0},
};

static const struct term endings[] = {
    {.value = ENDING_DISSOLVED, .name = "dissolved", .title = PHRASE("dissolved by agreement")},
    {.value = ENDING_SEAT0_RESIGNED, .name = "resigned", .title = PHRASE("the first player resigned")},
    {.value = ENDING_SEAT1_RESIGNED, .name = "resigned", .title = PHRASE("the second player resigned")},
    {0},
};

static const struct term decisions[] = {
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
    "self_draw_doubles",
    "dealer_doubles",
    "max_points",
    "min_doubles",
    "home_each",
    "free_timeouts",
    NULL,
};

const struct vocabulary v2_words = {
    .version = 2,
    .table_format = "jinhua-table/2",
    .options = options,
    .statistics = statistics,
    .treatments = treatments,
    .bars = bars,
    .findings = findings,
    .decisions = decisions,
    .endings = endings,
    .rules = rule_names,
    .why_erased = PHRASE("a player was erased, so it cannot be replayed; the ledger has its points"),
    .why_replaced = PHRASE("an attested result has this id"),
    .why_recomputed = PHRASE("the computed points count"),
    .why_verified = PHRASE("no finding"),
    .host_word = PHRASE("the moves and the shuffle are the host's word"),
    .languages = {{.language = LANGUAGE_ENGLISH, .tag = "en"},
                  {.language = LANGUAGE_SIMPLIFIED, .tag = "zh-Hans", .catalogue = v2_simplified},
                  {.language = LANGUAGE_TRADITIONAL, .tag = "zh-Hant", .catalogue = v2_traditional}},
};
