/* The ledger's leaves, checkpoints and proofs, as readers give them. */
#include <stdlib.h>

#include "base/memory.h"
#include "store/handle.h"
#include "store/lookup.h"
#include "store/read.h"

enum store_status store_checkpoint(struct store_reader *reader, struct checkpoint *head, struct buffer *note,
                                   struct error *error)
{
    struct tree tree;
    struct checkpoint latest = signing_begin(&reader->store->signing, reader->sql, SQL_READ, &tree);
    tree_require_extends(&tree, &latest);
    return signing_commit(&reader->store->signing, &tree, head, note, error);
}

static const char leaf_query[] = "SELECT " LEAF_COLUMNS " FROM leaves WHERE leaf = ?1";

struct leaf_lookup {
    struct lookup lookup;
    uint64_t index;
    struct buffer *text;
    bool is_erased;
};

static void take_leaf(void *context, struct sql_values row)
{
    struct leaf_lookup *found = context;
    lookup_take_text(&found->lookup, &row, found->text, &found->index);
}

enum store_status store_leaf(struct store_reader *reader, uint64_t index, struct buffer *text, struct error *error)
{
    struct leaf_lookup found = {.lookup = lookup_begin(reader->sql), .text = text};
    sql_send(reader->sql, leaf_query, SQL_VALUES(sql_integer((int64_t)index)), take_leaf, &found);
    return lookup_end(&found.lookup, error);
}

static void take_latest_verdict(void *context, struct sql_values row)
{
    struct leaf_lookup *found = context;
    struct game_row game;
    if (!take_game_row(found->lookup.sql, &row, &game))
        return;
    take_leaf(found, row);
    struct sql_value body = row_leaf(&row).body;
    found->is_erased = summary_is_erased(body.bytes, body.length);
}

enum store_status store_receipt(struct store_reader *reader, const uint8_t digest[HASH_SIZE], struct buffer *receipt,
                                struct error *error)
{
    size_t length_before = receipt->length;
    struct tree tree;
    struct checkpoint latest = signing_begin(&reader->store->signing, reader->sql, SQL_READ, &tree);
    struct buffer text = {0};
    struct leaf_lookup found = {.lookup = {.sql = reader->sql}, .text = &text};
    sql_send(reader->sql,
             "SELECT " GAME_COLUMNS ", " LEAF_COLUMNS
             " FROM games_now LEFT JOIN leaves ON leaf = verdict WHERE digest = ?1",
             SQL_VALUES(sql_blob(digest, HASH_SIZE)), take_latest_verdict, &found);
    if (tree_require_extends(&tree, &latest) && found.lookup.is_found)
        tree_prove(&tree, &text, found.index, receipt);
    enum store_status status = signing_commit(&reader->store->signing, &tree, NULL, receipt, error);
    buffer_free(&text);
    if (status == STORE_OK && !found.lookup.is_found)
        status = STORE_NOT_FOUND;
    if (status == STORE_OK && found.is_erased)
        status = STORE_ERASED;
    if (status != STORE_OK)
        buffer_resize(receipt, length_before);
    return status;
}

static void check_record(void *sql, struct sql_values row)
{
    struct game_row game;
    struct sql_value packed;
    if (take_game_row(sql, &row, &game))
        take_record(sql, &row, &game, &packed);
}

static void require_record(struct sql *sql, const struct buffer *text)
{
    struct leaf leaf;
    if (leaf_parse(text->data, text->length, &leaf, &(struct error){0}) && leaf.kind == LEAF_VERDICT)
        sql_send(sql,
                 "SELECT " GAME_COLUMNS ", " RECORD_COLUMNS
                 " FROM games_now LEFT JOIN records USING (game) WHERE digest = ?1",
                 SQL_VALUES(sql_blob(leaf.verdict.digest, HASH_SIZE)), check_record, sql);
}

/* The leaves are asked for together, so that a run of them takes one round trip. */
enum { LEAVES_PER_RUN = 256 };

static void check_run(struct tree *tree, const uint64_t *indexes, size_t count, enum leaf_check_depth depth)
{
    struct buffer texts[LEAVES_PER_RUN] = {0};
    struct leaf_lookup *found = allocate(count, sizeof *found);
    for (size_t i = 0; i < count; i++) {
        found[i].lookup.sql = tree->sql;
        found[i].text = &texts[i];
        sql_send(tree->sql, leaf_query, SQL_VALUES(sql_integer((int64_t)indexes[i])), take_leaf, &found[i]);
    }
    bool is_sound = sql_wait(tree->sql);
    for (size_t i = 0; i < count; i++) {
        if (is_sound)
            is_sound = tree_require_leaf(tree, &texts[i], indexes[i]);
        if (is_sound && depth == WITH_RECORDS)
            require_record(tree->sql, &texts[i]);
        buffer_free(&texts[i]);
    }
    free(found);
}

enum store_status store_check_leaves(struct store_reader *reader, const uint64_t *indexes, size_t count,
                                     enum leaf_check_depth depth, struct error *error)
{
    struct tree tree;
    struct checkpoint latest = signing_begin(&reader->store->signing, reader->sql, SQL_READ, &tree);
    tree_require_extends(&tree, &latest);
    for (size_t done = 0; done < count && sql_wait(reader->sql); done += LEAVES_PER_RUN)
        check_run(&tree, indexes + done, count - done < LEAVES_PER_RUN ? count - done : LEAVES_PER_RUN, depth);
    enum store_status status = sql_commit(reader->sql, error);
    tree_close(&tree);
    return status;
}

enum store_status store_last_status(const struct store_reader *reader)
{
    return sql_status(reader->sql);
}

struct merkle *store_tree(struct store_reader *reader, uint64_t size)
{
    return merkle_open(tree_storage(reader->sql), size);
}
