/* A request's body, plain or compressed, as one JSON document or as records. */
#include <event2/buffer.h>
#include <sys/param.h>

#include "server/work/exchange.h"

enum { READ_STEP = 128 << 10 };

/* A document is held as a tree, and what it says is then copied into the store's write and into the reply. */
enum { BYTES_FOR_VALUE = 128, COPIES_OF_TEXT = 4 };

/* Reads the body where it lies, and leaves it there for the parser. */
struct body_cursor {
    struct evbuffer *body;
    struct evbuffer_ptr at;
};

static ssize_t peek_at_body(void *context, void *bytes, size_t most)
{
    struct body_cursor *cursor = context;
    if ((size_t)cursor->at.pos == evbuffer_get_length(cursor->body))
        return 0;
    ssize_t length = evbuffer_copyout_from(cursor->body, &cursor->at, bytes, most);
    evbuffer_ptr_set(cursor->body, &cursor->at, (size_t)length, EVBUFFER_PTR_ADD);
    return length;
}

/* Frees the body as it is read, which makes room for what is kept of it. */
static ssize_t consume_body(void *body, void *bytes, size_t most)
{
    return evbuffer_remove(body, bytes, most);
}

struct unpacked {
    uint64_t length;
    enum source_status ending; /* SOURCE_MORE if unpacking stopped early */
    bool has_text;
    struct buffer text; /* the caller frees it */
};

/* Unpacks until the end, or until there are more than `most` bytes. The text is kept if it is at most `keep` long. */
static struct unpacked unpack(struct exchange *exchange, uint64_t most, uint64_t keep)
{
    struct body_cursor cursor = {.body = exchange->body};
    evbuffer_ptr_set(cursor.body, &cursor.at, 0, EVBUFFER_PTR_SET);
    source_open_supplier(exchange->source, peek_at_body, &cursor);
    struct unpacked body = {.ending = SOURCE_MORE, .has_text = true};
    while (body.ending == SOURCE_MORE && body.length <= most) {
        size_t before = body.text.length;
        body.ending = source_read(exchange->source, &body.text, READ_STEP, &exchange->request.error);
        body.length += body.text.length - before;
        body.has_text = body.length <= keep;
        if (!body.has_text)
            buffer_clear(&body.text);
    }
    if (!body.has_text)
        buffer_free(&body.text);
    return body;
}

static bool check_size(struct request *request, const struct unpacked *body, uint64_t most)
{
    if (body->length > most)
        return reply_problem(request, HTTP_413_TOO_LARGE, "the body is more than %llu bytes unpacked",
                             (unsigned long long)most);
    if (body->ending == SOURCE_TOO_LARGE)
        return reply_error(request, HTTP_413_TOO_LARGE);
    return true;
}

/* No fewer than the text's values: each but the first comes after a comma or an opening bracket. */
static size_t count_values(const struct buffer *text)
{
    size_t count = 1;
    bool is_in_string = false;
    for (size_t i = 0; i < text->length; i++) {
        char byte = text->data[i];
        if (byte == '"')
            is_in_string = !is_in_string;
        else if (is_in_string)
            i += byte == '\\';
        else
            count += byte == ',' || byte == '[' || byte == '{';
    }
    return count;
}

static struct json_value *parse_document(struct request *request, const struct unpacked *body)
{
    struct json_value *document = NULL;
    if (body->ending == SOURCE_END) {
        evbuffer_drain(exchange_of(request)->body, SIZE_MAX);
        if (!request_hold(request, BYTES_FOR_VALUE * count_values(&body->text) + COPIES_OF_TEXT * body->text.length))
            return NULL;
        document = json_parse(buffer_text(&body->text), body->text.length, &request->error);
    }
    if (!document)
        reply_error(request, HTTP_400_BAD_REQUEST);
    return document;
}

bool request_json(struct request *request, size_t most, struct json_value **document)
{
    struct unpacked body = unpack(exchange_of(request), most, most);
    *document = check_size(request, &body, most) ? parse_document(request, &body) : NULL;
    buffer_free(&body.text);
    return *document != NULL;
}

bool request_text(struct request *request, size_t most, struct buffer *text)
{
    struct unpacked body = unpack(exchange_of(request), most, most);
    *text = body.text;
    return check_size(request, &body, most) &&
           (body.ending == SOURCE_END || reply_error(request, HTTP_400_BAD_REQUEST));
}

/*
 * Unpacking is many times quicker than parsing, so the size is found first: it refuses a bomb cheaply, and says in
 * which lane to parse. The small lane has no time to measure a long body, and only finds that it is not small.
 */
static bool measure(struct request *request, struct unpacked *body, request_handler *again)
{
    struct exchange *exchange = exchange_of(request);
    if (!request_weigh(request, (struct weight){.bytes = exchange->sent_length}, again))
        return false;
    uint64_t limit = (uint64_t)request->config->max_unpacked;
    *body =
        unpack(exchange, exchange->lane == LANE_SMALL ? MIN(limit, SMALL_UPLOAD_BYTES) : limit, MEDIUM_UPLOAD_BYTES);
    if (!check_size(request, body, limit))
        return false;
    exchange->is_measured = body->ending != SOURCE_MORE;
    return request_weigh(request, (struct weight){.bytes = body->length}, again);
}

static enum read_status read_text(struct exchange *exchange, const struct unpacked *body, const struct read_job *job)
{
    evbuffer_drain(exchange->body, SIZE_MAX);
    struct reader *reader = reader_new(job, &exchange->request.error);
    enum read_status status = reader_feed(reader, buffer_text(&body->text), body->text.length);
    if (status == READ_OK)
        status = reader_finish(reader, body->ending);
    reader_free(reader);
    return status;
}

static enum read_status read_stream(struct exchange *exchange, const struct read_job *job)
{
    source_open_supplier(exchange->source, consume_body, exchange->body);
    enum read_status status = records_read(exchange->source, job, &exchange->request.error);
    evbuffer_drain(exchange->body, SIZE_MAX);
    return status;
}

bool request_records(struct request *request, read_sink sink, void *context, request_handler *again)
{
    struct exchange *exchange = exchange_of(request);
    struct unpacked body = {0};
    if (!exchange->is_measured && !measure(request, &body, again)) {
        buffer_free(&body.text);
        return false;
    }
    const struct config *config = request->config;
    struct read_job job = {.sink = sink,
                           .context = context,
                           .limits = {.record_bytes = (uint64_t)config->max_record,
                                      .records = (uint64_t)config->max_records,
                                      .signatures = (uint64_t)config->max_signatures}};
    enum read_status status = body.has_text ? read_text(exchange, &body, &job) : read_stream(exchange, &job);
    buffer_free(&body.text);
    if (status == READ_TOO_LARGE)
        return reply_error(request, HTTP_413_TOO_LARGE);
    return true;
}
