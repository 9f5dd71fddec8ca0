/* How far some tiles are from a win, and which kinds would bring them nearer. */
#ifndef JINHUA_AUDIT_CHEATS_PROSPECT_H
#define JINHUA_AUDIT_CHEATS_PROSPECT_H

#include "rules/game.h"

/* Bit n is kind n. */
typedef uint64_t kinds_t;

static inline kinds_t kind_bit(int kind)
{
    return (kinds_t)1 << kind;
}

static inline tile_t first_kind(kinds_t kinds)
{
    return (tile_t)__builtin_ctzll(kinds);
}

/* Most hands aim at four sets and a pair. The other shapes are pairs and unrelated. */
enum shapes_aimed_at { AIM_STANDARD, AIM_ANY_SHAPE };

/* A seat's held tiles, and any number more that it might keep. A white counts as the wild kind. */
struct holding {
    uint32_t suits[SUIT_COUNT]; /* three bits for each rank's count */
    int wildcards;
    int sets; /* still to be made */
    tile_t wild;
    enum shapes_aimed_at aim;
};

struct holding holding_of_seat(const struct game *game, int seat, enum shapes_aimed_at aim);
int holding_count(const struct holding *holding, tile_t face);

/* `change` is 1 or -1. */
void holding_change(struct holding *holding, tile_t tile, int change);

struct prospect {
    int missing;    /* tiles that a win still lacks: 1 for a ready hand, 0 for a winning one */
    kinds_t useful; /* those that would lower that; the wildcard is always one */
    kinds_t spare;  /* held kinds of which one could go without raising it; the wildcard is never one */
};

/* These guide bets and bots, and never a verdict. */
struct prospect prospect_of(const struct holding *holding);
struct prospect prospect_without(struct holding holding, tile_t tile);

#endif
