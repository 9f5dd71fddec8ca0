/* Standard base64 with padding, through OpenSSL. */
#ifndef JINHUA_BASE_BASE64_H
#define JINHUA_BASE_BASE64_H

#include <stdbool.h>

#include "base/buffer.h"

void base64_add(struct buffer *out, const void *bytes, size_t length);

/* Reads at most `most` bytes. Only the spelling that base64_add gives is accepted. */
bool base64_parse(const char *text, size_t length, void *bytes, size_t most, size_t *size);

/* The same, for exactly `size` bytes. */
bool base64_parse_exact(const char *text, size_t length, void *bytes, size_t size);

#endif
