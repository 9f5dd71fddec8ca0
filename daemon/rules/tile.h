/* Tile kinds, and multisets of them. */
#ifndef JINHUA_RULES_TILE_H
#define JINHUA_RULES_TILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A kind: 0-8 are 1m-9m, 9-17 1p-9p, 18-26 1s-9s, 27-33 1z-7z. */
typedef uint8_t tile_t;

enum {
    SUIT_SIZE = 9,
    FIRST_HONOUR = 27,
    TILE_WHITE = 31,
    KIND_COUNT = 34,
    TILE_NONE = 255,
    COPIES = 4,
    TILE_COUNT = KIND_COUNT * COPIES,
    HAND_MAX = 14,
};

enum suit { SUIT_CHARACTERS, SUIT_DOTS, SUIT_BAMBOO, SUIT_HONOURS, SUIT_COUNT };

extern const char tile_names[KIND_COUNT][3];

static inline enum suit tile_suit(tile_t tile)
{
    return (enum suit)(tile / SUIT_SIZE);
}

/* The kind written as a digit and a suit's letter, or TILE_NONE. */
static inline tile_t tile_from_name(char digit, char letter)
{
    static const uint8_t first_plus_one[256] = {['m'] = 1, ['p'] = 10, ['s'] = 19, ['z'] = 28};
    unsigned first = first_plus_one[(uint8_t)letter];
    unsigned rank = (unsigned)(digit - '1');
    return first && rank < SUIT_SIZE && first + rank <= KIND_COUNT ? (tile_t)(first - 1 + rank) : TILE_NONE;
}

/*
 * Up to seven tiles of each kind: plane[n] holds bit n of every count. Suits lie two bits apart, and so do single
 * honours, so a shift by one or two never reaches a tile that could not share a run. Zero is the empty set.
 *
 *     1112m4m      1m 2m 3m 4m
 *     plane[0]      1  1  0  1      counts of 1, 3, 5 or 7
 *     plane[1]      1  0  0  0      counts of 2, 3, 6 or 7
 *     plane[2]      0  0  0  0      counts of 4 or more
 */
struct tiles {
    uint64_t plane[3];
};

extern const uint64_t tile_bits[KIND_COUNT];
extern const uint64_t suit_bits[SUIT_COUNT];

/* The kind of the lowest bit that is set; one must be. */
tile_t tile_of_lowest_bit(uint64_t bits);

static inline uint64_t tiles_kinds(const struct tiles *tiles)
{
    return tiles->plane[0] | tiles->plane[1] | tiles->plane[2];
}

static inline int tiles_count(const struct tiles *tiles, tile_t tile)
{
    uint64_t bit = tile_bits[tile];
    return !!(tiles->plane[0] & bit) + 2 * !!(tiles->plane[1] & bit) + 4 * !!(tiles->plane[2] & bit);
}

/* Adds one tile of each kind in `bits`. */
static inline void tiles_add_each(struct tiles *tiles, uint64_t bits)
{
    uint64_t carry = tiles->plane[0] & bits;
    tiles->plane[0] ^= bits;
    tiles->plane[2] ^= tiles->plane[1] & carry;
    tiles->plane[1] ^= carry;
}

/* Removes one tile of each kind in `bits`; all must be there. */
static inline void tiles_remove_each(struct tiles *tiles, uint64_t bits)
{
    uint64_t borrow = ~tiles->plane[0] & bits;
    tiles->plane[0] ^= bits;
    tiles->plane[2] ^= ~tiles->plane[1] & borrow;
    tiles->plane[1] ^= borrow;
}

static inline void tiles_add(struct tiles *tiles, tile_t tile, int copies)
{
    uint64_t twos = copies & 2 ? tile_bits[tile] : 0;
    tiles_add_each(tiles, copies & 1 ? tile_bits[tile] : 0);
    tiles->plane[2] ^= (tiles->plane[1] & twos) ^ (copies & 4 ? tile_bits[tile] : 0);
    tiles->plane[1] ^= twos;
}

static inline void tiles_remove(struct tiles *tiles, tile_t tile, int copies)
{
    while (copies-- > 0)
        tiles_remove_each(tiles, tile_bits[tile]);
}

/* Lists the tiles in kind order and returns how many; `list` must have room for all. */
int tiles_list(const struct tiles *tiles, tile_t *list);

#endif
