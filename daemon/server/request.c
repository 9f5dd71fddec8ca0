#include "server/request.h"

#include <event2/buffer.h>
#include <event2/http.h>
#include <string.h>
#include <sys/param.h>

#include "base/hex.h"
#include "server/log.h"
#include "server/work/exchange.h"

enum { READ_STEP = 128 << 10 };

/* What each lane takes on: about 5 ms of work, and about 500 ms. */
static const struct read_limits lane_limits[LANE_COUNT] = {
    [LANE_SMALL] = {.unpacked_bytes = 256 << 10, .records = 64, .signatures = 64},
    [LANE_MEDIUM] = {.unpacked_bytes = 4 << 20, .records = 2048, .signatures = 8192},
};

const char *request_header(const struct request *request, const char *name)
{
    return evhttp_find_header(&((const struct exchange *)request)->headers, name);
}

bool request_digest(struct request *request, uint8_t digest[HASH_SIZE])
{
    return hex_parse(request->argument, strlen(request->argument), digest, HASH_SIZE) ||
           reply_problem(request, HTTP_404_NOT_FOUND, "\"%s\" is not a digest of 64 hex digits",
                         printable(request->argument).text);
}

bool request_allow(struct request *request, const char *const *parameters)
{
    return query_check(&request->query, parameters, &request->error) || reply_error(request, HTTP_400_BAD_REQUEST);
}

bool request_check_store(struct request *request, enum store_status status)
{
    if (status == STORE_OK)
        return true;
    if (status == STORE_NOT_FOUND)
        return reply_problem(request, HTTP_404_NOT_FOUND, "nothing is stored under \"%s\"",
                             printable(request->argument).text);
    /* The cause may name paths and hosts, so only the operator sees it. */
    log_line("the store failed: %s", printable(request->error.text).text);
    if (status == STORE_FULL)
        return reply_problem(request, HTTP_507_NO_SPACE, "the daemon's disk is full");
    return reply_problem(request, HTTP_503_UNAVAILABLE, "the store is not available; try again shortly");
}

void request_drop_body(struct request *request)
{
    evbuffer_drain(exchange_of(request)->body, SIZE_MAX);
}

/* Reads the body where it lies, in pieces, and leaves it there for another reading. */
struct body_reader {
    struct evbuffer *body;
    struct evbuffer_ptr at;
};

static ssize_t supply_body(void *context, void *bytes, size_t most)
{
    struct body_reader *reader = context;
    if ((size_t)reader->at.pos == evbuffer_get_length(reader->body))
        return 0;
    ssize_t length = evbuffer_copyout_from(reader->body, &reader->at, bytes, most);
    evbuffer_ptr_set(reader->body, &reader->at, (size_t)length, EVBUFFER_PTR_ADD);
    return length;
}

static struct source *open_body(struct request *request, struct body_reader *reader)
{
    struct exchange *exchange = exchange_of(request);
    reader->body = exchange->body;
    evbuffer_ptr_set(reader->body, &reader->at, 0, EVBUFFER_PTR_SET);
    source_open_supplier(exchange->source, supply_body, reader);
    return exchange->source;
}

/* Unpacks the body into `text`, or with NULL only measures it. It is 413 past `most` bytes. */
static bool unpack_body(struct request *request, uint64_t most, struct buffer *text, enum source_status *ending)
{
    struct body_reader reader;
    struct source *source = open_body(request, &reader);
    struct buffer piece = {0};
    uint64_t length = 0;
    for (*ending = SOURCE_MORE; *ending == SOURCE_MORE && length <= most; length += piece.length) {
        buffer_clear(&piece);
        *ending = source_read(source, &piece, READ_STEP, &request->error);
        if (text)
            buffer_add(text, piece.data, piece.length);
    }
    buffer_free(&piece);
    if (length > most)
        error_set(&request->error, "the body is more than %llu bytes unpacked", (unsigned long long)most);
    return (length <= most && *ending != SOURCE_TOO_LARGE) || reply_error(request, HTTP_413_TOO_LARGE);
}

bool request_json(struct request *request, size_t most, struct json_value **document)
{
    struct buffer text = {0};
    enum source_status ending = SOURCE_END;
    *document = NULL;
    if (unpack_body(request, most, &text, &ending)) {
        if (ending == SOURCE_END)
            *document = json_parse(buffer_text(&text), text.length, &request->error);
        if (!*document)
            reply_error(request, HTTP_400_BAD_REQUEST);
    }
    buffer_free(&text);
    return *document != NULL;
}

static uint64_t lesser_limit(int64_t configured, uint64_t of_lane)
{
    return of_lane ? MIN((uint64_t)configured, of_lane) : (uint64_t)configured;
}

bool request_records(struct request *request, read_sink sink, void *context)
{
    struct exchange *exchange = exchange_of(request);
    const struct config *config = request->config;
    const struct read_limits *lane = &lane_limits[exchange->lane];
    bool is_last_lane = !lane->unpacked_bytes;
    /* Unpacking alone is many times quicker than parsing, so a bomb is refused before it costs time or memory. */
    enum source_status ending = SOURCE_END;
    if (is_last_lane && !unpack_body(request, (uint64_t)config->max_unpacked, NULL, &ending))
        return false;
    struct read_limits limits = {
        .unpacked_bytes = lesser_limit(config->max_unpacked, lane->unpacked_bytes),
        .record_bytes = (uint64_t)config->max_record,
        .records = lesser_limit(config->max_records, lane->records),
        .signatures = lesser_limit(config->max_signatures, lane->signatures),
    };
    struct body_reader reader;
    struct read_job job = {sink, context, limits};
    /* A body of half the lane's limit is mostly compressed, and would only be read in vain. */
    bool may_fit = is_last_lane || exchange->sent_length <= lane->unpacked_bytes / 2;
    if (may_fit && records_read(open_body(request, &reader), &job, &request->error) != READ_TOO_LARGE)
        return true;
    if (is_last_lane)
        return reply_error(request, HTTP_413_TOO_LARGE);
    exchange_move(exchange, exchange->lane + 1);
    return false;
}
