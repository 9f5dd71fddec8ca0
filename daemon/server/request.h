/*
 * What a resource's handler gets, and how it answers. It runs on a worker thread, after the limits and the access
 * check, and sees no socket. It calls exactly one of the reply functions.
 *
 * When a request_ function returns false, the request is taken care of, mostly by a problem reply: the handler only
 * cleans up.
 */
#ifndef JINHUA_SERVER_REQUEST_H
#define JINHUA_SERVER_REQUEST_H

#include "json/value.h"
#include "record/reader.h"
#include "server/config.h"
#include "server/http/problem.h"
#include "server/http/query.h"
#include "store/annex.h"

#define TYPE_JSON "application/json"
#define TYPE_TEXT "text/plain; charset=utf-8"
#define TYPE_HTML "text/html; charset=utf-8"

/* A referee's token is known by the start of its hash. */
enum { TOKEN_ID_SIZE = 8 };

/* Both are empty unless the request bears a referee's token. */
struct referee {
    char name[TEXT_MAX + 1];
    char token_id[2 * TOKEN_ID_SIZE + 1];
};

struct request {
    const char *path;     /* as it was sent */
    const char *argument; /* the part of the path in the route's braces, such as the digest; else empty */
    struct query query;
    const struct wording *wording; /* by ?lang= or Accept-Language */
    struct error error;            /* in that wording, for the handler to use */
    const struct config *config;   /* with the trusted hosts; a reload does not change it during the request */
    const struct store *store;
    struct store_reader *reader; /* this thread's */
    struct referee referee;

    /* The handler's own, to keep from one step to the next. It is freed after the last, or if a lane has no room. */
    void *state;
    void (*free_state)(void *state);
};

typedef void request_handler(struct request *request);

/* A header's value, or NULL. */
const char *request_header(const struct request *request, const char *name);

/* The argument as a digest; 404 unless it is 64 hex digits. */
bool request_digest(struct request *request, uint8_t digest[HASH_SIZE]);

/* The body as one JSON document, plain or compressed, of at most `most` plain bytes. The caller frees it. */
bool request_json(struct request *request, size_t most, struct json_value **document);

/* The body's plain bytes, under the same limit. The caller frees them either way. */
bool request_text(struct request *request, size_t most, struct buffer *text);

/*
 * Gives each record of the body, plain or compressed, to the sink, under the upload limits. It is true when the input
 * was read to its end, was broken (the sink got that as a last item), or was stopped by the sink; the body is then
 * gone. A body that is too long for its lane moves on before the sink gets anything, and `again` is called there.
 */
bool request_records(struct request *request, read_sink sink, void *context, request_handler *again);

/* Requires that the query has only these parameters, as query_check says. */
bool request_allow(struct request *request, const char *const *parameters);

/* Takes the status of a store call that was given request->error. It replies to any but STORE_OK. */
bool request_check_store(struct request *request, enum store_status status);

/* Hands the write to the writer thread, and waits until it is durable. The caller frees it. */
bool request_write(struct request *request, struct store_write *write);

/* The same for one row of the annex; a NULL body removes it. */
bool request_annex(struct request *request, const struct annex_key *key, const struct buffer *body);

/* As request_write, without waiting: once the handler has returned and the write has its status, `then` carries on. */
void request_write_then(struct request *request, struct store_write *write, request_handler *then);

/* Says how much memory the handler now holds, besides the body. Past the daemon's budget it is 503 or 413. */
bool request_hold(struct request *request, size_t bytes);

/* The same for a handler that goes on in a lane, whose queue then says whether there is room. */
void request_keep(struct request *request, size_t bytes);

/* The most that a request whose body has been read can hold without a 413. */
size_t request_hold_limit(struct request *request);

/*
 * Once the handler has returned, the request rests without a thread, and then the handler starts afresh: when the
 * ledger may have grown past `size`, or `seconds` after the request came. False if it must be answered now instead.
 */
bool request_wait(struct request *request, uint64_t size, double seconds);

/* Adds a header, before one of the replies below. */
void reply_header(struct request *request, const char *name, const char *value);

/* Makes a browser save the reply under this name. */
void reply_file_name(struct request *request, const char *name);

/* Takes the body and leaves it empty. */
void reply(struct request *request, enum http_status status, const char *type, struct buffer *body);

/* A reply that is one JSON object. It points into itself, so it is never copied. */
struct object_reply {
    struct buffer body;
    struct json_writer json;
};

struct json_writer *object_reply_begin(struct object_reply *object);

/* Sends it if the store's status is good, and else that problem. */
void object_reply_end(struct request *request, struct object_reply *object, enum http_status status,
                      enum store_status outcome);

/* RFC 9457 problem JSON, whose `detail` is request->error or the given text. All three give false. */
bool reply_error(struct request *request, enum http_status status);
bool reply_problem(struct request *request, enum http_status status, const char *english, ...)
    __attribute__((format(printf, 3, 4)));

/* The same, with one more member whose value is JSON already. */
bool reply_error_with(struct request *request, enum http_status status, const char *name, const struct buffer *value);

/*
 * A 200 reply of any length in bounded memory, for the stream, download and audit lanes. reply_stream_write waits
 * for a slow client only if the disk has no room for what is unsent, and gives false once the client has gone. Unless
 * `complete`, the end breaks the connection, so that the client cannot take a part for the whole.
 */
void reply_stream_begin(struct request *request, const char *type);
bool reply_stream_write(struct request *request, const void *bytes, size_t length);
void reply_stream_end(struct request *request, bool complete);

/* Sends what has been written, which must be something, without waiting for a piece to fill. */
bool reply_stream_flush(struct request *request);

#endif
