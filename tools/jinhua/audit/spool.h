/*
 * Files may repeat a game, or hold both halves of a conflict far apart. So measured games wait in temporary files
 * until all have been seen, and memory does not grow with their number.
 */
#ifndef JINHUA_TOOL_AUDIT_SPOOL_H
#define JINHUA_TOOL_AUDIT_SPOOL_H

#include <stdio.h>

#include "audit/audit.h"

struct spool {
    FILE *games, *keys;
    uint64_t game_bytes, key_count;
};

/* The files are made in $TMPDIR, and have no name. The spool is closed whether or not this succeeds. */
bool spool_open(struct spool *spool, struct error *error);
void spool_close(struct spool *spool);

/* Appends what spool_add needs of a record, or nothing. It may run on many threads at once. */
void spool_prepare(struct audit *audit, const struct record *record, const struct verdict *verdict, struct buffer *out);

/* False if it could not be written; spool_enter_all then says why. */
bool spool_add(struct spool *spool, const char *prepared, size_t length);

/* Enters each game once, and says which are in conflict. */
bool spool_enter_all(struct spool *spool, struct audit *audit, struct error *error);

#endif
