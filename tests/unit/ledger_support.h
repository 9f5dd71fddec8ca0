/* A Merkle tree's tiles in memory, for the ledger's tests. */
#ifndef JINHUA_TESTS_LEDGER_SUPPORT_H
#define JINHUA_TESTS_LEDGER_SUPPORT_H

#include "ledger/merkle.h"

/* Zero is an empty one. */
struct memory_tiles {
    struct buffer tiers[64 / TILE_HEIGHT];
    size_t reads, writes;
};

struct merkle *memory_tree(struct memory_tiles *tiles, uint64_t size);
void memory_tiles_free(struct memory_tiles *tiles);

#endif
