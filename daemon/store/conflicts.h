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

#endif
