#include "audit/cheats/turn.h"

struct unseen unseen_in(const struct game *game)
{
    struct unseen unseen = {0};
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        unseen.copies[kind] = (uint8_t)(COPIES - tiles_count(&game->seen, (tile_t)kind));
        unseen.total += unseen.copies[kind];
    }
    return unseen;
}

int unseen_among(const struct unseen *unseen, kinds_t kinds)
{
    int copies = 0;
    for (; kinds; kinds &= kinds - 1)
        copies += unseen->copies[first_kind(kinds)];
    return copies;
}

/* A seat is taken to aim at another shape if that is clearly nearer, or if only that explains its discard. */
struct turn turn_study(const struct game *game, const struct move *move)
{
    enum { CLEARLY_NEARER = 2 };
    struct turn turn = {
        .seat = move->seat, .discard = move->tile, .holding = holding_of_seat(game, move->seat, AIM_STANDARD)};
    struct prospect standard = prospect_of(&turn.holding);
    turn.sound = standard.spare;
    if (turn.holding.sets == MELDS_MAX) {
        struct holding open_minded = turn.holding;
        open_minded.aim = AIM_ANY_SHAPE;
        struct prospect any = prospect_of(&open_minded);
        bool explains = any.spare & kind_bit(move->tile);
        if (explains && (!turn_is_sound(&turn) || any.missing + CLEARLY_NEARER <= standard.missing)) {
            turn.holding.aim = AIM_ANY_SHAPE;
            turn.sound = any.spare;
        }
    }
    turn.left = prospect_without(turn.holding, move->tile);
    return turn;
}
