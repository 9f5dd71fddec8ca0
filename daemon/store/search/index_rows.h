/* Writing the rows of the search index, within a writing transaction. See store/search/index_keys.h. */
#ifndef JINHUA_STORE_SEARCH_INDEX_ROWS_H
#define JINHUA_STORE_SEARCH_INDEX_ROWS_H

#include "store/search/index_keys.h"
#include "store/sql/sql.h"

void index_enter(struct sql *sql, int64_t game, const struct game_keys *keys);
void index_remove(struct sql *sql, int64_t game, const struct game_keys *keys);

/* For a migration: enters every stored game in an empty index. */
void index_fill(struct sql *sql);

#endif
