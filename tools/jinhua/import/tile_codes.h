/* A server's codes for the tiles. The number 7 and the text "7" are one code. */
#ifndef JINHUA_TOOL_IMPORT_TILE_CODES_H
#define JINHUA_TOOL_IMPORT_TILE_CODES_H

#include "base/error.h"
#include "rules/tile.h"

enum { TILE_CODE_MAX = 63, TILE_CODE_SLOTS = 256 };

struct tile_codes {
    char code[KIND_COUNT][TILE_CODE_MAX + 1]; /* empty for a tile that has none */
    uint8_t length[KIND_COUNT];
    tile_t slots[TILE_CODE_SLOTS]; /* a hash table of the tiles, by their codes */
};

/* The tiles' own names, 1m to 7z. */
void tile_codes_standard(struct tile_codes *codes);

/* Reads a JSON object such as {"37": "5z"}, and refuses one that is not one to one. */
bool tile_codes_parse(struct tile_codes *codes, const char *text, size_t length, struct error *error);

/* TILE_NONE for an unknown code. */
tile_t tile_codes_find(const struct tile_codes *codes, const char *code, size_t length);

#endif
