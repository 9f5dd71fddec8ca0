/* Holding results that a referee wants to enter against what their event has, so that none replaces a game unseen. */
#ifndef JINHUA_STANDINGS_ADMISSION_H
#define JINHUA_STANDINGS_ADMISSION_H

#include "json/value.h"
#include "standings/evidence.h"

/* Either a signed game or a result, with the id of a proposed one. */
struct namesake {
    const struct summary *game;
    const struct result *result;
};

/* A result on its way in. admission_judge fills in the rest, which points into the evidence. */
struct proposal {
    struct result result;
    size_t place; /* in the request */

    bool is_repeat; /* the same stands already */
    struct namesake *replaced;
    size_t replaced_count, replaced_capacity;
    const struct summary *outruled_by; /* a game that a ruling lets count instead */

    /* Either of these refuses it. */
    struct namesake clash;
    const char *doubted, *lookalike; /* one of its accounts, and the event's account that it may be a slip for */
};

/* One request. The caller frees it, after a failure too. */
struct admission {
    struct proposal *proposals; /* in order of event, id, round and place */
    size_t count;
    bool may_replace, are_accounts_distinct;
};

/* Reads the body of POST /v1/results, which the results point into. */
bool admission_read(const struct json_value *document, struct admission *admission, struct error *error);
void admission_free(struct admission *admission);

/*
 * Judges the proposals of one event, which start at `first`, and gives the place after them. The evidence is that
 * event's when the ledger had `size` leaves. A result gets the marks that its leaf needs; one that stands already gets
 * the marks that it has there, so that the store knows it again.
 */
size_t admission_judge(struct admission *admission, size_t first, const struct evidence *evidence, uint64_t size);

/* False for a judged proposal that must be refused. */
bool proposal_check(const struct proposal *proposal, struct error *error);

bool proposal_clashes(const struct proposal *proposal);

void json_put_namesake(struct json_writer *json, struct namesake other);

#endif
