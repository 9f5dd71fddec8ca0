/* The step of table_make that gives games their rounds, and sets aside those that rounds or disqualifications take out.
 */
#ifndef JINHUA_STANDINGS_DIRECTING_H
#define JINHUA_STANDINGS_DIRECTING_H

#include "standings/table.h"

/* The games must be in their final places, since one may come to point into itself. */
void direct_games(struct table *table);

#endif
