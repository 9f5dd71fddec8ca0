/* The ledger's Merkle tree, kept in the table `tiles`. */
#ifndef JINHUA_STORE_TREE_H
#define JINHUA_STORE_TREE_H

#include "ledger/merkle.h"
#include "store/sql/sql.h"

struct stored_tile {
    int64_t key;
    size_t length; /* 0 if it is missing or damaged */
    uint8_t hashes[TILE_WIDTH * HASH_SIZE];
};

/* Whether a tile's stored hashes have this one in the place of the leaf, or of the tile below, with that index. */
bool tile_has(struct sql_value hashes, int64_t index, const uint8_t hash[HASH_SIZE]);

/* The tree within one transaction, whose failures are the transaction's. */
struct tree {
    struct sql *sql;
    struct merkle *merkle;
    uint64_t opened_size;
    struct stored_tile edge[64 / TILE_HEIGHT]; /* each tier's last tile, as it was when the tree was opened */
    struct error error;
};

/* Asks for the tiles that every use needs, and does not wait for them. Close the tree after the transaction ends. */
void tree_open(struct tree *tree, struct sql *sql, uint64_t size);
void tree_close(struct tree *tree);

/* Returns the leaf's index. tree_flush must follow before the commit. */
uint64_t tree_append(struct tree *tree, const uint8_t leaf_hash[HASH_SIZE]);
void tree_flush(struct tree *tree);

/* The root of the first `size` leaves. An earlier size needs the tree to be flushed. */
bool tree_root(struct tree *tree, uint64_t size, uint8_t root[HASH_SIZE]);

/* Whether this is the leaf that the tree has at the index. The second fails the transaction if it is not. */
bool tree_has_leaf(struct tree *tree, const struct buffer *leaf, uint64_t index);
bool tree_require_leaf(struct tree *tree, const struct buffer *leaf, uint64_t index);

/* Appends all of a receipt but its checkpoint. */
void tree_prove(struct tree *tree, const struct buffer *leaf, uint64_t index, struct buffer *receipt);

/* The same tiles, each read in a transaction of its own. A tile only ever grows, so that is sound. */
struct merkle_storage tree_storage(struct sql *sql);

#endif
