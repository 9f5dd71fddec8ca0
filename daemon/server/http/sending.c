#include "server/http/sending.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/http.h>
#include <malloc.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "server/access.h"
#include "server/http/connections.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/settings.h"

/* After a body of this size the heap has holes that are worth giving back to the system. */
enum { TRIM_AFTER_BYTES = 8 << 20 };
enum { SHORT_REPLY_BYTES = 256 << 10 };
enum { STREAM_STOP_SECONDS = 30 };

static bool is_head(const struct exchange *exchange)
{
    return strcmp(exchange->method, "HEAD") == 0;
}

static void add_unless_set(struct exchange *exchange, const char *name, const char *value)
{
    if (!evhttp_find_header(&exchange->reply_headers, name))
        reply_header(&exchange->request, name, value);
}

static void hand_over_headers(struct exchange *exchange)
{
    add_unless_set(exchange, "X-Content-Type-Options", "nosniff");
    /* A cache must keep no token, and no table whose link was taken back. */
    add_unless_set(exchange, "Cache-Control", "no-store");
    access_share(&exchange->request, strcmp(exchange->method, "OPTIONS") == 0);
    if (exchange->server->stopping_since)
        reply_header(&exchange->request, "Connection", "close");
    struct evkeyvalq *headers = evhttp_request_get_output_headers(exchange->connection->request);
    TAILQ_CONCAT(headers, &exchange->reply_headers, next);
}

static void free_bytes(const void *bytes, size_t length, void *allocated)
{
    (void)bytes, (void)length;
    free(allocated);
}

/* Moves the reply, or a piece of it, into an evbuffer, with no copy. evhttp would send a body even for HEAD. */
static struct evbuffer *take_reply(struct exchange *exchange, struct buffer *reply)
{
    struct evbuffer *out = must_exist(evbuffer_new());
    if (reply->length && !is_head(exchange)) {
        exchange->reply_length += reply->length;
        evbuffer_add_reference(out, reply->data, reply->length, free_bytes, reply->data);
        *reply = (struct buffer){0};
    }
    buffer_free(reply);
    return out;
}

static void state_length(struct exchange *exchange)
{
    if (exchange->reply.length) {
        char length[DECIMAL_MAX + 1];
        *decimal_write(length, (int64_t)exchange->reply.length) = '\0';
        add_unless_set(exchange, "Content-Length", length);
    }
}

static void send_whole(struct exchange *exchange)
{
    struct connection *connection = exchange->connection;
    state_length(exchange);
    hand_over_headers(exchange);
    struct evbuffer *body = take_reply(exchange, &exchange->reply);
    evhttp_send_reply(connection->request, exchange->status, http_status_title(exchange->status), body);
    evbuffer_free(body);
    connection_sending(connection, exchange->reply_length, (double)exchange->request.config->request_timeout);
}

static void advance_stream(struct exchange *exchange);

static void on_piece_sent(struct evhttp_connection *http, void *context)
{
    (void)http;
    struct connection *connection = context;
    struct exchange *exchange = connection->exchange;
    if (!exchange || !exchange->is_piece_on_its_way)
        return;
    exchange->is_piece_on_its_way = false;
    exchange->spare_seconds = MIN(connection_caught_up(connection), (double)exchange->request.config->request_timeout);
    advance_stream(exchange);
}

static void begin_stream(struct exchange *exchange)
{
    struct evhttp_request *http = exchange->connection->request;
    /* An HTTP/1.0 client has no chunks, and learns of the end when the connection closes. */
    evhttp_clear_headers(evhttp_request_get_input_headers(http));
    evhttp_add_header(evhttp_request_get_input_headers(http), "Connection", "close");
    hand_over_headers(exchange);
    evhttp_send_reply_start(http, exchange->status, http_status_title(exchange->status));
    exchange->spare_seconds = (double)exchange->request.config->request_timeout;
}

static void send_piece(struct exchange *exchange, struct buffer *bytes)
{
    struct connection *connection = exchange->connection;
    struct evbuffer *piece = take_reply(exchange, bytes);
    size_t length = evbuffer_get_length(piece);
    exchange->is_piece_on_its_way = true;
    evhttp_send_reply_chunk_with_cb(connection->request, piece, on_piece_sent, connection);
    evbuffer_free(piece);
    connection_sending(connection, length, exchange->spare_seconds);
}

static void end_stream(struct exchange *exchange)
{
    struct connection *connection = exchange->connection;
    bool is_whole = exchange->stream == STREAM_COMPLETE && !exchange->is_cut;
    if (!is_whole && !is_head(exchange)) {
        connection_close(connection);
        return;
    }
    send_piece(exchange, &exchange->reply);
    /* With nothing left to send, ending the reply frees the connection at once. */
    size_t unsent = evbuffer_get_length(bufferevent_get_output(connection->socket));
    evhttp_send_reply_end(connection->request);
    if (unsent)
        connection_sending(connection, unsent, exchange->spare_seconds);
}

static void account(struct server *server, const struct exchange *exchange)
{
    double seconds = monotonic_seconds() - exchange->began;
    metrics_count_request(server->metrics, exchange->route, exchange->status, seconds);
    /* The query is left out: it names players, and is where a token would be put by mistake. */
    if (!server->settings->config.is_quiet)
        log_line("%s %s %s %d in=%zu out=%zu ms=%ld", address_format(&exchange->client).text, exchange->method,
                 printable(exchange->request.path).text, exchange->status, exchange->sent_length,
                 exchange->reply_length, (long)(seconds * 1000));
}

static void exchange_free(struct exchange *exchange)
{
    bool was_large = exchange->sent_length + exchange->most_held >= TRIM_AFTER_BYTES;
    spool_close(&exchange->spool, exchange->server);
    exchange->server->exchange_count--;
    evbuffer_free(exchange->body);
    evhttp_clear_headers(&exchange->headers);
    evhttp_clear_headers(&exchange->reply_headers);
    buffer_free(&exchange->reply);
    query_free(&exchange->request.query);
    free((char *)exchange->request.path);
    free((char *)exchange->request.argument);
    sem_destroy(&exchange->woken);
    settings_release(exchange->settings);
    free(exchange);
    if (was_large)
        malloc_trim(0);
}

static void conclude(struct exchange *exchange)
{
    if (exchange->connection) {
        exchange->connection->exchange = NULL;
        (exchange->has_streamed ? end_stream : send_whole)(exchange);
    }
    account(exchange->server, exchange);
    exchange_free(exchange);
}

static void wake_worker(struct exchange *exchange)
{
    buffer_clear(&exchange->reply);
    exchange->is_abandoned = exchange->is_cut;
    exchange->worker = WORKER_BUSY;
    sem_post(&exchange->woken);
}

static bool is_wanted(const struct exchange *exchange)
{
    double stopping_since = exchange->server->stopping_since;
    bool is_too_late = stopping_since && monotonic_seconds() > stopping_since + STREAM_STOP_SECONDS;
    return exchange->connection && !is_head(exchange) && !is_too_late;
}

static void send_from_spool(struct exchange *exchange)
{
    struct buffer piece = {0};
    if (spool_take(&exchange->spool, exchange->server, &piece))
        send_piece(exchange, &piece);
    else
        exchange->is_cut = true;
    buffer_free(&piece);
}

/* The worker's piece goes to the client if it is ready, or else to the spool. Failing both, the worker waits. */
static void take_piece(struct exchange *exchange)
{
    bool is_taken = true;
    if (!exchange->is_cut && !exchange->is_piece_on_its_way)
        send_piece(exchange, &exchange->reply);
    else if (!exchange->is_cut)
        is_taken = spool_add(&exchange->spool, exchange->server, &exchange->reply);
    if (is_taken)
        wake_worker(exchange);
}

/* Runs whenever the worker or the client of a stream has got further. */
static void advance_stream(struct exchange *exchange)
{
    exchange->is_cut |= !is_wanted(exchange);
    if (!exchange->is_cut && !exchange->is_piece_on_its_way && exchange->spool.written)
        send_from_spool(exchange);
    if (exchange->worker == WORKER_HAS_PIECE)
        take_piece(exchange);
    else if (exchange->worker == WORKER_DONE && (exchange->is_cut || !exchange->is_piece_on_its_way))
        conclude(exchange);
}

/* In memory, long replies would be the first to be dropped once others needed the room. */
static void spool_if_long(struct exchange *exchange)
{
    size_t length = exchange->reply.length;
    bool fits =
        length <= SHORT_REPLY_BYTES || connections_bytes(exchange->server->connections) + length < REPLIES_IN_MEMORY;
    if (exchange->has_streamed || fits || !is_wanted(exchange))
        return;
    if (!spool_add(&exchange->spool, exchange->server, &exchange->reply))
        return;
    state_length(exchange);
    buffer_free(&exchange->reply);
    begin_stream(exchange);
    exchange->has_streamed = true;
    exchange->stream = STREAM_COMPLETE;
}

void send_reply(struct exchange *exchange)
{
    if (exchange->stream == STREAM_OPEN) {
        if (exchange->connection && !exchange->has_streamed)
            begin_stream(exchange);
        exchange->has_streamed = true;
        exchange->worker = WORKER_HAS_PIECE;
        advance_stream(exchange);
        return;
    }
    spool_if_long(exchange);
    exchange_release(exchange);
    exchange->worker = WORKER_DONE;
    if (exchange->has_streamed)
        advance_stream(exchange);
    else
        conclude(exchange);
}

void sending_client_gone(struct exchange *exchange)
{
    exchange->connection = NULL;
    if (exchange->is_piece_on_its_way)
        advance_stream(exchange);
}

void send_refusal(struct connection *connection, enum http_status status, const char *detail)
{
    struct server *server = connection->server;
    struct buffer body = {0};
    problem_write(&body, status, detail, NULL, NULL);
    evbuffer_add_printf(bufferevent_get_output(connection->socket),
                        "HTTP/1.1 %d %s\r\nContent-Type: " TYPE_PROBLEM "\r\nContent-Length: %zu\r\n%s%s"
                        "Connection: close\r\n\r\n%s",
                        status, http_status_title(status), body.length,
                        status == HTTP_503_UNAVAILABLE ? "Retry-After: " RETRY_AFTER_SECONDS "\r\n" : "",
                        /* The origin is not known yet, and a refusal holds nothing to keep from any. */
                        server->settings->config.origins.count ? "Access-Control-Allow-Origin: *\r\n" : "", body.data);
    account(server, &(struct exchange){.request.path = "-",
                                       .method = "-",
                                       .client = connection->peer,
                                       .began = connection->since,
                                       .sent_length = connection->held,
                                       .status = status,
                                       .reply_length = body.length});
    buffer_free(&body);
}
