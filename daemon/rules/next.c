/* What may be done next. */
#include "rules/game_internal.h"

struct move_list {
    const struct game *game;
    struct move *moves;
    int count;
};

/* game_check has the last word, so the list holds no rules of its own. */
static void consider(struct move_list *list, struct move move)
{
    struct finding findings[MOVE_FINDINGS_MAX];
    if (game_check(list->game, &move, findings) == 0)
        list->moves[list->count++] = move;
}

static void consider_chows(struct move_list *list, uint8_t seat)
{
    const struct game *game = list->game;
    uint64_t face = tile_bits[chow_face(game->offered, game->hand.wild)];
    uint64_t near = face << 1 | face << 2 | face >> 1 | face >> 2 | tile_bits[TILE_WHITE];
    struct move move = {.act = ACT_CHOW, .seat = seat, .tile = game->offered, .tile_count = 2};
    for (uint64_t first = near & tiles_kinds(&game->seats[seat].held); first; first &= first - 1) {
        for (uint64_t second = first & (first - 1); second; second &= second - 1) {
            move.tiles[0] = tile_of_lowest_bit(first);
            move.tiles[1] = tile_of_lowest_bit(second);
            consider(list, move);
        }
    }
}

static void consider_claims(struct move_list *list, uint8_t seat)
{
    consider(list, (struct move){.act = ACT_KONG, .seat = seat, .tile = list->game->offered});
    consider(list, (struct move){.act = ACT_PONG, .seat = seat, .tile = list->game->offered});
    consider_chows(list, seat);
}

static void consider_each_held(struct move_list *list, uint8_t seat, enum act act)
{
    for (uint64_t kinds = tiles_kinds(&list->game->seats[seat].held); kinds; kinds &= kinds - 1)
        consider(list, (struct move){.act = act, .seat = seat, .tile = tile_of_lowest_bit(kinds)});
}

int game_legal_moves(const struct game *game, int seat, struct move moves[LEGAL_MOVES_MAX])
{
    struct move_list list = {.game = game, .moves = moves, .count = 0};
    if (game_can_win(game, seat))
        moves[list.count++] = (struct move){.act = ACT_WIN, .seat = (uint8_t)seat};
    if (game->phase == PHASE_DISCARD && seat != game->turn)
        consider_claims(&list, (uint8_t)seat);
    if ((game->phase == PHASE_TURN || game->phase == PHASE_CLAIM) && seat == game->turn) {
        consider_each_held(&list, (uint8_t)seat, ACT_KONG);
        consider_each_held(&list, (uint8_t)seat, ACT_DISCARD);
    }
    return list.count;
}

/* With no tile prescribed, the host spares the seat's wildcards. */
static tile_t tile_for_timeout(const struct game *game)
{
    if (timeout_tile(game) != TILE_NONE)
        return timeout_tile(game);
    uint64_t naturals = tiles_kinds(&game->seats[game->turn].held) & ~tile_bits[game->hand.wild];
    return naturals ? tile_of_lowest_bit(naturals) : game->hand.wild;
}

static struct move move_between_hands(const struct game *game)
{
    if (game->ending || game->hand.number >= game->hands_agreed)
        return (struct move){.act = ACT_END, .points = {game->settled[0], game->settled[1]}};
    int dealer = game->next_dealer == SEAT_NONE ? other_seat(game->hand.dealer) : game->next_dealer;
    return (struct move){.act = ACT_START, .seat = (uint8_t)dealer, .tile = game->wall.indicator};
}

bool game_host_move(const struct game *game, struct move *move)
{
    enum phase phase = game->phase;
    uint8_t seat = (uint8_t)(phase == PHASE_DISCARD ? other_seat(game->turn) : game->turn);
    if (phase == PHASE_UNJUDGED || phase == PHASE_ENDED)
        return false;
    if (phase == PHASE_BETWEEN_HANDS) {
        *move = move_between_hands(game);
    } else if (phase == PHASE_DEALING) {
        *move = (struct move){.act = ACT_DEAL, .seat = seat};
        move->tile_count = (uint8_t)wall_deal(&game->wall, seat == game->hand.dealer, move->tiles);
    } else if (phase == PHASE_TURN || phase == PHASE_CLAIM) {
        *move = (struct move){.act = ACT_TIMEOUT, .seat = seat, .tile = tile_for_timeout(game)};
    } else if (phase != PHASE_OVER && game_playable_tiles(game)) {
        *move = (struct move){.act = ACT_DRAW, .seat = seat, .tile = next_wall_tile(game)};
    } else {
        *move = (struct move){.act = ACT_SETTLE, .points = {game->due[0], game->due[1]}};
    }
    return true;
}
