/* What becomes of finished games, on threads of their own, so that no disk or daemon holds up play. */
#ifndef JINHUA_TOOL_HOST_ARCHIVE_H
#define JINHUA_TOOL_HOST_ARCHIVE_H

#include <stdatomic.h>

#include "client/client.h"
#include "host/folder.h"
#include "host/queue.h"

/* Start with the members above the queues set. */
struct record_archive {
    const struct host_folder *folder;
    const struct wording *wording;
    struct client *client; /* NULL if nothing is uploaded */
    int64_t keep_days;     /* 0 for ever */
    const char *prune_to;  /* or NULL */

    struct queue records; /* in: each a struct record, whose entries the archive frees */
    struct queue stored;  /* out: each stored record's id and its `finished` line, both ending in NUL */
    struct queue replies; /* out: lines for the game server */
    struct queue outbox;  /* holds nothing, but wakes the uploader */
    struct queue alarm;   /* holds nothing, but wakes the pruner to stop it */
    atomic_bool is_stopping;
    pthread_t writer, uploader, pruner;
};

bool record_archive_start(struct record_archive *archive, struct error *error);

/*
 * Stores what is waiting, and gives the uploader a few seconds more. False if it is still waiting for the daemon: then
 * nothing that it uses may be freed. What is not stored is still in the journal, and what is not sent in the outbox.
 */
bool record_archive_stop(struct record_archive *archive);
void record_archive_free(struct record_archive *archive);

/* For upload.c. `line` is from reply_begin, with `text` as its buffer, which is freed. */
void record_archive_reply(struct record_archive *archive, struct json_writer *line, struct buffer *text);
void record_archive_report_failure(struct record_archive *archive, const char *code, const char *id,
                                   const char *reason);

/* The uploader's thread. */
void *upload_outbox(void *context);

#endif
