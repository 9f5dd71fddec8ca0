/* Checking a certified table offline, with nothing but the verifier key. */
#ifndef JINHUA_CERTIFICATE_BUNDLE_CHECK_H
#define JINHUA_CERTIFICATE_BUNDLE_CHECK_H

#include "certificate/bundle_scan.h"
#include "certificate/recount.h"

/* Set the first two, and zero the rest. The caller frees it, after a failure too. */
struct bundle_check {
    const uint8_t *key;
    int threads; /* 0 for one on each core */

    struct bundle_scan scan;
    struct certificate certificate;
    struct table table; /* as it was computed again from the ledger's verdicts */

    /*
     * Set if the only failure is that this engine judges otherwise than the earlier one that the ledger names. What
     * differs is in scan.verdicts.rejudged and in the recounts.
     */
    bool is_rejudged;
    struct recounts recounts;
    struct evidence replayed;    /* owns only its games */
    struct table replayed_table; /* as it would be by this engine's verdicts */
};

/*
 * True only if the bundle has exactly the files of its signed manifest; every record replays to a verdict that is a
 * leaf under the certificate's root, as every ruling and result is; they give the table's three files byte for byte;
 * and the table is itself a leaf of a ledger that grew from that root. It cannot know what was left out: omission.h.
 * A game in scan.unreplayed has no record, so its accounts are the certifier's word, which the caller must weigh.
 */
bool bundle_check_run(struct bundle_check *check, struct source *source, struct error *error);

void bundle_check_free(struct bundle_check *check);

#endif
