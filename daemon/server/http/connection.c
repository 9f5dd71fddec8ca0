#include "server/http/connection.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <event2/http.h>
#include <openssl/err.h>
#include <sys/param.h>

#include "base/memory.h"
#include "server/http/connections.h"
#include "server/http/sending.h"
#include "server/settings.h"

enum {
    BYTES_PER_SECOND = 128 << 10, /* the slowest that a long request or reply may travel */
    LINGER_SECONDS = 10,
    STOP_SECONDS = 5,
    READ_COST_LEAST = 1024, /* evhttp may keep a whole buffer for each read, however few its bytes */
    WRITE_SIZE = 1 << 20,
};

static const struct config *config_of(const struct connection *connection)
{
    return &connection->server->settings->config;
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

/* Sends TLS's close_notify, by which a client tells the end of a reply from a cut connection. */
static void end_tls(struct bufferevent *socket)
{
    SSL *session = bufferevent_openssl_get_ssl(socket);
    if (!session || !SSL_is_init_finished(session) || SSL_get_shutdown(session) & SSL_SENT_SHUTDOWN)
        return;
    SSL_shutdown(session);
    ERR_clear_error();
}

static void on_refusal_sent(struct bufferevent *socket, void *context)
{
    (void)context;
    end_tls(socket);
    shutdown(bufferevent_getfd(socket), SHUT_WR);
}

static void on_refused_gone(struct bufferevent *socket, short what, void *connection)
{
    (void)socket, (void)what;
    connection_close(connection);
}

/* evhttp cannot answer a request that it has not read to its end, so this takes the socket from it. */
void connection_refuse(struct connection *connection, enum http_status status, const char *detail)
{
    struct bufferevent *socket = connection->socket;
    size_t unread = evbuffer_get_length(bufferevent_get_input(socket));
    bufferevent_setcb(socket, drop_input, on_refusal_sent, on_refused_gone, connection);
    send_refusal(connection, status, detail);
    enter(connection, CONNECTION_REFUSED, LINGER_SECONDS);
    drop_input(socket, NULL);
    connections_hold(connection, connection->held - MIN(unread, connection->held));
    bufferevent_enable(socket, EV_READ | EV_WRITE);
}

static enum http_status check_new_input(struct connection *connection, struct evbuffer *input, size_t start,
                                        struct error *error)
{
    uint64_t body_max = (uint64_t)config_of(connection)->max_upload;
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

/* Some clients send an empty line after a body, which evhttp would take for the next request. */
static void drop_empty_lines(struct connection *connection)
{
    struct evbuffer *input = bufferevent_get_input(connection->socket);
    for (char first = 0; !connection->has_request_line && evbuffer_copyout(input, &first, 1) == 1;) {
        if (first == '\r' || first == '\n')
            evbuffer_drain(input, 1);
        else
            connection->has_request_line = true;
    }
}

/* Runs before evhttp sees the bytes. */
static void on_input(struct evbuffer *input, const struct evbuffer_cb_info *change, void *context)
{
    struct connection *connection = context;
    if (!change->n_added || connection->state == CONNECTION_REFUSED)
        return;
    struct error error;
    enum http_status status = check_new_input(connection, input, change->orig_size - change->n_deleted, &error);
    drop_empty_lines(connection);
    if (connection->state == CONNECTION_IDLE) {
        if (!connection->has_request_line && status == HTTP_200_OK)
            return;
        enter(connection, CONNECTION_RECEIVING, (double)config_of(connection)->request_timeout);
    }
    connection->deadline += (double)change->n_added / BYTES_PER_SECOND;
    connections_hold(connection, connection->held + MAX(change->n_added, READ_COST_LEAST));
    if (status != HTTP_200_OK && connection->state == CONNECTION_RECEIVING)
        connection_refuse(connection, status, error.text);
}

static void on_reply_sent(struct evhttp_request *request, void *context)
{
    (void)request;
    struct connection *connection = context;
    const struct config *config = config_of(connection);
    connection->has_request_line = false;
    drop_empty_lines(connection);
    size_t unread = evbuffer_get_length(bufferevent_get_input(connection->socket));
    connection->request = NULL;
    connections_hold(connection, unread);
    if (unread)
        enter(connection, CONNECTION_RECEIVING, (double)config->request_timeout);
    else
        enter(connection, CONNECTION_IDLE, (double)config->idle_timeout);
}

void connection_take_request(struct connection *connection, struct evhttp_request *request)
{
    connection->request = request;
    connection->state = CONNECTION_WORKING;
    connections_hold(connection, 0);
    bufferevent_disable(connection->socket, EV_READ);
    evhttp_request_set_on_complete_cb(request, on_reply_sent, connection);
}

void connection_sending(struct connection *connection, size_t bytes, double seconds)
{
    /* evhttp has turned reading back on, and would buffer without limit while the client leaves the reply untaken. */
    bufferevent_disable(connection->socket, EV_READ);
    enter(connection, CONNECTION_SENDING, seconds + (double)bytes / BYTES_PER_SECOND);
    /* One reply never counts for so much that it would be dropped though nothing else is under way. */
    connections_hold(connection, MIN(bytes, (size_t)config_of(connection)->max_queued / 8 * 7));
}

double connection_caught_up(struct connection *connection)
{
    connection->state = CONNECTION_WORKING;
    connections_hold(connection, 0);
    return connection->deadline - monotonic_seconds();
}

bool connection_is_overdue(const struct connection *connection, double now)
{
    double stopping_since = connection->server->stopping_since;
    if (connection->state == CONNECTION_WORKING)
        return false;
    if (stopping_since && connection->state == CONNECTION_IDLE)
        return true;
    if (stopping_since && connection->state == CONNECTION_REFUSED)
        return !evbuffer_get_length(bufferevent_get_output(connection->socket)) || now > connection->since + 1;
    return now > connection->deadline ||
           (stopping_since && now > MAX(stopping_since, connection->since) + STOP_SECONDS);
}

static struct bufferevent *socket_new(struct event_base *base, SSL_CTX *tls)
{
    if (!tls)
        return bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
    SSL *session = must_exist(SSL_new(tls));
    return bufferevent_openssl_socket_new(base, -1, session, BUFFEREVENT_SSL_ACCEPTING, BEV_OPT_CLOSE_ON_FREE);
}

struct connection *connection_new(struct server *server)
{
    struct connection *connection = allocate(1, sizeof *connection);
    connection->server = server;
    connection->socket = must_exist(socket_new(server->base, server->settings->tls));
    bufferevent_set_max_single_write(connection->socket, WRITE_SIZE);
    must_exist(evbuffer_add_cb(bufferevent_get_input(connection->socket), on_input, connection));
    enter(connection, CONNECTION_IDLE, (double)config_of(connection)->idle_timeout);
    return connection;
}

void connection_free(struct connection *connection)
{
    if (connection->exchange)
        sending_client_gone(connection->exchange);
    if (!connection->request)
        end_tls(connection->socket);
    /* evhttp leaves us a request whose reply it has not seen the end of. */
    if (connection->request && !evhttp_request_get_connection(connection->request))
        evhttp_request_free(connection->request);
    connections_hold(connection, 0);
    evbuffer_remove_cb(bufferevent_get_input(connection->socket), on_input, connection);
    free(connection);
}
