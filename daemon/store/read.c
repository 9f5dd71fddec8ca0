#include "store/read.h"

#include <stdlib.h>

#include "base/memory.h"
#include "record/pack.h"
#include "store/conflicts.h"
#include "store/handle.h"
#include "store/lookup.h"
#include "store/removal/marker.h"

struct game_lookup {
    struct lookup lookup;
    struct stored_game *game;
    struct game_row row;
};

static void take_game(void *context, struct sql_values row)
{
    struct game_lookup *found = context;
    struct stored_game *game = found->game;
    if (!take_game_row(found->lookup.sql, &row, &found->row))
        return;
    game->received = instant_from_milliseconds(found->row.received);
    game->summary = lookup_take_verdict(&found->lookup, &row, &game->storage, &game->latest);
    if (game->summary)
        memcpy(game->host, game->summary->host, KEY_SIZE);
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
             "SELECT " GAME_COLUMNS ", " LEAF_COLUMNS ", " FACTS_COLUMNS " FROM games_now"
             " LEFT JOIN leaves ON leaf = verdict LEFT JOIN verdicts USING (leaf) WHERE digest = ?1",
             SQL_VALUES(sql_blob(digest, HASH_SIZE)), take_game, &found);
    if (sql_wait(reader->sql) && found.row.is_in_conflict)
        conflicts_list(reader->sql, found.row.game, game->summary->players, &game->conflicts);
    if (found.row.is_ruled)
        sql_send(reader->sql,
                 game->wants_last_ruling_only
                     ? "SELECT " LEAF_COLUMNS
                       " FROM leaves WHERE leaf = (SELECT max(leaf) FROM rulings WHERE game = ?1)"
                     : "SELECT " LEAF_COLUMNS
                       " FROM rulings LEFT JOIN leaves USING (leaf) WHERE game = ?1 ORDER BY rulings.leaf",
                 SQL_VALUES(sql_integer(found.row.game)), take_ruling, &found);
    enum store_status status = lookup_end(&found.lookup, error);
    list_rulings(game);
    return status == STORE_OK && game->summary->erased_seats && !game->takes_erased ? STORE_ERASED : status;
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
    enum store_status removal;
};

static void unpack_record(void *context, struct sql_values row)
{
    struct record_lookup *found = context;
    struct game_row game;
    struct sql_value packed;
    if (!take_game_row(found->lookup.sql, &row, &game) || !take_record(found->lookup.sql, &row, &game, &packed))
        return;
    found->removal = removal_of(packed);
    if (found->removal == STORE_OK)
        lookup_took(&found->lookup, record_unpack(packed.bytes, packed.length, found->record, &found->lookup.error));
}

enum store_status store_record(struct store_reader *reader, const uint8_t digest[HASH_SIZE], struct record *record,
                               struct error *error)
{
    struct record_lookup found = {.lookup = lookup_begin(reader->sql), .record = record};
    sql_send(reader->sql,
             "SELECT " GAME_COLUMNS ", " RECORD_COLUMNS
             " FROM games_now LEFT JOIN records USING (game) WHERE digest = ?1",
             SQL_VALUES(sql_blob(digest, HASH_SIZE)), unpack_record, &found);
    enum store_status status = lookup_end(&found.lookup, error);
    return status == STORE_NOT_FOUND && found.removal != STORE_OK ? found.removal : status;
}
