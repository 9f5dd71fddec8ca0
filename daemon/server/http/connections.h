/*
 * The caps that evhttp lacks, on connections and on the bytes that they hold. At a cap, whoever has kept the daemon
 * waiting longest for the most goes, so a newcomer is never locked out.
 */
#ifndef JINHUA_SERVER_HTTP_CONNECTIONS_H
#define JINHUA_SERVER_HTTP_CONNECTIONS_H

#include "server/http/connection.h"

/* Once connections hold this much, a long reply waits in a spool. */
enum { REPLIES_IN_MEMORY = 8 << 20 };

/* Takes charge of the connections that server->http accepts. */
struct connections *connections_new(struct server *server);
void connections_free(struct connections *all);

/* Applies the deadlines and the caps. */
void connections_tend(struct connections *all);

struct connection *connections_find(const struct connections *all, struct evhttp_request *request);

/* Sets how much memory one connection holds. */
void connections_hold(struct connection *connection, size_t bytes);

size_t connections_count(const struct connections *all);
size_t connections_bytes(const struct connections *all);

#endif
