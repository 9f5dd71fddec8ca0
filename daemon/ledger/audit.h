/* Checking a certified table offline, with nothing but the verifier key. */
#ifndef JINHUA_LEDGER_AUDIT_H
#define JINHUA_LEDGER_AUDIT_H

#include "ledger/bundle.h"

/* Set the first three, and zero the rest. The caller frees it, after a failure too. */
struct audit {
    const uint8_t *key;
    table_renderer *render;
    int threads;

    struct certificate certificate;
    struct buffer files[TABLE_FILE_COUNT];
    struct evidence evidence;
    struct table table; /* as it was computed again */
};

/*
 * True only if the bundle has exactly the files of its signed manifest; every record replays to a verdict that is a
 * leaf under the certificate's root, as every ruling and result is; they give the table's three files byte for byte;
 * and the table is itself a leaf of a ledger that grew from that root. It cannot know what was left out: omission.h.
 */
bool audit_bundle(struct audit *audit, struct source *source, struct error *error);

/* Requires that audit->files[file] has the hash that audit->certificate gives. */
bool audit_file_hash(const struct audit *audit, enum table_file file, struct error *error);

void audit_free(struct audit *audit);

#endif
