#include "store/search/index_rows.h"

#include "base/memory.h"

enum { KEYS_PER_INSERT = 9 };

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
                 " (?1, ?6), (?1, ?7), (?1, ?8), (?1, ?9), (?1, ?10) ON CONFLICT DO NOTHING",
                 (struct sql_values){.items = values, .count = COUNT_OF(values)}, NULL, NULL);
    }
}

void index_remove(struct sql *sql, int64_t game, const struct game_keys *keys)
{
    for (size_t i = 0; i < keys->count; i++)
        sql_send(sql, "DELETE FROM index_keys WHERE key = ?1 AND game = ?2",
                 SQL_VALUES(sql_integer(keys->items[i]), sql_integer(game)), NULL, NULL);
}

/* A damaged verdict gets no keys. It must not keep the other games from being served, and fsck names it. */
static void enter_stored_game(struct sql *sql, struct sql_values row)
{
    int64_t game = row_integer(&row);
    struct sql_value body = row_value(&row);
    struct summary summary;
    if (!summary_unpack(body.bytes, body.length, &summary, &(struct error){0}))
        return;
    struct game_keys keys = game_keys_of(&summary);
    index_enter(sql, game, &keys);
}

void index_fill(struct sql *sql)
{
    sql_walk(sql,
             "SELECT game, body FROM games_now JOIN leaves ON leaf = verdict WHERE game > ?1 ORDER BY game LIMIT ?2",
             enter_stored_game);
}
