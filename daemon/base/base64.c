#include "base/base64.h"

#include <openssl/evp.h>
#include <stdint.h>
#include <string.h>

enum { PIECE_BYTES = 48, PIECE_DIGITS = 64 };

void base64_add(struct buffer *out, const void *bytes, size_t length)
{
    char *room = buffer_room(out, (length + 2) / 3 * 4 + 1);
    buffer_resize(out, out->length + (size_t)EVP_EncodeBlock((uint8_t *)room, bytes, (int)length));
}

/* EVP_DecodeBlock counts padding as bytes and passes bad padding, so each piece is encoded again and compared. */
bool base64_parse(const char *text, size_t length, void *bytes, size_t most, size_t *size)
{
    *size = 0;
    if (length % 4)
        return false;
    for (size_t at = 0; at < length; at += PIECE_DIGITS) {
        size_t digits = length - at < PIECE_DIGITS ? length - at : PIECE_DIGITS;
        size_t count = digits / 4 * 3;
        if (at + digits == length)
            count -= (size_t)(text[length - 1] == '=') + (text[length - 2] == '=');
        uint8_t piece[PIECE_BYTES];
        uint8_t again[PIECE_DIGITS + 1];
        if (count > most - *size || EVP_DecodeBlock(piece, (const uint8_t *)text + at, (int)digits) < (int)count)
            return false;
        if (EVP_EncodeBlock(again, piece, (int)count) != (int)digits || memcmp(again, text + at, digits) != 0)
            return false;
        memcpy((uint8_t *)bytes + *size, piece, count);
        *size += count;
    }
    return true;
}

bool base64_parse_exact(const char *text, size_t length, void *bytes, size_t size)
{
    size_t found;
    return base64_parse(text, length, bytes, size, &found) && found == size;
}
