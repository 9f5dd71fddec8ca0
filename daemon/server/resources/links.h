/* Published links. Each is a row of the annex: {link, event, time}, with `table` (an id) or `standings` (options). */
#ifndef JINHUA_SERVER_RESOURCES_LINKS_H
#define JINHUA_SERVER_RESOURCES_LINKS_H

#include "server/request.h"

/* Finds the link that the argument names, as the one row; 404 if there is none. The caller frees either way. */
bool request_link(struct request *request, struct annex_rows *rows);

/* The link to a certified table among the rows, or NULL. */
const struct annex_row *link_to_table(const struct annex_rows *rows, const uint8_t id[HASH_SIZE]);

#endif
