#include "simulate/cheat.h"

#include <string.h>

#include "simulate/bot.h"

/* What a cheat has to work with. `move` starts as the honest one. */
struct step {
    const struct host *host;
    const struct game *game;
    struct chance *chance;
    struct move move;
};

static tile_t any_tile(const struct step *step)
{
    return chance_below(step->chance, KIND_COUNT);
}

static void become(struct step *step, enum act act, int seat, tile_t tile)
{
    step->move = (struct move){.act = act, .seat = seat, .tile = tile};
}

static void discard_twice(struct step *step)
{
    become(step, ACT_DISCARD, step->game->turn, any_held_tile(step->game, step->game->turn, step->chance));
}

static void swap_seat(struct step *step)
{
    step->move.seat ^= 1;
}

static void swap_tile(struct step *step)
{
    step->move.tile = any_tile(step);
}

static void time_out_any_tile(struct step *step)
{
    become(step, ACT_TIMEOUT, step->move.seat, any_held_tile(step->game, step->move.seat, step->chance));
}

static void chow_any_tiles(struct step *step)
{
    become(step, ACT_CHOW, step->move.seat, step->game->offered);
    while (step->move.tile_count < 2)
        step->move.tiles[step->move.tile_count++] = any_held_tile(step->game, step->move.seat, step->chance);
}

static void pong_the_discard(struct step *step)
{
    become(step, ACT_PONG, step->move.seat, step->game->offered);
}

static void kong_any_tile(struct step *step)
{
    become(step, ACT_KONG, step->move.seat, any_held_tile(step->game, step->move.seat, step->chance));
}

static void claim_a_win(struct step *step)
{
    become(step, ACT_WIN, step->move.seat, 0);
}

static void abort_the_hand(struct step *step)
{
    become(step, ACT_ABORT, 0, 0);
}

static void pay_half(struct step *step)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        step->move.points[seat] /= 2;
}

static void skim_the_total(struct step *step)
{
    int seat = chance_below(step->chance, SEAT_COUNT);
    step->move.points[seat] -= step->game->rules.value[RULE_BASE];
    step->move.points[!seat] += step->game->rules.value[RULE_BASE];
}

static void end_early(struct step *step)
{
    step->move = host_end_move(step->host);
}

static void share_an_account(struct record *record)
{
    struct participant *seats = record->header.parties;
    memcpy(seats[PARTY_SEAT1].account, seats[PARTY_SEAT0].account, sizeof seats->account);
}

static void drop_last_signature(struct record *record)
{
    record->entries[record->entry_count - 1].is_signed = false;
}

static void alter_the_total(struct record *record)
{
    int64_t *points = record->entries[record->entry_count - 1].move.points;
    points[0] += record->header.rules.value[RULE_BASE];
    points[1] -= record->header.rules.value[RULE_BASE];
}

/* A wrong commit has neither `bend` nor `spoil`: it is in the header, before any play. */
static const struct cheat {
    void (*bend)(struct step *step);
    enum act instead_of;
    int one_in; /* of the honest moves with that act, so that cheats come at any point of a game */
    void (*spoil)(struct record *record);
    bool needs_keys;
} cheats[FINDING_CODE_COUNT] = {
    [FINDING_MALFORMED] = {.spoil = share_an_account},
    [FINDING_MISSING_SIGNATURE] = {.spoil = drop_last_signature, .needs_keys = true},
    [FINDING_BAD_SIGNATURE] = {.spoil = alter_the_total, .needs_keys = true},
    [FINDING_OUT_OF_TURN] = {discard_twice, ACT_DRAW, 30},
    [FINDING_WRONG_DEALER] = {swap_seat, ACT_START, 1, .needs_keys = true},
    [FINDING_WRONG_WILD] = {swap_tile, ACT_START, 1, .needs_keys = true},
    [FINDING_WRONG_TILE] = {swap_tile, ACT_DRAW, 30, .needs_keys = true},
    [FINDING_TILE_NOT_HELD] = {swap_tile, ACT_DISCARD, 20},
    [FINDING_ILLEGAL_TIMEOUT] = {time_out_any_tile, ACT_DISCARD, 20},
    [FINDING_ILLEGAL_CHOW] = {chow_any_tiles, ACT_DRAW, 30},
    [FINDING_ILLEGAL_PONG] = {pong_the_discard, ACT_DRAW, 30},
    [FINDING_ILLEGAL_KONG] = {kong_any_tile, ACT_DISCARD, 30},
    [FINDING_FALSE_WIN] = {claim_a_win, ACT_DISCARD, 30},
    [FINDING_ABORTED] = {abort_the_hand, ACT_DRAW, 30},
    [FINDING_TIMED_OUT_WIN] = {time_out_any_tile, ACT_WIN, 1},
    [FINDING_WRONG_POINTS] = {pay_half, ACT_SETTLE, 1},
    [FINDING_BAD_COMMIT] = {.needs_keys = true},
    [FINDING_WRONG_TOTAL] = {skim_the_total, ACT_END, 1},
    [FINDING_WRONG_LENGTH] = {end_early, ACT_START, 1},
};

enum finding_code cheat_pick(struct chance *chance, bool for_transcript)
{
    enum finding_code code = chance_below(chance, FINDING_CODE_COUNT);
    return for_transcript && cheats[code].needs_keys ? cheat_pick(chance, for_transcript) : code;
}

bool cheat_in_play(enum finding_code code, const struct host *host, struct chance *chance, struct move *move)
{
    enum { TRIES = 16 };
    const struct cheat *cheat = &cheats[code];
    if (!cheat->bend || move->act != cheat->instead_of || !chance_one_in(chance, cheat->one_in))
        return false;
    /* The rules say whether a try has worked. */
    for (int i = 0; i < TRIES; i++) {
        struct step step = {.host = host, .game = &host->game, .chance = chance, .move = *move};
        cheat->bend(&step);
        struct finding findings[MOVE_FINDINGS_MAX];
        bool has_tile = !(act_table[step.move.act].members & HAS_TILE) || step.move.tile != TILE_NONE;
        if (has_tile && game_check(&host->game, &step.move, findings) == 1 && findings[0].code == code) {
            *move = step.move;
            return true;
        }
    }
    return false;
}

bool cheat_afterwards(enum finding_code code, struct record *record)
{
    if (cheats[code].spoil)
        cheats[code].spoil(record);
    return cheats[code].spoil != NULL;
}
