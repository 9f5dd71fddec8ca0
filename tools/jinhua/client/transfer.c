#include "client/transfer.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <event2/http.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/x509v3.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/instant.h"
#include "base/memory.h"
#include "base/text.h"

enum { SILENCE_SECONDS = 120, WRITE_SIZE = 1 << 20, HEAD_BYTES_MAX = 64 << 10 };

/* How long to keep trying. An address that has never answered is more likely wrong than restarting. */
static const double patience_seconds = 60, first_patience_seconds = 3;
static const double shortest_pause = 0.1, longest_pause = 5;

struct transfer {
    struct client *client;
    struct client_request request;
    char *target;
    FILE *file;
    struct event *timer;
    double failing_since, pause;
    bool is_done;

    /* Of the last try. */
    struct evhttp_connection *connection;
    bool may_have_arrived;
    int early_status;
    struct client_reply reply;
    double retry_after;
    const char *cause; /* why there was no reply */
    bool is_hopeless;
};

static struct bufferevent *secure_socket(const struct client *client)
{
    SSL *session = must_exist(SSL_new(client->tls));
    if (!X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), client->host)) {
        SSL_set1_host(session, client->host);
        SSL_set_tlsext_host_name(session, client->host);
    }
    return bufferevent_openssl_socket_new(client->base, -1, session, BUFFEREVENT_SSL_CONNECTING,
                                          BEV_OPT_CLOSE_ON_FREE | BEV_OPT_DEFER_CALLBACKS);
}

static struct evhttp_connection *connection_new(const struct client *client)
{
    struct bufferevent *socket =
        must_exist(client->tls ? secure_socket(client) : bufferevent_socket_new(client->base, -1, 0));
    bufferevent_set_max_single_write(socket, WRITE_SIZE);
    struct evhttp_connection *connection =
        must_exist(evhttp_connection_base_bufferevent_new(client->base, NULL, socket, client->host, client->port));
    evhttp_connection_set_timeout(connection, SILENCE_SECONDS);
    evhttp_connection_set_max_headers_size(connection, HEAD_BYTES_MAX);
    return connection;
}

static struct bufferevent *socket_of(const struct transfer *transfer)
{
    return evhttp_connection_get_bufferevent(transfer->connection);
}

static bool is_open(struct evhttp_connection *connection)
{
    return bufferevent_getfd(evhttp_connection_get_bufferevent(connection)) >= 0;
}

/* A request that must not be repeated gets a new one, since the daemon may be closing an idle one just now. */
static struct evhttp_connection *take_connection(struct client *client, bool may_reuse)
{
    while (may_reuse && client->idle_count) {
        struct evhttp_connection *connection = client->idle[--client->idle_count];
        if (is_open(connection))
            return connection;
        evhttp_connection_free(connection);
    }
    return connection_new(client);
}

static bool is_repeatable(const struct transfer *transfer)
{
    return !transfer->request.body || transfer->request.is_repeatable;
}

/* evhttp writes a request to the socket's buffer only once it is connected. */
static void on_output(struct evbuffer *output, const struct evbuffer_cb_info *change, void *context)
{
    (void)output;
    struct transfer *transfer = context;
    if (!change->n_added || transfer->may_have_arrived)
        return;
    transfer->may_have_arrived = true;
    setsockopt(bufferevent_getfd(socket_of(transfer)), IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

/* A refusal may come, and the connection end, while the body is still going out; evhttp would report only the end. */
static void on_input(struct evbuffer *input, const struct evbuffer_cb_info *change, void *context)
{
    struct transfer *transfer = context;
    char start[sizeof "HTTP/1.1 413"] = "";
    if (!change->n_added || !evbuffer_get_length(bufferevent_get_output(socket_of(transfer))))
        return;
    evbuffer_copyout(input, start, sizeof start - 1);
    long status = strtol(start + strlen("HTTP/1.1"), NULL, 10);
    transfer->early_status = status >= HTTP_BADREQUEST ? (int)status : 0;
}

static void on_body(struct evhttp_request *http, void *context)
{
    struct transfer *transfer = context;
    struct evbuffer *input = evhttp_request_get_input_buffer(http);
    size_t length = evbuffer_get_length(input);
    const unsigned char *bytes = evbuffer_pullup(input, -1);
    if (transfer->file && evhttp_request_get_response_code(http) == HTTP_OK)
        fwrite(bytes, 1, length, transfer->file);
    else
        buffer_add(&transfer->reply.body, bytes, length);
}

static void find_cause(struct transfer *transfer)
{
    struct bufferevent *socket = socket_of(transfer);
    const struct wording *wording = transfer->client->wording;
    SSL *session = transfer->client->tls ? bufferevent_openssl_get_ssl(socket) : NULL;
    unsigned long tls_error = session ? bufferevent_get_openssl_error(socket) : 0;
    int lookup_error = bufferevent_socket_get_dns_error(socket);
    if (session && SSL_get_verify_result(session) != X509_V_OK)
        transfer->cause = X509_verify_cert_error_string(SSL_get_verify_result(session));
    else if (lookup_error)
        transfer->cause = evutil_gai_strerror(lookup_error);
    else if (!transfer->may_have_arrived && tls_error)
        transfer->cause = translate(wording, "no TLS connection could be made");
    else if (!transfer->may_have_arrived)
        transfer->cause = translate(wording, "nothing accepts connections there");
    else
        transfer->cause = translate(wording, "the connection ended before the answer did");
    transfer->is_hopeless |= session && SSL_get_verify_result(session) != X509_V_OK;
}

/* evhttp still uses the connection after this, so the rest is done from the timer. */
static void on_reply(struct evhttp_request *http, void *context)
{
    struct transfer *transfer = context;
    transfer->reply.status = http ? evhttp_request_get_response_code(http) : transfer->early_status;
    if (http && transfer->reply.status) {
        const char *wait = evhttp_find_header(evhttp_request_get_input_headers(http), "Retry-After");
        transfer->retry_after = wait ? strtod(wait, NULL) : 0;
        transfer->client->has_been_answered = true;
    } else {
        find_cause(transfer);
    }
    event_active(transfer->timer, EV_TIMEOUT, 0);
}

static void add_headers(const struct transfer *transfer, struct evkeyvalq *headers)
{
    static const char zstd_magic[] = {0x28, (char)0xB5, 0x2F, (char)0xFD};
    const struct client *client = transfer->client;
    const struct client_request *request = &transfer->request;
    evhttp_add_header(headers, "Host", client->authority);
    evhttp_add_header(headers, "User-Agent", "jinhua/" JINHUA_VERSION);
    evhttp_add_header(headers, "Accept-Language", client->wording ? client->wording->tag : "en");
    if (client->authorization.length)
        evhttp_add_header(headers, "Authorization", client->authorization.data);
    if (request->body)
        evhttp_add_header(headers, "Content-Type", "application/json");
    if (request->body && request->body_length >= sizeof zstd_magic &&
        !memcmp(request->body, zstd_magic, sizeof zstd_magic))
        evhttp_add_header(headers, "Content-Encoding", "zstd");
}

static void try_once(struct transfer *transfer)
{
    const struct client_request *request = &transfer->request;
    transfer->connection = take_connection(transfer->client, is_repeatable(transfer));
    transfer->may_have_arrived = false;
    transfer->retry_after = transfer->early_status = 0;
    buffer_clear(&transfer->reply.body);
    if (transfer->file && (fseek(transfer->file, 0, SEEK_SET) != 0 || ftruncate(fileno(transfer->file), 0) != 0))
        transfer->is_hopeless = true;
    evbuffer_add_cb(bufferevent_get_output(socket_of(transfer)), on_output, transfer);
    evbuffer_add_cb(bufferevent_get_input(socket_of(transfer)), on_input, transfer);
    struct evhttp_request *http = must_exist(evhttp_request_new(on_reply, transfer));
    evhttp_request_set_chunked_cb(http, on_body);
    add_headers(transfer, evhttp_request_get_output_headers(http));
    if (request->body_length)
        evbuffer_add_reference(evhttp_request_get_output_buffer(http), request->body, request->body_length, NULL, NULL);
    if (evhttp_make_request(transfer->connection, http, request->body ? EVHTTP_REQ_POST : EVHTTP_REQ_GET,
                            transfer->target) != 0)
        on_reply(NULL, transfer);
}

static void release_connection(struct transfer *transfer)
{
    struct client *client = transfer->client;
    evbuffer_remove_cb(bufferevent_get_output(socket_of(transfer)), on_output, transfer);
    evbuffer_remove_cb(bufferevent_get_input(socket_of(transfer)), on_input, transfer);
    if (transfer->reply.status && client->idle_count < IDLE_CONNECTIONS_MAX)
        client->idle[client->idle_count++] = transfer->connection;
    else
        evhttp_connection_free(transfer->connection);
    transfer->connection = NULL;
}

static bool is_worth_another_try(const struct transfer *transfer)
{
    enum { TIMED_OUT = 408, TOO_MANY = 429, BAD_GATEWAY = 502, GATEWAY_TIMED_OUT = 504 };
    int status = transfer->reply.status;
    bool is_lost = !status || status == BAD_GATEWAY || status == GATEWAY_TIMED_OUT;
    if (status == HTTP_SERVUNAVAIL || status == TOO_MANY || status == TIMED_OUT)
        return true;
    return is_lost && !transfer->is_hopeless && (is_repeatable(transfer) || !transfer->may_have_arrived);
}

static void on_timer(evutil_socket_t descriptor, short what, void *context)
{
    (void)descriptor, (void)what;
    struct transfer *transfer = context;
    if (!transfer->connection) {
        try_once(transfer);
        return;
    }
    release_connection(transfer);
    double now = monotonic_seconds();
    double patience = transfer->client->has_been_answered ? patience_seconds : first_patience_seconds;
    transfer->failing_since = transfer->failing_since ? transfer->failing_since : now;
    transfer->pause = MIN(MAX(shortest_pause, 2 * transfer->pause), longest_pause);
    double pause = MAX(transfer->pause, transfer->retry_after);
    transfer->is_done = !is_worth_another_try(transfer) || now + pause > transfer->failing_since + patience;
    if (!transfer->is_done)
        event_add(transfer->timer, &(struct timeval){(time_t)pause, (long)(pause * 1e6) % 1000000});
}

/* A daemon that hangs up must not end the tool, as a closed standard output rightly does. */
static void run_loop(struct client *client, int flags)
{
    void (*before)(int) = signal(SIGPIPE, SIG_IGN);
    event_base_loop(client->base, flags);
    signal(SIGPIPE, before);
}

struct transfer *transfer_start(struct client *client, const struct client_request *request, FILE *file)
{
    struct transfer *transfer = allocate(1, sizeof *transfer);
    struct buffer target = {0};
    buffer_printf(&target, "%s%s", evhttp_uri_get_path(client->uri), request->target);
    *transfer = (struct transfer){client, *request, buffer_take(&target), file};
    transfer->timer = must_exist(evtimer_new(client->base, on_timer, transfer));
    event_active(transfer->timer, EV_TIMEOUT, 0);
    /* Gets the request on its way, so that the daemon works while the caller does. */
    run_loop(client, EVLOOP_NONBLOCK);
    return transfer;
}

struct transfer *client_start(struct client *client, const struct client_request *request)
{
    return transfer_start(client, request, NULL);
}

static bool explain_failure(const struct transfer *transfer, struct error *error)
{
    const struct client *client = transfer->client;
    const struct client_reply *reply = &transfer->reply;
    if (!reply->status && transfer->may_have_arrived && !is_repeatable(transfer))
        return fail(error, "%s gave no answer, but may have carried out the request", client->url);
    if (!reply->status)
        return fail(error, "cannot reach %s: %s", client->url, transfer->cause);
    struct json_value *problem = json_parse(buffer_text(&reply->body), reply->body.length, error);
    const char *detail = json_member_text(problem, "detail");
    if (reply->status == 401 && !client->authorization.length)
        error_set(error, "%s needs a token (401); name its file with --token-file", client->url);
    else if (detail)
        error_set(error, "%s answered %d: %s", client->url, reply->status, printable(detail).text);
    else
        error_set(error, "%s answered %d", client->url, reply->status);
    json_free(problem);
    return false;
}

bool client_finish(struct transfer *transfer, struct client_reply *reply, struct error *error)
{
    while (!transfer->is_done)
        run_loop(transfer->client, EVLOOP_ONCE);
    bool succeeded = transfer->reply.status / 100 == 2 || explain_failure(transfer, error);
    buffer_free(&reply->body);
    *reply = transfer->reply;
    event_free(transfer->timer);
    free(transfer->target);
    free(transfer);
    return succeeded;
}
