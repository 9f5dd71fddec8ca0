/* A proof that the ledger only grew between two sizes, as JSON: {"from": 5, "to": 8, "proof": [base64]}. */
#ifndef JINHUA_LEDGER_GROWTH_H
#define JINHUA_LEDGER_GROWTH_H

#include "ledger/merkle.h"
#include "ledger/note.h"

enum { GROWTH_BYTES_MAX = 16 << 10 };

/* From `old_size` to the tree's size, as one line. */
bool growth_prove(struct buffer *out, struct merkle *tree, uint64_t old_size, struct error *error);

bool growth_check(const char *text, size_t length, const struct checkpoint *older, const struct checkpoint *newer,
                  struct error *error);

#endif
