#include "live/cheat.h"

#include <string.h>

/* What a cheat has to work with. `move` starts as the honest one. */
struct moment {
    const struct host *host;
    const struct game *game;
    struct chance *chance;
    struct move move;
};

static tile_t any_tile(const struct moment *moment)
{
    return chance_below(moment->chance, KIND_COUNT);
}

static tile_t any_held_tile(const struct moment *moment, int seat)
{
    tile_t held[HAND_MAX];
    int count = tiles_list(&moment->game->seats[seat].held, held);
    return held[chance_below(moment->chance, count)];
}

static void become(struct moment *moment, enum act act, int seat, tile_t tile)
{
    moment->move = (struct move){.act = act, .seat = seat, .tile = tile};
}

static void discard_twice(struct moment *moment)
{
    become(moment, ACT_DISCARD, moment->game->turn, any_held_tile(moment, moment->game->turn));
}

static void swap_seat(struct moment *moment)
{
    moment->move.seat ^= 1;
}

static void swap_tile(struct moment *moment)
{
    moment->move.tile = any_tile(moment);
}

static void time_out_any_tile(struct moment *moment)
{
    become(moment, ACT_TIMEOUT, moment->move.seat, any_held_tile(moment, moment->move.seat));
}

static void chow_any_tiles(struct moment *moment)
{
    become(moment, ACT_CHOW, moment->move.seat, moment->game->offered);
    while (moment->move.tile_count < 2)
        moment->move.tiles[moment->move.tile_count++] = any_held_tile(moment, moment->move.seat);
}

static void pong_the_discard(struct moment *moment)
{
    become(moment, ACT_PONG, moment->move.seat, moment->game->offered);
}

static void kong_any_tile(struct moment *moment)
{
    become(moment, ACT_KONG, moment->move.seat, any_held_tile(moment, moment->move.seat));
}

static void claim_a_win(struct moment *moment)
{
    become(moment, ACT_WIN, moment->move.seat, 0);
}

static void abort_the_hand(struct moment *moment)
{
    become(moment, ACT_ABORT, 0, 0);
}

static void pay_half(struct moment *moment)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        moment->move.points[seat] /= 2;
}

static void skim_the_total(struct moment *moment)
{
    int seat = chance_below(moment->chance, SEAT_COUNT);
    moment->move.points[seat] -= moment->game->rules.value[RULE_BASE];
    moment->move.points[!seat] += moment->game->rules.value[RULE_BASE];
}

static void end_early(struct moment *moment)
{
    moment->move = host_end_move(moment->host);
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
    void (*bend)(struct moment *moment);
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
        struct moment moment = {host, &host->game, chance, *move};
        cheat->bend(&moment);
        struct finding findings[MOVE_FINDINGS_MAX];
        bool has_tile = !(act_table[moment.move.act].members & HAS_TILE) || moment.move.tile != TILE_NONE;
        if (has_tile && game_check(&host->game, &moment.move, findings) == 1 && findings[0].code == code) {
            *move = moment.move;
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
