#include "record/records_file.h"

#include "base/file.h"
#include "base/hex.h"
#include "record/record.h"
#include "record/source.h"

enum { ZSTD_LEVEL = 3 };

/* The name comes from the content, so a batch that is written again after a crash replaces itself. */
bool records_file_save(const char *folder, const struct buffer *lines, struct error *error)
{
    enum { NAME_BYTES = 10 };
    uint8_t hash[HASH_SIZE];
    sha256(lines->data, lines->length, hash);
    struct buffer path = {0};
    struct buffer packed = {0};
    buffer_printf(&path, "%s/games-%s.jsonl.zst", folder, hex_of(hash, NAME_BYTES).text);
    compress_zstd(&packed, lines->data, lines->length, ZSTD_LEVEL);
    bool is_written = file_replace(path.data, packed.data, packed.length, 0600, error);
    buffer_free(&packed);
    buffer_free(&path);
    return is_written;
}
