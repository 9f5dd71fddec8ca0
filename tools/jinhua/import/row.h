/* One hand as a server stores it, with its values read and its tiles translated. */
#ifndef JINHUA_TOOL_IMPORT_ROW_H
#define JINHUA_TOOL_IMPORT_ROW_H

#include "import/datum.h"
#include "rules/move.h"

/* The longest legal hand has fewer than 250 moves. */
enum { ROW_MOVES_MAX = 320 };

struct row_move {
    uint8_t act, seat;
    tile_t tiles[3]; /* a chow has all three, and the others one; a win's may be TILE_NONE */
    uint16_t index;  /* in the row's `moves`, which has the passes too */
};

struct row_play {
    uint8_t dealer;
    tile_t wild;
    bool is_dissolved;
    tile_t deals[SEAT_COUNT][HAND_MAX]; /* the dealer's first draw counts as dealt */
    uint8_t deal_sizes[SEAT_COUNT];
    int64_t points[SEAT_COUNT];
    int move_count;
    struct row_move moves[ROW_MOVES_MAX];
};

/* Where a row starts. */
struct row_place {
    const char *path;
    uint64_t line;
};

struct row {
    struct row_place place;
    int hand, hands; /* `hands` is 0 if the row does not say */
    struct instant started;
    char event[TEXT_MAX + 1];
    char accounts[SEAT_COUNT][TEXT_MAX + 1];
    char names[SEAT_COUNT][TEXT_MAX + 1];
    struct row_play play;
};

/* Errors start with the member. The first reads the game's id, and the second all the rest but the place. */
bool row_read_id(const struct raw_row *raw, char id[TEXT_MAX + 1], struct error *error);
bool row_read(const struct raw_row *raw, const struct tile_codes *codes, struct row *row, struct error *error);

#endif
