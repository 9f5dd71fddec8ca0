/* The settings and the TLS certificate as one reload read them. Only the loop thread takes and releases one. */
#ifndef JINHUA_SERVER_SNAPSHOT_H
#define JINHUA_SERVER_SNAPSHOT_H

#include <openssl/ssl.h>

#include "server/config.h"

struct snapshot {
    struct config config;
    SSL_CTX *tls; /* NULL for plain HTTP */
    size_t users;
};

/* With one user. NULL on failure. */
struct snapshot *snapshot_load(const struct call *call, struct error *error);

struct snapshot *snapshot_take(struct snapshot *snapshot);

/* Takes NULL too. */
void snapshot_release(struct snapshot *snapshot);

#endif
