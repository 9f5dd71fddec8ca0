/*
 * The running daemon. One thread, the loop, owns every socket and all of this struct but `lanes`, `writer`, `mailbox`
 * and `shares`. A request goes from the loop to a lane's worker, perhaps to the writer, and back by the mailbox.
 */
#ifndef JINHUA_SERVER_SERVER_H
#define JINHUA_SERVER_SERVER_H

#include <stdatomic.h>

#include "cli/command.h"

struct server {
    const struct call *call; /* read again at each reload */
    struct settings *settings;
    struct store *store;

    struct event_base *base;
    struct evhttp *http;
    struct listeners *listeners;
    struct connections *connections;
    struct metrics *metrics;
    struct waiters *waiters;

    struct lanes *lanes;
    struct writer *writer;
    struct retention *retention; /* NULL if nothing is pruned */
    struct mailbox *mailbox;
    struct shares *shares; /* of the requests that wait for a worker or have one */

    size_t exchange_count;
    uint64_t spooled_bytes;
    _Atomic double stopping_since; /* 0 until SIGTERM; workers may read it */
    double watchdog_due;
};

/* Serves until SIGTERM or SIGINT, and finishes what it has accepted. False if it could not start. */
bool server_run(const struct call *call, struct error *error);

#endif
