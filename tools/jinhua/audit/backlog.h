/*
 * Files may repeat a game, or hold both halves of a conflict far apart. So measured games wait in temporary files
 * until all have been seen, and memory does not grow with their number.
 */
#ifndef JINHUA_TOOL_AUDIT_BACKLOG_H
#define JINHUA_TOOL_AUDIT_BACKLOG_H

#include <stdio.h>

#include "audit/audit.h"

struct backlog {
    FILE *games, *keys;
    uint64_t game_bytes, key_count;
};

/* The files are made in $TMPDIR, and have no name. The backlog is closed whether or not this succeeds. */
bool backlog_open(struct backlog *backlog, struct error *error);
void backlog_close(struct backlog *backlog);

/* Appends what backlog_add needs of a record, or nothing. It may run on many threads at once. */
void backlog_prepare(struct audit *audit, const struct record *record, const struct verdict *verdict,
                     struct buffer *out);

/* False if it could not be written; backlog_enter_all then says why. */
bool backlog_add(struct backlog *backlog, const char *prepared, size_t length);

/* Enters each game once, and says which are in conflict. */
bool backlog_enter_all(struct backlog *backlog, struct audit *audit, struct error *error);

#endif
