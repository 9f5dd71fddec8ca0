#include "store/search/index_rows.h"

#include <stdlib.h>

#include "base/memory.h"

enum { KEYS_PER_INSERT = 8, GAMES_PER_QUERY = 1000 };

/*
 * A statement costs more than a row, so each takes several keys, and the last one repeats a key to fill up. OR FAIL
 * spares SQLite a journal for undoing this one statement; any failure ends the whole transaction anyway.
 */
void index_enter(struct sql *sql, int64_t game, const struct game_keys *keys)
{
    for (size_t first = 0; first < keys->count; first += KEYS_PER_INSERT) {
        struct sql_value values[1 + KEYS_PER_INSERT] = {sql_integer(game)};
        for (size_t i = 0; i < KEYS_PER_INSERT; i++)
            values[1 + i] = sql_integer(keys->items[first + i < keys->count ? first + i : first]);
        sql_send(sql,
                 "INSERT OR FAIL INTO index_keys (game, key) VALUES (?1, ?2), (?1, ?3), (?1, ?4), (?1, ?5),"
                 " (?1, ?6), (?1, ?7), (?1, ?8), (?1, ?9) ON CONFLICT DO NOTHING",
                 (struct sql_values){.items = values, .count = COUNT_OF(values)}, NULL, NULL);
    }
}

void index_remove(struct sql *sql, int64_t game, const struct game_keys *keys)
{
    for (size_t i = 0; i < keys->count; i++)
        sql_send(sql, "DELETE FROM index_keys WHERE key = ?1 AND game = ?2",
                 SQL_VALUES(sql_integer(keys->items[i]), sql_integer(game)), NULL, NULL);
}

/* A visit must not use its connection, so the games of one query are held here until it has ended. */
struct held_games {
    int64_t games[GAMES_PER_QUERY];
    struct game_keys keys[GAMES_PER_QUERY];
    size_t count;
};

/* A damaged verdict gets no keys. It must not keep the other games from being served, and fsck names it. */
static void hold_game(void *context, struct sql_values row)
{
    struct held_games *held = context;
    held->games[held->count] = row_integer(&row);
    struct sql_value body = row_value(&row);
    struct summary summary;
    struct error ignored = {0};
    bool is_sound = summary_unpack(body.bytes, body.length, &summary, &ignored);
    held->keys[held->count++] = is_sound ? game_keys_of(&summary) : (struct game_keys){0};
}

void index_fill(struct sql *sql)
{
    struct held_games *held = allocate(1, sizeof *held);
    int64_t next = 0;
    do {
        held->count = 0;
        sql_send(sql,
                 "SELECT game, body FROM games_now JOIN leaves ON leaf = verdict"
                 " WHERE game >= ?1 ORDER BY game LIMIT ?2",
                 SQL_VALUES(sql_integer(next), sql_integer(GAMES_PER_QUERY)), hold_game, held);
        sql_wait(sql);
        for (size_t i = 0; i < held->count; i++) {
            index_enter(sql, held->games[i], &held->keys[i]);
            next = held->games[i] + 1;
        }
    } while (held->count == GAMES_PER_QUERY);
    free(held);
}
