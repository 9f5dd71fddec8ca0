/* Hex digits. Every second log entry has some, and OpenSSL's converters take longer than hashing the entry. */
#ifndef JINHUA_BASE_HEX_H
#define JINHUA_BASE_HEX_H

#include <stdint.h>

#include "base/error.h"

/* Writes 2 * size lower-case digits with no NUL after them, and returns the end. */
char *hex_write(char *out, const uint8_t *bytes, size_t size);

/* Reads exactly 2 * size digits in either case. */
bool hex_parse(const char *text, size_t length, uint8_t *bytes, size_t size);

/* The same, saying what is wrong. */
bool hex_read(const char *text, size_t length, uint8_t *bytes, size_t size, struct error *error);

/* Up to 64 bytes as a string. Use as `hex_of(digest, 32).text`, within one expression. */
struct hex {
    char text[129];
};

struct hex hex_of(const uint8_t *bytes, size_t size);

#endif
