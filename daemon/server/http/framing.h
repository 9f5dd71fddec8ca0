/*
 * Follows where each request on a connection ends, as its bytes arrive. evhttp shows a request only once it has
 * buffered all of it, bounds neither a chunk's size line nor the number of headers, and guesses where a proxy might
 * read a length differently; all of that is refused here first. It also stumbles over a tab in a header and over a
 * chunk's extension, so those are turned into spaces where they lie.
 */
#ifndef JINHUA_SERVER_HTTP_FRAMING_H
#define JINHUA_SERVER_HTTP_FRAMING_H

#include "base/error.h"
#include "server/http/problem.h"

enum { HEAD_BYTES_MAX = 32 << 10, HEAD_LINES_MAX = 128, EXTENSION_BYTES_MAX = 4096 };

enum framing_part { PART_REQUEST_LINE, PART_HEADERS, PART_BODY, PART_CHUNK_SIZE, PART_CHUNK_END, PART_TRAILERS };

/* Zero is the start of a request. */
struct framing {
    enum framing_part part;
    uint64_t to_skip; /* the rest of the body or the chunk */
    uint64_t body_length;
    size_t head_bytes, head_lines;
    bool has_length, is_chunked, takes_no_body;
    const struct wording *wording; /* by Accept-Language, for a refusal */
    char line[64];                 /* the start of the line so far */
    size_t line_length;
    size_t extension_length;  /* of a chunk's size line, from its semicolon */
    bool extension_has_ended; /* with a carriage return */
};

/* HTTP_200_OK, or the status that refuses the request, and then the error says why. */
enum http_status framing_feed(struct framing *framing, char *bytes, size_t length, uint64_t body_max,
                              struct error *error);

/* If the next `length` bytes are all inside a body or a chunk, takes them unseen and gives true. */
bool framing_skip(struct framing *framing, size_t length);

#endif
