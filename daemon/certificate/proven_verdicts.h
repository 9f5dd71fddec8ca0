/* The verdicts that a bundle's proofs give, held against those that its records really give. */
#ifndef JINHUA_CERTIFICATE_PROVEN_VERDICTS_H
#define JINHUA_CERTIFICATE_PROVEN_VERDICTS_H

#include "ledger/receipt.h"
#include "standings/evidence.h"

/* A game that an earlier engine judged, and to which this one gives another status, other findings or other points. */
struct rejudged_game {
    size_t place; /* among the evidence's games, which has the ledger's verdict */
    struct summary replayed;
};

/* Zero is an empty list. */
struct proven_verdicts {
    struct proven_verdict *items;
    size_t count, capacity;
    struct rejudged_game *rejudged; /* in order of digest */
    size_t rejudged_count, rejudged_capacity;
};

/* Takes an opened receipt for a verdict. */
void proven_verdicts_add(struct proven_verdicts *verdicts, const struct receipt *receipt);

/*
 * Requires one record for each verdict and no other, and gives each game its leaf's index and all that the leaf says.
 * A verdict that differs from the replay fails, unless an earlier engine reached it: then it is listed as rejudged.
 */
bool proven_verdicts_match(struct proven_verdicts *verdicts, struct evidence *evidence, struct error *error);

void proven_verdicts_free(struct proven_verdicts *verdicts);

/* Whether this engine is a correction of that revision. Any other number excuses nothing. */
bool is_earlier_engine(uint32_t revision);

#endif
