/* One request and its reply, with all that the handler does not see. One thread at a time has it. */
#ifndef JINHUA_SERVER_WORK_EXCHANGE_H
#define JINHUA_SERVER_WORK_EXCHANGE_H

#include <event2/keyvalq_struct.h>
#include <semaphore.h>
#include <sys/queue.h>

#include "server/http/address.h"
#include "server/routes.h"
#include "server/server.h"
#include "server/work/weight.h"

struct exchange {
    struct request request; /* first, so that a handler's request is its exchange */
    struct server *server;
    struct settings *settings;
    const struct route *route; /* NULL if there is none */
    const char *method;
    struct address client;
    double began;
    struct evkeyvalq headers;
    struct evbuffer *body;
    size_t sent_length; /* of the body */
    bool is_measured;   /* the body has been unpacked to its end, and is within the limit */
    struct weight weight;
    size_t state_bytes; /* what the handler last said that it holds */
    size_t held;        /* its part of server->work_bytes: the body and the state */

    STAILQ_ENTRY(exchange) link; /* in a lane or the mailbox */
    enum lane lane;
    request_handler *step; /* what runs next, if anything does */
    struct store_write *write;
    struct source *source; /* the worker's */
    sem_t woken;           /* for a worker that waits for the writer or the client */

    enum http_status status;
    struct evkeyvalq reply_headers;
    struct buffer reply;
    enum { STREAM_NONE, STREAM_OPEN, STREAM_COMPLETE, STREAM_BROKEN } stream;
    bool has_streamed; /* the status and a first piece have gone to the loop */
    bool is_abandoned; /* the client wants no more pieces */

    /* Only the loop uses these, and it may at any time. */
    struct connection *connection; /* NULL once the client has gone */
    bool is_piece_on_its_way;
    double spare_seconds;
    size_t reply_length;
};

STAILQ_HEAD(exchange_queue, exchange);

static inline struct exchange *exchange_of(struct request *request)
{
    return (struct exchange *)request;
}

/* Runs the exchange's step on this worker, then hands it to whoever is next. */
void exchange_run(struct exchange *exchange, struct store_reader *reader, struct source *source);

/* Queues it for exchange->lane. False, with a 503 as its reply, if there is no room. */
bool exchange_enqueue(struct exchange *exchange);

/* Once the handler has returned, the exchange waits its turn in the lane, and `step` goes on with its state. */
void exchange_continue(struct exchange *exchange, enum lane lane, request_handler *step);

/* Has the handler start afresh in another lane, once it has returned. */
void exchange_move(struct exchange *exchange, enum lane lane);

#endif
