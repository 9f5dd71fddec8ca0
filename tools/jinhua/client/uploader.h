/*
 * Sends records to a daemon in batches, several at once, and gives each record's result in input order. `jinhua upload`
 * and `jinhua host` both use it. A record that the daemon finds too large gets a result of its own, and stops no other.
 */
#ifndef JINHUA_TOOL_CLIENT_UPLOADER_H
#define JINHUA_TOOL_CLIENT_UPLOADER_H

#include "client/client.h"
#include "record/reader.h"

enum { BATCH_BYTES = 1 << 20, BATCHES_IN_FLIGHT = 6 };

/* Where a run of whole JSON objects came from. The path and the id must last until the uploader is drained. */
struct piece {
    const char *path;
    const char *id; /* set if the piece is known to be one well-formed record */
    uint64_t line, next_line;
    bool is_first, is_last; /* in its file */
    size_t length;
};

struct upload_result {
    const struct json_value *json; /* as in the daemon's `results` */
    const struct piece *piece;     /* may be NULL, unless every piece has an id or the result is local */
    bool is_local;                 /* it was worded here, for a record that is malformed or too large */
};

struct upload_listener {
    void (*on_result)(void *context, const struct upload_result *result);
    /* The rest of the piece was skipped after broken JSON, and its file goes on in another piece. May be NULL. */
    void (*on_gap)(void *context, const struct piece *piece);
    void *context;
};

struct batch {
    struct buffer text, packed;
    struct piece *pieces;
    size_t count, capacity;
    struct transfer *transfer;
};

struct uploader {
    struct client *client;
    struct upload_listener listener;
    size_t batch_bytes; /* halved whenever the daemon finds a batch too large */
    bool has_failed;    /* `error` says why; nothing more is sent */
    struct error error;
    uint64_t records_in_file; /* the results so far for the file that was last cut into pieces */

    struct batch ring[BATCHES_IN_FLIGHT + 1]; /* the one after those in flight is being filled */
    size_t oldest, in_flight;
};

struct uploader uploader_begin(struct client *client, const struct wording *wording, struct upload_listener listener);

/* The text starts with "{" and ends with "}" or white space, so that a fault in it cannot swallow what follows. */
void uploader_add_text(struct uploader *uploader, const struct piece *piece, const char *text);

/* The same, with the text's compressed frames if it has any, which are sent as they are where that can be. */
void uploader_add_packed(struct uploader *uploader, const struct piece *piece, const char *text,
                         const struct buffer *packed);

/* A record, or a malformed one, that the caller read. `records_before` are those of the file that its reader missed. */
void uploader_add_item(struct uploader *uploader, const char *path, const struct read_item *item,
                       uint64_t records_before);

/* Sends all that was added, and waits for its results. */
void uploader_drain(struct uploader *uploader);

/* Drains it first. */
void uploader_finish(struct uploader *uploader);

#endif
