/* Walking the games that have a key, newest first, and intersecting such walks. See store/search/index_keys.h. */
#ifndef JINHUA_STORE_SEARCH_POSTINGS_H
#define JINHUA_STORE_SEARCH_POSTINGS_H

#include "store/search/index_keys.h"
#include "store/sql/sql.h"

enum { NO_GAME = -1 };

/* The games that pass every filter. Start with `sql` alone, within a transaction. */
struct intersection {
    struct sql *sql;
    struct filter *filters;
    size_t count, capacity;
};

void intersection_add_key(struct intersection *intersection, int64_t key);

/* The games that started in the shortest periods from `first` to `last`. */
void intersection_add_periods(struct intersection *intersection, int64_t first, int64_t last);

/* The newest such game that is not after `most`, or NO_GAME. `most` must not rise from one call to the next. */
int64_t intersection_seek(struct intersection *intersection, int64_t most);

void intersection_free(struct intersection *intersection);

#endif
