#include "base/text.h"

#include <errno.h>
#include <openssl/asn1.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int utf8_next(const char *text, size_t length, uint32_t *character)
{
    unsigned long value = 0;
    int size = UTF8_getc((const unsigned char *)text, length > 4 ? 4 : (int)length, &value);
    *character = (uint32_t)value;
    return size > 0 && value <= 0x10FFFF && (value < 0xD800 || value > 0xDFFF) ? size : 0;
}

bool utf8_is_valid(const char *text, size_t length)
{
    uint32_t character = 0;
    for (size_t at = 0, size = 0; at < length; at += size) {
        size = (size_t)utf8_next(text + at, length - at, &character);
        if (!size)
            return false;
    }
    return true;
}

size_t byte_order_mark_length(const char *text)
{
    return strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
}

bool text_check(const char *text, size_t length, struct error *error)
{
    if (length > TEXT_MAX)
        return fail(error, "the text is %zu bytes long; the most is %d", length, TEXT_MAX);
    if (!utf8_is_valid(text, length))
        return fail(error, "the text is not valid UTF-8");
    for (size_t i = 0; i < length; i++)
        if ((uint8_t)text[i] < 0x20 || text[i] == 0x7F)
            return fail(error, "the text has the control character U+%04X", (unsigned)text[i]);
    return true;
}

static bool steers_display(uint32_t character)
{
    return character < 0x20 || (character >= 0x7F && character < 0xA0) ||
           (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}

static struct printable printable_within(const char *text, size_t length, size_t most)
{
    struct printable safe;
    size_t used = 0;
    size_t at = 0;
    while (at < length && used + sizeof "\\u0000..." <= most) {
        uint32_t character = 0;
        int size = utf8_next(text + at, length - at, &character);
        char *out = safe.text + used;
        size_t room = sizeof safe.text - used;
        if (!size) {
            used += (size_t)snprintf(out, room, "\\x%02x", (uint8_t)text[at]);
        } else if (steers_display(character)) {
            used += (size_t)snprintf(out, room, "\\u%04x", (unsigned)character);
        } else {
            memcpy(out, text + at, (size_t)size);
            used += (size_t)size;
        }
        at += size ? (size_t)size : 1;
    }
    memcpy(safe.text + used, at < length ? "..." : "", at < length ? sizeof "..." : 1);
    return safe;
}

struct printable printable_bytes(const char *text, size_t length)
{
    return printable_within(text, length, sizeof(struct printable));
}

struct printable excerpt(const char *text, size_t length)
{
    enum { EXCERPT_MAX = 80 };
    struct printable quoted;
    snprintf(quoted.text, sizeof quoted.text, "\"%.*s\"", EXCERPT_MAX,
             printable_within(text, length, EXCERPT_MAX).text);
    return quoted;
}

bool fail_quoting(struct error *error, const char *english, const char *text, size_t length)
{
    return fail(error, english, excerpt(text, length).text);
}

struct printable printable(const char *text)
{
    return printable_bytes(text, strlen(text));
}

void add_printable(struct buffer *out, const char *text)
{
    for (size_t left = strlen(text), size = 0; left; text += size, left -= size) {
        uint32_t character = 0;
        int length = utf8_next(text, left, &character);
        size = length ? (size_t)length : 1;
        buffer_add_text(out, printable_bytes(text, size).text);
    }
}

/* snprintf would cost as much as hashing the line that the number goes into. */
char *decimal_write(char *out, int64_t value)
{
    uint64_t magnitude = (uint64_t)value;
    if (value < 0) {
        *out++ = '-';
        magnitude = 0 - magnitude;
    }
    char *end = out + 1;
    for (uint64_t power = 10; power <= magnitude; power *= 10)
        end++;
    for (char *digit = end; digit > out; magnitude /= 10)
        *--digit = (char)('0' + magnitude % 10);
    return end;
}

bool integer_out_of_range(const char *text, size_t length, int64_t least, int64_t most, struct error *error)
{
    return fail(error, "expected a whole number from %lld to %lld, found %s", (long long)least, (long long)most,
                excerpt(text, length).text);
}

bool decimal_parse(const char *text, int64_t least, int64_t most, int64_t *value, struct error *error)
{
    char *end = NULL;
    errno = 0;
    long long parsed = strtoll(text, &end, 10);
    if (end == text || *end || errno || parsed < least || parsed > most)
        return integer_out_of_range(text, strlen(text), least, most, error);
    *value = parsed;
    return true;
}
