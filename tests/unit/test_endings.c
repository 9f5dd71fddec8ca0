/* Dissolving, resigning, and the house rules that bear on play, each as a short script of one hand. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "record/rules_json.h"
#include "rules/notation.h"
#include "support.h"
#include "verify/step.h"

/* Seat 0 deals, and the wildcard is 9s. Seat 1 waits for 1p or 4p, with no pattern; on the first discard it is earthly.
 */
#define DEALT "start 0 9s, deal 0 1479m148p147s1234z, deal 1 123456789m1123p, "
#define LATER DEALT "discard 0 1z, draw 1 6z, discard 1 6z, draw 0 7z, "

static const struct {
    const char *script, *rule, *findings;
    int hands, points; /* seat 1's */
    enum ending ending;
} cases[] = {
    {LATER "dissolve 0, dissolve 1, settle 0, end 0", .hands = 4, .ending = ENDING_DISSOLVED},
    {LATER "resign 1, settle 0, end 0", .hands = 4, .ending = ENDING_SEAT1_RESIGNED},
    {"dissolve 1, dissolve 0, end 0", .hands = 4, .ending = ENDING_DISSOLVED},
    {LATER "discard 0 4p, win 1, settle 4, dissolve 0, dissolve 1, end 4", .hands = 4, .points = 4,
     .ending = ENDING_DISSOLVED},
    {LATER "resign 0, settle 4, end 4", .findings = "wrong_points", .hands = 4, .ending = ENDING_SEAT0_RESIGNED},

    /* One seat cannot dissolve alone, and an offer lapses. */
    {LATER "dissolve 0, dissolve 0, discard 0 4p, win 1, settle 4, end 4", .findings = "wrong_length", .hands = 4,
     .points = 4},
    {LATER "dissolve 1, discard 0 4p, dissolve 0, win 1, settle 4, end 4", .hands = 1, .points = 4},

    /* A payment that is due is not escaped. */
    {LATER "discard 0 4p, resign 0, settle 4, end 4", .hands = 4, .points = 4, .ending = ENDING_SEAT0_RESIGNED},
    {LATER "discard 0 4p, resign 0, settle 0, end 0", .findings = "wrong_points", .hands = 4, .points = 4,
     .ending = ENDING_SEAT0_RESIGNED},
    {LATER "discard 0 7z, draw 1 4p, resign 0, settle 8, end 8", .hands = 4, .points = 8,
     .ending = ENDING_SEAT0_RESIGNED},
    {LATER "discard 0 4p, win 1, resign 0, settle 4, end 4", .findings = "out_of_turn", .hands = 1, .points = 4},
    {LATER "discard 0 4p, win 1, dissolve 0, dissolve 1, settle 0, end 0",
     .findings = "out_of_turn out_of_turn wrong_points", .hands = 1, .points = 4},
    {LATER "discard 0 4p, win 1, settle 4, resign 0, end 4", .hands = 1, .points = 4},

    /* A seat may give up its own win. */
    {LATER "discard 0 4p, resign 1, settle 0, end 0", .hands = 4, .ending = ENDING_SEAT1_RESIGNED},
    {LATER "discard 0 4p, dissolve 0, dissolve 1, settle 0, end 0", .hands = 4, .ending = ENDING_DISSOLVED},

    /* The first ending stands, in a void hand too, and no play follows it. */
    {LATER "discard 0 5s, resign 0, dissolve 0, dissolve 1, settle 0, end 0", .findings = "tile_not_held", .hands = 4,
     .ending = ENDING_SEAT0_RESIGNED},
    {"resign 0, " DEALT "discard 0 4p, win 1, settle 8, end 8", .findings = "out_of_turn", .hands = 4,
     .ending = ENDING_SEAT0_RESIGNED},

    {LATER "timeout 0 4p, win 1, settle 4, end 4", .findings = "illegal_timeout", .hands = 1},
    {LATER "timeout 0 4p, win 1, settle 4, end 4", .rule = "free_timeouts=1", .hands = 1, .points = 4},
    {LATER "discard 0 4p, win 1, settle 4, end 4", .rule = "min_doubles=1", .findings = "false_win", .hands = 1},
    {DEALT "discard 0 4p, win 1, settle 8, end 8", .rule = "min_doubles=1", .hands = 1, .points = 8},
    {LATER "discard 0 4p, resign 0, settle 0, end 0", .rule = "min_doubles=1", .hands = 4,
     .ending = ENDING_SEAT0_RESIGNED},
    {LATER "discard 0 4p, win 1, settle 4, end 4", .rule = "dealer_doubles=1", .hands = 1, .points = 4},
    {"start 1 9s, deal 1 123456789m11234p, deal 0 1479m148p147s123z, win 1, settle 32, end 32",
     .rule = "dealer_doubles=1", .hands = 1, .points = 32},
};

/* An act, then a seat or seat 1's points, then any tiles. */
static struct move move_of(char *text)
{
    char *rest = NULL;
    const char *act = strtok_r(text, " ", &rest);
    int number = (int)strtol(strtok_r(NULL, " ", &rest), NULL, 10);
    const char *tiles = strtok_r(NULL, " ", &rest), *fault = NULL;
    struct move move = {.seat = number & 1, .points = {-number, number}};
    while (strcmp(act_table[move.act].name, act) != 0)
        move.act++;
    move.tile_count = tiles ? (uint8_t)notation_parse(tiles, move.tiles, HAND_MAX, &fault) : 0;
    move.tile = move.tiles[0];
    return move;
}

static struct verdict verdict_of(const char *moves, int hands, const char *rule)
{
    struct record record = {.header = {.form = FORM_TRANSCRIPT, .hands = hands}};
    house_rules_init(&record.header.rules);
    ck_assert(!rule || rule_from_text(rule, &record.header.rules, &(struct error){0}));
    char *script = copy_text(moves), *rest = NULL;
    for (char *text = strtok_r(script, ",", &rest); text; text = strtok_r(NULL, ",", &rest))
        record_append(&record, &(struct entry){.move = move_of(text)});
    struct verdict verdict = {0};
    verify_record(&record, NULL, &verdict);
    record_free(&record);
    free(script);
    return verdict;
}

START_TEST(a_script_gives_its_verdict)
{
    struct verdict verdict = verdict_of(cases[_i].script, cases[_i].hands, cases[_i].rule);
    struct buffer found = {0};
    for (size_t i = 0; i < verdict.finding_count; i++)
        buffer_printf(&found, "%s%s", i ? " " : "", finding_table[verdict.findings[i].code].name);
    ck_assert_str_eq(buffer_text(&found), cases[_i].findings ? cases[_i].findings : "");
    ck_assert_int_eq(verdict.points[1], cases[_i].points);
    ck_assert_int_eq(verdict.ending, cases[_i].ending);
    buffer_free(&found);
    verdict_free(&verdict);
}

START_TEST(a_stray_ending_after_a_void_hand_is_not_what_was_fined)
{
    struct verdict verdict = verdict_of(LATER "win 0, settle 8, resign 0, resign 0, end 8", 4, NULL);
    ck_assert_uint_eq(verdict.finding_count, 2);
    ck_assert(is_fined(&verdict.findings[0], verdict.hands));
    ck_assert_int_eq(balance_of(&verdict).fines[0], -8);
    ck_assert(!voids_a_paid_hand(&verdict.findings[1], verdict.hands));
    verdict_free(&verdict);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_script_gives_its_verdict, 0, COUNT_OF(cases));
    tcase_add_test(tests, a_stray_ending_after_a_void_hand_is_not_what_was_fined);
}
