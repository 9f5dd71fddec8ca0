/* What the steps of table_make share. table.c takes them in order. */
#ifndef JINHUA_STANDINGS_MAKING_H
#define JINHUA_STANDINGS_MAKING_H

#include "standings/accounts.h"
#include "standings/attestations.h"
#include "standings/candidates.h"

struct work {
    const struct evidence *evidence;
    const struct table_options *options;
    const struct trust *trust;
    struct table *table;
    struct candidate *candidates; /* as many as the evidence has games */
    struct attestations attestations;
    bool *has_signed_namesake;  /* for each of the event's results that is the first with its id */
    struct spellings spellings; /* of the results' accounts */
};

void gather_spellings(struct work *work);

/* As rules_describe gives them, for the caller to free. */
char *event_rules(const struct work *work);

/* The signed games come first, since how they are treated decides whether a result counts. */
void list_signed_games(struct work *work);
void list_attested_games(struct work *work);

struct table_game game_of(const struct candidate *candidate);

/* Compares two of struct table_game, by start and then by id. */
int games_in_order(const void *first, const void *second);

#endif
