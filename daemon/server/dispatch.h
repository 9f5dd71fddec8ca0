/* The loop thread's part in a request: finding its route and checking it, then sending and logging its reply. */
#ifndef JINHUA_SERVER_DISPATCH_H
#define JINHUA_SERVER_DISPATCH_H

#include "server/connection.h"
#include "server/exchange.h"

/* evhttp's callback for a request that has arrived whole. */
void dispatch_request(struct evhttp_request *http, void *server);

/* Takes an exchange back from a worker, with its reply or with a piece of its stream. */
void dispatch_returned(struct exchange *exchange);

void dispatch_client_gone(struct exchange *exchange);

/* Writes a problem straight to the socket, for a request that has not arrived whole. */
void dispatch_refusal(struct server *server, struct connection *connection, enum http_status status,
                      const char *detail);

#endif
