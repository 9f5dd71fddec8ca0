/* What a table is made from: verdicts, rulings, results and directives, each with its place in the ledger. */
#ifndef JINHUA_STANDINGS_EVIDENCE_H
#define JINHUA_STANDINGS_EVIDENCE_H

#include "ledger/leaf.h"

struct game_evidence {
    uint64_t index;
    struct summary summary;
};

struct ruling_evidence {
    uint64_t index;
    uint8_t hash[HASH_SIZE]; /* the leaf's */
    struct ruling ruling;
};

struct result_evidence {
    uint64_t index;
    uint8_t hash[HASH_SIZE];
    struct result result;
};

struct directive_evidence {
    uint64_t index;
    uint8_t hash[HASH_SIZE];
    struct directive directive;
};

/*
 * Zero is empty. For an event, a store adds from one snapshot and in any order: the latest verdict of each of its
 * games and of each game in conflict with one, once each; every ruling on its games; and its results and directives.
 */
struct evidence {
    struct game_evidence *games;
    size_t game_count, game_capacity;
    struct ruling_evidence *rulings;
    size_t ruling_count, ruling_capacity;
    struct result_evidence *results;
    size_t result_count, result_capacity;
    struct directive_evidence *directives;
    size_t directive_count, directive_capacity;
    struct evidence_block *blocks;

    /* Only a bundle gives these: the digests of games that conflict with one that it withholds, one after another. */
    struct buffer withheld_against;
};

/* Both copy what they are given. evidence_add_leaf takes the text of a ruling, result or directive. */
bool evidence_add_summary(struct evidence *evidence, uint64_t index, const void *blob, size_t length,
                          struct error *error);
bool evidence_add_leaf(struct evidence *evidence, uint64_t index, const char *text, size_t length, struct error *error);

void evidence_free(struct evidence *evidence);

#endif
