/* Walking through a table's JSON, live or certified and of any version, a row at a time and in bounded memory. */
#ifndef JINHUA_SERVER_RESOURCES_TABLE_ROWS_H
#define JINHUA_SERVER_RESOURCES_TABLE_ROWS_H

#include "ledger/lines.h"
#include "server/request.h"
#include "standings/table.h"

/* Start with `visit` and `context`. A line that is a row comes without its comma, and any other as it is. */
struct table_walk {
    void (*visit)(const struct table_walk *walk, struct span line, bool is_row);
    void *context;
    char section[32]; /* such as "standings"; empty for the opening line */
    struct buffer pending;
};

/* Either a live table, or else the id of a certified one. */
struct table_source {
    const struct table *live;
    uint8_t id[HASH_SIZE];
};

bool request_walk_table(struct request *request, const struct table_source *source, struct table_walk *walk);

bool walk_is_in(const struct table_walk *walk, const char *section);

/* Replies with the table as a workbook. */
void reply_workbook(struct request *request, const struct table_source *source);

#endif
