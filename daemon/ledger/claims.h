/* The verdicts that a bundle's proofs claim, held against those that its records really give. */
#ifndef JINHUA_LEDGER_CLAIMS_H
#define JINHUA_LEDGER_CLAIMS_H

#include "ledger/evidence.h"
#include "ledger/receipt.h"

/* Zero is an empty list. */
struct claims {
    struct claim *items;
    size_t count, capacity;
    uint64_t other_engine; /* a revision that reached one of them and is not this one, or 0 */
};

/* Takes an opened receipt for a verdict. */
void claims_add(struct claims *claims, const struct receipt *receipt);

/* Requires one record for each claim and no other, with the same verdict, and gives each game its leaf's index. */
bool claims_match(struct claims *claims, struct evidence *evidence, struct error *error);

void claims_free(struct claims *claims);

#endif
