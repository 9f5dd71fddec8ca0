#include "render/moment.h"

#include <string.h>

void moment_begin(struct moment *moment, const struct record *record)
{
    replay_begin(&moment->replay, record);
}

bool moment_next(struct moment *moment)
{
    moment->before = moment->replay.game;
    moment->index = moment->replay.next;
    moment->entry = replay_step(&moment->replay);
    if (!moment->entry)
        return false;
    /* A hand's wall is laid within the step that starts it, but it is what that step is judged by. */
    if (moment->entry->move.act == ACT_START && moment->replay.wall_checked)
        game_set_wall(&moment->before, &moment->replay.game.wall);
    return true;
}

bool moment_is_judged(const struct moment *moment)
{
    return moment->before.phase != PHASE_UNJUDGED && moment->entry->move.cover != COVER_SEALED;
}

static bool has_finding(const struct moment *moment, enum finding_code code)
{
    for (int i = 0; i < moment->replay.finding_count; i++)
        if (moment->replay.findings[i].code == code)
            return true;
    return false;
}

bool moment_is_win(const struct moment *moment)
{
    return moment->entry->move.act == ACT_WIN && moment_is_judged(moment) && moment->replay.finding_count == 0;
}

bool moment_passed_win(const struct moment *moment, struct passed_win *passed)
{
    if (moment_is_win(moment) || !moment_is_judged(moment) || moment->replay.game.hand.outcome == OUTCOME_VOID)
        return false;
    for (passed->seat = 0; passed->seat < SEAT_COUNT; passed->seat++)
        if (game_win_claim(&moment->before, passed->seat, &passed->win) &&
            hand_score(&passed->win, &moment->before.rules, &passed->score, NULL))
            return true;
    return false;
}

static bool honest_host_move(const struct moment *moment, struct move *move)
{
    const struct game *game = &moment->before;
    enum act act = moment->entry->move.act;
    if (act == ACT_JOIN || !game_host_move(game, move))
        return false;
    /* No other `end` would mend a wrong secret or a wrong number of hands. */
    if (act == ACT_END)
        return move->act == ACT_END && has_finding(moment, FINDING_WRONG_TOTAL);
    if (move->act == ACT_START)
        return game->has_wall && game->next_dealer != SEAT_NONE;
    if (act_table[move->act].may_hide && !game->has_wall)
        move->cover = COVER_SEALED;
    return true;
}

int moment_legal_moves(const struct moment *moment, struct move moves[MOMENT_MOVES_MAX])
{
    int count = 0;
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        count += game_legal_moves(&moment->before, seat, moves + count);
    return count + honest_host_move(moment, moves + count);
}

int moment_waits(const struct moment *moment, tile_t waits[KIND_COUNT])
{
    struct win win;
    if (!has_finding(moment, FINDING_FALSE_WIN) || !game_win_claim(&moment->before, moment->entry->move.seat, &win))
        return -1;
    /* A claim on the dealt tiles has no winning tile to put another in place of. */
    return win.heavenly ? -1 : hand_waits(&win, &moment->before.rules, waits);
}

int moment_wall_tiles(const struct moment *moment, tile_t tiles[HAND_MAX])
{
    const struct move *move = &moment->entry->move;
    struct move due;
    if (!moment->replay.wall_checked || !moment_is_judged(moment) || has_finding(moment, FINDING_OUT_OF_TURN))
        return 0;
    if (move->act == ACT_START) {
        tiles[0] = moment->before.wall.indicator;
        return 1;
    }
    if (move->act == ACT_DEAL)
        return wall_deal(&moment->before.wall, move->seat == moment->before.hand.dealer, tiles);
    if (move->act != ACT_DRAW || !game_host_move(&moment->before, &due))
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
