/*
 * Acting only on what was shown. A table's state is written as "412-9f86d081884c7d65": the ledger's size when it was
 * made, from which it can be made again, and a hash of what it counts, which other events' entries leave alone.
 */
#ifndef JINHUA_SERVER_RESOURCES_SHOWN_H
#define JINHUA_SERVER_RESOURCES_SHOWN_H

#include "server/resources/refereeing.h"

struct table_state {
    char text[sizeof "18446744073709551615-0123456789abcdef"];
};

struct table_state table_state_of(const struct current_table *current);

/* The parameter `shown`: a state, or only its size. `text` is NULL if the request has none. */
struct shown {
    const char *text;
    uint64_t size;
};

/* As the other request_ functions do, these two have replied if they give false. */
bool request_shown(struct request *request, struct shown *shown);

/* The table with the options of `now`, when the ledger had the size that was shown. The caller frees it either way. */
bool request_table_then(struct request *request, const struct shown *shown, const struct current_table *now,
                        struct current_table *then);

bool was_shown(const struct shown *shown, const struct current_table *current);

/* An object with the present state, and the rows of standings and games that only one of the two tables has. */
void write_changes(struct buffer *out, const struct current_table *then, const struct current_table *now);

#endif
