#include "store/tree.h"

#include "ledger/erasure.h"
#include "ledger/receipt.h"
#include "store/damage.h"

static int64_t tile_key(int tier, uint64_t index)
{
    return (int64_t)((uint64_t)tier << 56 | index);
}

bool tile_has(struct sql_value hashes, int64_t index, const uint8_t hash[HASH_SIZE])
{
    size_t offset = (uint64_t)index % TILE_WIDTH * HASH_SIZE;
    return hashes.length >= offset + HASH_SIZE && memcmp((const char *)hashes.bytes + offset, hash, HASH_SIZE) == 0;
}

/* Upkeep also reads stores of schema version 1, whose tiles have no checksum. */
static void take_tile(void *context, struct sql_values row)
{
    struct stored_tile *tile = context;
    int64_t key = row_integer(&row);
    struct sql_value hashes = row_value(&row);
    if (row.count && row_integer(&row) != checksum_of_tile(key, hashes))
        return;
    tile->length = hashes.length < sizeof tile->hashes ? hashes.length : sizeof tile->hashes;
    if (tile->length)
        memcpy(tile->hashes, hashes.bytes, tile->length);
}

static void ask_for_tile(struct sql *sql, int64_t key, struct stored_tile *tile)
{
    tile->key = key;
    tile->length = 0;
    sql_send(sql, "SELECT * FROM tiles WHERE tile = ?1", SQL_VALUES(sql_integer(key)), take_tile, tile);
}

static bool copy_hashes(struct sql *sql, const struct stored_tile *tile, int count, uint8_t *hashes)
{
    if (sql_wait(sql) && tile->length < (size_t)count * HASH_SIZE)
        damage_found(sql, "a tile of the ledger's tree is missing, or does not match its checksum");
    if (!sql_wait(sql))
        return false;
    memcpy(hashes, tile->hashes, (size_t)count * HASH_SIZE);
    return true;
}

static bool fetch_hashes(struct sql *sql, int64_t key, int count, uint8_t *hashes)
{
    struct stored_tile tile;
    ask_for_tile(sql, key, &tile);
    return copy_hashes(sql, &tile, count, hashes);
}

static bool read_tile(void *context, int tier, uint64_t index, int count, uint8_t *hashes, struct error *error)
{
    (void)error;
    struct tree *tree = context;
    const struct stored_tile *edge = &tree->edge[tier];
    if (edge->key == tile_key(tier, index))
        return copy_hashes(tree->sql, edge, count, hashes);
    return fetch_hashes(tree->sql, tile_key(tier, index), count, hashes);
}

static bool write_tile(void *context, int tier, uint64_t index, int count, const uint8_t *hashes, struct error *error)
{
    (void)error;
    struct tree *tree = context;
    tree->edge[tier].key = -1;
    int64_t key = tile_key(tier, index);
    struct sql_value value = sql_blob(hashes, (size_t)count * HASH_SIZE);
    sql_send(tree->sql,
             "INSERT INTO tiles (tile, hashes, checksum) VALUES (?1, ?2, ?3)"
             " ON CONFLICT (tile) DO UPDATE SET hashes = ?2, checksum = ?3",
             SQL_VALUES(sql_integer(key), value, sql_integer(checksum_of_tile(key, value))), NULL, NULL);
    return true;
}

void tree_open(struct tree *tree, struct sql *sql, uint64_t size)
{
    tree->sql = sql;
    tree->opened_size = size;
    tree->merkle = merkle_open((struct merkle_storage){.context = tree, .read = read_tile, .write = write_tile}, size);
    tree->error.wording = NULL;
    for (int tier = 0; tier < 64 / TILE_HEIGHT; tier++, size /= TILE_WIDTH) {
        tree->edge[tier].key = -1;
        if (size % TILE_WIDTH)
            ask_for_tile(sql, tile_key(tier, size / TILE_WIDTH), &tree->edge[tier]);
    }
}

void tree_close(struct tree *tree)
{
    merkle_free(tree->merkle);
}

uint64_t tree_append(struct tree *tree, const uint8_t leaf_hash[HASH_SIZE])
{
    uint64_t index = merkle_size(tree->merkle);
    merkle_append(tree->merkle, leaf_hash, &tree->error);
    return index;
}

void tree_flush(struct tree *tree)
{
    merkle_flush(tree->merkle, &tree->error);
}

bool tree_root(struct tree *tree, uint64_t size, uint8_t root[HASH_SIZE])
{
    if (size == merkle_size(tree->merkle))
        return merkle_root(tree->merkle, root, &tree->error);
    struct merkle *earlier = merkle_open((struct merkle_storage){.context = tree, .read = read_tile}, size);
    bool found = merkle_root(earlier, root, &tree->error);
    merkle_free(earlier);
    return found;
}

bool tree_has_leaf(struct tree *tree, const struct buffer *leaf, uint64_t index)
{
    uint8_t found[HASH_SIZE];
    uint8_t expected[HASH_SIZE];
    leaf_hash(buffer_text(leaf), leaf->length, found);
    return index < merkle_size(tree->merkle) && merkle_leaf(tree->merkle, index, expected, &tree->error) &&
           memcmp(found, expected, HASH_SIZE) == 0;
}

bool tree_require_leaf(struct tree *tree, const struct buffer *leaf, uint64_t index)
{
    if (tree_has_leaf(tree, leaf, index))
        return true;
    damage_found(tree->sql, "leaf %llu does not have the hash that the ledger has for it", (unsigned long long)index);
    return false;
}

void tree_prove(struct tree *tree, const struct buffer *leaf, uint64_t index, struct buffer *receipt)
{
    if (tree_require_leaf(tree, leaf, index))
        receipt_prove(receipt, buffer_text(leaf), leaf->length, index, tree->merkle, &tree->error);
}

static bool read_tile_alone(void *sql, int tier, uint64_t index, int count, uint8_t *hashes, struct error *error)
{
    sql_begin(sql, SQL_READ);
    fetch_hashes(sql, tile_key(tier, index), count, hashes);
    return sql_commit(sql, error) == STORE_OK;
}

struct merkle_storage tree_storage(struct sql *sql)
{
    return (struct merkle_storage){.context = sql, .read = read_tile_alone};
}
