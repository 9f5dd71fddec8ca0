#include "server/http/framing.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "words/language.h"

/* What follows the header's name on the line, or NULL if it is another header. */
static const char *header_value(const char *line, const char *name)
{
    size_t length = strlen(name);
    return strncasecmp(line, name, length) == 0 ? line + length + strspn(line + length, " ") : NULL;
}

/* A number that is too large becomes the largest there is. */
static bool parse_length(const char *text, int base, uint64_t *length)
{
    size_t digits = strspn(text, base == 10 ? "0123456789" : "0123456789abcdefABCDEF");
    *length = strtoull(text, NULL, base);
    return digits && !text[digits];
}

static void take_request_line(struct framing *framing)
{
    static const char *const may_have_body[] = {"GET ", "POST ", "PUT ", "PATCH ", "DELETE ", "OPTIONS ", NULL};
    const char *const *method = may_have_body;
    while (*method && strncmp(framing->line, *method, strlen(*method)) != 0)
        method++;
    framing->takes_no_body = !*method;
    framing->part = PART_HEADERS;
}

static bool take_header(struct framing *framing, bool is_whole, struct error *error)
{
    const char *line = framing->line;
    const char *length = header_value(line, "Content-Length:");
    const char *encoding = header_value(line, "Transfer-Encoding:");
    const char *languages = header_value(line, "Accept-Language:");
    if (languages)
        framing->wording = wording_find(languages);
    size_t name_length = strcspn(line, ": \t");
    if (line[name_length] != ':' && (line[name_length] || is_whole))
        return fail(error, "a header is not of the form Name: value");
    if (!length && !encoding)
        return true;
    if (framing->has_length || framing->is_chunked)
        return fail(error, "the request gives its length twice");
    framing->has_length = length && is_whole && parse_length(length, 10, &framing->body_length);
    framing->is_chunked = encoding && is_whole && strcasecmp(encoding, "chunked") == 0;
    return framing->has_length || framing->is_chunked || fail(error, "the request's length cannot be read");
}

static bool end_headers(struct framing *framing, struct error *error)
{
    if (!framing->is_chunked && !framing->body_length) {
        *framing = (struct framing){0};
        return true;
    }
    framing->part = framing->is_chunked ? PART_CHUNK_SIZE : PART_BODY;
    framing->to_skip = framing->body_length;
    return !framing->takes_no_body || fail(error, "this method takes no body");
}

static bool take_chunk_size(struct framing *framing, struct error *error)
{
    /* A proxy might read on past a bare line feed in an extension, and so find other chunks than we do. */
    bool is_open = framing->extension_length && !framing->extension_has_ended;
    framing->extension_length = 0;
    if (is_open || !parse_length(framing->line, 16, &framing->to_skip))
        return fail(error, "the body's chunks are malformed");
    framing->body_length += MIN(framing->to_skip, UINT64_MAX - framing->body_length);
    framing->part = framing->to_skip ? PART_CHUNK_END : PART_TRAILERS;
    return true;
}

static bool take_line(struct framing *framing, struct error *error)
{
    bool is_whole = framing->line_length < sizeof framing->line;
    size_t length = MIN(framing->line_length, sizeof framing->line - 1);
    bool is_blank = !length || (length == 1 && framing->line[0] == '\r');
    while (length && strchr("\r \t", framing->line[length - 1]))
        length--;
    framing->line[length] = '\0';
    framing->line_length = 0;
    switch (framing->part) {
    case PART_REQUEST_LINE:
        if (!is_blank)
            take_request_line(framing);
        return true;
    case PART_HEADERS:
        return is_blank ? end_headers(framing, error) : take_header(framing, is_whole, error);
    case PART_CHUNK_SIZE:
        return take_chunk_size(framing, error);
    case PART_CHUNK_END:
        framing->part = PART_CHUNK_SIZE;
        return is_blank || fail(error, "the body's chunks are malformed");
    default:
        if (is_blank)
            *framing = (struct framing){0};
        return true;
    }
}

static void blank_tabs(char *bytes, size_t length)
{
    for (char *tab = bytes; (tab = memchr(tab, '\t', length - (size_t)(tab - bytes)));)
        *tab = ' ';
}

/* Gives how many of the bytes come before the extension. */
static size_t blank_extension(struct framing *framing, char *bytes, size_t length)
{
    size_t start = 0;
    while (start < length && !framing->extension_length && bytes[start] != ';')
        start++;
    for (size_t i = start; i < length; i++) {
        framing->extension_length++;
        framing->extension_has_ended = bytes[i] == '\r';
        if (!framing->extension_has_ended)
            bytes[i] = ' ';
    }
    return start;
}

/* Adds bytes to the line, which ends after them if `is_ended`. */
static enum http_status extend_line(struct framing *framing, char *bytes, size_t length, bool is_ended,
                                    struct error *error)
{
    if (framing->part == PART_HEADERS || framing->part == PART_CHUNK_SIZE)
        blank_tabs(bytes, length);
    if (framing->part == PART_CHUNK_SIZE)
        length = blank_extension(framing, bytes, length);
    if (framing->line_length < sizeof framing->line)
        memcpy(framing->line + framing->line_length, bytes, MIN(length, sizeof framing->line - framing->line_length));
    framing->line_length += length;
    if (framing->part != PART_CHUNK_SIZE && framing->part != PART_CHUNK_END) {
        framing->head_bytes += length;
        framing->head_lines += is_ended;
    } else if (framing->line_length >= sizeof framing->line || framing->extension_length > EXTENSION_BYTES_MAX) {
        error_set(error, "the body's chunks are malformed");
        return HTTP_400_BAD_REQUEST;
    }
    if (framing->head_bytes > HEAD_BYTES_MAX || framing->head_lines > HEAD_LINES_MAX) {
        error_set(error, "the request's head is more than %d bytes or %d lines", HEAD_BYTES_MAX, HEAD_LINES_MAX);
        return HTTP_431_HEAD_TOO_LARGE;
    }
    return !is_ended || take_line(framing, error) ? HTTP_200_OK : HTTP_400_BAD_REQUEST;
}

bool framing_skip(struct framing *framing, size_t length)
{
    if (length > framing->to_skip)
        return false;
    framing->to_skip -= length;
    if (!framing->to_skip && framing->part == PART_BODY)
        *framing = (struct framing){0};
    return true;
}

enum http_status framing_feed(struct framing *framing, char *bytes, size_t length, uint64_t body_max,
                              struct error *error)
{
    for (char *end = bytes + length; bytes < end;) {
        size_t skipped = MIN((size_t)(end - bytes), framing->to_skip);
        if (skipped && framing_skip(framing, skipped)) {
            bytes += skipped;
            continue;
        }
        char *line_end = memchr(bytes, '\n', (size_t)(end - bytes));
        size_t taken = (size_t)((line_end ? line_end : end) - bytes);
        error->wording = framing->wording;
        enum http_status status = extend_line(framing, bytes, taken, line_end != NULL, error);
        if (status != HTTP_200_OK)
            return status;
        if (framing->to_skip && framing->body_length > body_max) {
            error_set(error, "the body is more than %llu bytes as sent", (unsigned long long)body_max);
            return HTTP_413_TOO_LARGE;
        }
        bytes = line_end ? line_end + 1 : end;
    }
    return HTTP_200_OK;
}
