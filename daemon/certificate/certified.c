#include "certificate/certified.h"

#include <string.h>

#include "certificate/layout.h"
#include "record/source.h"

enum { ZSTD_LEVEL = 3, PIECE_SIZE = 128 << 10 };

struct packing {
    struct buffer *part;
    struct hasher hasher;
    size_t length;
};

static void pack_piece(struct outlet *outlet)
{
    struct packing *packing = outlet->context;
    hasher_add(&packing->hasher, outlet->text.data, outlet->text.length);
    compress_zstd(packing->part, buffer_text(&outlet->text), outlet->text.length, ZSTD_LEVEL);
    packing->length += outlet->text.length;
    buffer_clear(&outlet->text);
}

static void pack_contents(struct buffer *part, const struct table *table)
{
    struct buffer text = {0};
    for (size_t i = 0; i < table->leaf_count; i++)
        buffer_printf(&text, "%llu\n", (unsigned long long)table->leaves[i]);
    compress_zstd(part, buffer_text(&text), text.length, ZSTD_LEVEL);
    buffer_free(&text);
}

bool certify(const struct table *table, struct certificate *certificate, const struct signer *signer,
             struct certified *certified, struct error *error)
{
    certificate->engine = ENGINE_REVISION;
    certificate->layout = layout_latest();
    if (!layout_admits(certificate, table, error))
        return false;
    for (int file = 0; file < TABLE_FILE_COUNT; file++) {
        struct packing packing = {.part = &certified->parts[PART_FILES + file]};
        struct outlet outlet = {.drain = pack_piece, .context = &packing};
        hasher_begin(&packing.hasher);
        layout_write(&outlet, file, table, certificate);
        hasher_finish(&packing.hasher, certificate->hashes[file]);
        buffer_free(&outlet.text);
        if (packing.length > TABLE_FILE_BYTES_MAX)
            return fail(error, "%s would be larger than %d MiB; certify the event in parts, with from and to",
                        table_file_names[file], TABLE_FILE_BYTES_MAX >> 20);
    }
    pack_contents(&certified->parts[PART_CONTENTS], table);
    certificate_sign(&certified->parts[PART_CERTIFICATE], certificate, signer);
    return certified->parts[PART_CERTIFICATE].length <= CERTIFICATE_BYTES_MAX ||
           fail(error, "the roster is too large for a certificate");
}

static bool hash_piece(void *hasher, const void *bytes, size_t length)
{
    hasher_add(hasher, bytes, length);
    return true;
}

/* The list of leaves has no hash of its own; zstd's checksum covers it. */
static bool check_part(const struct certified *certified, enum table_part part, const struct certificate *certificate,
                       struct error *error)
{
    struct hasher hasher;
    uint8_t hash[HASH_SIZE];
    hasher_begin(&hasher);
    if (!part_unpack(&certified->parts[part], hash_piece, &hasher, error))
        return false;
    hasher_finish(&hasher, hash);
    return part == PART_CONTENTS || memcmp(hash, certificate->hashes[part - PART_FILES], HASH_SIZE) == 0 ||
           fail(error, "%s was changed after it was signed", table_file_names[part - PART_FILES]);
}

bool certified_check(const struct certified *certified, const uint8_t key[KEY_SIZE], const uint8_t id[HASH_SIZE],
                     struct error *error)
{
    const struct buffer *note = &certified->parts[PART_CERTIFICATE];
    struct certificate certificate = {0};
    bool holds = certificate_open(buffer_text(note), note->length, key, &certificate, error) &&
                 (memcmp(certificate.id, id, HASH_SIZE) == 0 || fail(error, "a stored table is damaged"));
    for (int part = PART_FILES; holds && part < PART_COUNT; part++)
        holds = check_part(certified, part, &certificate, error);
    certificate_free(&certificate);
    return holds;
}

void certified_free(struct certified *certified)
{
    for (int part = 0; part < PART_COUNT; part++)
        buffer_free(&certified->parts[part]);
}

bool part_unpack(const struct buffer *part, byte_sink *sink, void *context, struct error *error)
{
    struct source *source = source_new();
    struct buffer piece = {0};
    enum source_status status = SOURCE_MORE;
    bool wanted = true;
    source_open_memory(source, part->data, part->length);
    while (wanted && status == SOURCE_MORE) {
        buffer_clear(&piece);
        status = source_read(source, &piece, PIECE_SIZE, error);
        wanted = !piece.length || sink(context, piece.data, piece.length);
    }
    buffer_free(&piece);
    source_free(source);
    return wanted && status == SOURCE_END;
}

static bool collect_piece(void *buffer, const void *bytes, size_t length)
{
    buffer_add(buffer, bytes, length);
    return true;
}

bool part_unpack_whole(const struct buffer *part, struct buffer *out, struct error *error)
{
    return part_unpack(part, collect_piece, out, error);
}
