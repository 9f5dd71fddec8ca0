#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "certificate/bundle.h"

enum { PIECE_SIZE = 128 << 10, PADDING_MAX = 4 << 20, FOLDERS_MAX = 16 };

struct bundle_reader {
    struct source *source;
    enum source_status status;
    struct buffer piece;
    uint64_t offset;   /* of the piece's end */
    uint64_t last_set; /* just past the last byte that was not zero */
    struct archive *tar;
    struct archive_entry *entry;
    bool is_open;
    int folders;
    struct error *error;
};

/* Gives an empty piece at the end. */
static bool read_piece(struct bundle_reader *reader)
{
    buffer_clear(&reader->piece);
    while (!reader->piece.length && reader->status == SOURCE_MORE)
        reader->status = source_read(reader->source, &reader->piece, PIECE_SIZE, reader->error);
    size_t set = reader->piece.length;
    while (set && !reader->piece.data[set - 1])
        set--;
    if (set)
        reader->last_set = reader->offset + set;
    reader->offset += reader->piece.length;
    return reader->status == SOURCE_MORE || reader->status == SOURCE_END;
}

static la_ssize_t on_read(struct archive *tar, void *context, const void **bytes)
{
    (void)tar;
    struct bundle_reader *reader = context;
    bool was_read = read_piece(reader);
    *bytes = reader->piece.data;
    return was_read ? (la_ssize_t)reader->piece.length : -1;
}

struct bundle_reader *bundle_reader_new(struct source *source, struct error *error)
{
    struct bundle_reader *reader = allocate(1, sizeof *reader);
    *reader = (struct bundle_reader){.source = source, .tar = must_exist(archive_read_new()), .error = error};
    archive_read_support_format_tar(reader->tar);
    return reader;
}

void bundle_reader_free(struct bundle_reader *reader)
{
    archive_read_free(reader->tar);
    buffer_free(&reader->piece);
    free(reader);
}

/* If the source failed, the error has its cause already. */
static bool archive_failed(struct bundle_reader *reader)
{
    if (reader->status != SOURCE_MORE && reader->status != SOURCE_END)
        return false;
    return reader->is_open ? fail(reader->error, "the archive is damaged or cut short")
                           : fail(reader->error, "it is not a bundle, a certificate, a receipt or a checkpoint");
}

/* `tar -i` would unpack whatever follows the end, and the compression's checksum comes after it. */
static bool read_padding(struct bundle_reader *reader)
{
    uint64_t end = (uint64_t)archive_filter_bytes(reader->tar, 0);
    while (reader->status == SOURCE_MORE && reader->offset - end < PADDING_MAX)
        if (!read_piece(reader))
            return false;
    return (reader->status == SOURCE_END && reader->last_set <= end) ||
           fail(reader->error, "there is more after the end of the archive");
}

bool bundle_next_file(struct bundle_reader *reader, const char **name)
{
    *name = NULL;
    if (!reader->is_open && archive_read_open(reader->tar, reader, NULL, on_read, NULL) != ARCHIVE_OK)
        return archive_failed(reader);
    reader->is_open = true;
    do {
        int status = archive_read_next_header(reader->tar, &reader->entry);
        if (status == ARCHIVE_EOF)
            return read_padding(reader);
        if (status != ARCHIVE_OK || !archive_entry_pathname(reader->entry))
            return archive_failed(reader);
    } while (archive_entry_filetype(reader->entry) == AE_IFDIR && ++reader->folders < FOLDERS_MAX);
    const char *path = archive_entry_pathname(reader->entry);
    if (archive_entry_filetype(reader->entry) != AE_IFREG || archive_entry_hardlink(reader->entry))
        return fail(reader->error, "%s does not belong in a bundle", printable(path).text);
    *name = strncmp(path, "./", 2) == 0 ? path + 2 : path;
    return true;
}

bool bundle_read_file(struct bundle_reader *reader, size_t most, struct buffer *content)
{
    uint64_t size = (uint64_t)archive_entry_size(reader->entry);
    if (size > most)
        return fail(reader->error, "it is larger than the limit of %zu bytes", most);
    /* The room grows with the bytes that really come, whatever size the header claims. */
    for (uint64_t left = size; left;) {
        size_t wanted = left < PIECE_SIZE ? (size_t)left : PIECE_SIZE;
        la_ssize_t count = archive_read_data(reader->tar, buffer_room(content, wanted), wanted);
        if (count <= 0)
            return archive_failed(reader);
        buffer_resize(content, content->length + (size_t)count);
        left -= (uint64_t)count;
    }
    return true;
}
