#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "audit/audit.h"
#include "audit/cheats/foresight.h"
#include "audit/cheats/lapses.h"
#include "audit/cheats/luck.h"
#include "simulate/league.h"
#include "support.h"

enum { PLAYERS = 4, GAMES = 24 };

static void play(int number, struct record *record)
{
    static const enum league_cheat cheats[] = {LEAGUE_SEES_WALL, LEAGUE_RIGGED_DEAL};
    struct simulation_settings settings = {.seed = "audit", .event = "", .hands = 8, .players = PLAYERS};
    house_rules_init(&settings.rules);
    const struct league league = {.settings = &settings, .cheats = cheats, .cheat_count = COUNT_OF(cheats)};
    league_play(&league, number, number % PLAYERS, record);
}

typedef void move_visitor(const struct game *before, const struct move *move, void *context);

static void visit_moves(int games, move_visitor *visit, void *context)
{
    struct record record = {0};
    for (int number = 1; number <= games; number++) {
        struct game game;
        struct finding findings[MOVE_FINDINGS_MAX];
        play(number, &record);
        game_init(&game, &record.header.rules, record.header.hands, SEAT_NONE);
        for (size_t i = 0; i < record.entry_count; i++) {
            visit(&game, &record.entries[i].move, context);
            ck_assert_int_eq(game_apply(&game, &record.entries[i].move, findings), 0);
        }
    }
    record_free(&record);
}

static void check_prospect(const struct game *game, const struct move *move, void *wins)
{
    struct win win;
    if (game->phase != PHASE_TURN || !game_win_claim(game, game->turn, &win))
        return;
    struct holding holding = holding_of_seat(game, game->turn, AIM_STANDARD);
    struct prospect whole = prospect_of(&holding);
    struct score score;
    struct reading reading;
    bool is_win = hand_score(&win, &game->rules, &score, &reading);
    if (whole.missing <= 0 ? !is_win : is_win && reading.shape == SHAPE_STANDARD)
        ck_abort_msg("%d tiles are said to be missing", whole.missing);
    *(int *)wins += is_win;
    if (move->act != ACT_DISCARD || is_win || move->tile == game->hand.wild)
        return;
    holding_change(&holding, move->tile, -1);
    struct prospect left = prospect_of(&holding);
    ck_assert_int_eq(left.missing == whole.missing, !!(whole.spare & kind_bit(move->tile)));
    kinds_t useful = 0;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        struct holding more = holding;
        holding_change(&more, (tile_t)kind, 1);
        useful |= prospect_of(&more).missing < left.missing ? kind_bit(kind) : 0;
    }
    ck_assert_uint_eq(left.useful, useful);
}

START_TEST(prospects_agree_with_the_scorer_and_with_trying_each_tile)
{
    int wins = 0;
    visit_moves(8, check_prospect, &wins);
    ck_assert_int_gt(wins, 10);
}
END_TEST

/* The guarantee rests on this: over the tiles that could come, every bet returns 1 on average. */
static void check_fair_odds(const struct game *game, const struct move *move, void *context)
{
    struct foresight *foresight = context;
    struct unseen unseen = unseen_in(game);
    if (move->act == ACT_START)
        *foresight = (struct foresight){0};
    if (move->act == ACT_DISCARD && move->seat == 0) {
        struct turn turn = turn_study(game, move);
        foresight_note_discard(foresight, game, &unseen, &turn);
    }
    if (move->act != ACT_DRAW)
        return;
    struct holding holding = holding_of_seat(game, move->seat, AIM_ANY_SHAPE);
    struct returns mean = {0}, returns = returns_even();
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        struct foresight copy = *foresight;
        returns = returns_even();
        foresight_bet_on_draw(&copy, game, &unseen, (tile_t)kind, &returns);
        luck_of_draw(&unseen, prospect_of(&holding), game->hand.wild, (tile_t)kind, &(struct luck){0}, &returns);
        for (int bet = 0; bet < BET_COUNT; bet++)
            mean.of[bet] += returns.of[bet] * unseen.copies[kind] / unseen.total;
    }
    for (int bet = 0; bet < BET_COUNT; bet++)
        if (!(fabs(mean.of[bet] - 1) < 1e-9))
            ck_abort_msg("bet %d returns %.12f on average", bet, mean.of[bet]);
    foresight_bet_on_draw(foresight, game, &unseen, move->tile, &returns);
}

START_TEST(every_bet_on_a_draw_is_fair)
{
    visit_moves(4, check_fair_odds, &(struct foresight){0});
}
END_TEST

START_TEST(the_allowances_add_up_to_one_in_a_thousand)
{
    double sum = 0;
    for (int test = 0; test < TEST_COUNT; test++) {
        sum += test_table[test].allowance;
        if (test <= TEST_HOST_DEALS)
            ck_assert_double_eq_tol(stakes_evidence(&(struct stakes){0}, test), 0, 1e-9);
    }
    ck_assert_double_eq_tol(sum, 0.001, 1e-12);
}
END_TEST

static char *finish(struct audit *audit)
{
    struct buffer text = {0};
    audit_write(&text, audit);
    audit_free(audit);
    return buffer_take(&text);
}

struct share {
    struct audit *audit;
    int first, step;
};

static void *add_share(void *context)
{
    const struct share *share = context;
    struct record record = {0};
    struct verdict verdict = {0};
    for (int number = share->first; number >= 1 && number <= GAMES; number += share->step) {
        play(number, &record);
        verify_record(&record, NULL, &verdict);
        audit_add(share->audit, &record, &verdict, (struct audit_standing){0});
    }
    verdict_free(&verdict);
    record_free(&record);
    return NULL;
}

static char *audit_in_order(struct audit_options options)
{
    struct share all = {.audit = audit_new(&options), .first = 1, .step = 1};
    add_share(&all);
    return finish(all.audit);
}

START_TEST(the_result_is_the_same_in_any_order_and_from_any_threads)
{
    char *forward = audit_in_order((struct audit_options){0});
    struct audit *audit = audit_new(&(struct audit_options){0});
    pthread_t other;
    pthread_create(&other, NULL, add_share, &(struct share){.audit = audit, .first = GAMES, .step = -2});
    add_share(&(struct share){.audit = audit, .first = GAMES - 1, .step = -2});
    pthread_join(other, NULL);
    char *backward = finish(audit);
    ck_assert(strstr(forward, "\"account\":\"0001\",\"name\":") &&
              strstr(forward, "\"test\":\"sees_wall\",\"evidence\""));
    ck_assert(strcmp(forward, backward) == 0);
    free(forward);
    free(backward);
}
END_TEST

START_TEST(luck_alone_gives_the_same_luck_and_no_suspects)
{
    char *whole = audit_in_order((struct audit_options){.account = "0001"});
    char *cheap = audit_in_order((struct audit_options){.account = "0001", .only_luck = true});
    const char *player = strstr(whole, "\"players\"");
    ck_assert(strncmp(player, strstr(cheap, "\"players\""), (size_t)(strstr(player, ",\"evidence\"") - player)) == 0);
    ck_assert(!strstr(cheap, "suspects") && !strstr(cheap, "evidence"));
    free(whole);
    free(cheap);
}
END_TEST

static const struct {
    struct audit_standing standing;
    const char *expected;
} standings[] = {
    {.expected = "\"due\":20,\"paid\":12,\"points\":8,\"ruled\":false"},
    {.standing = {.is_in_conflict = true}, .expected = "\"owed\":[],\"undecided\":[{"},
    {.standing = {.ruling = &(const struct ruling){.decision = DECISION_ACCEPT}, .is_in_conflict = true},
     .expected = "\"due\":20,\"paid\":12,\"points\":8,\"ruled\":true"},
    {.standing = {.ruling = &(const struct ruling){.decision = DECISION_POINTS, .points = {50, -50}}},
     .expected = "\"due\":50,\"paid\":12,\"points\":38,\"ruled\":true"},
    {.standing = {.ruling = &(const struct ruling){.decision = DECISION_EXCLUDE}},
     .expected = "\"owed\":[],\"undecided\":[]"},
};

START_TEST(a_ruling_replaces_what_was_due)
{
    struct record record = {0};
    play(1, &record);
    const struct verdict verdict = {.status = STATUS_FLAGGED, .points = {20, -20}, .claimed = {12, -12}};
    struct audit *audit = audit_new(&(struct audit_options){0});
    audit_add(audit, &record, &verdict, standings[_i].standing);
    char *result = finish(audit);
    ck_assert_ptr_nonnull(strstr(result, standings[_i].expected));
    free(result);
    record_free(&record);
}
END_TEST

START_TEST(a_seat_that_resigned_while_ahead_has_lost)
{
    struct record record = {0};
    play(1, &record);
    const struct verdict verdict = {
        .status = STATUS_CONSISTENT, .points = {20, -20}, .claimed = {20, -20}, .ending = ENDING_SEAT0_RESIGNED};
    struct audit *audit = audit_new(&(struct audit_options){0});
    audit_add(audit, &record, &verdict, (struct audit_standing){0});
    char *result = finish(audit);
    ck_assert_ptr_nonnull(strstr(result, "\"won\":0,\"lost\":1,\"tied\":0,\"undecided\":0,\"points\":20,"));
    free(result);
    record_free(&record);
}
END_TEST

START_TEST(a_pruned_game_is_no_trial_of_its_players)
{
    struct record record = {0};
    play(1, &record);
    struct audit *audit = audit_new(&(struct audit_options){0});
    audit_add(audit, &(struct record){.header = record.header}, &(struct verdict){.status = STATUS_CONSISTENT},
              (struct audit_standing){0});
    char *result = finish(audit);
    ck_assert_ptr_nonnull(strstr(result, "\"test\":\"sees_wall\",\"tried\":0,"));
    free(result);
    record_free(&record);
}
END_TEST

/* Whether the lapses are more than a style, if the passed wins, and the broken hands, are or are not the partner's. */
static bool is_beyond_style(bool passes, bool breaks, bool aims, bool mostly_lost)
{
    struct lapse_counts partner = {.aim = aims ? 5 * LOG_UNIT : 0}, rest = {0};
    partner.of[LAPSE_PASSED_SELF_DRAW] = (struct lapse_count){.chances = 40, .lapses = passes ? 30 : 0};
    partner.of[LAPSE_BROKE_NEAR_HAND] = (struct lapse_count){.chances = 40, .lapses = breaks ? 30 : 0};
    rest.of[LAPSE_PASSED_SELF_DRAW].chances = rest.of[LAPSE_BROKE_NEAR_HAND].chances = 200;
    return lapses_go_beyond_style(&partner, &rest, mostly_lost);
}

START_TEST(greed_or_carelessness_against_one_opponent_is_only_a_style)
{
    ck_assert(!is_beyond_style(true, false, false, true));
    ck_assert(!is_beyond_style(false, true, false, true));
    ck_assert(!is_beyond_style(true, true, false, false));
    ck_assert(is_beyond_style(true, true, false, true));
    ck_assert(is_beyond_style(false, true, true, false));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, prospects_agree_with_the_scorer_and_with_trying_each_tile);
    tcase_add_test(tests, every_bet_on_a_draw_is_fair);
    tcase_add_test(tests, the_allowances_add_up_to_one_in_a_thousand);
    tcase_add_test(tests, the_result_is_the_same_in_any_order_and_from_any_threads);
    tcase_add_test(tests, luck_alone_gives_the_same_luck_and_no_suspects);
    tcase_add_test(tests, a_seat_that_resigned_while_ahead_has_lost);
    tcase_add_test(tests, a_pruned_game_is_no_trial_of_its_players);
    tcase_add_test(tests, greed_or_carelessness_against_one_opponent_is_only_a_style);
    tcase_add_loop_test(tests, a_ruling_replaces_what_was_due, 0, COUNT_OF(standings));
}
