/* Records as they are uploaded: plain, zstd or gzip. */
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#include "fuzz.h"
#include "record/writer.h"
#include "render/finding.h"

struct reading_run {
    const struct wording *wording;
    bool thorough;
    struct buffer seen; /* every item, as text */
};

static bool note_item(void *context, const struct read_item *item)
{
    struct reading_run *run = context;
    INVARIANT(!item->record != !item->problem);
    buffer_printf(&run->seen, "%llu %s\n", (unsigned long long)item->number, item->record ? "record" : "malformed");
    if (item->problem) {
        struct buffer message = {0};
        say_malformed(&message, run->wording, item);
        require_reason(buffer_text(&message));
        buffer_free(&message);
        return true;
    }
    record_write_line(&run->seen, item->record);
    if (run->thorough) {
        struct verdict verdict;
        require_survives_writing(item->record);
        require_survives_packing(item->record);
        verify_and_render(item->record, run->wording, &verdict);
        verdict_free(&verdict);
    }
    return true;
}

enum { UNPACKED_MAX = 1 << 18 };

struct pieces {
    const char *data;
    size_t left, size;
};

static ssize_t supply_piece(void *context, void *bytes, size_t most)
{
    struct pieces *pieces = context;
    size_t length = pieces->size < pieces->left ? pieces->size : pieces->left;
    length = length < most ? length : most;
    memcpy(bytes, pieces->data, length);
    pieces->data += length;
    pieces->left -= length;
    return (ssize_t)length;
}

static struct source *new_source(void)
{
    struct source *source = source_new();
    source_limit_window(source, 21);
    return source;
}

static enum read_status read_whole(const char *data, size_t size, struct reading_run *run)
{
    struct error error = {.wording = run->wording};
    struct source *source = new_source();
    source_open_memory(source, data, size);
    struct read_job job = {note_item, run, {.unpacked_bytes = UNPACKED_MAX}};
    enum read_status status = records_read(source, &job, &error);
    if (status == READ_TOO_LARGE)
        require_reason(error.text);
    source_free(source);
    return status;
}

/* Both the packed bytes and the text arrive in small pieces. */
static enum read_status read_in_pieces(const char *data, size_t size, struct reading_run *run)
{
    struct error error = {.wording = run->wording};
    struct pieces pieces = {data, size, 1 + size % 61};
    struct source *source = new_source();
    source_open_supplier(source, supply_piece, &pieces);
    struct read_job job = {note_item, run};
    struct reader *reader = reader_new(&job, &error);
    struct buffer text = {0};
    enum read_status status = READ_OK;
    enum source_status ending = SOURCE_MORE;
    while (status == READ_OK && ending == SOURCE_MORE) {
        buffer_clear(&text);
        ending = source_read(source, &text, 1 + size % 37, &error);
        status = reader_feed(reader, buffer_text(&text), text.length);
    }
    if (status == READ_OK)
        status = reader_finish(reader, ending);
    buffer_free(&text);
    reader_free(reader);
    source_free(source);
    return status;
}

void fuzz_one(const char *data, size_t size)
{
    struct reading_run whole = {wording_for(size), .thorough = true};
    struct reading_run cut = {wording_for(size)};
    enum read_status status = read_whole(data, size, &whole);
    enum read_status cut_status = status == READ_TOO_LARGE ? status : read_in_pieces(data, size, &cut);
    /* zstd needs no window for a frame that it gets whole, and how much it gives before damage depends on the cuts. */
    if (cut_status != READ_TOO_LARGE) {
        bool is_packed = size > 0 && data[0] != '{' && data[0] != '[';
        INVARIANT(cut_status == status);
        INVARIANT((status == READ_BROKEN && is_packed) || same_text(&whole.seen, &cut.seen));
    }
    buffer_free(&whole.seen);
    buffer_free(&cut.seen);
}

static void add_gzip_seed(const struct buffer *text)
{
    z_stream stream = {.next_in = (const Bytef *)text->data, .avail_in = text->length};
    ck_assert_int_eq(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY), Z_OK);
    struct buffer packed = {0};
    stream.avail_out = deflateBound(&stream, text->length);
    stream.next_out = (Bytef *)buffer_room(&packed, stream.avail_out);
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    add_seed(packed.data, stream.total_out);
    deflateEnd(&stream);
    buffer_free(&packed);
}

void fuzz_seeds(void)
{
    struct rows games;
    rows_load(&games, "games");
    for (size_t i = 0; i < games.count; i++)
        if (strlen(games.lines[i]) < 5000)
            add_seed(games.lines[i], strlen(games.lines[i]));
    rows_free(&games);

    for (int number = 0; number < 12; number++) {
        struct record record;
        struct buffer text = {0}, packed = {0};
        sample_game(number, &record);
        record.entry_count = number < 6 ? 8 : record.entry_count; /* short inputs are quick to try */
        record_write_line(&text, &record);
        add_seed(text.data, text.length);
        add_gzip_seed(&text);
        compress_zstd(&packed, text.data, text.length, 1);
        add_seed(packed.data, packed.length);
        buffer_free(&packed);
        buffer_free(&text);
        record_free(&record);
    }
    const char *const odd[] = {"\xef\xbb\xbf[{}, 1, \"\\ud83c\\udc04\"]\r\n{\"id\": \"\\u0000\", \"log\": [[1e3]]}"};
    add_text_seeds(odd, COUNT_OF(odd));
}
