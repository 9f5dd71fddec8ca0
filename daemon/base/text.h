/* Users' text: checking it, and showing it safely. */
#ifndef JINHUA_BASE_TEXT_H
#define JINHUA_BASE_TEXT_H

#include <stdint.h>

#include "base/error.h"

enum { TEXT_MAX = 256, DECIMAL_MAX = 20 };

/* Reads one character and returns its length, or 0 if the bytes are not UTF-8 (overlong forms and surrogates too). */
int utf8_next(const char *text, size_t length, uint32_t *character);
bool utf8_is_valid(const char *text, size_t length);

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* The length of the byte order mark that the text starts with, or 0. */
size_t byte_order_mark_length(const char *text);

/* Text as a record allows it: UTF-8 of at most TEXT_MAX bytes, with no control character. */
bool text_check(const char *text, size_t length, struct error *error);

/*
 * Text that is safe in a terminal, a log line or a message: control characters, direction overrides and stray bytes
 * are escaped, and what does not fit is cut. Use as `printable(name).text`, within one expression.
 */
struct printable {
    char text[3 * TEXT_MAX + 16];
};

struct printable printable(const char *text);
struct printable printable_bytes(const char *text, size_t length);

/* Appends such text whole, however long it is, as a referee's reason may be. */
void add_printable(struct buffer *out, const char *text);

/* The printable start of a refused value, in quotation marks. */
struct printable excerpt(const char *text, size_t length);

/* Sets an error whose one %s is such an excerpt, and gives false. It keeps the excerpt off a busy caller's stack. */
bool fail_quoting(struct error *error, const char *english, const char *text, size_t length) __attribute__((cold));

/* Writes an integer with no NUL after it, and returns the end. */
char *decimal_write(char *out, int64_t value);

/* Says that the text is no integer in the range, and gives false. */
bool integer_out_of_range(const char *text, size_t length, int64_t least, int64_t most, struct error *error);

/* Reads a whole string as a decimal integer in a range. */
bool decimal_parse(const char *text, int64_t least, int64_t most, int64_t *value, struct error *error);

#endif
