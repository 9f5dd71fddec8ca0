/* Checking a certified table offline, with nothing but the verifier key. */
#ifndef JINHUA_LEDGER_AUDIT_H
#define JINHUA_LEDGER_AUDIT_H

#include "ledger/intake.h"

/* Set the first three, and zero the rest. The caller frees it, after a failure too. */
struct audit {
    const uint8_t *key;
    table_renderer *render;
    int threads; /* 0 for one on each core */

    struct intake intake;
    struct certificate certificate;
    struct table table; /* as it was computed again */
};

/*
 * True only if the bundle has exactly the files of its signed manifest; every record replays to a verdict that is a
 * leaf under the certificate's root, as every ruling and result is; they give the table's three files byte for byte;
 * and the table is itself a leaf of a ledger that grew from that root. It cannot know what was left out: omission.h.
 */
bool audit_bundle(struct audit *audit, struct source *source, struct error *error);

void audit_free(struct audit *audit);

#endif
