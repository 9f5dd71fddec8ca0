#include "store/read.h"

#include <stdlib.h>

#include "base/memory.h"
#include "record/pack.h"
#include "store/conflicts.h"
#include "store/handle.h"
#include "store/lookup.h"

struct game_lookup {
    struct lookup lookup;
    struct stored_game *game;
    int64_t leaf;
    bool is_in_conflict, is_ruled;
};

static void take_game(void *context, struct sql_values row)
{
    struct game_lookup *found = context;
    found->leaf = row_integer(&row);
    found->game->received = instant_from_milliseconds(row_integer(&row));
    found->is_in_conflict = row_integer(&row);
    found->is_ruled = row_integer(&row);
    lookup_take_evidence(&found->lookup, &row, &found->game->storage);
    if (!found->game->storage.game_count)
        return;
    found->game->summary = &found->game->storage.games[0].summary;
    memcpy(found->game->host, found->game->summary->host, KEY_SIZE);
    struct sql_value facts = row_value(&row);
    lookup_took(&found->lookup,
                stored_verdict_read(&found->game->latest, facts.bytes, facts.length, &found->lookup.error));
}

static void take_ruling(void *context, struct sql_values row)
{
    struct game_lookup *found = context;
    lookup_take_evidence(&found->lookup, &row, &found->game->storage);
}

static void list_rulings(struct stored_game *game)
{
    game->ruling_count = game->storage.ruling_count;
    if (game->ruling_count)
        game->rulings = grow(game->rulings, &game->ruling_capacity, game->ruling_count, sizeof *game->rulings);
    for (size_t i = 0; i < game->ruling_count; i++)
        game->rulings[i] = game->storage.rulings[i].ruling;
}

enum store_status store_game(struct store_reader *reader, const uint8_t digest[HASH_SIZE], struct stored_game *game,
                             struct error *error)
{
    game->conflicts.count = 0;
    game->conflicts.total = 0;
    evidence_free(&game->storage);
    game->storage = (struct evidence){0};

    struct game_lookup found = {.lookup = lookup_begin(reader->sql), .game = game};
    sql_send(reader->sql,
             "SELECT game, received, is_in_conflict, is_ruled, leaf, kind, body, facts"
             " FROM games_now JOIN leaves ON leaf = verdict JOIN verdicts USING (leaf) WHERE digest = ?1",
             SQL_VALUES(sql_blob(digest, HASH_SIZE)), take_game, &found);
    if (sql_wait(reader->sql) && found.is_in_conflict && game->storage.game_count)
        conflicts_list(reader->sql, found.leaf, game->summary->players, &game->conflicts);
    if (found.is_ruled)
        sql_send(
            reader->sql,
            game->wants_last_ruling_only
                ? "SELECT leaf, kind, body FROM leaves WHERE leaf = (SELECT max(leaf) FROM rulings WHERE game = ?1)"
                : "SELECT leaf, kind, body FROM rulings JOIN leaves USING (leaf) WHERE game = ?1 ORDER BY 1",
            SQL_VALUES(sql_integer(found.leaf)), take_ruling, &found);
    enum store_status status = lookup_end(&found.lookup, error);
    list_rulings(game);
    return status;
}

void stored_game_free(struct stored_game *game)
{
    stored_verdict_free(&game->latest);
    free(game->conflicts.items);
    free(game->rulings);
    evidence_free(&game->storage);
    *game = (struct stored_game){0};
}

struct record_lookup {
    struct lookup lookup;
    struct record *record;
};

static void take_record(void *context, struct sql_values row)
{
    struct record_lookup *found = context;
    struct sql_value packed = row_value(&row);
    lookup_took(&found->lookup, record_unpack(packed.bytes, packed.length, found->record, &found->lookup.error));
}

enum store_status store_record(struct store_reader *reader, const uint8_t digest[HASH_SIZE], struct record *record,
                               struct error *error)
{
    struct record_lookup found = {.lookup = lookup_begin(reader->sql), .record = record};
    sql_send(reader->sql, "SELECT packed FROM games JOIN records USING (game) WHERE digest = ?1",
             SQL_VALUES(sql_blob(digest, HASH_SIZE)), take_record, &found);
    return lookup_end(&found.lookup, error);
}
