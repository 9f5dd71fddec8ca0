#include "server/connection.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <event2/http.h>
#include <netinet/tcp.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "base/memory.h"
#include "server/dispatch.h"
#include "server/listener.h"
#include "server/snapshot.h"

enum {
    BYTES_PER_SECOND = 128 << 10, /* the slowest that a long request or reply may travel */
    LINGER_SECONDS = 10,
    STOP_SECONDS = 5,
    READ_COST_LEAST = 1024, /* evhttp may keep a whole buffer for each read, however few its bytes */
    WRITE_SIZE = 1 << 20,
    TALLY_BITS = 12,
};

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
    return &all->server->snapshot->config;
}

static unsigned *tally_of(const struct connection *connection)
{
    uint64_t hash = address_client(&connection->peer) * UINT64_C(0x9E3779B97F4A7C15);
    return &connection->all->tallies[hash >> (64 - TALLY_BITS)];
}

static bool has_too_many(const struct connections *all)
{
    return all->count > MIN((size_t)config_of(all)->max_connections, all->descriptors_free);
}

static bool holds_too_much(const struct connections *all)
{
    return all->bytes + all->server->work_bytes > (size_t)config_of(all)->max_queued;
}

static void hold(struct connection *connection, size_t bytes)
{
    struct connections *all = connection->all;
    all->bytes += bytes - connection->held;
    connection->held = bytes;
    if (bytes && holds_too_much(all))
        event_active(all->urgent, EV_TIMEOUT, 0);
}

static void enter(struct connection *connection, enum connection_state state, double seconds)
{
    connection->state = state;
    connection->since = monotonic_seconds();
    connection->deadline = connection->since + seconds;
}

void connection_close(struct connection *connection)
{
    evhttp_connection_free(connection->http);
}

static void drop_input(struct bufferevent *socket, void *context)
{
    (void)context;
    evbuffer_drain(bufferevent_get_input(socket), SIZE_MAX);
}

static void on_refusal_sent(struct bufferevent *socket, void *context)
{
    (void)context;
    shutdown(bufferevent_getfd(socket), SHUT_WR);
}

static void on_refused_gone(struct bufferevent *socket, short what, void *connection)
{
    (void)socket, (void)what;
    connection_close(connection);
}

/* evhttp cannot answer a request that it has not read to its end, so this takes the socket from it. */
static void refuse(struct connection *connection, enum http_status status, const struct error *error)
{
    struct bufferevent *socket = connection->socket;
    size_t unread = evbuffer_get_length(bufferevent_get_input(socket));
    bufferevent_setcb(socket, drop_input, on_refusal_sent, on_refused_gone, connection);
    dispatch_refusal(connection->all->server, connection, status, error->text);
    enter(connection, CONNECTION_REFUSED, LINGER_SECONDS);
    drop_input(socket, NULL);
    hold(connection, connection->held - MIN(unread, connection->held));
    bufferevent_enable(socket, EV_READ | EV_WRITE);
}

static enum http_status check_new_input(struct connection *connection, struct evbuffer *input, size_t start,
                                        struct error *error)
{
    uint64_t body_max = (uint64_t)config_of(connection->all)->max_upload;
    size_t added = evbuffer_get_length(input) - start;
    /* Finding the new bytes takes a walk through all the old ones, which a long body would repeat for every read. */
    if (framing_skip(&connection->framing, added))
        return HTTP_200_OK;
    struct evbuffer_ptr at;
    struct evbuffer_iovec piece;
    enum http_status status = HTTP_200_OK;
    evbuffer_ptr_set(input, &at, start, EVBUFFER_PTR_SET);
    while (status == HTTP_200_OK && added && evbuffer_peek(input, 1, &at, &piece, 1) > 0) {
        status = framing_feed(&connection->framing, piece.iov_base, piece.iov_len, body_max, error);
        added -= piece.iov_len;
        evbuffer_ptr_set(input, &at, piece.iov_len, EVBUFFER_PTR_ADD);
    }
    return status;
}

/* Runs before evhttp sees the bytes. */
static void on_input(struct evbuffer *input, const struct evbuffer_cb_info *change, void *context)
{
    struct connection *connection = context;
    if (!change->n_added || connection->state == CONNECTION_REFUSED)
        return;
    if (connection->state == CONNECTION_IDLE)
        enter(connection, CONNECTION_RECEIVING, (double)config_of(connection->all)->request_timeout);
    connection->deadline += (double)change->n_added / BYTES_PER_SECOND;
    hold(connection, connection->held + MAX(change->n_added, READ_COST_LEAST));
    struct error error;
    enum http_status status = check_new_input(connection, input, change->orig_size - change->n_deleted, &error);
    if (status != HTTP_200_OK && connection->state == CONNECTION_RECEIVING)
        refuse(connection, status, &error);
}

static void forget(struct connection *connection)
{
    hold(connection, 0);
    evbuffer_remove_cb(bufferevent_get_input(connection->socket), on_input, connection);
    TAILQ_REMOVE(&connection->all->list, connection, link);
    connection->all->count--;
    free(connection);
}

static void on_closed(struct evhttp_connection *http, void *context)
{
    (void)http;
    struct connection *connection = context;
    if (connection->exchange)
        dispatch_client_gone(connection->exchange);
    /* evhttp leaves us a request whose reply it has not seen the end of. */
    if (connection->request && !evhttp_request_get_connection(connection->request))
        evhttp_request_free(connection->request);
    --*tally_of(connection);
    forget(connection);
}

static struct bufferevent *socket_new(struct event_base *base, SSL_CTX *tls)
{
    if (!tls)
        return bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
    SSL *session = must_exist(SSL_new(tls));
    return bufferevent_openssl_socket_new(base, -1, session, BUFFEREVENT_SSL_ACCEPTING, BEV_OPT_CLOSE_ON_FREE);
}

/* It must never give NULL: evhttp would then make a socket of its own, and serve plain text on a TLS port. */
static struct bufferevent *on_accept(struct event_base *base, void *context)
{
    struct connections *all = context;
    struct connection *connection = allocate(1, sizeof *connection);
    connection->all = all;
    connection->socket = must_exist(socket_new(base, all->server->snapshot->tls));
    bufferevent_incref(connection->socket);
    bufferevent_set_max_single_write(connection->socket, WRITE_SIZE);
    must_exist(evbuffer_add_cb(bufferevent_get_input(connection->socket), on_input, connection));
    enter(connection, CONNECTION_IDLE, (double)config_of(all)->idle_timeout);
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
    struct connections *all = connection->all;
    struct bufferevent *socket = connection->socket;
    void *http = NULL;
    bufferevent_getcb(socket, NULL, NULL, NULL, &http);
    if (http) {
        char *peer = NULL;
        ev_uint16_t port = 0;
        size_t descriptor = (size_t)bufferevent_getfd(socket);
        connection->http = http;
        evhttp_connection_set_closecb(http, on_closed, connection);
        evhttp_connection_get_peer(http, &peer, &port);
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

static void adopt_newcomers(struct connections *all)
{
    struct connection *next = TAILQ_LAST(&all->list, connection_list);
    while (next && !next->http) {
        struct connection *connection = next;
        next = TAILQ_PREV(connection, connection_list, link);
        adopt(connection);
    }
}

/* NULL if all are waiting for us. */
static struct connection *worst_connection(const struct connections *all, bool by_bytes)
{
    double now = monotonic_seconds();
    struct connection *worst = NULL;
    double worst_score = 0;
    for (struct connection *connection = TAILQ_FIRST(&all->list); connection;
         connection = TAILQ_NEXT(connection, link)) {
        double waited = connection->state == CONNECTION_REFUSED ? 3600 : now - connection->since;
        double score = waited * *tally_of(connection) * (by_bytes ? (double)connection->held : 1);
        if (connection->state != CONNECTION_WORKING && score > worst_score) {
            worst = connection;
            worst_score = score;
        }
    }
    return worst;
}

static void apply_caps(struct connections *all)
{
    struct connection *worst = NULL;
    adopt_newcomers(all);
    while (has_too_many(all) && (worst = worst_connection(all, false)))
        connection_close(worst);
    while (holds_too_much(all) && (worst = worst_connection(all, true))) {
        if (worst->state != CONNECTION_RECEIVING) {
            connection_close(worst);
            continue;
        }
        struct error error = {worst->framing.wording};
        error_set(&error, "the daemon is busy; try again shortly");
        refuse(worst, HTTP_503_UNAVAILABLE, &error);
    }
    if (!has_too_many(all))
        listeners_resume(all->server->listeners);
}

static void on_urgent(evutil_socket_t descriptor, short what, void *all)
{
    (void)descriptor, (void)what;
    apply_caps(all);
}

static bool is_overdue(const struct connection *connection, double now)
{
    double stopping_since = connection->all->server->stopping_since;
    if (connection->state == CONNECTION_WORKING)
        return false;
    if (stopping_since && connection->state == CONNECTION_IDLE)
        return true;
    if (stopping_since && connection->state == CONNECTION_REFUSED)
        return !evbuffer_get_length(bufferevent_get_output(connection->socket)) || now > connection->since + 1;
    return now > connection->deadline || (stopping_since && now > MAX(stopping_since, connection->since) + STOP_SECONDS);
}

void connections_tend(struct connections *all)
{
    apply_caps(all);
    double now = monotonic_seconds();
    for (struct connection *next = TAILQ_FIRST(&all->list); next;) {
        struct connection *connection = next;
        next = TAILQ_NEXT(connection, link);
        if (!is_overdue(connection, now))
            continue;
        if (connection->state != CONNECTION_RECEIVING) {
            connection_close(connection);
            continue;
        }
        struct error error = {connection->framing.wording};
        error_set(&error, "the request took too long to arrive");
        refuse(connection, HTTP_408_TIMEOUT, &error);
    }
}

static void on_reply_sent(struct evhttp_request *request, void *context)
{
    (void)request;
    struct connection *connection = context;
    const struct config *config = config_of(connection->all);
    size_t unread = evbuffer_get_length(bufferevent_get_input(connection->socket));
    connection->request = NULL;
    hold(connection, unread);
    if (unread)
        enter(connection, CONNECTION_RECEIVING, (double)config->request_timeout);
    else
        enter(connection, CONNECTION_IDLE, (double)config->idle_timeout);
}

struct connection *connection_take_request(struct connections *all, struct evhttp_request *request)
{
    struct bufferevent *socket = evhttp_connection_get_bufferevent(evhttp_request_get_connection(request));
    struct connection *connection = all->by_descriptor[bufferevent_getfd(socket)];
    connection->request = request;
    connection->state = CONNECTION_WORKING;
    hold(connection, 0);
    bufferevent_disable(socket, EV_READ);
    evhttp_request_set_on_complete_cb(request, on_reply_sent, connection);
    return connection;
}

void connection_sending(struct connection *connection, size_t bytes, double seconds)
{
    /* evhttp has turned reading back on, and would buffer without limit while the client leaves the reply untaken. */
    bufferevent_disable(connection->socket, EV_READ);
    enter(connection, CONNECTION_SENDING, seconds + (double)bytes / BYTES_PER_SECOND);
    /* One reply never counts for so much that it would be dropped though nothing else is under way. */
    hold(connection, MIN(bytes, (size_t)config_of(connection->all)->max_queued / 2));
}

double connection_caught_up(struct connection *connection)
{
    connection->state = CONNECTION_WORKING;
    hold(connection, 0);
    return connection->deadline - monotonic_seconds();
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
