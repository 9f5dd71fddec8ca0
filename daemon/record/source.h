/* Plain, zstd or gzip bytes as a stream of plain bytes. The first bytes say which it is. */
#ifndef JINHUA_RECORD_SOURCE_H
#define JINHUA_RECORD_SOURCE_H

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

struct source;

enum source_status {
    SOURCE_MORE,
    SOURCE_END,
    SOURCE_BROKEN,     /* the compression is damaged or cut */
    SOURCE_TOO_LARGE,  /* a zstd frame asks for a larger window than allowed */
    SOURCE_UNREADABLE, /* the file could not be read */
};

/* One source serves any number of inputs in turn, which saves setting up the decoders for each. */
struct source *source_new(void);
void source_free(struct source *source);

/* The largest zstd window, as a power of two. At first 27, which is all that `zstd -d` itself accepts. */
void source_limit_window(struct source *source, int log2);

/* The bytes must outlive the reading. */
void source_open_memory(struct source *source, const void *bytes, size_t length);

/* "-" is standard input. */
bool source_open_file(struct source *source, const char *path, struct error *error);

/* Bytes from a function that works like read(2): it gives 0 at the end, and -1 with errno set on failure. */
typedef ssize_t (*source_supplier)(void *context, void *bytes, size_t most);
void source_open_supplier(struct source *source, source_supplier supplier, void *context);

/* Appends up to `most` plain bytes. Bytes may come with any status. */
enum source_status source_read(struct source *source, struct buffer *out, size_t most, struct error *error);

/* The input that the last source_read used up, which lasts until the next. */
struct source_step {
    const void *bytes;
    size_t length;
    bool is_compressed;
    bool ends_frame; /* or a member of gzip: all that was read so far unpacks by itself */
};

struct source_step source_last_step(const struct source *source);

/* "zstd" or "gzip" for bytes that start as one of these does, else NULL. */
const char *compression_of(const void *bytes, size_t length);

/* Appends one zstd frame, with a checksum. */
void compress_zstd(struct buffer *out, const void *bytes, size_t length, int level);

#endif
