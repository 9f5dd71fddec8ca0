#include "verify/step.h"

#include <string.h>

void step_begin(struct step *step, const struct record *record)
{
    replay_begin(&step->replay, record);
    step->from_front = step->from_back = 0;
    step->has_strayed = false;
}

static bool has_finding(const struct step *step, enum finding_code code)
{
    for (int i = 0; i < step->replay.finding_count; i++)
        if (step->replay.findings[i].code == code)
            return true;
    return false;
}

/* Whether the game itself held the entry's tiles against the wall. */
static bool is_compared(const struct step *step)
{
    return step_is_judged(step) && !has_finding(step, FINDING_OUT_OF_TURN);
}

/* A kong that the rules did not accept may or may not have had its replacement, so either end will do after it. */
static bool draws_from_back(const struct step *step, tile_t back)
{
    const struct move *move = &step->entry->move;
    if (step->before.phase == PHASE_KONG)
        return true;
    if (step->entry[-1].move.act != ACT_KONG)
        return false;
    if (move->cover == COVER_SEALED)
        return true;
    return move->tile == back || move->tile != step->before.wall.tiles[DEALT_TILES + step->from_front];
}

static void follow_wall(struct step *step)
{
    const struct move *move = &step->entry->move;
    step->next_in_wall = TILE_NONE;
    if (move->act == ACT_START) {
        step->from_front = step->from_back = 0;
        step->has_strayed = false;
    }
    if (has_finding(step, FINDING_WRONG_TILE) || has_finding(step, FINDING_WRONG_WILD))
        step->has_strayed = true;
    bool is_used_up = step->from_front + step->from_back == DRAWABLE_TILES;
    if (move->act != ACT_DRAW || !step->replay.wall_checked || step->has_strayed || is_used_up)
        return;
    const tile_t *wall = step->before.wall.tiles;
    tile_t next = wall[WALL_SIZE - 1 - step->from_back];
    if (draws_from_back(step, next))
        step->from_back++;
    else
        next = wall[DEALT_TILES + step->from_front++];
    if (is_compared(step) || move->cover == COVER_SEALED)
        return;
    step->next_in_wall = next;
    step->has_strayed = next != move->tile;
}

bool step_next(struct step *step)
{
    step->before = step->replay.game;
    step->index = step->replay.next;
    step->entry = replay_step(&step->replay);
    if (!step->entry)
        return false;
    /* A hand's wall is laid within the step that starts it, but it is what that step is judged by. */
    if (step->entry->move.act == ACT_START && step->replay.wall_checked)
        game_set_wall(&step->before, &step->replay.game.wall);
    follow_wall(step);
    return true;
}

bool step_is_judged(const struct step *step)
{
    return step->before.phase != PHASE_UNJUDGED && step->entry->move.cover != COVER_SEALED;
}

bool step_is_win(const struct step *step)
{
    const struct game *game = &step->replay.game;
    return step->before.phase != PHASE_OVER && game->phase == PHASE_OVER && game->hand.outcome == OUTCOME_WIN;
}

static bool find_open_win(const struct step *step, struct passed_win *passed)
{
    if (step_is_win(step) || !step_is_judged(step) || step->replay.game.hand.outcome == OUTCOME_VOID)
        return false;
    /* After a mere offer to dissolve, the win can still be claimed. */
    if (step->replay.game.dissolver != SEAT_NONE)
        return false;
    for (passed->seat = 0; passed->seat < SEAT_COUNT; passed->seat++)
        if (game_win_claim(&step->before, passed->seat, &passed->win) &&
            hand_score(&passed->win, &step->before.rules, &passed->score, NULL))
            return true;
    return false;
}

/* Whether the next entry is the seat's claim, and fails. */
static bool is_claimed_late(const struct step *step, int seat)
{
    struct finding findings[MOVE_FINDINGS_MAX];
    if (step->index + 1 == step->replay.record->entry_count)
        return false;
    const struct move *next = &step->entry[1].move;
    return next->act == ACT_WIN && next->seat == seat && game_check(&step->replay.game, next, findings) > 0;
}

bool step_passed_win(const struct step *step, struct passed_win *passed)
{
    return find_open_win(step, passed) && !is_claimed_late(step, passed->seat);
}

bool step_forestalled_win(const struct step *step, struct passed_win *passed)
{
    return find_open_win(step, passed) && is_claimed_late(step, passed->seat);
}

static bool honest_host_move(const struct step *step, struct move *move)
{
    const struct game *game = &step->before;
    enum act act = step->entry->move.act;
    if (act == ACT_JOIN || !game_host_move(game, move))
        return false;
    /* No other `end` would mend a wrong secret or a wrong number of hands. */
    if (act == ACT_END)
        return move->act == ACT_END && has_finding(step, FINDING_WRONG_TOTAL);
    if (move->act == ACT_START)
        return game->has_wall && game->next_dealer != SEAT_NONE;
    if (act_table[move->act].may_hide && !game->has_wall)
        move->cover = COVER_SEALED;
    return true;
}

int step_legal_moves(const struct step *step, struct move moves[STEP_MOVES_MAX])
{
    int count = 0;
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        count += game_legal_moves(&step->before, seat, moves + count);
    return count + honest_host_move(step, moves + count);
}

int step_waits(const struct step *step, tile_t waits[KIND_COUNT])
{
    struct win win;
    if (!has_finding(step, FINDING_FALSE_WIN) || !game_win_claim(&step->before, step->entry->move.seat, &win))
        return -1;
    /* A claim on the dealt tiles has no winning tile to put another in place of. */
    return win.heavenly ? -1 : hand_waits(&win, &step->before.rules, waits);
}

int step_wall_tiles(const struct step *step, tile_t tiles[HAND_MAX])
{
    const struct move *move = &step->entry->move;
    struct move due;
    if (!step->replay.wall_checked || !is_compared(step))
        return 0;
    if (move->act == ACT_START) {
        tiles[0] = step->before.wall.indicator;
        return 1;
    }
    if (move->act == ACT_DEAL)
        return wall_deal(&step->before.wall, move->seat == step->before.hand.dealer, tiles);
    if (move->act != ACT_DRAW || !game_host_move(&step->before, &due))
        return 0;
    tiles[0] = due.tile;
    return 1;
}

bool voids_a_paid_hand(const struct finding *finding, const struct hand_result *hand)
{
    bool is_paid = hand->settled && (hand->claimed[0] || hand->claimed[1]);
    /* A stray `dissolve` or `resign` between hands bears the number of the hand before it, and voids nothing. */
    bool is_in_hand = finding->phase != PHASE_BETWEEN_HANDS || finding->move.act == ACT_START;
    return finding_table[finding->code].voids && is_in_hand && hand->outcome == OUTCOME_VOID && is_paid;
}

bool is_fined(const struct finding *finding, const struct hand_result *hand)
{
    bool blames_a_seat = finding->blame == PARTY_SEAT0 || finding->blame == PARTY_SEAT1;
    return voids_a_paid_hand(finding, hand) && blames_a_seat && hand->claimed[finding->blame] < 0;
}

static void add_fines(struct balance *balance, const struct verdict *verdict)
{
    for (size_t i = 0; i < verdict->finding_count; i++) {
        const struct finding *finding = &verdict->findings[i];
        if (!finding->hand || !is_fined(finding, &verdict->hands[finding->hand - 1]))
            continue;
        for (int seat = 0; seat < SEAT_COUNT; seat++)
            balance->fines[seat] += verdict->hands[finding->hand - 1].claimed[seat];
    }
}

struct balance balance_of(const struct verdict *verdict)
{
    struct balance balance = {.has_difference = true};
    for (size_t i = 0; i < verdict->hand_count; i++) {
        const struct hand_result *hand = &verdict->hands[i];
        if (!hand->settled)
            continue;
        for (int seat = 0; seat < SEAT_COUNT; seat++)
            balance.paid[seat] += hand->claimed[seat];
        if (hand->outcome == OUTCOME_UNFINISHED)
            balance.has_difference = false;
    }
    if (verdict->has_claimed)
        memcpy(balance.paid, verdict->claimed, sizeof balance.paid);
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        balance.difference[seat] = balance.paid[seat] - verdict->points[seat];
    add_fines(&balance, verdict);
    return balance;
}
