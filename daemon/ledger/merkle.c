#include "ledger/merkle.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { TIER_COUNT = 64 / TILE_HEIGHT };

/* A tile with the nodes above its hashes, as a heap: node 1 is its root, and its own hashes start at TILE_WIDTH. */
struct tile {
    bool loaded, changed;
    uint64_t index;
    int count;
    uint8_t nodes[2 * TILE_WIDTH][HASH_SIZE];
};

struct merkle {
    struct merkle_storage storage;
    uint64_t size;
    struct tile last[TIER_COUNT]; /* never full */
    struct tile recent[TIER_COUNT];
};

void merkle_leaf_hash(const void *leaf, size_t length, uint8_t hash[HASH_SIZE])
{
    struct hasher hasher;
    hasher_begin(&hasher);
    hasher_add(&hasher, "\0", 1);
    hasher_add(&hasher, leaf, length);
    hasher_finish(&hasher, hash);
}

static void node_hash(const uint8_t left[HASH_SIZE], const uint8_t right[HASH_SIZE], uint8_t hash[HASH_SIZE])
{
    uint8_t text[1 + 2 * HASH_SIZE] = {1};
    memcpy(text + 1, left, HASH_SIZE);
    memcpy(text + 1 + HASH_SIZE, right, HASH_SIZE);
    sha256(text, sizeof text, hash);
}

/* The size of the left subtree: the largest power of two below `size`, which is at least 2. */
static uint64_t left_size(uint64_t size)
{
    return UINT64_C(1) << (63 - __builtin_clzll(size - 1));
}

struct merkle *merkle_open(struct merkle_storage storage, uint64_t size)
{
    struct merkle *tree = allocate(1, sizeof *tree);
    tree->storage = storage;
    tree->size = size;
    return tree;
}

void merkle_free(struct merkle *tree)
{
    free(tree);
}

uint64_t merkle_size(const struct merkle *tree)
{
    return tree->size;
}

/* Each right child, which has an odd number, completes its parent. */
static void tile_add(struct tile *tile, const uint8_t hash[HASH_SIZE])
{
    int node = TILE_WIDTH + tile->count++;
    memcpy(tile->nodes[node], hash, HASH_SIZE);
    for (; node > 1 && node % 2; node /= 2)
        node_hash(tile->nodes[node - 1], tile->nodes[node], tile->nodes[node / 2]);
}

void merkle_tile_root(const uint8_t *hashes, uint8_t root[HASH_SIZE])
{
    struct tile tile = {0};
    for (size_t i = 0; i < TILE_WIDTH; i++)
        tile_add(&tile, hashes + i * HASH_SIZE);
    memcpy(root, tile.nodes[1], HASH_SIZE);
}

static struct tile *tile_load(struct merkle *tree, int tier, uint64_t index, struct error *error)
{
    uint64_t tier_size = tree->size >> (tier * TILE_HEIGHT);
    bool is_last = index == tier_size / TILE_WIDTH;
    struct tile *tile = is_last ? &tree->last[tier] : &tree->recent[tier];
    if (tile->loaded && tile->index == index)
        return tile;
    int count = is_last ? (int)(tier_size % TILE_WIDTH) : TILE_WIDTH;
    uint8_t hashes[TILE_WIDTH][HASH_SIZE];
    if (count && !tree->storage.read(tree->storage.context, tier, index, count, hashes[0], error))
        return NULL;
    *tile = (struct tile){.loaded = true, .index = index};
    for (int i = 0; i < count; i++)
        tile_add(tile, hashes[i]);
    return tile;
}

static bool tile_store(struct merkle *tree, int tier, struct tile *tile, struct error *error)
{
    tile->changed = false;
    return tree->storage.write(tree->storage.context, tier, tile->index, tile->count, tile->nodes[TILE_WIDTH], error);
}

bool merkle_append(struct merkle *tree, const uint8_t leaf_hash[HASH_SIZE], struct error *error)
{
    const uint8_t *hash = leaf_hash;
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        struct tile *tile = tile_load(tree, tier, (tree->size >> (tier * TILE_HEIGHT)) / TILE_WIDTH, error);
        if (!tile)
            return false;
        tile_add(tile, hash);
        tile->changed = true;
        if (tile->count < TILE_WIDTH)
            break;
        if (!tile_store(tree, tier, tile, error))
            return false;
        tree->recent[tier] = *tile;
        hash = tile->nodes[1];
    }
    tree->size++;
    return true;
}

bool merkle_flush(struct merkle *tree, struct error *error)
{
    for (int tier = 0; tier < TIER_COUNT; tier++)
        if (tree->last[tier].changed && !tile_store(tree, tier, &tree->last[tier], error))
            return false;
    return true;
}

/* The root of the `size` leaves from `first`, which form a subtree of this tree. */
static bool subtree_hash(struct merkle *tree, uint64_t first, uint64_t size, uint8_t hash[HASH_SIZE],
                         struct error *error)
{
    if (size & (size - 1)) {
        uint64_t split = left_size(size);
        uint8_t left[HASH_SIZE];
        uint8_t right[HASH_SIZE];
        if (!subtree_hash(tree, first, split, left, error) ||
            !subtree_hash(tree, first + split, size - split, right, error))
            return false;
        node_hash(left, right, hash);
        return true;
    }
    /* A full subtree is a node of one tile. Leaves 36 to 39 are two levels up in tile 2: node (16 + 4) >> 2. */
    int level = __builtin_ctzll(size);
    int tier = level / TILE_HEIGHT;
    uint64_t position = first >> (tier * TILE_HEIGHT);
    const struct tile *tile = tile_load(tree, tier, position / TILE_WIDTH, error);
    if (tile)
        memcpy(hash, tile->nodes[(TILE_WIDTH + position % TILE_WIDTH) >> (level % TILE_HEIGHT)], HASH_SIZE);
    return tile != NULL;
}

bool merkle_leaf(struct merkle *tree, uint64_t index, uint8_t hash[HASH_SIZE], struct error *error)
{
    return subtree_hash(tree, index, 1, hash, error);
}

bool merkle_root(struct merkle *tree, uint8_t root[HASH_SIZE], struct error *error)
{
    if (tree->size)
        return subtree_hash(tree, 0, tree->size, root, error);
    sha256("", 0, root);
    return true;
}

/*
 * Both kinds of proof walk down from the root towards one leaf, and list the subtrees that they pass by. A proof of
 * consistency walks towards the old tree's last leaf, and stops at the first subtree that ends with it.
 *
 *                0-6
 *           .-----'-----.
 *          0-3         4-6
 *        .--'--.     .--'--.
 *       0-1   2-3   4-5    6
 *       / \   / \   / \
 *       0 1   2 3   4 5
 *
 * The walk to leaf 2 passes 4-6, 0-1 and 3, and its proof is those three from the bottom up. To show that the tree grew
 * from six leaves, the walk to leaf 5 passes 0-3 and 6, and stops at 4-5. The proof is 4-5, 6 and 0-3: all three give
 * the new root, and those that are not to the right of the stop, 4-5 and 0-3, give the old one.
 */
struct subtree {
    uint64_t first, size;
};

struct path {
    int count;
    struct subtree passed[MERKLE_PROOF_MAX]; /* from the root down */
    struct subtree end;
};

static void path_find(struct path *path, uint64_t size, uint64_t leaf, bool for_consistency)
{
    struct subtree here = {.first = 0, .size = size};
    path->count = 0;
    while (here.size > 1 && !(for_consistency && here.first + here.size == leaf + 1)) {
        struct subtree left = {.first = here.first, .size = left_size(here.size)};
        struct subtree right = {.first = here.first + left.size, .size = here.size - left.size};
        path->passed[path->count++] = leaf < right.first ? right : left;
        here = leaf < right.first ? left : right;
    }
    path->end = here;
}

static bool prove_path(struct merkle *tree, const struct path *path, struct merkle_proof *proof, struct error *error)
{
    for (int i = path->count - 1; i >= 0; i--)
        if (!subtree_hash(tree, path->passed[i].first, path->passed[i].size, proof->hashes[proof->count++], error))
            return false;
    return true;
}

bool merkle_prove_leaf(struct merkle *tree, uint64_t index, struct merkle_proof *proof, struct error *error)
{
    struct path path;
    path_find(&path, tree->size, index, false);
    proof->count = 0;
    return prove_path(tree, &path, proof, error);
}

bool merkle_prove_consistency(struct merkle *tree, uint64_t old_size, struct merkle_proof *proof, struct error *error)
{
    proof->count = 0;
    if (!old_size)
        return true;
    struct path path;
    path_find(&path, tree->size, old_size - 1, true);
    /* A subtree that starts at leaf 0 is the whole old tree, whose root the checker has. */
    if (path.end.first && !subtree_hash(tree, path.end.first, path.end.size, proof->hashes[proof->count++], error))
        return false;
    return prove_path(tree, &path, proof, error);
}

/* Climbs from the path's end to the root. `left_root` takes in only what lies to the left, if it is not NULL. */
static void climb(const struct path *path, const uint8_t *hashes, uint8_t root[HASH_SIZE], uint8_t *left_root)
{
    for (int i = path->count - 1; i >= 0; i--, hashes += HASH_SIZE) {
        if (path->passed[i].first > path->end.first) {
            node_hash(root, hashes, root);
            continue;
        }
        node_hash(hashes, root, root);
        if (left_root)
            node_hash(hashes, left_root, left_root);
    }
}

bool merkle_check_leaf(const struct merkle_proof *proof, uint64_t index, const uint8_t leaf_hash[HASH_SIZE],
                       uint64_t size, const uint8_t root[HASH_SIZE])
{
    struct path path;
    path_find(&path, size, index, false);
    if (index >= size || proof->count != path.count)
        return false;
    uint8_t reached[HASH_SIZE];
    memcpy(reached, leaf_hash, HASH_SIZE);
    climb(&path, proof->hashes[0], reached, NULL);
    return memcmp(reached, root, HASH_SIZE) == 0;
}

bool merkle_check_consistency(const struct merkle_proof *proof, uint64_t old_size, const uint8_t old_root[HASH_SIZE],
                              uint64_t size, const uint8_t root[HASH_SIZE])
{
    uint8_t reached[HASH_SIZE];
    if (!old_size) {
        sha256("", 0, reached);
        return !proof->count && memcmp(reached, old_root, HASH_SIZE) == 0 &&
               (size || memcmp(reached, root, HASH_SIZE) == 0);
    }
    struct path path;
    path_find(&path, size, old_size - 1, true);
    int has_start = path.end.first != 0;
    if (old_size > size || proof->count != path.count + has_start)
        return false;
    uint8_t old_reached[HASH_SIZE];
    memcpy(reached, has_start ? proof->hashes[0] : old_root, HASH_SIZE);
    memcpy(old_reached, reached, HASH_SIZE);
    climb(&path, proof->hashes[has_start], reached, old_reached);
    return memcmp(reached, root, HASH_SIZE) == 0 && memcmp(old_reached, old_root, HASH_SIZE) == 0;
}
