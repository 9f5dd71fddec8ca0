/* The numbers that stores keep. A new one is added here; one that is here never changes. */
#include "certificate/certified.h"
#include "ledger/leaf.h"
#include "record/pack.h"
#include "store/conflicts.h"
#include "store/schema.h"
#include "store/search/index_keys.h"
#include "support.h"

/* clang-format off */
#define PIN(constant, number) {#constant, constant, number}

static const struct {
    const char *name;
    int value, stored;
} pins[] = {
    PIN(FINDING_MALFORMED, 0), PIN(FINDING_MISSING_SIGNATURE, 1), PIN(FINDING_BAD_SIGNATURE, 2),
    PIN(FINDING_OUT_OF_TURN, 3), PIN(FINDING_WRONG_DEALER, 4), PIN(FINDING_WRONG_WILD, 5),
    PIN(FINDING_WRONG_TILE, 6), PIN(FINDING_TILE_NOT_HELD, 7), PIN(FINDING_ILLEGAL_TIMEOUT, 8),
    PIN(FINDING_ILLEGAL_CHOW, 9), PIN(FINDING_ILLEGAL_PONG, 10), PIN(FINDING_ILLEGAL_KONG, 11),
    PIN(FINDING_FALSE_WIN, 12), PIN(FINDING_ABORTED, 13), PIN(FINDING_TIMED_OUT_WIN, 14),
    PIN(FINDING_WRONG_POINTS, 15), PIN(FINDING_BAD_COMMIT, 16), PIN(FINDING_WRONG_TOTAL, 17),
    PIN(FINDING_WRONG_LENGTH, 18),

    PIN(CAUSE_PLAIN, 0), PIN(CAUSE_WALL_EMPTY, 1), PIN(CAUSE_TILES_LEFT, 2), PIN(CAUSE_NOT_ROBBABLE, 3),
    PIN(CAUSE_DEAL_SIZE, 4), PIN(CAUSE_FIFTH_COPY, 5), PIN(CAUSE_NOT_THE_DISCARD, 6), PIN(CAUSE_WILDCARD, 7),
    PIN(CAUSE_NOT_HELD, 8), PIN(CAUSE_NO_RUN, 9), PIN(CAUSE_SALTED, 10), PIN(CAUSE_TOO_FEW_DOUBLES, 11),
    PIN(CAUSE_GAME_OVER, 12),

    PIN(PHASE_BETWEEN_HANDS, 0), PIN(PHASE_DEALING, 1), PIN(PHASE_TURN, 2), PIN(PHASE_DISCARD, 3),
    PIN(PHASE_CLAIM, 4), PIN(PHASE_KONG, 5), PIN(PHASE_OVER, 6), PIN(PHASE_UNJUDGED, 7), PIN(PHASE_ENDED, 8),

    PIN(PARTY_SEAT0, 0), PIN(PARTY_SEAT1, 1), PIN(PARTY_HOST, 2),

    PIN(ACT_JOIN, 0), PIN(ACT_START, 1), PIN(ACT_DEAL, 2), PIN(ACT_DRAW, 3), PIN(ACT_DISCARD, 4),
    PIN(ACT_TIMEOUT, 5), PIN(ACT_CHOW, 6), PIN(ACT_PONG, 7), PIN(ACT_KONG, 8), PIN(ACT_WIN, 9), PIN(ACT_ABORT, 10),
    PIN(ACT_SETTLE, 11), PIN(ACT_END, 12), PIN(ACT_DISSOLVE, 13), PIN(ACT_RESIGN, 14),

    PIN(COVER_OPEN, 0), PIN(COVER_SALTED, 1), PIN(COVER_SEALED, 2),

    PIN(OUTCOME_UNFINISHED, 0), PIN(OUTCOME_WIN, 1), PIN(OUTCOME_DRAW, 2), PIN(OUTCOME_ABORT, 3),
    PIN(OUTCOME_VOID, 4), PIN(OUTCOME_DISSOLVE, 5), PIN(OUTCOME_RESIGN, 6),

    PIN(ENDING_NONE, 0), PIN(ENDING_DISSOLVED, 1), PIN(ENDING_SEAT0_RESIGNED, 2), PIN(ENDING_SEAT1_RESIGNED, 3),

    PIN(BY_SELF_DRAW, 0), PIN(BY_DISCARD, 1), PIN(BY_ROBBED_KONG, 2),

    PIN(STATUS_MALFORMED, 0), PIN(STATUS_UNAUTHENTIC, 1), PIN(STATUS_INCOMPLETE, 2), PIN(STATUS_FLAGGED, 3),
    PIN(STATUS_CONSISTENT, 4), PIN(STATUS_VERIFIED, 5), PIN(STATUS_VOUCHED, 6),
    PIN(FORM_FULL, 0), PIN(FORM_TRANSCRIPT, 1), PIN(FORM_HOST_SIGNED, 2),

    PIN(LEAF_VERDICT, 0), PIN(LEAF_RULING, 1), PIN(LEAF_RESULT, 2), PIN(LEAF_TABLE, 3), PIN(LEAF_ERASURE, 5),

    PIN(LEDGER_LIVE, 0), PIN(LEDGER_ARRIVING, 1), PIN(LEDGER_BACKUP, 2), PIN(LEDGER_RETIRED, 3),

    PIN(PART_CERTIFICATE, 0), PIN(PART_FILES, 1), PIN(PART_CONTENTS, 4),

    PIN(TABLE_JSON, 0), PIN(TABLE_CSV, 1), PIN(TABLE_HTML, 2),

    PIN(INDEX_STATUS, 0), PIN(INDEX_HOST, 1), PIN(INDEX_ID, 2), PIN(INDEX_EVENT, 3), PIN(INDEX_ACCOUNT, 4),
    PIN(INDEX_NAME, 5), PIN(INDEX_PERIOD, 6), PIN(INDEX_EVENT_ACCOUNT, 11), PIN(INDEX_NICKNAME, 12),
    PIN(INDEX_FINDING, 13),

    PIN(CONFLICT_BY_ID, 0), PIN(CONFLICT_BY_FINGERPRINT, 1),
};

static const char *const rules_in_stored_order[] = {
    "all_pungs", "seven_pairs", "pure_seven_pairs", "seven_honours", "unrelated", "full_flush", "pure_full_flush",
    "half_flush", "pure_half_flush", "loose_honours", "ordered_honours", "one_home", "unrelated_home", "two_home",
    "three_home", "wild_pair", "wild_pung", "knock", "kong_knock", "knock_wild", "three_wilds", "lone_tile",
    "kong_bloom", "robbed_kong", "heavenly", "earthly", "sea_moon", "base", "cap", "dead_tiles", "sea_tiles",
    "dealer_keeps", "win_on_wild", "self_draw_doubles", "dealer_doubles", "max_points", "min_doubles", "home_each",
    "free_timeouts",
};
/* clang-format on */

START_TEST(constants_keep_their_numbers)
{
    for (size_t i = 0; i < COUNT_OF(pins); i++)
        ck_assert_msg(pins[i].value == pins[i].stored, "%s is stored as %d", pins[i].name, pins[i].stored);
}

START_TEST(rules_keep_their_numbers)
{
    ck_assert_int_eq(COUNT_OF(rules_in_stored_order), RULE_COUNT);
    for (int number = 0; number < RULE_COUNT; number++)
        ck_assert_str_eq(rule_table[stored_rules[number]].name, rules_in_stored_order[number]);
}

START_TEST(rules_are_packed_and_described_by_their_stored_numbers)
{
    struct house_rules rules;
    house_rules_init(&rules);
    rules.value[RULE_BASE] = 2;
    rules.value[PATTERN_SEVEN_PAIRS] = 3;
    struct buffer out = {0};
    code_rules(&(struct codec){.out = &out}, UINT64_C(1) << RULE_BASE | UINT64_C(1) << PATTERN_SEVEN_PAIRS, &rules);
    /* Bits 1 and 27, at seven bits a byte, and then the two values. */
    ck_assert_str_eq(out.data, "\x82\x80\x80\x40\x03\x02");
    buffer_clear(&out);
    rules_describe(&out, &rules);
    ck_assert_str_eq(out.data, "seven_pairs=3 base=2");
    buffer_free(&out);
}

START_TEST(tiles_keep_their_numbers)
{
    for (int tile = 0; tile < KIND_COUNT; tile++)
        ck_assert_str_eq(tile_names[tile], ((char[]){(char)('1' + tile % 9), "mpsz"[tile / 9], 0}));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, constants_keep_their_numbers);
    tcase_add_test(tests, rules_keep_their_numbers);
    tcase_add_test(tests, rules_are_packed_and_described_by_their_stored_numbers);
    tcase_add_test(tests, tiles_keep_their_numbers);
}
