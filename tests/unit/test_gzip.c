/* gzip as other programs write it, arriving in pieces of any size, against what zlib packed. */
#include <string.h>
#include <sys/param.h>
#include <zlib.h>

#include "record/source.h"
#include "simulate/chance.h"
#include "support.h"

enum { ROUNDS = 300 };

static void add_member(struct buffer *packed, const char *text, size_t length, struct chance *chance)
{
    gz_header header = {.name = chance_one_in(chance, 2) ? (Bytef *)"games.jsonl" : NULL,
                        .comment = chance_one_in(chance, 2) ? (Bytef *)"a comment" : NULL,
                        .extra = chance_one_in(chance, 2) ? (Bytef *)"BC\2\0ab" : NULL,
                        .extra_len = 6,
                        .hcrc = chance_one_in(chance, 2)};
    z_stream zlib = {.next_in = (Bytef *)text, .avail_in = (uInt)length, .avail_out = 2 * (uInt)length + 256};
    zlib.next_out = (Bytef *)buffer_room(packed, zlib.avail_out);
    int level = chance_below(chance, 10);
    int strategy = chance_below(chance, Z_FIXED + 1);
    ck_assert_int_eq(deflateInit2(&zlib, level, Z_DEFLATED, 16 + MAX_WBITS, 8, strategy), Z_OK);
    deflateSetHeader(&zlib, &header);
    ck_assert_int_eq(deflate(&zlib, Z_FINISH), Z_STREAM_END);
    buffer_resize(packed, packed->length + zlib.total_out);
    deflateEnd(&zlib);
}

/* One to three members, from empty to longer than the window. Gives where the last one starts. */
static size_t make_sample(struct buffer *text, struct buffer *packed, struct chance *chance)
{
    size_t last = 0;
    for (int members = 1 + chance_below(chance, 3); members > 0; members--) {
        size_t start = text->length;
        for (int words = chance_below(chance, 1 << chance_below(chance, 15)); words > 0; words--)
            buffer_printf(text, "{\"t\":%d},", chance_below(chance, 1000));
        last = packed->length;
        add_member(packed, buffer_text(text) + start, text->length - start, chance);
    }
    return last;
}

struct pieces {
    const struct buffer *packed;
    size_t given, size;
};

static ssize_t give_piece(void *context, void *bytes, size_t most)
{
    struct pieces *pieces = context;
    size_t length = MIN(MIN(most, pieces->size), pieces->packed->length - pieces->given);
    memcpy(bytes, pieces->packed->data + pieces->given, length);
    pieces->given += length;
    return (ssize_t)length;
}

static enum source_status unpack(const struct buffer *packed, struct buffer *out, struct chance *chance)
{
    struct pieces pieces = {.packed = packed, .size = 1 + (size_t)chance_below(chance, 1 << chance_below(chance, 17))};
    size_t most = 1 + (size_t)chance_below(chance, 1 << chance_below(chance, 18));
    struct source *source = source_new();
    source_open_supplier(source, give_piece, &pieces);
    buffer_clear(out);
    enum source_status status = SOURCE_MORE;
    while (status == SOURCE_MORE)
        status = source_read(source, out, most, &(struct error){0});
    source_free(source);
    return status;
}

START_TEST(gives_the_text_or_names_the_damage)
{
    struct chance chance = {.state = 1};
    for (int round = 0; round < ROUNDS; round++) {
        struct buffer text = {0};
        struct buffer packed = {0};
        struct buffer out = {0};
        size_t last = make_sample(&text, &packed, &chance);
        ck_assert_int_eq(unpack(&packed, &out, &chance), SOURCE_END);
        ck_assert(strcmp(buffer_text(&out), buffer_text(&text)) == 0);

        /* Past the magic number. Some bytes of a header mean nothing, so a change there may do no harm. */
        size_t place = last + 2 + (size_t)chance_below(&chance, (int)(packed.length - last - 2));
        packed.data[place] ^= 4;
        enum source_status status = unpack(&packed, &out, &chance);
        ck_assert(status == SOURCE_BROKEN || strcmp(buffer_text(&out), buffer_text(&text)) == 0);
        packed.data[place] ^= 4;

        buffer_resize(&packed, place);
        ck_assert_int_eq(unpack(&packed, &out, &chance), SOURCE_BROKEN);
        buffer_free(&text);
        buffer_free(&packed);
        buffer_free(&out);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, gives_the_text_or_names_the_damage);
}
