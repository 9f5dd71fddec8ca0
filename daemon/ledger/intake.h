/* The first half of an audit: one pass over a bundle, which replays its records and opens its proofs as they come. */
#ifndef JINHUA_LEDGER_INTAKE_H
#define JINHUA_LEDGER_INTAKE_H

#include "ledger/bundle.h"
#include "ledger/claims.h"
#include "ledger/manifest.h"

/* The files that every bundle has once. The table's three come first. */
enum { KEPT_CERTIFICATE = TABLE_FILE_COUNT, KEPT_RECEIPT, KEPT_GROWTH, KEPT_MANIFEST, KEPT_COUNT };

/* Zero is an empty one. */
struct intake {
    struct buffer kept[KEPT_COUNT];
    struct file_list files;   /* all but the manifest */
    struct evidence evidence; /* the games as they replay, with no index yet; and the proven rulings and results */
    struct claims claims;
    uint64_t *leaves; /* the index of every proof */
    size_t leaf_count, leaf_capacity;
    struct checkpoint checkpoint; /* that they all lead to */
};

bool intake_read(struct intake *intake, struct source *source, const uint8_t key[KEY_SIZE], int threads,
                 struct error *error);
void intake_free(struct intake *intake);

#endif
