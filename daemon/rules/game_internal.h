/* What the files behind game.h share. */
#ifndef JINHUA_RULES_GAME_INTERNAL_H
#define JINHUA_RULES_GAME_INTERNAL_H

#include "rules/game.h"

/* Sets of phases. */
#define IN(phase) (1U << (phase))
#define IN_DEALT_HAND (IN(PHASE_TURN) | IN(PHASE_DISCARD) | IN(PHASE_CLAIM) | IN(PHASE_KONG))

static inline int other_seat(int seat)
{
    return 1 - seat;
}

/* The tile that the next draw takes from the wall. */
static inline tile_t next_wall_tile(const struct game *game)
{
    return game->wall.tiles[game->phase == PHASE_KONG ? WALL_SIZE - 1 - game->replacements : DEALT_TILES + game->draws];
}

/* The tile that a timeout must discard unless `free_timeouts` is set, or TILE_NONE if any will do. */
static inline tile_t timeout_tile(const struct game *game)
{
    return game->phase == PHASE_TURN && game->drawn != game->hand.wild ? game->drawn : TILE_NONE;
}

/* Who deals after a hand that was won, drawn or aborted. */
static inline int dealer_after(const struct hand_result *hand, bool dealer_keeps)
{
    bool beaten = hand->outcome == OUTCOME_WIN && hand->winner != hand->dealer;
    return dealer_keeps && !beaten ? hand->dealer : other_seat(hand->dealer);
}

/* The place of the seat's pong of this tile among its melds, or -1. */
static inline int find_pong(const struct seat *seat, tile_t tile)
{
    for (int i = 0; i < seat->meld_count; i++)
        if (seat->melds[i].kind == MELD_PONG && seat->melds[i].tiles[0] == tile)
            return i;
    return -1;
}

static inline enum meld_kind kong_kind(const struct game *game, const struct move *move)
{
    if (game->phase == PHASE_DISCARD)
        return MELD_OPEN_KONG;
    return find_pong(&game->seats[move->seat], move->tile) >= 0 ? MELD_ADDED_KONG : MELD_CONCEALED_KONG;
}

/* How many tiles each kind of meld but a chow takes from the hand. */
static inline int tiles_from_hand(enum meld_kind kind)
{
    static const int taken[MELD_KIND_COUNT] = {
        [MELD_PONG] = 2, [MELD_OPEN_KONG] = 3, [MELD_ADDED_KONG] = 1, [MELD_CONCEALED_KONG] = 4};
    return taken[kind];
}

static inline bool chow_of(const struct move *move, tile_t wild, struct meld *meld)
{
    return meld_make_chow(meld, (const tile_t[]){move->tile, move->tiles[0], move->tiles[1]}, wild);
}

#endif
