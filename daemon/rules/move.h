/* What can be done at the table. */
#ifndef JINHUA_RULES_MOVE_H
#define JINHUA_RULES_MOVE_H

#include "rules/tile.h"

enum { SEAT_COUNT = 2, SEAT_NONE = -1, HANDS_MAX = 256 };

/* A seat's number is its party's number. Stored as these numbers. */
enum party { PARTY_NONE = -1, PARTY_SEAT0 = 0, PARTY_SEAT1 = 1, PARTY_HOST = 2, PARTY_COUNT };

extern const char *const party_names[PARTY_COUNT];

/* Stored as these numbers. */
enum act {
    ACT_JOIN = 0,
    ACT_START = 1,
    ACT_DEAL = 2,
    ACT_DRAW = 3,
    ACT_DISCARD = 4,
    ACT_TIMEOUT = 5,
    ACT_CHOW = 6,
    ACT_PONG = 7,
    ACT_KONG = 8,
    ACT_WIN = 9,
    ACT_ABORT = 10,
    ACT_SETTLE = 11,
    ACT_END = 12,
    ACT_DISSOLVE = 13,
    ACT_RESIGN = 14,
    ACT_COUNT,
};

/* An act's members, in line order. */
enum { HAS_SEAT = 1, HAS_TILE = 2, HAS_TILES = 4, HAS_POINTS = 8, HAS_SECRET = 16 };

struct act_info {
    char name[12];
    uint8_t name_length;
    uint8_t members;
    bool by_host;
    bool may_hide; /* can be salted or sealed */
};

extern const struct act_info act_table[ACT_COUNT];

/* Salted tiles are known here but hidden from the opponent; sealed ones are not known here. Stored as these numbers. */
enum cover { COVER_OPEN = 0, COVER_SALTED = 1, COVER_SEALED = 2, COVER_COUNT };

/* Only the members that the act has are meaningful. */
struct move {
    enum act act;
    enum cover cover;
    uint8_t seat;
    tile_t tile;
    uint8_t tile_count;
    tile_t tiles[HAND_MAX];
    int64_t points[SEAT_COUNT];
};

/* Whether the act is a seat's way to end the game early, which it need not wait for its turn to make. */
static inline bool act_is_ending(enum act act)
{
    return act == ACT_DISSOLVE || act == ACT_RESIGN;
}

static inline enum party move_author(const struct move *move)
{
    return act_table[move->act].by_host ? PARTY_HOST : (enum party)move->seat;
}

#endif
