/* The settings and the TLS certificate as one reload read them. Only the loop thread takes and releases one. */
#ifndef JINHUA_SERVER_SETTINGS_H
#define JINHUA_SERVER_SETTINGS_H

#include <openssl/ssl.h>

#include "server/config.h"

struct settings {
    struct config config;
    SSL_CTX *tls; /* NULL for plain HTTP */
    size_t users;
};

/* With one user. NULL on failure. */
struct settings *settings_load(const struct call *call, struct error *error);

struct settings *settings_take(struct settings *settings);

/* Takes NULL too. */
void settings_release(struct settings *settings);

#endif
