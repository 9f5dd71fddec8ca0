/* A receipt is a C2SP tlog-proof that carries its leaf. */
#ifndef JINHUA_LEDGER_RECEIPT_H
#define JINHUA_LEDGER_RECEIPT_H

#include "ledger/leaf.h"
#include "ledger/merkle.h"
#include "ledger/note.h"

#define RECEIPT_FORMAT "c2sp.org/tlog-proof@v1"

enum { RECEIPT_BYTES_MAX = 1 << 20 };

/* All of a receipt but its checkpoint: append the signed one for the tree that gave the proof. */
bool receipt_prove(struct buffer *out, const char *leaf, size_t length, uint64_t index, struct merkle *tree,
                   struct error *error);

/* Start from zero, and free it after the last use. Receipts opened in turn have a shared checkpoint checked once. */
struct receipt {
    bool takes_stand_ins; /* the caller's to set; the proof then says nothing of such a text. See ledger/erasure.h */
    struct leaf leaf;
    char text[STAND_IN_EXTRA + LEAF_MAX + 1]; /* the leaf as it was hashed */
    uint64_t index;
    uint8_t hash[HASH_SIZE];
    struct checkpoint checkpoint;
    struct buffer checked_note;
};

/* Checks the signature and the proof, and reads the leaf. Use one key with one `receipt`. */
bool receipt_open(const char *bytes, size_t length, const uint8_t key[KEY_SIZE], struct receipt *receipt,
                  struct error *error);
void receipt_free(struct receipt *receipt);

/* The length of the first of several receipts that stand one after another. */
size_t receipt_length(const char *bytes, size_t length);

#endif
