/* What client.c and transfer.c share. */
#ifndef JINHUA_TOOL_CLIENT_TRANSFER_H
#define JINHUA_TOOL_CLIENT_TRANSFER_H

#include <openssl/ssl.h>
#include <stdio.h>

#include "client/client.h"

enum { IDLE_CONNECTIONS_MAX = 16 };

struct client {
    const struct wording *wording;
    struct event_base *base;
    char *url, *authority, *host;
    int port;
    struct evhttp_uri *uri;
    SSL_CTX *tls; /* NULL for plain HTTP */
    struct buffer authorization;
    bool has_been_answered;
    struct evhttp_connection *idle[IDLE_CONNECTIONS_MAX];
    size_t idle_count;
};

/* As client_start; a body with status 200 goes to the file instead, unless that is NULL. */
struct transfer *transfer_start(struct client *client, const struct client_request *request, FILE *file);

#endif
