/* A search's filters: as lists of the index, which offer candidates, and as the test that each of those must pass. */
#ifndef JINHUA_STORE_SEARCH_CRITERIA_H
#define JINHUA_STORE_SEARCH_CRITERIA_H

#include "store/search/postings.h"
#include "store/search/search.h"

struct criteria {
    const struct game_search *search;
    int64_t first_period, last_period; /* the shortest ones that hold `from` and `to` */
    struct nickname nickname;
    struct game_list nicknamed;
};

/* Within a transaction. */
void criteria_open(struct criteria *criteria, struct sql *sql, const struct game_search *search);
void criteria_close(struct criteria *criteria);

/* Adds every filter but that of the dates. */
void criteria_add_lists(const struct criteria *criteria, struct intersection *intersection);

bool criteria_match(const struct criteria *criteria, const struct summary *game, bool is_ruled);

#endif
