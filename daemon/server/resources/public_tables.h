/*
 * The live tables that are shown with no token. One is made by one request at a time and kept for the next, so that
 * asking often costs little.
 *
 * While only games are arriving, a large table is kept for ten times as long as it took to make: one that took 0.4
 * seconds may be 4 seconds old, and making it takes a tenth of a core. Whatever a referee enters shows at once.
 */
#ifndef JINHUA_SERVER_RESOURCES_PUBLIC_TABLES_H
#define JINHUA_SERVER_RESOURCES_PUBLIC_TABLES_H

#include "server/resources/refereeing.h"

/* Unless `is_made`, the options give no table. The reason is not for the public: it names the event's hosts. */
typedef void public_table_user(struct request *request, const struct current_table *current, bool is_made,
                               const void *context);

struct public_table_use {
    const uint8_t *digest; /* of a game that the table must know of, or NULL */
    public_table_user *reply;
    const void *context;
};

/* Replies by `use`, or with a problem. The event's settings fill in the options, which the caller frees. */
void reply_from_public_table(struct request *request, struct table_options *options, struct public_table_use use);

/* Frees those that nobody has asked for lately. */
void public_tables_tend(void);

#endif
