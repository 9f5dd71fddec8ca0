/* The game is replayed once, under rules that are bent before each move to allow it if any house rules would. */
#include "audit/fit/observed.h"

#include <stdlib.h>

#include "base/memory.h"
#include "verify/replay.h"

struct observer {
    struct observed *body;
    struct replay replay;
    struct observed_hand hand;
};

static void add_hand(struct observed *body, const struct observed_hand *hand)
{
    body->hands = grow(body->hands, &body->hand_capacity, body->hand_count + 1, sizeof *hand);
    body->hands[body->hand_count++] = *hand;
}

static void add_win(struct observed *body, const struct win *win, int tiles_left)
{
    body->wins = grow(body->wins, &body->win_capacity, body->win_count + 1, sizeof *body->wins);
    body->wins[body->win_count++] = (struct observed_win){.win = *win, .tiles_left = tiles_left};
}

static struct observed_hand new_hand(const struct observed *body, int number)
{
    return (struct observed_hand){.game = body->game_count,
                                  .number = (uint16_t)number,
                                  .fault = NO_FINDING,
                                  .allows_dealer_keeps = {true, true},
                                  .spare_tiles = DRAWABLE_TILES,
                                  .first_win = (uint32_t)body->win_count};
}

/* The replay lets the dealer keep the deal, so the game expects that rule's dealer. */
static void before_start(struct observer *observer, const struct move *move)
{
    struct game *game = &observer->replay.game;
    observer->hand = new_hand(observer->body, game->hand.number + 1);
    game->rules.value[RULE_DEAD_TILES] = 0;
    if (!game->hand.number || game->next_dealer == SEAT_NONE)
        return;
    observer->hand.allows_dealer_keeps[0] = move->seat != game->hand.dealer;
    observer->hand.allows_dealer_keeps[1] = move->seat == game->next_dealer;
    game->next_dealer = SEAT_NONE;
}

static void before_timeout(struct observer *observer, const struct move *move)
{
    struct game *game = &observer->replay.game;
    struct finding findings[MOVE_FINDINGS_MAX];
    game->rules.value[RULE_FREE_TIMEOUTS] = 0;
    if (game_check(game, move, findings) && findings[0].code == FINDING_ILLEGAL_TIMEOUT)
        observer->hand.has_free_timeout = true;
    game->rules.value[RULE_FREE_TIMEOUTS] = 1;
    observer->body->timeouts++;
    struct win win;
    if (game_win_claim(game, move->seat, &win) && hand_wins(&win, &game->rules)) {
        add_win(observer->body, &win, game_playable_tiles(game));
        observer->hand.passed_wins++;
    }
}

/* A hand that is settled after a discard is drawn, if all the tiles that were left are dead. */
static void before_settle(struct observer *observer)
{
    struct game *game = &observer->replay.game;
    if (game->phase != PHASE_DISCARD)
        return;
    observer->hand.is_drawn = true;
    game->rules.value[RULE_DEAD_TILES] = game_playable_tiles(game);
}

static void note_findings(struct observer *observer)
{
    const struct replay *replay = &observer->replay;
    for (const struct finding *finding = replay->findings; finding < replay->findings + replay->finding_count;
         finding++) {
        bool is_about_a_win = finding->code == FINDING_TIMED_OUT_WIN ||
                              (finding->code == FINDING_WRONG_POINTS && replay->game.hand.outcome == OUTCOME_WIN);
        if (!finding->hand || (finding->phase == PHASE_BETWEEN_HANDS && finding->move.act != ACT_START)) {
            struct observed_hand outside = new_hand(observer->body, 0);
            outside.fault = (int8_t)finding->code;
            add_hand(observer->body, &outside);
        } else if (!is_about_a_win && observer->hand.fault == NO_FINDING) {
            observer->hand.fault = (int8_t)finding->code;
        }
    }
}

static void note_win(struct observer *observer)
{
    const struct game *game = &observer->replay.game;
    const struct hand_result *result = &game->hand;
    struct observed_hand *hand = &observer->hand;
    add_win(observer->body, &result->win, result->tiles_left);
    hand->paid = result->claimed[result->winner];
    if (hand->fault == NO_FINDING && result->claimed[1 - result->winner] != -hand->paid)
        hand->fault = FINDING_WRONG_POINTS;
    /* A resignation gives the other seat only a win that the rules allow. */
    hand->is_won = hand->paid || ending_resigner(game->ending) == SEAT_NONE;
    hand->passed_wins += !hand->is_won;
    hand->is_won_on_wild = hand->is_won && result->win.by != BY_SELF_DRAW && result->win.tile == result->wild;
}

static void after_move(struct observer *observer, const struct move *move)
{
    const struct game *game = &observer->replay.game;
    struct win win;
    note_findings(observer);
    /* A kong needs a tile to be left for it, even if it is then robbed. */
    if (game->phase == PHASE_TURN || game->phase == PHASE_KONG)
        observer->hand.spare_tiles = (uint8_t)(game_playable_tiles(game) - (game->phase == PHASE_KONG));
    if (game->phase == PHASE_DISCARD && game->offered == game->hand.wild && game_win_claim(game, 1 - game->turn, &win))
        observer->body->winning_wild_discards += hand_wins(&win, &game->rules);
    if (move->act != ACT_SETTLE || game->hand.outcome == OUTCOME_UNFINISHED)
        return;
    if (game->hand.outcome == OUTCOME_WIN)
        note_win(observer);
    add_hand(observer->body, &observer->hand);
}

void observed_add(struct observed *body, const struct record *record)
{
    struct observer observer = {.body = body};
    replay_begin(&observer.replay, record);
    house_rules_init_lenient(&observer.replay.game.rules);
    observer.replay.game.rules.value[RULE_DEALER_KEEPS] = 1;
    for (size_t i = 0; i < record->entry_count; i++) {
        const struct move *move = &record->entries[i].move;
        if (move->act == ACT_START)
            before_start(&observer, move);
        else if (move->act == ACT_TIMEOUT)
            before_timeout(&observer, move);
        else if (move->act == ACT_SETTLE)
            before_settle(&observer);
        replay_step(&observer.replay);
        after_move(&observer, move);
    }
    body->game_count++;
}

void observed_free(struct observed *body)
{
    free(body->hands);
    free(body->wins);
    *body = (struct observed){0};
}

int observed_play_finding(const struct observed_hand *hand, const struct house_rules *rules)
{
    int dead = rules->value[RULE_DEAD_TILES];
    if (!hand->allows_dealer_keeps[rules->value[RULE_DEALER_KEEPS]])
        return FINDING_WRONG_DEALER;
    if (hand->has_free_timeout && !rules->value[RULE_FREE_TIMEOUTS])
        return FINDING_ILLEGAL_TIMEOUT;
    if (dead > hand->spare_tiles || (hand->is_drawn && dead < hand->spare_tiles))
        return FINDING_OUT_OF_TURN;
    if (hand->is_won_on_wild && !rules->value[RULE_WIN_ON_WILD])
        return FINDING_FALSE_WIN;
    return hand->fault;
}

bool observed_score(const struct observed_win *observed, const struct house_rules *rules, struct score *score)
{
    struct win win = observed->win;
    win.sea_moon = is_sea_moon(&win, observed->tiles_left - rules->value[RULE_DEAD_TILES], rules);
    return hand_score(&win, rules, score, NULL);
}

int observed_win_finding(const struct observed *body, const struct observed_hand *hand, const struct house_rules *rules)
{
    struct score score;
    for (uint32_t i = 0; i < hand->passed_wins; i++)
        if (observed_score(&body->wins[hand->first_win + i], rules, &score))
            return FINDING_TIMED_OUT_WIN;
    if (!hand->is_won)
        return NO_FINDING;
    if (!observed_score(&body->wins[hand->first_win + hand->passed_wins], rules, &score))
        return FINDING_FALSE_WIN;
    return score.points == hand->paid ? NO_FINDING : FINDING_WRONG_POINTS;
}
