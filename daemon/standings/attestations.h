/* An event's attested results by id and round, and what each of them replaces. */
#ifndef JINHUA_STANDINGS_ATTESTATIONS_H
#define JINHUA_STANDINGS_ATTESTATIONS_H

#include "standings/candidates.h"

/* Every result that was attested under one id in one round, and is still of that game. */
struct attestation {
    const char *id;
    int round;
    const struct result_evidence **versions; /* oldest first */
    size_t count;
    uint64_t replaces_below; /* the greatest among them */
    bool outruled;           /* table_make's mark */
};

struct attestations {
    struct attestation *items; /* in order of id and round */
    size_t count;
    const struct result_evidence **results; /* what the versions are part of */
    const struct result_evidence **all;     /* in the same order, with those that were withdrawn or moved to a round */
    size_t all_count;
    struct directives directives; /* the event's */
};

struct attestations attestations_gather(const struct evidence *evidence, const char *event);
void attestations_free(struct attestations *attestations);

/* NULL if no result stands with the id in the round. */
struct attestation *attestation_in(const struct attestations *attestations, const char *id, int round);

/*
 * Whether a result with a signed game's id contends with it. A host's ids do not start again with each round, so it
 * does unless it names another round, or the game is in no round and has other accounts.
 */
bool result_concerns(const struct attestations *attestations, const struct result *result, const struct summary *game);

/* The results that concern a signed game, by preference those between its accounts; or NULL. */
struct attestation *attestation_of(const struct attestations *attestations, const struct summary *game);

/* The place in `all` of the first result with the id or, if there is none, with a later one. */
size_t first_result_with(const struct attestations *attestations, const char *id);

const struct result *attestation_latest(const struct attestation *attestation);

/* Whether one is a correction of the other: they have the same accounts and start. */
bool results_are_of_one_game(const struct result *a, const struct result *b);

/* Whether no later result has corrected this version, or was told to replace it. */
bool attestation_keeps(const struct attestation *attestation, size_t version);

/* Whether a result was told to replace this signed game, after its latest verdict and any ruling on it. */
bool attestation_overrides(const struct attestation *attestation, const struct candidate *candidate);

#endif
