/* The short notation for tiles: 123m55z. */
#ifndef JINHUA_RULES_NOTATION_H
#define JINHUA_RULES_NOTATION_H

#include "rules/tile.h"

/*
 * Reads at most `room` tiles, in the order written; letter case, spaces and commas do not matter. Returns how many,
 * or -1 with `*fault` at the first character that cannot be read.
 */
int notation_parse(const char *text, tile_t *list, int room, const char **fault);

struct notation {
    char text[2 * TILE_COUNT + 1];
};

struct notation notation_of_list(const tile_t *list, int count);
struct notation notation_of_tiles(const struct tiles *tiles);

#endif
