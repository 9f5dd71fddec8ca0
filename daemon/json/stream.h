/* yajl's stream parser with its gaps closed: byte order marks, lone surrogates, cut strings, endless tokens. */
#ifndef JINHUA_JSON_STREAM_H
#define JINHUA_JSON_STREAM_H

#include <stdint.h>
#include <yajl/yajl_parse.h>

#include "base/error.h"

enum { JSON_TOKEN_MAX = 16 << 20 };

enum json_status { JSON_OK, JSON_BROKEN, JSON_TOO_LARGE, JSON_STOPPED };

/* Where the raw text stands in an escape, which a chunk may end in the middle of. */
struct json_escape {
    enum { ESCAPE_OUTSIDE, ESCAPE_AFTER_BACKSLASH, ESCAPE_IN_DIGITS } part;
    bool follows_high; /* the escape before was a high surrogate */
    int digits;
    unsigned code;
};

struct json_stream {
    /* Every callback sets `progressed`. A string's or key's callback reads `lone_surrogate`, and clears it. */
    bool progressed;
    bool lone_surrogate;

    yajl_handle parser;
    const char *chunk; /* what yajl is parsing */
    size_t chunk_length, chunk_counted;
    uint64_t offset;    /* of the chunk */
    uint64_t line;      /* at chunk_counted, from 1 */
    size_t stalled;     /* bytes parsed since the last callback */
    struct buffer held; /* bytes not yet parsed */
    bool at_start;
    bool may_end; /* no value has begun, and none is required; yajl would demand one */
    struct json_escape escape;
};

/* Strings reach the callbacks unchecked for UTF-8. `many` allows a sequence of values. */
void json_stream_open(struct json_stream *stream, const yajl_callbacks *callbacks, void *context, bool many);
void json_stream_close(struct json_stream *stream);

/* After any result but JSON_OK the stream takes no more. JSON_STOPPED, from a callback, leaves the error alone. */
enum json_status json_stream_feed(struct json_stream *stream, const char *text, size_t length, struct error *error);
enum json_status json_stream_finish(struct json_stream *stream, struct error *error);

/* How far parsing has come, in a callback or after a failure. */
uint64_t json_stream_offset(const struct json_stream *stream);
uint64_t json_stream_line(struct json_stream *stream);

uint64_t count_lines(const char *text, size_t length);

/*
 * The last place where one line ends in "}" and the next starts with "{", or 0. JSON allows that only between two
 * top-level values, so both sides can be read apart, without parsing to find the cut.
 */
size_t json_last_boundary(const char *text, size_t length);

#endif
