#include "rules/tile.h"

const char tile_names[KIND_COUNT][3] = {
    "1m", "2m", "3m", "4m", "5m", "6m", "7m", "8m", "9m", "1p", "2p", "3p", "4p", "5p", "6p", "7p", "8p",
    "9p", "1s", "2s", "3s", "4s", "5s", "6s", "7s", "8s", "9s", "1z", "2z", "3z", "4z", "5z", "6z", "7z",
};

enum { GAP = 2, SUIT_STRIDE = SUIT_SIZE + GAP, HONOUR_STRIDE = 1 + GAP, HONOURS_AT = SUIT_HONOURS * SUIT_STRIDE };

#define SUITED(suit, rank) (UINT64_C(1) << ((suit)*SUIT_STRIDE + (rank)))
#define HONOUR(rank) (UINT64_C(1) << (HONOURS_AT + (rank)*HONOUR_STRIDE))
#define THREE(suit, rank) SUITED(suit, rank), SUITED(suit, (rank) + 1), SUITED(suit, (rank) + 2)
#define NINE(suit) THREE(suit, 0), THREE(suit, 3), THREE(suit, 6)
#define WHOLE(suit) (SUITED(suit, SUIT_SIZE) - SUITED(suit, 0))

const uint64_t tile_bits[KIND_COUNT] = {
    NINE(0), NINE(1), NINE(2), HONOUR(0), HONOUR(1), HONOUR(2), HONOUR(3), HONOUR(4), HONOUR(5), HONOUR(6),
};

const uint64_t suit_bits[SUIT_COUNT] = {
    WHOLE(0),
    WHOLE(1),
    WHOLE(2),
    HONOUR(0) | HONOUR(1) | HONOUR(2) | HONOUR(3) | HONOUR(4) | HONOUR(5) | HONOUR(6),
};

tile_t tile_of_lowest_bit(uint64_t bits)
{
    int place = __builtin_ctzll(bits);
    if (place >= HONOURS_AT)
        return (tile_t)(FIRST_HONOUR + (place - HONOURS_AT) / HONOUR_STRIDE);
    return (tile_t)(place - place / SUIT_STRIDE * GAP);
}

int tiles_list(const struct tiles *tiles, tile_t *list)
{
    int count = 0;
    for (uint64_t kinds = tiles_kinds(tiles); kinds; kinds &= kinds - 1) {
        tile_t tile = tile_of_lowest_bit(kinds);
        for (int copies = tiles_count(tiles, tile); copies > 0; copies--)
            list[count++] = tile;
    }
    return count;
}
