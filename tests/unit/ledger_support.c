#include "ledger_support.h"

#include <string.h>

#include "support.h"

static bool read_tile(void *context, int tier, uint64_t index, int count, uint8_t *hashes, struct error *error)
{
    struct memory_tiles *tiles = context;
    size_t offset = index * TILE_WIDTH * HASH_SIZE;
    size_t length = (size_t)count * HASH_SIZE;
    tiles->reads++;
    if (offset + length > tiles->tiers[tier].length)
        return fail(error, "no such tile");
    memcpy(hashes, tiles->tiers[tier].data + offset, length);
    return true;
}

static bool write_tile(void *context, int tier, uint64_t index, int count, const uint8_t *hashes, struct error *error)
{
    struct memory_tiles *tiles = context;
    size_t offset = index * TILE_WIDTH * HASH_SIZE;
    tiles->writes++;
    if (offset > tiles->tiers[tier].length)
        return fail(error, "a tile was skipped");
    buffer_resize(&tiles->tiers[tier], offset);
    buffer_add(&tiles->tiers[tier], hashes, (size_t)count * HASH_SIZE);
    return true;
}

struct merkle *memory_tree(struct memory_tiles *tiles, uint64_t size)
{
    return merkle_open((struct merkle_storage){tiles, read_tile, write_tile}, size);
}

void memory_tiles_free(struct memory_tiles *tiles)
{
    for (size_t tier = 0; tier < COUNT_OF(tiles->tiers); tier++)
        buffer_free(&tiles->tiers[tier]);
}
