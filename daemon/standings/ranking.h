/* The last step of table_make: from games and their treatments to ranked rows. */
#ifndef JINHUA_STANDINGS_RANKING_H
#define JINHUA_STANDINGS_RANKING_H

#include "standings/table.h"

/* Fills in the standings. Fails if an account's points pass what JSON holds exactly. */
bool standings_make(struct table *table, struct error *error);

#endif
