/* Replies that are large and go to phones. */
#ifndef JINHUA_SERVER_COMPRESS_H
#define JINHUA_SERVER_COMPRESS_H

#include "server/request.h"

/* As a 200 reply(), in gzip if the client accepts that. */
void reply_compressed(struct request *request, const char *type, struct buffer *body);

#endif
