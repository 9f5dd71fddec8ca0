#include "server/http/connections.h"

#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <netinet/tcp.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "base/instant.h"
#include "base/memory.h"
#include "server/http/listener.h"
#include "server/settings.h"
#include "server/work/exchange.h"
#include "server/work/shares.h"

enum { TALLY_BITS = 12, REFUSED_PENALTY_SECONDS = 60 };

/*
 * A client that is closed with its answer unsent learns nothing, not even that its games are stored. So for their first
 * seconds, replies and refusals have an allowance beside max-queued. Past it, only the short ones are safe.
 */
enum { FRESH_SECONDS = 5, FRESH_ALLOWANCE = 2 * REPLIES_IN_MEMORY, SHORT_ANSWER_BYTES = 8 << 10 };

struct connections {
    struct server *server;
    TAILQ_HEAD(connection_list, connection) list; /* oldest first */
    size_t count, descriptors_free;
    size_t bytes;
    struct event *urgent; /* runs when the caps cannot wait for the next tick */
    struct connection **by_descriptor;
    size_t descriptor_capacity;
    unsigned tallies[1 << TALLY_BITS]; /* connections by a hash of their client */
};

static const struct config *config_of(const struct connections *all)
{
    return &all->server->settings->config;
}

static unsigned *tally_of(const struct connection *connection)
{
    uint64_t hash = address_client(&connection->peer) * UINT64_C(0x9E3779B97F4A7C15);
    return &connection->server->connections->tallies[hash >> (64 - TALLY_BITS)];
}

static bool has_too_many(const struct connections *all)
{
    return all->count > MIN((size_t)config_of(all)->max_connections, all->descriptors_free);
}

static bool holds_too_much(const struct connections *all, size_t allowance)
{
    return all->bytes + shares_total(all->server->shares) > (size_t)config_of(all)->max_queued + allowance;
}

void connections_hold(struct connection *connection, size_t bytes)
{
    struct connections *all = connection->server->connections;
    all->bytes += bytes - connection->held;
    connection->held = bytes;
    if (bytes && holds_too_much(all, 0))
        event_active(all->urgent, EV_TIMEOUT, 0);
}

static void forget(struct connection *connection)
{
    struct connections *all = connection->server->connections;
    TAILQ_REMOVE(&all->list, connection, link);
    all->count--;
    connection_free(connection);
}

static void on_closed(struct evhttp_connection *http, void *connection)
{
    (void)http;
    --*tally_of(connection);
    forget(connection);
}

/* It must never give NULL: evhttp would then make a socket of its own, and serve plain text on a TLS port. */
static struct bufferevent *on_accept(struct event_base *base, void *context)
{
    (void)base;
    struct connections *all = context;
    struct connection *connection = connection_new(all->server);
    bufferevent_incref(connection->socket);
    TAILQ_INSERT_TAIL(&all->list, connection, link);
    all->count++;
    if (has_too_many(all))
        listeners_pause(all->server->listeners);
    event_active(all->urgent, EV_TIMEOUT, 0);
    return connection->socket;
}

/* Just after on_accept, evhttp's own connection exists, as the argument of the socket's callbacks. */
static void adopt(struct connection *connection)
{
    struct connections *all = connection->server->connections;
    struct bufferevent *socket = connection->socket;
    void *http = NULL;
    bufferevent_getcb(socket, NULL, NULL, NULL, &http);
    if (http) {
        const char *peer = NULL;
        ev_uint16_t port = 0;
        size_t descriptor = (size_t)bufferevent_getfd(socket);
        connection->http = http;
        evhttp_connection_set_closecb(http, on_closed, connection);
        /* libevent 2.1 takes a char **, and 2.2 a const char **. */
        evhttp_connection_get_peer(http, (void *)&peer, &port);
        address_parse(peer, &connection->peer);
        ++*tally_of(connection);
        setsockopt((int)descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        all->by_descriptor = grow(all->by_descriptor, &all->descriptor_capacity, descriptor + 1, sizeof(void *));
        all->by_descriptor[descriptor] = connection;
    } else {
        forget(connection);
    }
    bufferevent_decref(socket);
}

struct connection *connections_find(const struct connections *all, struct evhttp_request *request)
{
    struct bufferevent *socket = evhttp_connection_get_bufferevent(evhttp_request_get_connection(request));
    return all->by_descriptor[bufferevent_getfd(socket)];
}

static void adopt_newcomers(struct connections *all)
{
    struct connection *next = TAILQ_LAST(&all->list, connection_list);
    while (next && !next->http) {
        struct connection *connection = next;
        next = TAILQ_PREV(connection, connection_list, link);
        adopt(connection);
    }
}

/* Of two that hold as much, the one whose client also has work queued goes first. */
static size_t burden_of(const struct connection *connection)
{
    if (!connection->held)
        return 0;
    return connection->held + shares_of_client(connection->server->shares, address_client(&connection->peer));
}

static bool has_fresh_answer(const struct connection *connection, double now)
{
    bool has_answer = connection->state == CONNECTION_SENDING || connection->state == CONNECTION_REFUSED;
    return has_answer && now < connection->since + FRESH_SECONDS;
}

/* It spares fresh answers of less than `spared_bytes`, and those that wait for us. NULL if that leaves none. */
static struct connection *worst_connection(const struct connections *all, bool by_bytes, size_t spared_bytes)
{
    double now = monotonic_seconds();
    struct connection *worst = NULL;
    double worst_score = 0;
    for (struct connection *connection = TAILQ_FIRST(&all->list); connection;
         connection = TAILQ_NEXT(connection, link)) {
        double waited =
            now - connection->since + (connection->state == CONNECTION_REFUSED ? REFUSED_PENALTY_SECONDS : 0);
        double score = waited * *tally_of(connection) * (by_bytes ? (double)burden_of(connection) : 1);
        bool is_spared = has_fresh_answer(connection, now) && connection->held < spared_bytes;
        if (connection->state != CONNECTION_WORKING && !is_spared && score > worst_score) {
            worst = connection;
            worst_score = score;
        }
    }
    return worst;
}

/* NULL if the memory is within its cap. */
static struct connection *worst_holder(const struct connections *all)
{
    if (!holds_too_much(all, 0))
        return NULL;
    double now = monotonic_seconds();
    size_t fresh = 0;
    for (struct connection *connection = TAILQ_FIRST(&all->list); connection; connection = TAILQ_NEXT(connection, link))
        fresh += has_fresh_answer(connection, now) ? connection->held : 0;
    if (!holds_too_much(all, MIN(fresh, FRESH_ALLOWANCE)))
        return NULL;
    return worst_connection(all, true, fresh <= FRESH_ALLOWANCE ? SIZE_MAX : SHORT_ANSWER_BYTES);
}

/* Only a client that is in the middle of a request can be told why. */
static void dismiss(struct connection *connection, enum http_status status, const char *english)
{
    if (connection->state == CONNECTION_RECEIVING)
        connection_refuse(connection, status, translate(connection->framing.wording, english));
    else
        connection_close(connection);
}

static void apply_caps(struct connections *all)
{
    struct connection *worst = NULL;
    adopt_newcomers(all);
    while (has_too_many(all) && (worst = worst_connection(all, false, 0)))
        connection_close(worst);
    while ((worst = worst_holder(all)))
        if (!exchanges_make_room(all->server, address_client(&worst->peer), worst->held))
            dismiss(worst, HTTP_503_UNAVAILABLE, "the daemon is busy; try again shortly");
    if (!has_too_many(all))
        listeners_resume(all->server->listeners);
}

static void on_urgent(evutil_socket_t descriptor, short what, void *all)
{
    (void)descriptor, (void)what;
    apply_caps(all);
}

void connections_tend(struct connections *all)
{
    apply_caps(all);
    double now = monotonic_seconds();
    for (struct connection *next = TAILQ_FIRST(&all->list); next;) {
        struct connection *connection = next;
        next = TAILQ_NEXT(connection, link);
        if (connection_is_overdue(connection, now))
            dismiss(connection, HTTP_408_TIMEOUT, "the request took too long to arrive");
    }
}

/* Raises the limit as far as it goes, and keeps some for the store's files and connections. */
static size_t descriptors_for_connections(size_t workers)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0)
        limit.rlim_cur = limit.rlim_max;
    return limit.rlim_cur - MIN(64 + 8 * workers, limit.rlim_cur * 3 / 4);
}

struct connections *connections_new(struct server *server)
{
    struct connections *all = allocate(1, sizeof *all);
    all->server = server;
    TAILQ_INIT(&all->list);
    all->descriptors_free = descriptors_for_connections((size_t)config_of(all)->workers);
    all->urgent = must_exist(event_new(server->base, -1, 0, on_urgent, all));
    evhttp_set_bevcb(server->http, on_accept, all);
    evhttp_set_allowed_methods(server->http, UINT16_MAX);
    evhttp_set_default_content_type(server->http, NULL);
    return all;
}

void connections_free(struct connections *all)
{
    event_free(all->urgent);
    free(all->by_descriptor);
    free(all);
}

size_t connections_count(const struct connections *all)
{
    return all->count;
}

size_t connections_bytes(const struct connections *all)
{
    return all->bytes;
}
