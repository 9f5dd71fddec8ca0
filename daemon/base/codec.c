#include "base/codec.h"

#include <string.h>

#include "base/text.h"

enum { NUMBER_MAX_SIZE = 10, MORE = 0x80 };

struct codec codec_reader(const void *bytes, size_t length)
{
    return (struct codec){.at = bytes, .end = length ? (const uint8_t *)bytes + length : bytes};
}

bool codec_done(const struct codec *codec)
{
    return !codec->failed && codec->at == codec->end;
}

void codec_bytes(struct codec *codec, void *bytes, size_t size)
{
    if (codec->out) {
        buffer_add(codec->out, bytes, size);
    } else if (codec->failed || size > (size_t)(codec->end - codec->at)) {
        codec->failed = true;
        memset(bytes, 0, size);
    } else if (size) {
        memcpy(bytes, codec->at, size);
        codec->at += size;
    }
}

static void write_number(struct buffer *out, uint64_t value)
{
    char *at = buffer_room(out, NUMBER_MAX_SIZE);
    for (; value >= MORE; value >>= 7)
        *at++ = (char)(value | MORE);
    *at++ = (char)value;
    buffer_resize(out, (size_t)(at - out->data));
}

uint64_t codec_number(struct codec *codec, uint64_t value, uint64_t most)
{
    if (codec->out) {
        write_number(codec->out, value);
        return value;
    }
    value = 0;
    for (int shift = 0; !codec->failed && codec->at < codec->end && shift < 64; shift += 7) {
        uint8_t byte = *codec->at++;
        value |= (uint64_t)(byte & ~MORE) << shift;
        if (value > most)
            break;
        if (byte < MORE)
            return value;
    }
    codec->failed = true;
    return 0;
}

/* The sign goes into the lowest bit, so that small magnitudes stay short. */
int64_t codec_signed(struct codec *codec, int64_t value)
{
    uint64_t doubled = (uint64_t)value << 1;
    uint64_t folded = codec_number(codec, value < 0 ? ~doubled : doubled, UINT64_MAX);
    return (int64_t)(folded & 1 ? ~(folded >> 1) : folded >> 1);
}

void codec_text(struct codec *codec, char *text, size_t size)
{
    size_t length = codec_number(codec, codec->out ? strlen(text) : 0, size - 1);
    codec_bytes(codec, text, length);
    if (codec->out)
        return;
    struct error unused = {0};
    codec->failed |= !text_check(text, length, &unused);
    text[codec->failed ? 0 : length] = '\0';
}
