/*
 * The RFC 6962 Merkle tree. A store keeps it as tiles of up to 16 hashes: tier 0 holds the leaves' hashes, and each
 * tier above it the roots of the full tiles below. That is 34 bytes a leaf, and a proof reads two tiles a tier at most.
 */
#ifndef JINHUA_LEDGER_MERKLE_H
#define JINHUA_LEDGER_MERKLE_H

#include "base/error.h"
#include "record/hash.h"

enum { TILE_HEIGHT = 4, TILE_WIDTH = 1 << TILE_HEIGHT, MERKLE_PROOF_MAX = 65 };

struct merkle_storage {
    void *context;

    /* Copies the first `count` hashes of a tile, which may have grown past them. Fails if it has fewer. */
    bool (*read)(void *context, int tier, uint64_t index, int count, uint8_t *hashes, struct error *error);

    /* Stores a tile, in place of any shorter one. NULL if nothing is appended. */
    bool (*write)(void *context, int tier, uint64_t index, int count, const uint8_t *hashes, struct error *error);
};

struct merkle_proof {
    int count;
    uint8_t hashes[MERKLE_PROOF_MAX][HASH_SIZE];
};

/*
 * The first `size` leaves of a stored tree. It remembers each tier's last tile and the one used most recently, so a
 * writer that keeps it open reads next to nothing. After a failed append or a rollback, free it and open another.
 */
struct merkle;

struct merkle *merkle_open(struct merkle_storage storage, uint64_t size);
void merkle_free(struct merkle *tree);
uint64_t merkle_size(const struct merkle *tree);

/* An append stores the tiles that it fills; merkle_flush stores the rest, once before each commit. */
bool merkle_append(struct merkle *tree, const uint8_t leaf_hash[HASH_SIZE], struct error *error);
bool merkle_flush(struct merkle *tree, struct error *error);

bool merkle_root(struct merkle *tree, uint8_t root[HASH_SIZE], struct error *error);

/* The hash that the tree has for a leaf, whose index is below the size. */
bool merkle_leaf(struct merkle *tree, uint64_t index, uint8_t hash[HASH_SIZE], struct error *error);

/* They need index < size, and old_size <= size. */
bool merkle_prove_leaf(struct merkle *tree, uint64_t index, struct merkle_proof *proof, struct error *error);
bool merkle_prove_consistency(struct merkle *tree, uint64_t old_size, struct merkle_proof *proof, struct error *error);

void merkle_leaf_hash(const void *leaf, size_t length, uint8_t hash[HASH_SIZE]);

/* What the tier above has for a full tile. */
void merkle_tile_root(const uint8_t *hashes, uint8_t root[HASH_SIZE]);

bool merkle_check_leaf(const struct merkle_proof *proof, uint64_t index, const uint8_t leaf_hash[HASH_SIZE],
                       uint64_t size, const uint8_t root[HASH_SIZE]);
bool merkle_check_consistency(const struct merkle_proof *proof, uint64_t old_size, const uint8_t old_root[HASH_SIZE],
                              uint64_t size, const uint8_t root[HASH_SIZE]);

#endif
