/* From a row's tiles and moves to a hand of a log, and whether they can be read only that way. */
#ifndef JINHUA_TOOL_IMPORT_PLAY_H
#define JINHUA_TOOL_IMPORT_PLAY_H

#include "import/row.h"
#include "record/record.h"

/* What a replay under the most lenient house rules shows. */
struct play_outline {
    bool is_dealt;
    bool is_cut;        /* the moves stop while the hand is in play */
    bool has_bad_shape; /* a chow that is no run, or a win that is none: the only faults that a tile map can cause */
};

/*
 * Refuses a hand whose fault may be a misreading: one that lacks a move, or is legal if its members are read another
 * way. Any other fault is in the log itself, and is left for the verdict.
 */
bool play_check(const struct row_play *play, struct play_outline *outline, struct error *error);

/* The hand as it would be if the codes of two tiles changed places. */
void play_swap_tiles(struct row_play *play, tile_t first, tile_t second);

/* Appends the hand from `start` to `settle`, with both seats' agreement to dissolve where it belongs. */
void play_append(const struct row_play *play, const struct play_outline *outline, struct record *record);

#endif
