/* Erasing an account. The tree keeps every hash, and gains leaves that say which rows were changed. */
#ifndef JINHUA_STORE_REMOVAL_ERASE_H
#define JINHUA_STORE_REMOVAL_ERASE_H

#include "store/read.h"
#include "store/removal/doubts.h"
#include "store/removal/traces.h"

enum table_choice { TABLES_UNDECIDED, TABLES_KEPT, TABLES_WITHDRAWN };

/* Only the first two are a success. */
enum erasure_outcome { ERASURE_SHOWN, ERASURE_DONE, ERASURE_NEEDS_HOST, ERASURE_NEEDS_CHOICE, ERASURE_NEEDS_REFEREE };

/* Start from zero. It points into itself, so it is never copied. */
struct erasing {
    const char *account, *reason;
    struct trust hosts;
    bool is_confirmed;
    struct digests withdrawn; /* tables */
    enum table_choice other_tables;

    enum erasure_outcome outcome;
    struct doubt doubt;
    struct traces traces;
    uint64_t note_count, roster_count;
    struct buffer *receipts; /* for the erasure's leaves */
    size_t receipt_count;
};

/* All or nothing, in one transaction on a connection of its own. The old bytes stay in free space until store_sweep. */
enum store_status store_erase(struct store_reader *reader, struct erasing *erasing, struct error *error);
void erasing_free(struct erasing *erasing);

/* As sql_sweep. */
enum store_status store_sweep(const struct store *store, struct error *error);

/* Appends a leaf's body as the table at this leaf knew it, and gives the first erasure that changed it, or -1. */
enum store_status store_remains(struct store_reader *reader, uint64_t table, uint64_t index, struct buffer *body,
                                int64_t *erasure, struct error *error);

#endif
