/* Deals and draws against what chance gives: as counts for a player to read, and as bets. */
#ifndef JINHUA_AUDIT_CHEATS_LUCK_H
#define JINHUA_AUDIT_CHEATS_LUCK_H

#include "audit/cheats/bets.h"
#include "audit/cheats/turn.h"

enum { LUCK_UNIT = 1 << 24 };

/* The expectation and the variance are in parts of LUCK_UNIT, so that sums come out the same in any order. */
struct luck_count {
    int64_t chances, observed, expected, variance;
};

struct luck {
    struct luck_count wildcards; /* a chance is a deal */
    struct luck_count useful;    /* a chance is a draw */
};

void luck_add(struct luck *sum, const struct luck *more);

/* Both take the game just after its two deals. */
void luck_of_deal(const struct game *game, int seat, struct luck *luck, struct returns *returns);
void luck_of_both_deals(const struct game *game, struct returns *returns);

/* The prospect is that of the seat before it drew the tile, which is still among the unseen. */
void luck_of_draw(const struct unseen *unseen, struct prospect prospect, tile_t wild, tile_t tile, struct luck *luck,
                  struct returns *returns);

#endif
