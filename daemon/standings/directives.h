/* An event's directives, and which of them stand. */
#ifndef JINHUA_STANDINGS_DIRECTIVES_H
#define JINHUA_STANDINGS_DIRECTIVES_H

#include "standings/evidence.h"

/* A later disqualification of one account, or later times for one round, replace the earlier for good. */
enum directive_state { DIRECTIVE_STANDS, DIRECTIVE_REPLACED, DIRECTIVE_WITHDRAWN };

struct listed_directive {
    const struct directive_evidence *entry;
    enum directive_state state;
};

/* Zero is empty. It points into the evidence. */
struct directives {
    struct listed_directive *items; /* oldest first */
    size_t count;
    const struct directive_evidence **by_subject; /* in order of kind, subject and age */
    const struct directive **rounds;              /* those that stand, in order of time */
    size_t round_count;
};

struct directives directives_gather(const struct evidence *evidence, const char *event);
void directives_free(struct directives *directives);

/* The directive at this index of the ledger, or NULL. */
struct listed_directive *directive_at(const struct directives *directives, uint64_t index);

/* The round whose times hold the instant, or NO_ROUND. */
int round_at(const struct directives *directives, struct instant started);

/* The account's disqualification that stands, or NULL. */
const struct directive *disqualification_of(const struct directives *directives, const char *account);

bool is_withdrawn(const struct directives *directives, const struct result_evidence *result);

#endif
