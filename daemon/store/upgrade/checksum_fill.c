#include "store/upgrade/checksum_fill.h"

#include "ledger/leaf.h"
#include "store/damage.h"
#include "store/search/index_keys.h"
#include "store/tree.h"
#include "store/upgrade/relink.h"
#include "store/upkeep/raw_table.h"

/* The hash of a leaf's text does not cover the kind in its row. */
static bool is_of_its_kind(const struct leaf_row *stored)
{
    struct leaf leaf;
    if (stored->kind == LEAF_VERDICT)
        return true;
    return leaf_parse(stored->body.bytes, stored->body.length, &leaf, &(struct error){0}) && leaf.kind == stored->kind;
}

static void vouch_for_leaf(struct sql *sql, struct sql_values row)
{
    struct leaf_row leaf = row_leaf(&row);
    struct sql_value tile = row_value(&row);
    struct buffer text = {0};
    uint8_t hash[HASH_SIZE];
    bool is_read = leaf_row_text(&leaf, &text, &(struct error){0});
    merkle_leaf_hash(buffer_text(&text), text.length, hash);
    buffer_free(&text);
    if (is_read && tile_has(tile, leaf.index, hash) && is_of_its_kind(&leaf))
        sql_send(sql, "UPDATE leaves SET checksum = ?2 WHERE leaf = ?1",
                 SQL_VALUES(sql_integer(leaf.index), sql_integer(checksum_of_leaf(leaf.index, leaf.kind, leaf.body))),
                 NULL, NULL);
}

/* A full tile is held against the one above it. The others make up the root, which the last checkpoint vouches for. */
static void vouch_for_tile(struct sql *sql, struct sql_values row)
{
    int64_t key = row_integer(&row);
    struct sql_value hashes = row_value(&row);
    if (hashes.length == (size_t)TILE_WIDTH * HASH_SIZE) {
        uint8_t root[HASH_SIZE];
        merkle_tile_root(hashes.bytes, root);
        if (!tile_has(row_value(&row), key, root))
            return;
    }
    sql_send(sql, "UPDATE tiles SET checksum = ?2 WHERE tile = ?1",
             SQL_VALUES(sql_integer(key), sql_integer(checksum_of_tile(key, hashes))), NULL, NULL);
}

static bool is_verdict_on(const struct leaf_row *leaf, const uint8_t digest[HASH_SIZE])
{
    struct summary summary;
    return summary_unpack(leaf->body.bytes, leaf->body.length, &summary, &(struct error){0}) &&
           memcmp(summary.digest, digest, HASH_SIZE) == 0;
}

static void vouch_for_game(struct sql *sql, struct sql_values row)
{
    int64_t game = row_integer(&row);
    uint8_t digest[HASH_SIZE];
    row_copy_bytes(&row, digest, HASH_SIZE);
    int64_t checksum = checksum_of_game(game, digest, row_integer(&row));
    checksum += row_integer(&row);
    struct leaf_row leaf = row_leaf(&row);
    /* A leaf that is damaged is reported as itself, and may be repaired. */
    if (leaf.checksum == NO_CHECKSUM || is_verdict_on(&leaf, digest))
        sql_send(sql, "UPDATE games SET checksum = ?2 WHERE game = ?1",
                 SQL_VALUES(sql_integer(game), sql_integer(checksum)), NULL, NULL);
}

static const char leaves_with_tile[] = "SELECT " LEAF_COLUMNS ", (SELECT hashes FROM tiles WHERE tile = leaf / 16)"
                                       " FROM leaves WHERE leaf > ?1 ORDER BY leaf LIMIT ?2";

/* A key is the tier times 2 to the 56th, plus the index. */
static const char tiles_with_tile_above[] =
    "SELECT tile, hashes, (SELECT hashes FROM tiles AS above WHERE above.tile ="
    " (tiles.tile / 72057594037927936 + 1) * 72057594037927936 + tiles.tile % 72057594037927936 / 16)"
    " FROM tiles WHERE tile > ?1 ORDER BY tile LIMIT ?2";

static const char games_with_leaf[] =
    "SELECT game, digest, received, verdict + ruling_sum + conflict_count, " LEAF_COLUMNS
    " FROM games_now LEFT JOIN leaves ON leaf = verdict WHERE game > ?1 ORDER BY game LIMIT ?2";

static void fill_table(struct sql *sql, const uint8_t key[KEY_SIZE], int64_t leaf)
{
    struct raw_table table = {0};
    bool holds =
        raw_table_read(sql, leaf, &table) && certified_check(&table.certified, key, table.id, &(struct error){0});
    for (int part = 0; holds && part < PART_COUNT; part++) {
        const struct buffer *bytes = &table.certified.parts[part];
        int64_t checksum = checksum_of_part(leaf, part, table.id, sql_buffer(bytes));
        sql_send(sql, "UPDATE table_parts SET checksum = ?3 WHERE leaf = ?1 AND part = ?2",
                 SQL_VALUES(sql_integer(leaf), sql_integer(part), sql_integer(checksum)), NULL, NULL);
    }
    certified_free(&table.certified);
}

static void fill_tables(struct sql *sql)
{
    uint8_t key[KEY_SIZE] = {0};
    sql_send(sql, "SELECT key FROM ledger", SQL_NO_VALUES, sql_take_hash, key);
    for (int64_t leaf = raw_table_after(sql, -1); leaf >= 0; leaf = raw_table_after(sql, leaf))
        fill_table(sql, key, leaf);
}

static void hold_name(void *names, struct sql_values row)
{
    const char *name = row_text(&row);
    buffer_add(names, name, strlen(name) + 1);
}

static void fill_events(struct sql *sql)
{
    struct buffer names = {0};
    sql_send(sql, "SELECT name FROM events", SQL_NO_VALUES, hold_name, &names);
    sql_wait(sql);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
        const char *name = names.data + at;
        sql_send(sql,
                 "UPDATE events SET checksum = ?2 + games + flagged + earliest + latest,"
                 " result_sum = (SELECT coalesce(sum(leaf + 1), 0) FROM results WHERE event = ?1), game_sum ="
                 " (SELECT coalesce(sum(game + 1), 0) FROM index_keys WHERE key = ?3) +"
                 /* A game whose summary is damaged has no keys, or the wrong ones, and must be missed. */
                 " (SELECT events.games - count(*) FROM index_keys WHERE key = ?3) WHERE name = ?1",
                 SQL_VALUES(sql_text(name), sql_integer(checksum_of_name(name)),
                            sql_integer(index_key_of_text(INDEX_EVENT, name))),
                 NULL, NULL);
    }
    buffer_free(&names);
}

void checksums_fill(struct sql *sql)
{
    sql_walk(sql, leaves_with_tile, vouch_for_leaf);
    sql_walk(sql, tiles_with_tile_above, vouch_for_tile);
    relink_leaves(sql);
    sql_walk(sql, games_with_leaf, vouch_for_game);
    fill_tables(sql);
    fill_events(sql);
}
