#include "server/dispatch.h"

#include <event2/buffer.h>
#include <event2/http.h>
#include <event2/http_struct.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "server/access.h"
#include "server/http/connections.h"
#include "server/http/sending.h"
#include "server/settings.h"
#include "words/language.h"

static const char *method_name(enum evhttp_cmd_type method)
{
    static const struct {
        enum evhttp_cmd_type method;
        const char *name;
    } names[] = {
        {EVHTTP_REQ_GET, "GET"},     {EVHTTP_REQ_POST, "POST"},       {EVHTTP_REQ_HEAD, "HEAD"},
        {EVHTTP_REQ_PUT, "PUT"},     {EVHTTP_REQ_OPTIONS, "OPTIONS"}, {EVHTTP_REQ_DELETE, "DELETE"},
        {EVHTTP_REQ_PATCH, "PATCH"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].method == method)
            return names[i].name;
    return "OTHER";
}

/* The exchange gets the headers and the body for itself, since evhttp frees its own when the client goes. */
static struct exchange *exchange_new(struct server *server, struct evhttp_request *http)
{
    struct exchange *exchange = allocate(1, sizeof *exchange);
    struct request *request = &exchange->request;
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(http));
    struct evkeyvalq *headers = evhttp_request_get_input_headers(http);
    server->exchange_count++;
    exchange->server = server;
    exchange->status = HTTP_500_INTERNAL;
    exchange->settings = settings_take(server->settings);
    exchange->connection = connections_find(server->connections, http);
    connection_take_request(exchange->connection, http);
    exchange->connection->exchange = exchange;
    exchange->began = exchange->connection->since;
    exchange->method = method_name(evhttp_request_get_command(http));
    exchange->body = must_exist(evbuffer_new());
    evbuffer_add_buffer(exchange->body, evhttp_request_get_input_buffer(http));
    exchange->sent_length = evbuffer_get_length(exchange->body);
    sem_init(&exchange->woken, 0, 0);
    TAILQ_INIT(&exchange->reply_headers);
    TAILQ_INIT(&exchange->headers);
    TAILQ_CONCAT(&exchange->headers, headers, next);
    const char *keeping = request_header(request, "Connection");
    if (keeping)
        evhttp_add_header(headers, "Connection", keeping);
    request->path = copy_text(path ? path : "");
    request->config = &exchange->settings->config;
    request->store = server->store;
    exchange->client = access_client(request, &exchange->connection->peer);
    return exchange;
}

static bool read_query(struct request *request, const char *query)
{
    const struct wording *accepted = wording_find(request_header(request, "Accept-Language"));
    request->error.wording = request->wording = accepted ? accepted : &wordings[LANGUAGE_ENGLISH];
    if (query && !query_parse(query, strlen(query), &request->query, &request->error))
        return reply_error(request, HTTP_400_BAD_REQUEST);
    const struct wording *named = wording_find(query_value(&request->query, "lang"));
    if (named)
        request->error.wording = request->wording = named;
    return true;
}

/* RFC 9112, section 3.2. */
static bool check_host(struct exchange *exchange, const struct evhttp_request *http)
{
    size_t count = 0;
    bool is_sound = true;
    for (struct evkeyval *header = TAILQ_FIRST(&exchange->headers); header; header = TAILQ_NEXT(header, next)) {
        if (strcasecmp(header->key, "Host") == 0) {
            count++;
            is_sound = !strpbrk(header->value, " \"#/<>?@\\^`{|}");
        }
    }
    bool may_lack_it = http->major == 1 && http->minor == 0;
    if (is_sound && (count == 1 || (count == 0 && may_lack_it)))
        return true;
    return reply_problem(&exchange->request, HTTP_400_BAD_REQUEST, "the request must have one valid Host header");
}

static bool reply_no_route(struct exchange *exchange, bool has_get, bool has_post)
{
    struct request *request = &exchange->request;
    if (!has_get && !has_post)
        return reply_problem(request, HTTP_404_NOT_FOUND, "there is nothing at %s", printable(request->path).text);
    const char *allowed = !has_post ? "GET, HEAD, OPTIONS" : has_get ? "GET, HEAD, POST, OPTIONS" : "POST, OPTIONS";
    if (strcmp(exchange->method, "OPTIONS") == 0)
        reply(request, HTTP_204_NO_CONTENT, NULL, &(struct buffer){0});
    else
        reply_problem(request, HTTP_405_WRONG_METHOD, "this address takes %s", allowed);
    reply_header(request, "Allow", allowed);
    return false;
}

static bool find_route(struct exchange *exchange)
{
    const char *method = strcmp(exchange->method, "HEAD") == 0 ? "GET" : exchange->method;
    bool has_get = false;
    bool has_post = false;
    for (const struct route *route = routes; route < routes + route_count; route++) {
        const char *argument = NULL;
        size_t length = 0;
        if (!route_matches(route, exchange->request.path, &argument, &length))
            continue;
        if (strcmp(route->method, method) == 0) {
            exchange->route = route;
            exchange->request.argument = copy_bytes(argument, length);
            return true;
        }
        *(strcmp(route->method, "GET") == 0 ? &has_get : &has_post) = true;
    }
    return reply_no_route(exchange, has_get, has_post);
}

/* The body's first bytes say how it is packed, so the header only has to name a way that we know. */
static bool check_encoding(struct request *request)
{
    static const char *const known[] = {"zstd", "gzip", "x-gzip", "identity", ""};
    const char *encoding = request_header(request, "Content-Encoding");
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (!encoding || strcasecmp(encoding, known[i]) == 0)
            return true;
    reply_problem(request, HTTP_415_UNSUPPORTED, "Content-Encoding: expected zstd or gzip, found \"%s\"",
                  printable(encoding).text);
    reply_header(request, "Accept-Encoding", "zstd, gzip");
    return false;
}

/* False if the request has been answered instead. */
static bool admit(struct exchange *exchange, struct evhttp_request *http)
{
    struct request *request = &exchange->request;
    if (!read_query(request, evhttp_uri_get_query(evhttp_request_get_evhttp_uri(http))))
        return false;
    if (!check_host(exchange, http))
        return false;
    if (!find_route(exchange))
        return false;
    if (!access_check(request, exchange->route->access))
        return false;
    return check_encoding(request);
}

void dispatch_request(struct evhttp_request *http, void *server)
{
    struct exchange *exchange = exchange_new(server, http);
    struct request *request = &exchange->request;
    if (admit(exchange, http)) {
        exchange_move(exchange, exchange->route->lane);
        if (exchange->lane == LANE_LOOP)
            exchange->route->handle(request);
        else if (exchange_enqueue(exchange))
            return;
    }
    send_reply(exchange);
}
