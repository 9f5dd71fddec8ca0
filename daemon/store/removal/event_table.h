/* An event's table under its stored settings, from which pruning and erasing learn what awaits a referee. */
#ifndef JINHUA_STORE_REMOVAL_EVENT_TABLE_H
#define JINHUA_STORE_REMOVAL_EVENT_TABLE_H

#include "standings/table.h"
#include "store/sql/sql.h"

/* Start from zero. It points into itself, so it is never copied. */
struct event_table {
    struct evidence evidence;
    struct table_options options;
    struct table table;
};

/* Outside any transaction. The caller frees either way. */
enum store_status event_table_read(struct event_table *made, struct sql *sql, const char *event, struct error *error);
void event_table_free(struct event_table *made);

#endif
