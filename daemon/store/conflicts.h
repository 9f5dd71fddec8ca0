/*
 * A game has two conflict keys at its host: its id, and its fingerprint. `conflict_keys` has the first game with
 * each, and `conflicts` every game of a key that several share. So n games with one key take n rows, not n squared.
 */
#ifndef JINHUA_STORE_CONFLICTS_H
#define JINHUA_STORE_CONFLICTS_H

#include "store/read.h"
#include "store/sql/sql.h"

/* Stored as these numbers, in a key's first byte. */
enum conflict_key_kind { CONFLICT_BY_ID = 0, CONFLICT_BY_FINGERPRINT = 1 };

/* Enters a new game's keys. After the next wait, `*earlier` is how many of them an earlier game has too. */
void conflict_keys_enter(struct sql *sql, const struct summary *summary, int64_t game, int64_t *earlier);

/* For a game with such keys. */
void conflicts_enter(struct sql *sql, const struct summary *summary, int64_t game);

/* After the next wait, the list has the games in conflict with this one: first by id, and the earliest first. */
void conflicts_list(struct sql *sql, int64_t game, const struct player players[SEAT_COUNT],
                    struct conflicts *conflicts);

/* The first game from `start` on that a table lists under a key. */
#define FIRST_IN(table, key, start) "(SELECT min(game) FROM " table " WHERE key = " key " AND game >= " start ")"

/*
 * SQL for the games under a conflict key, from `start` on, that are between the accounts with two index keys. It ends
 * in a condition on the game `at`, to which the caller may add.
 *
 * Any of the three lists may be long, so each step leaps through them in turn, and there are no more steps than the
 * shortest has games. With the accounts' lists 7 8 9 500 and 9 500, and the conflicts 1 to 999, the steps from 1 are 9
 * and 500.
 */
// clang-format off
#define CONFLICTS_BETWEEN(one, other, key, start)                                              \
    "WITH RECURSIVE walk (at) AS (SELECT " start " UNION ALL SELECT "                          \
    FIRST_IN("conflicts", key, FIRST_IN("index_keys", other, FIRST_IN("index_keys", one, "at + 1"))) \
    " FROM walk WHERE at IS NOT NULL) SELECT at AS game FROM walk"                             \
    " WHERE (SELECT count(*) FROM index_keys WHERE key = " one " AND game = at) = 1"           \
    " AND (SELECT count(*) FROM index_keys WHERE key = " other " AND game = at) = 1"
// clang-format on

#endif
