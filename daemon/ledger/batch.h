/* One of a bundle's files of records or of proofs, checked apart from the rest so that any thread can do it. */
#ifndef JINHUA_LEDGER_BATCH_H
#define JINHUA_LEDGER_BATCH_H

#include "ledger/note.h"

struct batch_item {
    uint64_t index; /* a leaf's */
    size_t offset, length;
};

struct batch {
    char *name;
    bool has_records;
    struct buffer content;
    const uint8_t *key;

    /* What batch_run finds. Items are records' summaries, or proven leaves' texts; they lie in `found`. */
    bool failed;
    struct error error;
    uint8_t hash[HASH_SIZE];
    struct checkpoint checkpoint; /* that all its proofs share */
    struct buffer found;
    struct batch_item *items;
    size_t item_count, item_capacity;
};

/* Frees the content when it is done with it. */
void batch_run(struct batch *batch);
void batch_free(struct batch *batch);

#endif
