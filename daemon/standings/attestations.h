/* An event's attested results by id, and what each of them replaces. */
#ifndef JINHUA_STANDINGS_ATTESTATIONS_H
#define JINHUA_STANDINGS_ATTESTATIONS_H

#include "standings/candidates.h"

/* Every result that was attested under one id. */
struct attestation {
    const char *id;
    const struct result_evidence **versions; /* oldest first */
    size_t count;
    uint64_t replaces_below; /* the greatest among them */
    bool bears, outruled;    /* table_make's marks */
};

struct attestations {
    struct attestation *items; /* in order of id */
    size_t count;
    const struct result_evidence **results; /* what the versions are part of */
};

struct attestations attestations_gather(const struct evidence *evidence, const char *event);
void attestations_free(struct attestations *attestations);

/* NULL if no result has the id. */
struct attestation *attestation_of(const struct attestations *attestations, const char *id);

const struct result *attestation_latest(const struct attestation *attestation);

/* Whether one is a correction of the other: they have the same accounts and start. */
bool results_are_of_one_game(const struct result *a, const struct result *b);

/* Whether no later result has corrected this version, or was told to replace it. */
bool attestation_keeps(const struct attestation *attestation, size_t version);

/* Whether a result was told to replace this signed game, after its latest verdict and any ruling on it. */
bool attestation_overrides(const struct attestation *attestation, const struct candidate *candidate);

#endif
