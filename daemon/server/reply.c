#include <event2/http.h>

#include "server/work/exchange.h"
#include "server/work/mailbox.h"
#include "server/work/thread.h"

enum { PIECE_SIZE = 256 << 10 };

void reply_header(struct request *request, const char *name, const char *value)
{
    evhttp_add_header(&exchange_of(request)->reply_headers, name, value);
}

void reply_file_name(struct request *request, const char *name)
{
    struct buffer value = {0};
    buffer_printf(&value, "attachment; filename=\"%s\"", name);
    reply_header(request, "Content-Disposition", value.data);
    buffer_free(&value);
}

void reply(struct request *request, enum http_status status, const char *type, struct buffer *body)
{
    struct exchange *exchange = exchange_of(request);
    exchange->status = status;
    buffer_free(&exchange->reply);
    exchange->reply = *body;
    *body = (struct buffer){0};
    evhttp_remove_header(&exchange->reply_headers, "Content-Type");
    if (type)
        reply_header(request, "Content-Type", type);
}

struct json_writer *object_reply_begin(struct object_reply *object)
{
    object->body = (struct buffer){0};
    object->json = json_begin(&object->body);
    json_open_object(&object->json, NULL);
    return &object->json;
}

void object_reply_end(struct request *request, struct object_reply *object, enum http_status status,
                      enum store_status outcome)
{
    json_close_object(&object->json);
    json_finish(&object->json);
    buffer_add_text(&object->body, "\n");
    if (request_check_store(request, outcome))
        reply(request, status, TYPE_JSON, &object->body);
    buffer_free(&object->body);
}

bool reply_error_with(struct request *request, enum http_status status, const char *name, const struct buffer *value)
{
    struct exchange *exchange = exchange_of(request);
    if (exchange->has_streamed) {
        exchange->stream = STREAM_BROKEN;
        return false;
    }
    /* The headers so far describe the reply that was not to be. */
    evhttp_clear_headers(&exchange->reply_headers);
    exchange->stream = STREAM_NONE;
    if (status == HTTP_503_UNAVAILABLE)
        reply_header(request, "Retry-After", RETRY_AFTER_SECONDS);
    if (status == HTTP_401_UNAUTHORIZED)
        reply_header(request, "WWW-Authenticate", "Bearer");
    struct buffer body = {0};
    problem_write(&body, status, request->error.text, name, value);
    reply(request, status, TYPE_PROBLEM, &body);
    return false;
}

bool reply_error(struct request *request, enum http_status status)
{
    return reply_error_with(request, status, NULL, NULL);
}

bool reply_problem(struct request *request, enum http_status status, const char *english, ...)
{
    va_list arguments;
    va_start(arguments, english);
    error_vset(&request->error, english, arguments);
    va_end(arguments);
    return reply_error(request, status);
}

void reply_stream_begin(struct request *request, const char *type)
{
    reply(request, HTTP_200_OK, type, &(struct buffer){0});
    exchange_of(request)->stream = STREAM_OPEN;
}

bool reply_stream_flush(struct request *request)
{
    struct exchange *exchange = exchange_of(request);
    mailbox_post(exchange->server->mailbox, exchange);
    semaphore_wait(&exchange->woken);
    return !exchange->is_abandoned;
}

bool reply_stream_write(struct request *request, const void *bytes, size_t length)
{
    struct exchange *exchange = exchange_of(request);
    for (const char *rest = bytes; length && exchange->stream == STREAM_OPEN && !exchange->is_abandoned;) {
        size_t room = PIECE_SIZE - exchange->reply.length;
        size_t taken = length < room ? length : room;
        buffer_add(&exchange->reply, rest, taken);
        rest += taken;
        length -= taken;
        if (taken == room)
            reply_stream_flush(request);
    }
    return exchange->stream == STREAM_OPEN && !exchange->is_abandoned;
}

void reply_stream_end(struct request *request, bool complete)
{
    struct exchange *exchange = exchange_of(request);
    if (exchange->stream != STREAM_OPEN)
        return;
    exchange->stream = complete ? STREAM_COMPLETE : STREAM_BROKEN;
    if (!complete && !exchange->has_streamed)
        reply_problem(request, HTTP_503_UNAVAILABLE, "the store is not available; try again shortly");
}
