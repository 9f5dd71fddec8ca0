#include "json/stream.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

/*
 * yajl reads an unfinished token again with each chunk, so a 16 MiB string in 64 KiB chunks would be read 256 times.
 * Once this much has gone by with no callback, text is held back until there is as much again. The chunks then double,
 * and the token is read about twice in all.
 */
enum { LONG_TOKEN = 4096 };

enum { ESCAPE_DIGITS = 4, SURROGATE_MASK = 0xFC00, HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00 };

void json_stream_open(struct json_stream *stream, const yajl_callbacks *callbacks, void *context, bool many)
{
    *stream = (struct json_stream){
        .parser = must_exist(yajl_alloc(callbacks, NULL, context)), .line = 1, .at_start = true, .may_end = many};
    yajl_config(stream->parser, yajl_dont_validate_strings, 1);
    yajl_config(stream->parser, yajl_allow_multiple_values, many);
}

void json_stream_close(struct json_stream *stream)
{
    if (stream->parser)
        yajl_free(stream->parser);
    buffer_free(&stream->held);
    stream->parser = NULL;
}

uint64_t count_lines(const char *text, size_t length)
{
    uint64_t count = 0;
    for (const char *end = text + length; text < end && (text = memchr(text, '\n', (size_t)(end - text))); text++)
        count++;
    return count;
}

static size_t chunk_consumed(const struct json_stream *stream)
{
    size_t consumed = yajl_get_bytes_consumed(stream->parser);
    return consumed < stream->chunk_length ? consumed : stream->chunk_length;
}

static void count_lines_to(struct json_stream *stream, size_t place)
{
    if (place > stream->chunk_counted) {
        stream->line += count_lines(stream->chunk + stream->chunk_counted, place - stream->chunk_counted);
        stream->chunk_counted = place;
    }
}

uint64_t json_stream_offset(const struct json_stream *stream)
{
    return stream->offset + chunk_consumed(stream);
}

uint64_t json_stream_line(struct json_stream *stream)
{
    count_lines_to(stream, chunk_consumed(stream));
    return stream->line;
}

static enum json_status describe_break(struct json_stream *stream, struct error *error)
{
    unsigned char *reason = must_exist(yajl_get_error(stream->parser, 0, NULL, 0));
    const char *text = strstr((char *)reason, "error: ");
    text = text ? text + strlen("error: ") : (char *)reason;
    size_t length = strcspn(text, "\n");
    length -= length && text[length - 1] == '.';
    error_set(error, "broken JSON at line %llu (%s)", (unsigned long long)json_stream_line(stream),
              printable_bytes(text, length).text);
    yajl_free_error(stream->parser, reason);
    return JSON_BROKEN;
}

static enum json_status parse_chunk(struct json_stream *stream, const char *text, size_t length, struct error *error)
{
    stream->chunk = text;
    stream->chunk_length = length;
    stream->chunk_counted = 0;
    stream->progressed = false;
    yajl_status status = yajl_parse(stream->parser, (const unsigned char *)text, length);
    if (status != yajl_status_ok)
        return status == yajl_status_error ? describe_break(stream, error) : JSON_STOPPED;
    count_lines_to(stream, length);
    stream->offset += length;
    stream->chunk_length = stream->chunk_counted = 0;
    stream->may_end &= !stream->progressed;
    stream->stalled = stream->progressed ? 0 : stream->stalled + length;
    return JSON_OK;
}

/* Takes one of the four hex digits of \u. True if they follow a high surrogate and are not a low one. */
static bool escape_take_digit(struct json_escape *escape, char character)
{
    /* A character that is no digit gives some number too; yajl refuses the text anyway. */
    unsigned digit = isdigit((uint8_t)character) ? (unsigned)character - '0' : ((unsigned)character + 9) & 15;
    escape->code = escape->code << 4 | digit;
    if (++escape->digits < ESCAPE_DIGITS)
        return false;
    unsigned half = escape->code & SURROGATE_MASK;
    bool is_lone = escape->follows_high && half != LOW_SURROGATE;
    *escape = (struct json_escape){.follows_high = half == HIGH_SURROGATE};
    return is_lone;
}

/*
 * Takes one character of an escape, or the one after a high surrogate. True once that surrogate is seen to have no
 * partner: at the "x" of \ud83dx, the "n" of \ud83d\n and the last digit of \ud83d\u0041, but never in \ud83d\ude00.
 */
static bool escape_step(struct json_escape *escape, char character)
{
    if (escape->part == ESCAPE_IN_DIGITS)
        return escape_take_digit(escape, character);
    if (escape->part == ESCAPE_OUTSIDE && character == '\\') {
        escape->part = ESCAPE_AFTER_BACKSLASH;
        return false;
    }
    if (escape->part == ESCAPE_AFTER_BACKSLASH && character == 'u') {
        escape->part = ESCAPE_IN_DIGITS;
        return false;
    }
    bool is_lone = escape->follows_high;
    *escape = (struct json_escape){0};
    return is_lone;
}

/*
 * yajl turns a lone high surrogate into "?", or joins it to whatever escape follows, so only the raw text shows one.
 * Returns where that becomes clear, which is still inside its string, or `length`.
 */
static size_t find_lone_surrogate(struct json_stream *stream, const char *text, size_t from, size_t length)
{
    for (size_t at = from; at < length; at++) {
        if (stream->escape.part == ESCAPE_OUTSIDE && !stream->escape.follows_high) {
            const char *backslash = memchr(text + at, '\\', length - at);
            if (!backslash)
                break;
            at = (size_t)(backslash - text);
        }
        if (escape_step(&stream->escape, text[at]))
            return at;
    }
    return length;
}

/* Whether the string that is open at `from` closes before `to`. */
static bool has_closing_quote(const char *text, size_t from, size_t to)
{
    for (size_t at = from; at < to; at++) {
        if (text[at] == '"')
            return true;
        at += text[at] == '\\';
    }
    return false;
}

/*
 * The flag must be set when yajl calls back with the string that has the lone surrogate, and not for an earlier one. So
 * the text is cut inside that string: ["a", "b\ud800c"] is parsed up to the "c", then the flag is set, then the rest
 * follows. Further ones in the same string need no cut, which would make yajl read the string again for each.
 */
static enum json_status parse_text(struct json_stream *stream, const char *text, size_t length, struct error *error)
{
    size_t parsed = 0;
    size_t last = 0;
    for (size_t from = 0, lone = 0; (lone = find_lone_surrogate(stream, text, from, length)) < length;
         from = lone + 1) {
        bool same_string = stream->lone_surrogate && from && !has_closing_quote(text, last, lone);
        bool closes_string = text[lone] == '"' && !(lone && text[lone - 1] == '\\');
        last = closes_string ? lone : lone + 1;
        if (same_string)
            continue;
        enum json_status status = parse_chunk(stream, text + parsed, lone - parsed, error);
        if (status != JSON_OK)
            return status;
        parsed = lone;
        stream->lone_surrogate = true;
    }
    return parse_chunk(stream, text + parsed, length - parsed, error);
}

static enum json_status parse_held(struct json_stream *stream, struct error *error)
{
    const char *text = buffer_text(&stream->held);
    size_t length = stream->held.length;
    size_t skip = stream->at_start ? byte_order_mark_length(text) : 0;
    if (stream->at_start && (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0)) {
        error_set(error, "the text is UTF-16; save it as UTF-8");
        return JSON_BROKEN;
    }
    stream->at_start = false;
    enum json_status status = parse_text(stream, text + skip, length - skip, error);
    /* After a failure the text is still needed, to count its lines. */
    if (status == JSON_OK)
        buffer_clear(&stream->held);
    return status;
}

enum json_status json_stream_feed(struct json_stream *stream, const char *text, size_t length, struct error *error)
{
    /* A byte order mark may itself come in pieces, so text that could start with one is held until it is whole. */
    enum { MARK_SIZE = 3 };
    enum json_status status = JSON_OK;
    bool may_have_mark = stream->at_start && (stream->held.length || !length || (uint8_t)text[0] >= 0x80);
    size_t wanted = may_have_mark ? MARK_SIZE : stream->stalled > LONG_TOKEN ? stream->stalled : 0;
    if (wanted || stream->held.length) {
        buffer_add(&stream->held, text, length);
        if (stream->held.length >= wanted || stream->stalled + stream->held.length > JSON_TOKEN_MAX)
            status = parse_held(stream, error);
    } else {
        stream->at_start = false;
        status = parse_text(stream, text, length, error);
    }
    if (status != JSON_OK || stream->stalled <= JSON_TOKEN_MAX)
        return status;
    error_set(error, "one string, number or blank stretch is longer than %d MiB", JSON_TOKEN_MAX >> 20);
    return JSON_TOO_LARGE;
}

enum json_status json_stream_finish(struct json_stream *stream, struct error *error)
{
    enum json_status status = parse_held(stream, error);
    if (status != JSON_OK)
        return status;
    /* yajl accepts an open string at the end, but no string can hold a line feed. */
    yajl_status last = yajl_parse(stream->parser, (const unsigned char *)"\n", 1);
    if (last == yajl_status_ok && (stream->progressed || !stream->may_end))
        last = yajl_complete_parse(stream->parser);
    if (last != yajl_status_error)
        return last == yajl_status_ok ? JSON_OK : JSON_STOPPED;
    error_set(error, "the JSON stops at line %llu before it is complete", (unsigned long long)stream->line);
    return JSON_BROKEN;
}

size_t json_last_boundary(const char *text, size_t length)
{
    for (const char *feed = NULL; length > 1 && (feed = memrchr(text, '\n', length - 1));) {
        size_t at = (size_t)(feed - text);
        size_t end = at - (at && text[at - 1] == '\r');
        if (feed[1] == '{' && end && text[end - 1] == '}')
            return at + 1;
        length = at + 1;
    }
    return 0;
}
