/* What becomes of finished games, on threads of their own, so that no disk or daemon holds up play. */
#ifndef JINHUA_TOOL_HOST_DEPOT_H
#define JINHUA_TOOL_HOST_DEPOT_H

#include "client.h"
#include "host_folder.h"
#include "host_queue.h"

/* Start with the first three members set. */
struct depot {
    const struct host_folder *folder;
    const struct wording *wording;
    struct client *client; /* NULL if nothing is uploaded */

    struct queue records; /* in: each a struct record, whose entries the depot frees */
    struct queue stored;  /* out: the ids of records that are on disk, each ending in NUL */
    struct queue replies; /* out: lines for the game server */
    struct queue outbox;  /* holds nothing, but wakes the uploader */
    pthread_t writer, uploader;
};

bool depot_start(struct depot *depot, struct error *error);

/*
 * Stores what is waiting, and gives the uploader a few seconds more. False if it is still waiting for the daemon: then
 * nothing that it uses may be freed. What is not stored is still in the journal, and what is not sent in the outbox.
 */
bool depot_stop(struct depot *depot);
void depot_free(struct depot *depot);

/* For host_upload.c. `line` is from reply_begin, with `text` as its buffer, which is freed. */
void depot_reply(struct depot *depot, struct json_writer *line, struct buffer *text);
void depot_report_failure(struct depot *depot, const char *code, const char *id, const char *reason);

/* The uploader's thread. */
void *upload_outbox(void *context);

#endif
