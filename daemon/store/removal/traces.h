/* Finding all that a store has of one account. It changes nothing, so it serves the preview as well. */
#ifndef JINHUA_STORE_REMOVAL_TRACES_H
#define JINHUA_STORE_REMOVAL_TRACES_H

#include "store/removal/leaf_set.h"
#include "store/removal/person.h"
#include "verify/trust.h"

/* A leaf, with its body as it is and as it will be. */
struct traced_leaf {
    int64_t index, kind;
    int64_t game;   /* a verdict's */
    bool is_latest; /* of that game's verdicts */
    struct buffer before, after;
};

struct traced_table {
    int64_t leaf;
    uint8_t id[HASH_SIZE];
    char event[TEXT_MAX + 1];
    bool certificate_names_person; /* by its roster */
    bool is_withdrawn;             /* the caller's to set */
};

/* Set the first two, and zero the rest. */
struct traces {
    struct person person;
    const struct trust *chosen_hosts; /* whose account it is; with none, every host's */

    struct trust hosts; /* all that have games of such an account */
    struct leaf_set games;
    struct leaf_set own_events, other_events; /* by their index keys, as the chosen hosts and the others have them */
    uint64_t entry_count;                     /* of the leaves that are no verdicts */
    uint64_t labels_naming;                   /* games whose id or event has a mention, which must stay */
    struct traced_leaf *leaves;
    size_t leaf_count, leaf_capacity;
    struct traced_table *tables;
    size_t table_count, table_capacity;
};

/* Within a transaction. It waits. */
void traces_find(struct traces *traces, struct sql *sql);
void traces_free(struct traces *traces);

/* Whether in this event the account is only another host's, and so another person. */
bool is_others_event(struct traces *traces, const char *event);

#endif
