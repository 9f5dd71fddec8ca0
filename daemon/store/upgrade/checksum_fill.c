#include "store/upgrade/checksum_fill.h"

#include <stdlib.h>

#include "store/damage.h"
#include "store/search/index_keys.h"
#include "store/tree.h"
#include "store/upgrade/relink.h"
#include "store/upkeep/raw_table.h"

enum { ROWS_PER_QUERY = 1000 };

/* A table whose rows are known by one number. `select` gives ?2 rows after the key ?1, each with its key first. */
struct pass {
    const char *select, *update;
    int64_t (*checksum)(struct sql_values row);
};

/* A visit must not use its connection, so the checksums of one query are held here until it has ended. */
struct held_checksums {
    const struct pass *pass;
    int64_t keys[ROWS_PER_QUERY], checksums[ROWS_PER_QUERY];
    size_t count;
};

static bool tile_has(struct sql_value tile, int64_t position, const uint8_t hash[HASH_SIZE])
{
    size_t offset = (uint64_t)position % TILE_WIDTH * HASH_SIZE;
    return tile.length >= offset + HASH_SIZE && memcmp((const char *)tile.bytes + offset, hash, HASH_SIZE) == 0;
}

static int64_t vouch_for_leaf(struct sql_values row)
{
    struct leaf_row leaf = row_leaf(&row);
    struct buffer text = {0};
    uint8_t hash[HASH_SIZE];
    bool is_read = leaf_row_text(&leaf, &text, &(struct error){0});
    merkle_leaf_hash(buffer_text(&text), text.length, hash);
    buffer_free(&text);
    bool holds = is_read && tile_has(row_value(&row), leaf.index, hash);
    return holds ? checksum_of_leaf(leaf.index, leaf.kind, leaf.body) : NO_CHECKSUM;
}

/* A full tile is held against the one above it. The others make up the root, which the last checkpoint vouches for. */
static int64_t vouch_for_tile(struct sql_values row)
{
    int64_t key = row_integer(&row);
    struct sql_value hashes = row_value(&row);
    if (hashes.length == (size_t)TILE_WIDTH * HASH_SIZE) {
        uint8_t root[HASH_SIZE];
        merkle_tile_root(hashes.bytes, root);
        if (!tile_has(row_value(&row), key, root))
            return NO_CHECKSUM;
    }
    return checksum_of_tile(key, hashes);
}

static int64_t vouch_for_game(struct sql_values row)
{
    int64_t game = row_integer(&row);
    uint8_t digest[HASH_SIZE];
    row_copy_bytes(&row, digest, HASH_SIZE);
    int64_t own = checksum_of_game(game, digest, row_integer(&row));
    int64_t links = row_integer(&row);
    struct sql_value body = row_value(&row);
    struct summary summary;
    /* A summary that cannot be read is reported as itself, and may be repaired. */
    bool is_other = summary_unpack(body.bytes, body.length, &summary, &(struct error){0}) &&
                    row_integer(&row) != NO_CHECKSUM && memcmp(summary.digest, digest, HASH_SIZE) != 0;
    return is_other ? NO_CHECKSUM : own + links;
}

static const struct pass leaf_pass = {.select = "SELECT " LEAF_COLUMNS
                                                ", (SELECT hashes FROM tiles WHERE tile = leaf / 16) FROM leaves"
                                                " WHERE leaf > ?1 ORDER BY leaf LIMIT ?2",
                                      .update = "UPDATE leaves SET checksum = ?2 WHERE leaf = ?1",
                                      .checksum = vouch_for_leaf};

/* A key is the tier times 2 to the 56th, plus the index. */
static const struct pass tile_pass = {
    .select = "SELECT tile, hashes, (SELECT hashes FROM tiles AS above WHERE above.tile ="
              " (tiles.tile / 72057594037927936 + 1) * 72057594037927936 + tiles.tile % 72057594037927936 / 16)"
              " FROM tiles WHERE tile > ?1 ORDER BY tile LIMIT ?2",
    .update = "UPDATE tiles SET checksum = ?2 WHERE tile = ?1",
    .checksum = vouch_for_tile};

static const struct pass game_pass = {
    .select = "SELECT game, digest, received, verdict + ruling_sum + conflict_count, body, leaves.checksum"
              " FROM games_now LEFT JOIN leaves ON leaf = verdict WHERE game > ?1 ORDER BY game LIMIT ?2",
    .update = "UPDATE games SET checksum = ?2 WHERE game = ?1",
    .checksum = vouch_for_game};

static void hold_checksum(void *context, struct sql_values row)
{
    struct held_checksums *held = context;
    held->keys[held->count] = row.items[0].integer;
    held->checksums[held->count++] = held->pass->checksum(row);
}

static void run_pass(struct sql *sql, const struct pass *pass)
{
    struct held_checksums held = {.pass = pass};
    int64_t last = -1;
    do {
        held.count = 0;
        sql_send(sql, pass->select, SQL_VALUES(sql_integer(last), sql_integer(ROWS_PER_QUERY)), hold_checksum, &held);
        sql_wait(sql);
        for (size_t i = 0; i < held.count; i++) {
            last = held.keys[i];
            sql_send(sql, pass->update, SQL_VALUES(sql_integer(last), sql_integer(held.checksums[i])), NULL, NULL);
        }
    } while (held.count == ROWS_PER_QUERY);
}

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

static void take_key(void *key, struct sql_values row)
{
    row_copy_bytes(&row, key, KEY_SIZE);
}

static void fill_tables(struct sql *sql)
{
    uint8_t key[KEY_SIZE] = {0};
    sql_send(sql, "SELECT key FROM ledger", SQL_NO_VALUES, take_key, key);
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
    run_pass(sql, &leaf_pass);
    run_pass(sql, &tile_pass);
    relink_leaves(sql);
    run_pass(sql, &game_pass);
    fill_tables(sql);
    fill_events(sql);
}
