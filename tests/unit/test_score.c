/* The scorer against the vectors, and against a slow scorer that tries every face for every tile. */
#include <stdlib.h>
#include <string.h>

#include "render/score_request.h"
#include "render/win.h"
#include "rules/notation.h"
#include "slow_score.h"
#include "support.h"

static void check_groups(const struct group *group, const struct win *win)
{
    for (int i = 0; i < group->size; i++) {
        tile_t tile = group->tiles[i];
        tile_t face = group->faces[i];
        ck_assert(tile == face || tile == win->wild || (tile == TILE_WHITE && face == win->wild));
        if (group->kind == GROUP_RUN)
            ck_assert(face == group->faces[0] + i && tile_suit(face) == tile_suit(group->faces[0]) &&
                      face < FIRST_HONOUR);
        else if (group->kind != GROUP_SINGLES)
            ck_assert(face == group->faces[0] &&
                      group->size == (group->kind == GROUP_PAIR ? 2 : 3 + (group->kind == GROUP_KONG)));
    }
}

/* The reading uses exactly the held tiles, and every group is what it says. */
static void check_reading(const struct reading *reading, const struct win *win)
{
    struct tiles used = {0};
    int pairs = 0;
    for (const struct group *group = reading->groups; group < reading->groups + reading->group_count; group++) {
        check_groups(group, win);
        pairs += group->kind == GROUP_PAIR;
        for (int i = 0; i < group->size && !group->melded; i++)
            tiles_add(&used, group->tiles[i], 1);
    }
    ck_assert_mem_eq(&used, &win->held, sizeof used);
    ck_assert_int_eq(pairs, reading->shape == SHAPE_PAIRS ? 7 : reading->shape == SHAPE_STANDARD);
}

static int64_t integer_of(const struct json_value *object, const char *name)
{
    int64_t value = 0;
    struct error error = {0};
    ck_assert_msg(json_get_integer(object, name, 0, JSON_INTEGER_MAX, &value, &error), "%s", error.text);
    return value;
}

static void check_row(const char *line)
{
    struct json_value *row = must_parse(line);
    const struct json_value *expect = json_member(row, "expect");
    struct error error = {0};
    struct score_request asked;
    struct score score;
    struct reading reading;
    ck_assert_msg(score_request_from_json(json_member(row, "ask"), &asked, &error), "%s: %s", line, error.text);
    bool wins = hand_score(&asked.win, &asked.rules, &score, &reading);
    ck_assert_msg(wins == json_member(expect, "wins")->truth, "%s", line);
    if (wins) {
        ck_assert_msg(score.doubles == integer_of(expect, "doubles") && score.points == integer_of(expect, "points"),
                      "%s: got %d doubles", line, score.doubles);
        check_reading(&reading, &asked.win);
    }
    json_free(row);
}

START_TEST(scores_every_vector)
{
    struct rows rows;
    rows_load(&rows, _i ? "hands" : "rulebook");
    for (size_t i = 0; i < rows.count; i++)
        check_row(rows.lines[i]);
    rows_free(&rows);
}

static void random_rules(uint64_t *state, struct house_rules *rules)
{
    house_rules_init(rules);
    rules->value[RULE_WIN_ON_WILD] = 1;
    rules->value[RULE_HOME_EACH] = (int)random_below(state, 2);
    for (int pattern = random_below(state, 2) ? PATTERN_COUNT : 0; pattern < PATTERN_COUNT; pattern++)
        rules->value[pattern] = (int)random_below(state, 4);
}

START_TEST(finds_the_best_of_all_readings)
{
    uint64_t state = 1 + (uint64_t)_i;
    int wins = 0;
    for (int i = 0; i < (_i == 3 ? 300 : 2500); i++) {
        struct win win = random_hand(&state, _i, true);
        struct house_rules rules;
        random_rules(&state, &rules);
        struct score score = {.doubles = -1};
        struct reading reading;
        rules.value[RULE_CAP] = 40;
        if (hand_score(&win, &rules, &score, &reading)) {
            check_reading(&reading, &win);
            ck_assert_int_eq(reading_doubles(&reading, &win, &rules), score.doubles);
            wins++;
        }
        ck_assert_msg(score.doubles == doubles_by_brute_force(&win, &rules), "hand %d: %s, wild %s", i,
                      notation_of_tiles(&win.held).text, tile_names[win.wild]);
    }
    ck_assert_int_gt(wins, 100);
}

static void random_payment_rules(uint64_t *state, struct house_rules *rules)
{
    static const int changed[] = {RULE_CAP,         RULE_SELF_DRAW_DOUBLES, RULE_DEALER_DOUBLES, PATTERN_ALL_PUNGS,
                                  PATTERN_ONE_HOME, PATTERN_HALF_FLUSH,     PATTERN_KNOCK};
    house_rules_init(rules);
    for (size_t i = 0; i < COUNT_OF(changed); i++)
        rules->value[changed[i]] = (int)random_below(state, (uint32_t)rule_table[changed[i]].most + 1);
    rules->value[RULE_WIN_ON_WILD] = 1;
    rules->value[RULE_BASE] = 1 + (int)random_below(state, 10000);
    rules->value[RULE_MIN_DOUBLES] = (int)random_below(state, 3);
    rules->value[RULE_MAX_POINTS] = random_below(state, 2) ? (int)random_below(state, 1000000) : 0;
}

static int64_t payment_by_the_book(const struct win *win, const int *value, int doubles)
{
    int times = (doubles < value[RULE_CAP] ? doubles : value[RULE_CAP]) +
                (win->by == BY_SELF_DRAW) * value[RULE_SELF_DRAW_DOUBLES] + win->dealer * value[RULE_DEALER_DOUBLES];
    int64_t points = value[RULE_BASE];
    while (times-- > 0)
        points *= 2;
    return value[RULE_MAX_POINTS] && value[RULE_MAX_POINTS] < points ? value[RULE_MAX_POINTS] : points;
}

/* Each line follows from the one before. Gives the last line's points. */
static int64_t follow_sum(const struct win *win, const struct house_rules *rules)
{
    struct buffer text = {0};
    struct json_writer json = json_begin(&text);
    json_open_object(&json, NULL);
    json_put_reading_and_sum(&json, win, rules);
    json_close_object(&json);
    json_finish(&json);
    struct json_value *shown = must_parse(text.data);
    const struct json_value *sum = json_member(shown, "sum");
    int64_t points = rules->value[RULE_BASE];
    for (const struct json_value *line = sum->items; line < sum->items + sum->count; line++) {
        long doubles = strtol(json_member(line, "doubles")->text, NULL, 10);
        points = doubles < 0 ? points >> -doubles : points << doubles;
        if (strcmp(json_member_text(line, "item"), "max_points") == 0)
            points = rules->value[RULE_MAX_POINTS];
        ck_assert_int_eq(integer_of(line, "points"), points);
    }
    json_free(shown);
    buffer_free(&text);
    return points;
}

START_TEST(pays_by_the_formula_and_shows_a_true_sum)
{
    uint64_t state = 7;
    for (int i = 0; i < 2000; i++) {
        struct win win = random_hand(&state, i % 2, true);
        struct house_rules rules;
        struct score score;
        win.dealer = random_below(&state, 2);
        random_payment_rules(&state, &rules);
        int doubles = doubles_by_brute_force(&win, &rules);
        bool wins = hand_score(&win, &rules, &score, NULL);
        ck_assert(wins == (doubles >= rules.value[RULE_MIN_DOUBLES]) && wins == hand_wins(&win, &rules));
        if (!wins)
            continue;
        ck_assert_int_eq(score.points, payment_by_the_book(&win, rules.value, doubles));
        ck_assert_int_eq(follow_sum(&win, &rules), score.points);
    }
}

static struct score_request ask(const char *json)
{
    struct json_value *value = must_parse(json);
    struct error error = {0};
    struct score_request asked;
    ck_assert_msg(score_request_from_json(value, &asked, &error), "%s", error.text);
    json_free(value);
    return asked;
}

static const struct {
    const char *ask;
    enum pattern shown;
} ties[] = {
    {"{\"wild\":\"9s\",\"hand\":\"123456m789p2349s\",\"win\":\"9s\",\"by\":\"self_draw\"}", PATTERN_KNOCK_WILD},
    {"{\"wild\":\"9s\",\"hand\":\"123456m789p9s\",\"melds\":[\"2222z\"],\"win\":\"1z\",\"by\":\"self_draw\","
     "\"flags\":[\"kong_bloom\"]}",
     PATTERN_KONG_KNOCK},
    {"{\"wild\":\"9s\",\"hand\":\"123456m55p23999s\",\"win\":\"4s\"}", PATTERN_WILD_PUNG},
    {"{\"wild\":\"9s\",\"hand\":\"123456m789p2399s\",\"win\":\"4s\"}", PATTERN_WILD_PAIR},
    {"{\"wild\":\"9s\",\"hand\":\"1112223334446z\",\"win\":\"6z\"}", PATTERN_ORDERED_HONOURS},
};

START_TEST(shows_the_preferred_pattern_on_a_tie)
{
    struct score_request asked = ask(ties[_i].ask);
    struct score score;
    ck_assert(hand_score(&asked.win, &asked.rules, &score, NULL));
    ck_assert(score.patterns >> ties[_i].shown & 1);
}

START_TEST(lists_the_tiles_that_would_win)
{
    struct score_request asked = ask("{\"wild\":\"9s\",\"hand\":\"1112345678999m\",\"win\":\"1z\"}");
    tile_t waits[KIND_COUNT];
    struct notation found = notation_of_list(waits, hand_waits(&asked.win, &asked.rules, waits));
    ck_assert_str_eq(found.text, "123456789m");
}

static const char *const refusals[][2] = {
    {"{\"wild\":\"9s\",\"hand\":\"123m\",\"win\":\"1z\"}", "should be 13, but is 3"},
    {"{\"wild\":\"9s\",\"hand\":\"123x\",\"win\":\"1z\"}", "cannot read \"123x\""},
    {"{\"wild\":\"9s\",\"hand\":\"123456m789p9999s\",\"win\":\"1z\"}", "9s is used 5 times"},
    {"{\"wild\":\"9s\",\"hand\":\"123456m789p1s\",\"melds\":[\"789s\"],\"win\":\"1s\"}", "9s is the wildcard"},
    {"{\"wild\":\"9s\",\"hand\":\"123456m789p1s\",\"melds\":[\"123z\"],\"win\":\"1s\"}", "123z is no chow"},
    {"{\"wild\":\"9s\",\"hand\":\"123456m789p1234s\",\"win\":\"1s\",\"flags\":[\"heavenly\"]}",
     "heavenly win is only possible on a self-draw"},
    {"{\"wild\":\"9s\",\"hand\":\"123456m789p1s\",\"win\":\"1s\",\"melds\":[\"111z\"],\"by\":\"self_draw\",\"flags\":[\"kong_bloom\"]}",
     "has no kong"},
    {"{\"wild\":\"9s\",\"hand\":\"123456m789p1s\",\"win\":\"1s\",\"melds\":[\"1111z\"],\"flags\":[\"kong_bloom\"]}",
     "only possible on a self-draw"},
    {"{\"wild\":\"9s\",\"hand\":\"123456m789p1234s\",\"win\":\"1s\",\"by\":\"robbed_kong\"}", "all four of 1s"},
    {"{\"wild\":\"9s\",\"hand\":\"23456m789p11s\",\"win\":\"1m\",\"melds\":[\"123m\"],\"by\":\"robbed_kong\"}",
     "all four of 1m"},
    {"{\"wild\":\"9s\",\"hand\":\"123456m789p1234s\",\"win\":\"9s\",\"by\":\"robbed_kong\"}", "no kong of it to rob"},
    {"{\"wild\":\"9s\",\"hand\":\"123456m55789p23s\",\"win\":\"1s\",\"by\":\"robbed_kong\",\"flags\":[\"earthly\"]}",
     "only possible on a discard"},
    {"{\"wild\":\"9s\",\"hand\":\"123456m789p1234s\",\"win\":\"1s\",\"by\":\"self_draw\",\"flags\":[\"sea_moon\"],\"rules\":{\"sea_tiles\":0}}",
     "no tile counts as a sea moon"},
    {"{\"wild\":\"9s\",\"hand\":\"123456m789p1234s\",\"win\":\"1s\",\"rules\":{\"cap\":21}}", "rules: cap: expected"},
    {"{\"hand\":\"123456m789p1234s\",\"win\":\"1s\"}", "wild: it is missing"},
};

START_TEST(refuses_a_hand_that_cannot_occur)
{
    struct json_value *value = must_parse(refusals[_i][0]);
    struct error error = {0};
    struct score_request asked;
    ck_assert(!score_request_from_json(value, &asked, &error));
    ck_assert_msg(strstr(error.text, refusals[_i][1]), "%s", error.text);
    json_free(value);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, scores_every_vector, 0, 2);
    tcase_add_loop_test(tests, finds_the_best_of_all_readings, 0, 4);
    tcase_add_loop_test(tests, shows_the_preferred_pattern_on_a_tie, 0, COUNT_OF(ties));
    tcase_add_test(tests, pays_by_the_formula_and_shows_a_true_sum);
    tcase_add_test(tests, lists_the_tiles_that_would_win);
    tcase_add_loop_test(tests, refuses_a_hand_that_cannot_occur, 0, COUNT_OF(refusals));
}
