/* Looks up the offsets that a table's time zone has at the times on its page. */
#ifndef JINHUA_SERVER_RESOURCES_PAGE_CLOCK_H
#define JINHUA_SERVER_RESOURCES_PAGE_CLOCK_H

#include "standings/table.h"

/* Replaces any clock that the options had, such as that of a table which this one corrects. */
void page_clock_set(struct table_options *options, const struct table *table);

#endif
