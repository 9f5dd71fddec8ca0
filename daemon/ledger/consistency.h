/* A proof that the ledger only grew between two sizes, as JSON: {"from": 5, "to": 8, "proof": [base64]}. */
#ifndef JINHUA_LEDGER_CONSISTENCY_H
#define JINHUA_LEDGER_CONSISTENCY_H

#include "ledger/merkle.h"
#include "ledger/note.h"

enum { CONSISTENCY_BYTES_MAX = 16 << 10 };

/* From `old_size` to the tree's size, as one line. */
bool consistency_prove(struct buffer *out, struct merkle *tree, uint64_t old_size, struct error *error);

bool consistency_check(const char *text, size_t length, const struct checkpoint *older, const struct checkpoint *newer,
                       struct error *error);

#endif
