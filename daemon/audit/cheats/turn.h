/* What the audit's tests are shown of a hand: the tiles that are still hidden, and each discard with its alternatives.
 */
#ifndef JINHUA_AUDIT_CHEATS_TURN_H
#define JINHUA_AUDIT_CHEATS_TURN_H

#include "audit/cheats/prospect.h"

/*
 * The tiles that are neither the indicator nor dealt nor drawn, to either seat. After a fair shuffle the next draw is
 * equally likely to be any of them: from either end of the wall, whoever takes it, and however many are dead.
 */
struct unseen {
    uint8_t copies[KIND_COUNT];
    int total;
};

struct unseen unseen_in(const struct game *game);
int unseen_among(const struct unseen *unseen, kinds_t kinds);

struct turn {
    int seat;
    tile_t discard;
    struct holding holding; /* before the discard, with the aim that makes the most sense of it */
    kinds_t sound;          /* the discards that would lose no ground */
    struct prospect left;   /* after the discard */
};

/* The game is as it stood before the move, which is a legal discard or timeout. */
struct turn turn_study(const struct game *game, const struct move *move);

static inline bool turn_is_sound(const struct turn *turn)
{
    return turn->sound & kind_bit(turn->discard);
}

#endif
