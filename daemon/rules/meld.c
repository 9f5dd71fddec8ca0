#include "rules/score.h"

const char *const meld_kind_names[MELD_KIND_COUNT] = {"chow", "pong", "open_kong", "added_kong", "concealed_kong"};

int meld_tiles(const struct meld *meld, tile_t tiles[COPIES])
{
    for (int i = 0; i < COPIES; i++)
        tiles[i] = meld->tiles[i % 3];
    return meld_size(meld);
}

bool meld_make_chow(struct meld *meld, const tile_t tiles[3], tile_t wild)
{
    uint64_t faces = 0;
    for (int i = 0; i < 3; i++)
        faces |= tile_bits[chow_face(tiles[i], wild)];
    if (faces != (faces & -faces) * 7)
        return false;
    tile_t first = tile_of_lowest_bit(faces);
    meld->kind = MELD_CHOW;
    for (int i = 0; i < 3; i++)
        meld->tiles[chow_face(tiles[i], wild) - first] = tiles[i];
    return true;
}
