/*
 * Compact bytes for stored structs. One function lists a struct's fields and serves both directions, so writing and
 * reading cannot drift apart. A codec with `out` writes and changes no field; one without reads from `at` to `end`.
 */
#ifndef JINHUA_BASE_CODEC_H
#define JINHUA_BASE_CODEC_H

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

struct codec {
    struct buffer *out;
    const uint8_t *at, *end;
    bool failed; /* the bytes ran out, or a value was out of range; what was read since is zero */
};

struct codec codec_reader(const void *bytes, size_t length);

/* True if nothing failed and no byte is left over. */
bool codec_done(const struct codec *codec);

void codec_bytes(struct codec *codec, void *bytes, size_t size);

/* Seven bits a byte, lowest first. Each returns the value that it wrote or read. */
uint64_t codec_number(struct codec *codec, uint64_t value, uint64_t most);
int64_t codec_signed(struct codec *codec, int64_t value);

/* A length, then valid text, in an array of `size` bytes. */
void codec_text(struct codec *codec, char *text, size_t size);

#endif
