/*
 * Notices a tile map that is one to one but wrong. Under such a map, honest chows are no runs and honest wins do not
 * win. One hand cannot tell that from cheating, but many can: a cheat's fault is his own, while a map's faults all
 * vanish when two codes change places, and no other hand suffers from that.
 */
#ifndef JINHUA_TOOL_IMPORT_MAP_CHECK_H
#define JINHUA_TOOL_IMPORT_MAP_CHECK_H

#include "import/play.h"

/* A white stands in for the wild kind in about one hand of five, so this many leave no doubt. */
enum { MAP_SAMPLE_HANDS = 512 };

/* Zero is an empty sample. */
struct map_sample {
    struct sampled_hand {
        struct row_place place;
        struct row_play play;
        bool has_bad_shape;
    } hands[MAP_SAMPLE_HANDS];
    int count;
};

/* Takes a hand that passed play_check. Returns whether the sample is now full. */
bool map_sample_add(struct map_sample *sample, const struct row *row, const struct play_outline *outline);

bool map_check(const struct map_sample *sample, const struct tile_codes *codes, struct error *error);

#endif
