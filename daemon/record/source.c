#include "record/source.h"

#include <errno.h>
#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/file.h"
#include "base/memory.h"

enum { READ_SIZE = 128 << 10, MAGIC_SIZE = 4, STANDARD_WINDOW_LOG = 27 };

/* Moves bytes from the source's input to `out`, and notes whether a frame is open. */
typedef enum source_status decoder(struct source *source, ZSTD_outBuffer *out, struct error *error);

/* ISA-L unpacks gzip much faster than zlib. */
struct gzip {
    struct inflate_state state;
    struct isal_gzip_header header;
    bool is_past_header;
};

struct source {
    source_supplier supplier; /* NULL once all the input is in `in` */
    void *context;
    int descriptor;
    char *path;
    struct buffer read;
    ZSTD_inBuffer in;
    size_t last_used; /* by the last read, up to in.pos */

    decoder *decode; /* NULL until the first bytes are seen */
    bool in_frame;
    int window_log;
    ZSTD_DCtx *zstd;
    struct gzip *gzip;
};

struct source *source_new(void)
{
    struct source *source = allocate(1, sizeof *source);
    source->descriptor = -1;
    source->window_log = STANDARD_WINDOW_LOG;
    return source;
}

void source_open_supplier(struct source *source, source_supplier supplier, void *context)
{
    if (source->descriptor >= 0)
        close(source->descriptor);
    free(source->path);
    source->descriptor = -1;
    source->path = NULL;
    source->supplier = supplier;
    source->context = context;
    source->in = (ZSTD_inBuffer){0};
    source->decode = NULL;
    source->in_frame = false;
}

void source_free(struct source *source)
{
    if (!source)
        return;
    source_open_supplier(source, NULL, NULL);
    buffer_free(&source->read);
    ZSTD_freeDCtx(source->zstd);
    free(source->gzip);
    free(source);
}

void source_limit_window(struct source *source, int log2)
{
    source->window_log = log2;
}

void source_open_memory(struct source *source, const void *bytes, size_t length)
{
    source_open_supplier(source, NULL, NULL);
    source->in = (ZSTD_inBuffer){bytes, length, 0};
}

static ssize_t read_descriptor(void *source, void *bytes, size_t most)
{
    return read(((struct source *)source)->descriptor, bytes, most);
}

bool source_open_file(struct source *source, const char *path, struct error *error)
{
    source_open_supplier(source, read_descriptor, source);
    source->path = copy_text(path);
    source->descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    return source->descriptor >= 0 || file_failed(path, error);
}

/* Replaces the used-up input with at least `least` bytes, or all that are left. */
static bool refill(struct source *source, size_t least, struct error *error)
{
    buffer_clear(&source->read);
    while (source->supplier && source->read.length < least) {
        ssize_t got = source->supplier(source->context, buffer_room(&source->read, READ_SIZE), READ_SIZE);
        if (got < 0 && errno != EINTR)
            return file_failed(source->path ? source->path : "-", error);
        if (got == 0)
            source->supplier = NULL;
        buffer_resize(&source->read, source->read.length + (got > 0 ? (size_t)got : 0));
    }
    source->in = (ZSTD_inBuffer){source->read.data, source->read.length, 0};
    return true;
}

static enum source_status decode_plain(struct source *source, ZSTD_outBuffer *out, struct error *error)
{
    (void)error;
    size_t left = source->in.size - source->in.pos;
    out->pos = left < out->size ? left : out->size;
    memcpy(out->dst, (const char *)source->in.src + source->in.pos, out->pos);
    source->in.pos += out->pos;
    return SOURCE_MORE;
}

static enum source_status decode_zstd(struct source *source, ZSTD_outBuffer *out, struct error *error)
{
    size_t result = ZSTD_decompressStream(source->zstd, out, &source->in);
    source->in_frame = result != 0;
    if (!ZSTD_isError(result))
        return SOURCE_MORE;
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge) {
        error_set(error, "the zstd data needs a window of more than %d MiB; compress it without --long or --ultra",
                  (1 << source->window_log) >> 20);
        return SOURCE_TOO_LARGE;
    }
    error_set(error, "the %s data is damaged (%s)", "zstd", ZSTD_getErrorName(result));
    return SOURCE_BROKEN;
}

static uint32_t at_most_32_bits(size_t size)
{
    return size > UINT32_MAX ? UINT32_MAX : (uint32_t)size;
}

static void begin_gzip_member(struct gzip *gzip)
{
    isal_inflate_init(&gzip->state);
    gzip->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    gzip->header = (struct isal_gzip_header){0};
    gzip->is_past_header = false;
}

/* isal_inflate could read the header too, but forgets its flags if the input ends within it. Negative for damage. */
static int inflate_gzip(struct gzip *gzip)
{
    if (!gzip->is_past_header) {
        int result = isal_read_gzip_header(&gzip->state, &gzip->header);
        if (result != ISAL_DECOMP_OK)
            return result;
        gzip->is_past_header = true;
    }
    return isal_inflate(&gzip->state);
}

static enum source_status decode_gzip(struct source *source, ZSTD_outBuffer *out, struct error *error)
{
    const uint8_t *input = source->in.src;
    if (!source->in_frame) {
        /* Tapes and some archivers fill the last block with zeros, which gzip itself passes over. */
        while (source->in.pos < source->in.size && !input[source->in.pos])
            source->in.pos++;
        if (source->in.pos == source->in.size)
            return SOURCE_MORE;
        begin_gzip_member(source->gzip);
    }
    struct inflate_state *state = &source->gzip->state;
    state->next_in = (uint8_t *)input + source->in.pos;
    state->avail_in = at_most_32_bits(source->in.size - source->in.pos);
    state->next_out = out->dst;
    state->avail_out = at_most_32_bits(out->size);
    int result = inflate_gzip(source->gzip);
    source->in.pos = (size_t)(state->next_in - input);
    out->pos = (size_t)(state->next_out - (uint8_t *)out->dst);
    source->in_frame = state->block_state != ISAL_BLOCK_FINISH;
    if (result >= 0)
        return SOURCE_MORE;
    error_set(error, "the %s data is damaged (%s)", "gzip",
              result == ISAL_INCORRECT_CHECKSUM ? "wrong checksum" : "not valid gzip");
    return SOURCE_BROKEN;
}

static decoder *start_zstd(struct source *source)
{
    if (!source->zstd)
        source->zstd = must_exist(ZSTD_createDCtx());
    ZSTD_DCtx_reset(source->zstd, ZSTD_reset_session_only);
    ZSTD_DCtx_setParameter(source->zstd, ZSTD_d_windowLogMax, source->window_log);
    return decode_zstd;
}

static decoder *start_gzip(struct source *source)
{
    if (!source->gzip)
        source->gzip = allocate(1, sizeof *source->gzip);
    return decode_gzip;
}

const char *compression_of(const void *bytes, size_t length)
{
    uint32_t magic = 0;
    for (size_t i = 0; i < MAGIC_SIZE && i < length; i++)
        magic |= (uint32_t)((const uint8_t *)bytes)[i] << 8 * i;
    if (magic == ZSTD_MAGICNUMBER || (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START)
        return "zstd";
    return (magic & 0xFFFF) == 0x8B1F ? "gzip" : NULL;
}

static decoder *start_decoder(struct source *source)
{
    const char *compression = compression_of(source->in.src, source->in.size);
    if (!compression)
        return decode_plain;
    return strcmp(compression, "zstd") == 0 ? start_zstd(source) : start_gzip(source);
}

enum source_status source_read(struct source *source, struct buffer *out, size_t most, struct error *error)
{
    source->last_used = 0;
    if (source->supplier && source->in.pos == source->in.size &&
        !refill(source, source->decode ? 1 : MAGIC_SIZE, error))
        return SOURCE_UNREADABLE;
    bool drained = source->in.pos == source->in.size;
    if (drained && !source->in_frame)
        return SOURCE_END;
    if (!source->decode)
        source->decode = start_decoder(source);
    ZSTD_outBuffer plain = {buffer_room(out, most), most, 0};
    size_t start = source->in.pos;
    enum source_status status = source->decode(source, &plain, error);
    source->last_used = source->in.pos - start;
    buffer_resize(out, out->length + plain.pos);
    /* Neither library calls a cut frame an error; it only stops giving bytes. */
    if (status != SOURCE_MORE || !drained || !source->in_frame || plain.pos)
        return status;
    error_set(error, "the compressed data is cut short");
    return SOURCE_BROKEN;
}

struct source_step source_last_step(const struct source *source)
{
    size_t length = source->last_used;
    return (struct source_step){.bytes = length ? (const char *)source->in.src + source->in.pos - length : NULL,
                                .length = length,
                                .is_compressed = source->decode && source->decode != decode_plain,
                                .ends_frame = !source->in_frame};
}

void compress_zstd(struct buffer *out, const void *bytes, size_t length, int level)
{
    ZSTD_CCtx *zstd = must_exist(ZSTD_createCCtx());
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
    size_t bound = ZSTD_compressBound(length);
    size_t size = ZSTD_compress2(zstd, buffer_room(out, bound), bound, bytes, length);
    /* With that much room, only memory can run out. */
    must_exist(ZSTD_isError(size) ? NULL : zstd);
    buffer_resize(out, out->length + size);
    ZSTD_freeCCtx(zstd);
}
