#include "store/history.h"

#include <stdlib.h>

#include "base/memory.h"
#include "standings/candidates.h"
#include "store/handle.h"
#include "store/lookup.h"
#include "store/tables.h"

struct leaf_run {
    struct lookup lookup;
    struct buffer *texts;
    uint64_t count;
};

static void take_text(void *context, struct sql_values row)
{
    struct leaf_run *run = context;
    uint64_t index = 0;
    run->count += lookup_take_text(&run->lookup, &row, run->texts, &index);
    buffer_add(run->texts, "", 1);
}

enum store_status store_leaves(struct store_reader *reader, uint64_t first, uint64_t end, struct buffer *texts,
                               struct error *error)
{
    struct leaf_run run = {.lookup = lookup_begin(reader->sql), .texts = texts};
    sql_send(reader->sql, "SELECT " LEAF_COLUMNS " FROM leaves WHERE leaf >= ?1 AND leaf < ?2 ORDER BY leaf",
             SQL_VALUES(sql_integer((int64_t)first), sql_integer((int64_t)end)), take_text, &run);
    if (sql_wait(reader->sql) && run.count != end - first)
        damage_found(reader->sql, "a leaf is missing from the ledger");
    return sql_commit(reader->sql, error);
}

struct past_lookup {
    struct lookup lookup;
    struct past_game *game;
    struct game_row row;
};

static void take_game(void *context, struct sql_values row)
{
    struct past_lookup *found = context;
    struct past_game *game = found->game;
    if (!take_game_row(found->lookup.sql, &row, &found->row))
        return;
    game->summary = lookup_take_verdict(&found->lookup, &row, &game->storage, &game->stored);
    if (game->summary && !game->summary->erased_seats && !stored_verdict_paid(&game->stored, game->paid))
        damage_found(found->lookup.sql, "a stored verdict is damaged");
}

static void take_ruling(void *context, struct sql_values row)
{
    struct past_lookup *found = context;
    struct evidence *storage = &found->game->storage;
    if (lookup_take_evidence(&found->lookup, &row, storage) && storage->ruling_count)
        found->game->standing.ruling = &storage->rulings[0].ruling;
}

static void ask_for_standing(struct past_lookup *found, struct sql_value size)
{
    struct sql *sql = found->lookup.sql;
    struct sql_values arguments = SQL_VALUES(sql_integer(found->row.game), size);
    if (found->row.is_in_conflict) {
        require_rivals(sql, found->row.game);
        found->game->standing.is_in_conflict =
            sql_ask_integer(sql,
                            "SELECT 1 FROM conflicts AS own CROSS JOIN conflicts AS other WHERE own.game = ?1"
                            " AND other.key = own.key AND other.game <> ?1 AND other.game < ?2 LIMIT 1",
                            arguments, 0);
    }
    if (found->row.is_ruled)
        sql_send(sql,
                 "SELECT " LEAF_COLUMNS " FROM leaves WHERE leaf ="
                 " (SELECT max(leaf) FROM rulings WHERE game = ?1 AND leaf < ?2)",
                 arguments, take_ruling, found);
}

static void weigh_rival(struct past_game *game, const struct candidate *candidate)
{
    static const struct ruling displaced = {.decision = DECISION_EXCLUDE};
    const struct summary *other = &candidate->game->summary;
    struct digests *rivals = &game->rivals;
    if (memcmp(other->digest, game->summary->digest, HASH_SIZE) == 0) {
        if (candidate->outruled)
            game->standing.ruling = &displaced;
    } else if (candidate->ruling && strcmp(other->label.id, game->summary->label.id) == 0) {
        rivals->items = grow(rivals->items, &rivals->capacity, rivals->count + 1, sizeof *rivals->items);
        memcpy(rivals->items[rivals->count++], other->digest, HASH_SIZE);
    }
}

/* Of several games with one id, a table counts only the one that was last ruled to count. */
static enum store_status weigh_rivals(struct store_reader *reader, uint64_t size, struct past_game *game,
                                      struct error *error)
{
    struct evidence evidence = {0};
    enum store_status status = store_rivals(reader, game->summary, size, &evidence, error);
    if (status == STORE_OK) {
        struct candidate *candidates = candidates_of_event(&evidence, game->summary->label.event);
        for (size_t i = 0; i < evidence.game_count; i++)
            weigh_rival(game, &candidates[i]);
        free(candidates);
    }
    evidence_free(&evidence);
    return status;
}

enum store_status store_past_game(struct store_reader *reader, const uint8_t digest[HASH_SIZE], uint64_t size,
                                  struct past_game *game, struct error *error)
{
    evidence_free(&game->storage);
    game->storage = (struct evidence){0};
    game->standing = (struct audit_standing){0};
    game->rivals.count = 0;

    struct past_lookup found = {.lookup = lookup_begin(reader->sql), .game = game};
    struct sql_value limit = sql_integer((int64_t)size);
    sql_send(reader->sql,
             "SELECT " GAME_COLUMNS ", " LEAF_COLUMNS ", " FACTS_COLUMNS " FROM games_now"
             " LEFT JOIN leaves ON leaves.leaf = coalesce((SELECT max(corrections.leaf) FROM corrections"
             " WHERE corrections.game = games_now.game AND corrections.leaf < ?2), games_now.game)"
             " LEFT JOIN verdicts ON verdicts.leaf = leaves.leaf WHERE digest = ?1",
             SQL_VALUES(sql_blob(digest, HASH_SIZE), limit), take_game, &found);
    if (sql_wait(reader->sql) && !found.lookup.is_found)
        damage_found(reader->sql, "the ledger names a game that is missing");
    ask_for_standing(&found, limit);
    enum store_status status = lookup_end(&found.lookup, error);
    if (status == STORE_OK && game->standing.ruling && game->standing.is_in_conflict)
        return weigh_rivals(reader, size, game, error);
    return status;
}

void past_game_free(struct past_game *game)
{
    stored_verdict_free(&game->stored);
    free(game->rivals.items);
    evidence_free(&game->storage);
    *game = (struct past_game){0};
}

uint64_t store_known_size(struct store *store)
{
    pthread_mutex_lock(&store->signing.lock);
    uint64_t size = store->signing.latest.size;
    pthread_mutex_unlock(&store->signing.lock);
    return size;
}
