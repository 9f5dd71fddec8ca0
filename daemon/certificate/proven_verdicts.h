/* The verdicts that a bundle's proofs give, held against those that its records really give. */
#ifndef JINHUA_CERTIFICATE_PROVEN_VERDICTS_H
#define JINHUA_CERTIFICATE_PROVEN_VERDICTS_H

#include "ledger/receipt.h"
#include "standings/evidence.h"

/* Zero is an empty list. */
struct proven_verdicts {
    struct proven_verdict *items;
    size_t count, capacity;
    uint64_t other_engine; /* a revision that reached one of them and is not this one, or 0 */
};

/* Takes an opened receipt for a verdict. */
void proven_verdicts_add(struct proven_verdicts *verdicts, const struct receipt *receipt);

/* Requires one record for each verdict and no other, with the same verdict, and gives each game its leaf's index. */
bool proven_verdicts_match(struct proven_verdicts *verdicts, struct evidence *evidence, struct error *error);

void proven_verdicts_free(struct proven_verdicts *verdicts);

#endif
