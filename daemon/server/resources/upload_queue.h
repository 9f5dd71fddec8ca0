/*
 * An upload's items between their reading and their judging, first in, first out. They wait in their packed form, which
 * for real games is smaller than the compressed body was. The newest is packed only when another follows it, so an
 * upload of one game is neither packed nor copied.
 */
#ifndef JINHUA_SERVER_RESOURCES_UPLOAD_QUEUE_H
#define JINHUA_SERVER_RESOURCES_UPLOAD_QUEUE_H

#include "record/reader.h"
#include "verify/verdict.h"

struct upload_item {
    struct read_item read;
    struct verdict verdict; /* of a record, as far as its replay has made it */
};

/* Zero is an empty queue. Add all items before taking any. */
struct upload_queue {
    struct evbuffer *packed;
    bool has_newest;
    struct upload_item item; /* the newest, and later the one last taken; it points into the next three */
    struct record record;
    struct buffer id, problem;
    struct buffer scratch;
};

/* Takes the item's record and the verdict, and leaves used ones in their place. A malformed item has no verdict. */
void upload_queue_add(struct upload_queue *queue, const struct read_item *item, struct verdict *verdict);

/* Packs the newest item too, and frees the room that it took. */
void upload_queue_compact(struct upload_queue *queue);

/* The oldest item, which lasts until the next call. There must be one. NULL if it does not unpack. */
struct upload_item *upload_queue_take(struct upload_queue *queue, struct error *error);

/* The memory of the packed items. */
size_t upload_queue_size(const struct upload_queue *queue);

void upload_queue_free(struct upload_queue *queue);

#endif
