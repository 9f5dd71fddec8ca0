/* The first step of table_make: which signed games are in scope, in conflict and ruled. */
#ifndef JINHUA_STANDINGS_CANDIDATES_H
#define JINHUA_STANDINGS_CANDIDATES_H

#include "standings/table.h"

struct candidate {
    const struct game_evidence *game;
    const struct ruling_evidence *ruling; /* the one that stands, or NULL */
    bool in_event, in_scope, in_conflict, outruled;
    bool bears; /* it is in scope, or conflicts with a game that is and has its accounts */
    bool has_withheld_conflict;
};

/* One for each of the evidence's games, for the caller to free. Fills in the table's hosts, and its rulings unsorted.
 */
struct candidate *candidates_gather(const struct evidence *evidence, struct table *table);

/* The same with the whole event in scope, for a caller that makes no table. */
struct candidate *candidates_of_event(const struct evidence *evidence, const char *event);

bool is_ruled_to_count(const struct candidate *candidate);
bool is_excluded(const struct candidate *candidate);

#endif
