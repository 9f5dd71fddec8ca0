#include "server/work/waiters.h"

#include <event2/bufferevent.h>
#include <poll.h>
#include <stdlib.h>

#include "base/memory.h"
#include "server/http/connection.h"
#include "server/http/sending.h"
#include "server/work/lanes.h"
#include "store/history.h"

/*
 * What this daemon enters is known at once. What another daemon or `jinhuad reverify` enters is known only to the
 * database, so one waiter is sent to look this often. If it finds news, the known size grows and wakes the rest.
 */
static const double look_seconds = 0.5;

struct waiters {
    struct server *server;
    struct exchange_queue resting;
    size_t count;
    double look_due;
};

struct waiters *waiters_new(struct server *server)
{
    struct waiters *waiters = allocate(1, sizeof *waiters);
    waiters->server = server;
    STAILQ_INIT(&waiters->resting);
    return waiters;
}

void waiters_free(struct waiters *waiters)
{
    free(waiters);
}

void waiters_add(struct waiters *waiters, struct exchange *exchange)
{
    exchange->wait.is_asked_for = false;
    /* A connection that waits for us is never closed to make room, so waiters could keep every upload out. */
    if (waiters->count > (size_t)exchange->request.config->max_connections / 2) {
        reply_problem(&exchange->request, HTTP_503_UNAVAILABLE, "the daemon is busy; try again shortly");
        send_reply(exchange);
        return;
    }
    STAILQ_INSERT_TAIL(&waiters->resting, exchange, link);
    waiters->count++;
}

/* Nothing is read from a connection until its reply is sent, so evhttp does not notice that it was closed. */
static bool has_hung_up(const struct exchange *exchange)
{
    if (!exchange->connection)
        return true;
    struct pollfd socket = {.fd = bufferevent_getfd(exchange->connection->socket), .events = POLLRDHUP};
    return poll(&socket, 1, 0) > 0;
}

void waiters_tend(struct waiters *waiters)
{
    struct server *server = waiters->server;
    if (!waiters->count)
        return;
    double now = monotonic_seconds();
    uint64_t size = store_known_size(server->store);
    bool is_time_to_look = now >= waiters->look_due;
    if (is_time_to_look)
        waiters->look_due = now + look_seconds;
    for (size_t i = 0, count = waiters->count; i < count; i++) {
        struct exchange *exchange = STAILQ_FIRST(&waiters->resting);
        STAILQ_REMOVE_HEAD(&waiters->resting, link);
        exchange->wait.is_over =
            server->stopping_since || now >= exchange->wait.until || (is_time_to_look && has_hung_up(exchange));
        if (exchange->wait.is_over || size > exchange->wait.size || (is_time_to_look && i == 0)) {
            waiters->count--;
            lanes_put_back(server->lanes, exchange);
        } else {
            STAILQ_INSERT_TAIL(&waiters->resting, exchange, link);
        }
    }
}

size_t waiters_count(const struct waiters *waiters)
{
    return waiters->count;
}
