/* The part of a table's games and results that a reply lists. The standings are always those of all. */
#ifndef JINHUA_SERVER_RESOURCES_SELECTION_H
#define JINHUA_SERVER_RESOURCES_SELECTION_H

#include "standings/table.h"

/* Zero selects everything. */
struct selection {
    bool only_held, only_refereed;
    const char *account;
    size_t latest_results; /* if not 0, earlier results are left out, except those that share a held game's id */
};

/* A copy that points into the table, and has only its lists of games and results for itself. */
struct table table_select(const struct table *table, const struct selection *selection);
void selected_table_free(struct table *part);

#endif
