/* Walking the games that have a key, newest first, and intersecting such walks. See store/search/index_keys.h. */
#ifndef JINHUA_STORE_SEARCH_POSTINGS_H
#define JINHUA_STORE_SEARCH_POSTINGS_H

#include "store/search/index_keys.h"
#include "store/sql/sql.h"

enum { NO_GAME = -1 };

/* Zero is an empty list. Its holder frees `games`. */
struct game_list {
    int64_t *games;
    size_t count, capacity;
};

void game_list_add(struct game_list *list, int64_t game);

/* The games that have any of the keys, newest first. They are read at once, since the keys may be thousands. */
struct game_list games_with_keys(struct sql *sql, struct key_range keys);

/* The games that pass every filter. Start with `sql` alone, within a transaction. */
struct intersection {
    struct sql *sql;
    struct filter *filters;
    size_t count, capacity;
};

void intersection_add_key(struct intersection *intersection, int64_t key);
void intersection_add_ruled(struct intersection *intersection);

/* The list is newest first, and must outlast the intersection. */
void intersection_add_games(struct intersection *intersection, const struct game_list *list);

/* The games that started in the shortest periods from `first` to `last`. */
void intersection_add_periods(struct intersection *intersection, int64_t first, int64_t last);

/* The newest such game that is not after `most`, or NO_GAME. `most` must not rise from one call to the next. */
int64_t intersection_seek(struct intersection *intersection, int64_t most);

void intersection_free(struct intersection *intersection);

#endif
