/* What the readers' queries share: telling "not found" from "damaged", and taking leaves from rows. */
#ifndef JINHUA_STORE_LOOKUP_H
#define JINHUA_STORE_LOOKUP_H

#include "standings/evidence.h"
#include "store/damage.h"
#include "store/stored_verdict.h"

struct lookup {
    struct sql *sql;
    bool is_found;
    struct error error; /* for a visit to use */
};

/* A reading transaction, which ends as STORE_NOT_FOUND unless a row was taken. */
struct lookup lookup_begin(struct sql *sql);
enum store_status lookup_end(struct lookup *lookup, struct error *error);

/* Notes that a row was taken. If it was not sound, the transaction fails with lookup->error. */
bool lookup_took(struct lookup *lookup, bool is_sound);

/* Each takes LEAF_COLUMNS. The last appends the text that is hashed, and gives the index. */
bool lookup_take_summary(struct lookup *lookup, struct sql_values *row, struct summary *summary);
bool lookup_take_evidence(struct lookup *lookup, struct sql_values *row, struct evidence *evidence);
bool lookup_take_text(struct lookup *lookup, struct sql_values *row, struct buffer *text, uint64_t *index);

/*
 * Takes a verdict's LEAF_COLUMNS and FACTS_COLUMNS, and gives its summary, which lies in `storage`; or NULL if they are
 * not sound. An erased game has no facts, and leaves `verdict` as it was.
 */
const struct summary *lookup_take_verdict(struct lookup *lookup, struct sql_values *row, struct evidence *storage,
                                          struct stored_verdict *verdict);

#endif
