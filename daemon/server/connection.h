/*
 * What evhttp lacks: a deadline for each request, and a cap on connections and on the bytes that they hold. At a cap,
 * whoever has kept the daemon waiting longest for the most goes, so a newcomer is never locked out.
 */
#ifndef JINHUA_SERVER_CONNECTION_H
#define JINHUA_SERVER_CONNECTION_H

#include <sys/queue.h>

#include "server/address.h"
#include "server/framing.h"
#include "server/server.h"

struct evhttp_request;

enum connection_state {
    CONNECTION_IDLE,
    CONNECTION_RECEIVING,
    CONNECTION_WORKING, /* the only state in which the client waits for us */
    CONNECTION_SENDING,
    CONNECTION_REFUSED, /* what it still sends is dropped, since closing now would destroy the refusal on its way */
};

struct connection {
    TAILQ_ENTRY(connection) link;
    struct connections *all;
    struct bufferevent *socket;
    struct evhttp_connection *http; /* NULL until evhttp has made it */
    struct address peer;
    struct framing framing;

    enum connection_state state;
    double since, deadline;
    size_t held; /* the memory that the request or the reply takes */

    struct evhttp_request *request; /* from its last byte to its reply's */
    struct exchange *exchange;      /* until that has its reply */
};

/* Takes charge of the connections that server->http accepts. */
struct connections *connections_new(struct server *server);
void connections_free(struct connections *all);

/* Applies the deadlines and the caps. */
void connections_tend(struct connections *all);

size_t connections_count(const struct connections *all);
size_t connections_bytes(const struct connections *all);

/* The connection of a request that has just arrived whole. It reads no more until the reply is sent. */
struct connection *connection_take_request(struct connections *all, struct evhttp_request *request);

/* Call it after giving evhttp bytes to send. The client has `seconds` to take them, and more if they are many. */
void connection_sending(struct connection *connection, size_t bytes, double seconds);

/* A piece of a stream has gone, and the next is being made. Gives the seconds that the client had left. */
double connection_caught_up(struct connection *connection);

void connection_close(struct connection *connection);

#endif
