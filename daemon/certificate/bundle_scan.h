/* The first half of a check: one pass over a bundle, which replays its records and opens its proofs as they come. */
#ifndef JINHUA_CERTIFICATE_BUNDLE_SCAN_H
#define JINHUA_CERTIFICATE_BUNDLE_SCAN_H

#include "certificate/bundle.h"
#include "certificate/manifest.h"
#include "certificate/proven_verdicts.h"
#include "certificate/unreplayed.h"

/* The files that every bundle has once. The table's three come first. */
enum { KEPT_CERTIFICATE = TABLE_FILE_COUNT, KEPT_RECEIPT, KEPT_CONSISTENCY, KEPT_MANIFEST, KEPT_COUNT };

/* Zero is an empty one. */
struct bundle_scan {
    struct buffer kept[KEPT_COUNT];
    struct file_list files;   /* all but the manifest */
    struct evidence evidence; /* the games as they replay, with no index yet; and the proven rulings and results */
    struct proven_verdicts verdicts;
    struct unreplayed unreplayed;
    uint64_t *leaves; /* the index of every proof */
    size_t leaf_count, leaf_capacity;
    struct checkpoint checkpoint; /* that they all lead to */
};

bool bundle_scan_read(struct bundle_scan *scan, struct source *source, const uint8_t key[KEY_SIZE], int threads,
                      struct error *error);
void bundle_scan_free(struct bundle_scan *scan);

#endif
