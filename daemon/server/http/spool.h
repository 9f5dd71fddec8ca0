/*
 * The part of a long reply that its client has not taken yet, first in, first out, in a file with no name. With it the
 * worker can finish at its own pace, however slow the client is.
 */
#ifndef JINHUA_SERVER_HTTP_SPOOL_H
#define JINHUA_SERVER_HTTP_SPOOL_H

#include "base/buffer.h"
#include "server/server.h"

/* Zero is an empty spool. */
struct spool {
    bool is_open;
    int descriptor;
    uint64_t written, taken;
};

/* False if the disk cannot take the piece, or has too little room to spare. The spool is then as it was. */
bool spool_add(struct spool *spool, struct server *server, const struct buffer *piece);

/* Appends the oldest bytes to `piece`. There must be some. */
bool spool_take(struct spool *spool, struct server *server, struct buffer *piece);

/* Leaves it empty. */
void spool_close(struct spool *spool, struct server *server);

#endif
