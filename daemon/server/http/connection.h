/* One client's connection, with the state and the deadline that evhttp does not keep. */
#ifndef JINHUA_SERVER_HTTP_CONNECTION_H
#define JINHUA_SERVER_HTTP_CONNECTION_H

#include <sys/queue.h>

#include "server/http/address.h"
#include "server/http/framing.h"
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
    struct server *server;
    struct bufferevent *socket;
    struct evhttp_connection *http; /* NULL until evhttp has made it */
    struct address peer;
    struct framing framing;
    bool has_request_line; /* evhttp has been given the first byte of the request that it is on */

    enum connection_state state;
    double since, deadline;
    size_t held; /* the memory that the request or the reply takes */

    struct evhttp_request *request; /* from its last byte to its reply's */
    struct exchange *exchange;      /* until that has its reply */
};

/* With a socket that has no descriptor yet. */
struct connection *connection_new(struct server *server);

/* Once evhttp is closing it; connection_close brings that about. */
void connection_free(struct connection *connection);

/* For a request that has just arrived whole. No more is read until its reply is sent. */
void connection_take_request(struct connection *connection, struct evhttp_request *request);

/* Call it after giving evhttp bytes to send. The client has `seconds` to take them, and more if they are many. */
void connection_sending(struct connection *connection, size_t bytes, double seconds);

/* A piece of a stream has gone, and the next is being made. Gives the seconds that the client had left. */
double connection_caught_up(struct connection *connection);

bool connection_is_overdue(const struct connection *connection, double now);

/* Answers a request that is still arriving with a problem, and takes no more. */
void connection_refuse(struct connection *connection, enum http_status status, const char *detail);

void connection_close(struct connection *connection);

#endif
