/* One request and its reply, with all that the handler does not see. One thread at a time has it. */
#ifndef JINHUA_SERVER_WORK_EXCHANGE_H
#define JINHUA_SERVER_WORK_EXCHANGE_H

#include <event2/keyvalq_struct.h>
#include <semaphore.h>
#include <sys/queue.h>

#include "server/http/address.h"
#include "server/http/spool.h"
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
    bool is_confirmed; /* by access_confirm */
    double began;
    struct evkeyvalq headers;
    struct evbuffer *body;
    size_t sent_length; /* of the body */
    bool is_measured;   /* the body has been unpacked to its end, and is within the limit */
    struct weight weight;
    size_t state_bytes; /* what the handler last said that it holds */
    size_t held;        /* its part of its client's share: the body and the state */
    size_t most_held;

    STAILQ_ENTRY(exchange) link; /* in a lane, the mailbox or the waiters */
    enum lane lane;
    request_handler *step; /* what runs next, if anything does */
    bool is_paused;        /* it has begun, and waits for its next turn in the same lane */
    struct {
        bool is_asked_for, is_over;
        uint64_t size;
        double until;
    } wait; /* see request_wait */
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
    struct connection *connection;                              /* NULL once the client has gone */
    enum { WORKER_BUSY, WORKER_HAS_PIECE, WORKER_DONE } worker; /* of a stream */
    struct spool spool;
    bool is_piece_on_its_way;
    bool is_cut; /* no more of the stream will be sent */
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

/*
 * Lets other clients have their turn once the handler has returned; `step` then goes on, and is never refused. False
 * if the exchange holds too much for that, and the handler must carry on.
 */
bool exchange_pause(struct exchange *exchange, request_handler *step);

/* Frees the body, and gives back all that the exchange holds of its client's share. */
void exchange_release(struct exchange *exchange);

/* For a client that wants `bytes` more: refuses one waiting request of a client that holds more still, if it can. */
bool exchanges_make_room(struct server *server, uint64_t client, size_t bytes);

/* Has the handler start afresh in another lane, once it has returned. */
void exchange_move(struct exchange *exchange, enum lane lane);

#endif
