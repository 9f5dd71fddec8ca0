#include "base/hex.h"

#include "base/text.h"

/* Both directions work on fixed blocks without a branch, which compilers turn into vector code. */
enum { BLOCK = 16 };

static inline char digit_of(uint8_t nibble)
{
    return (char)(nibble + (nibble < 10 ? '0' : 'a' - 10));
}

static inline void write_some(char *restrict out, const uint8_t *restrict bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        out[2 * i] = digit_of(bytes[i] >> 4);
        out[2 * i + 1] = digit_of(bytes[i] & 15);
    }
}

char *hex_write(char *out, const uint8_t *bytes, size_t size)
{
    size_t done = 0;
    for (; done + BLOCK <= size; done += BLOCK)
        write_some(out + 2 * done, bytes + done, BLOCK);
    write_some(out + 2 * done, bytes + done, size - done);
    return out + 2 * size;
}

/* A digit's value, or more than 15. */
static inline uint8_t value_of(char character)
{
    uint8_t digit = (uint8_t)(character - '0');
    uint8_t letter = (uint8_t)((character | 0x20) - 'a');
    uint8_t as_letter = letter < 6 ? (uint8_t)(letter + 10) : 0xFF;
    return digit < 10 ? digit : as_letter;
}

static inline bool parse_some(const char *restrict text, uint8_t *restrict bytes, size_t size)
{
    uint8_t seen = 0;
    for (size_t i = 0; i < size; i++) {
        uint8_t high = value_of(text[2 * i]);
        uint8_t low = value_of(text[2 * i + 1]);
        seen |= high | low;
        bytes[i] = (uint8_t)(high << 4 | low);
    }
    return seen < 16;
}

bool hex_parse(const char *text, size_t length, uint8_t *bytes, size_t size)
{
    if (length != 2 * size)
        return false;
    size_t done = 0;
    for (; done + BLOCK <= size; done += BLOCK)
        if (!parse_some(text + 2 * done, bytes + done, BLOCK))
            return false;
    return parse_some(text + 2 * done, bytes + done, size - done);
}

bool hex_read(const char *text, size_t length, uint8_t *bytes, size_t size, struct error *error)
{
    return hex_parse(text, length, bytes, size) ||
           fail(error, "expected %zu hex digits, found %s", 2 * size, excerpt(text, length).text);
}

struct hex hex_of(const uint8_t *bytes, size_t size)
{
    struct hex hex;
    *hex_write(hex.text, bytes, size) = '\0';
    return hex;
}
