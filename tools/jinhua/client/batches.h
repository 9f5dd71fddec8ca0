/* Sends text to a daemon in batches, several at once, and reports each record's result in input order. */
#ifndef JINHUA_TOOL_CLIENT_BATCHES_H
#define JINHUA_TOOL_CLIENT_BATCHES_H

#include "client/client.h"
#include "client/replies.h"
#include "common/progress.h"
#include "record/reader.h"

enum { BATCH_BYTES = 1 << 20, BATCHES_IN_FLIGHT = 6 };

/* Where a run of whole JSON objects came from. */
struct piece {
    const char *path;
    uint64_t line, next_line;
    bool is_first, is_last; /* in its file */
    size_t length;
};

struct batch {
    struct buffer text, packed;
    struct piece *pieces;
    size_t count, capacity;
    struct transfer *transfer;
};

/* Start as `{call, client, BATCH_BYTES, isatty(STDOUT_FILENO)}`. */
struct uploader {
    struct call *call;
    struct client *client;
    size_t batch_bytes;
    bool prints_to_terminal;
    struct progress progress;
    bool has_failed; /* call->error says why; nothing more is sent */
    unsigned long long tally[STORED_COUNT], flagged;
    uint64_t records_in_file; /* the results so far for the file that was last cut into pieces */

    struct batch ring[BATCHES_IN_FLIGHT + 1]; /* the one after those in flight is being filled */
    size_t oldest, in_flight;
};

/* The text starts with "{" and ends with "}" or white space, so that a fault in it cannot swallow what follows. */
void uploader_add_text(struct uploader *uploader, const struct piece *piece, const char *text);

/* A record, or a malformed one, that was read here. `records_before` are those of the file that the reader never saw.
 */
void uploader_add_item(struct uploader *uploader, const char *path, const struct read_item *item,
                       uint64_t records_before);

/* Sends all that was added, and waits for its results. */
void uploader_drain(struct uploader *uploader);

/* Drains it first. */
void uploader_finish(struct uploader *uploader);

#endif
