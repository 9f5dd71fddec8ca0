#include "verify/step.h"

#include <string.h>

void step_begin(struct step *step, const struct record *record)
{
    replay_begin(&step->replay, record);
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
    return true;
}

bool step_is_judged(const struct step *step)
{
    return step->before.phase != PHASE_UNJUDGED && step->entry->move.cover != COVER_SEALED;
}

static bool has_finding(const struct step *step, enum finding_code code)
{
    for (int i = 0; i < step->replay.finding_count; i++)
        if (step->replay.findings[i].code == code)
            return true;
    return false;
}

bool step_is_win(const struct step *step)
{
    const struct game *game = &step->replay.game;
    return step->before.phase != PHASE_OVER && game->phase == PHASE_OVER && game->hand.outcome == OUTCOME_WIN;
}

bool step_passed_win(const struct step *step, struct passed_win *passed)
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
    if (!step->replay.wall_checked || !step_is_judged(step) || has_finding(step, FINDING_OUT_OF_TURN))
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
    return balance;
}

int meld_tiles(const struct meld *meld, tile_t tiles[COPIES])
{
    memcpy(tiles, meld->tiles, sizeof meld->tiles);
    tiles[COPIES - 1] = meld->tiles[0];
    return meld_size(meld);
}
