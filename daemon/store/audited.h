/* Giving a store's games to an audit, a few at a time, as they stood at one size of the ledger. */
#ifndef JINHUA_STORE_AUDITED_H
#define JINHUA_STORE_AUDITED_H

#include "store/history.h"

struct audit_walk {
    struct audit *audit;
    const struct audit_options *options; /* the audit's */
    uint64_t size;
    int64_t cursor; /* begins as `size`, and is 0 once every game is in */
};

/* Adds the next games. It holds no transaction while it measures them, so the writer's log can always be emptied. */
enum store_status store_audit_more(struct store_reader *reader, struct audit_walk *walk, struct error *error);

#endif
