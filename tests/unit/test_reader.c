/* Reading records: every spelling, every way to cut the text, and what yajl, zstd and zlib let through. */
#include <string.h>
#include <zlib.h>

#include "base/hex.h"
#include "json/stream.h"
#include "record/reader.h"
#include "support.h"
#include "verify/pipeline.h"

/* Each item becomes a line: its status, then its digest or its problem. */
static void describe(struct buffer *out, const struct read_item *item, const struct verdict *verdict)
{
    if (verdict)
        buffer_printf(out, "%s %s\n", status_names[verdict->status], hex_of(verdict->digest, HASH_SIZE).text);
    else
        buffer_printf(out, "malformed %d@%d %s\n", (int)item->number, (int)item->line, item->problem);
}

static bool collect(void *out, const struct read_item *item)
{
    struct trust trust = {0};
    struct verdict verdict = {0};
    trust_test_host(&trust);
    if (item->record)
        verify_record(item->record, &trust, &verdict);
    describe(out, item, item->record ? &verdict : NULL);
    verdict_free(&verdict);
    trust_free(&trust);
    return true;
}

static enum read_status read_limited(const struct buffer *input, struct read_limits limits, struct buffer *out)
{
    struct error error = {0};
    struct source *source = source_new();
    source_limit_window(source, 23);
    source_open_memory(source, input->data, input->length);
    buffer_clear(out);
    enum read_status status = records_read(source, &(struct read_job){collect, out, limits}, &error);
    source_free(source);
    return status;
}

static void read_in_steps(const char *text, size_t step, struct buffer *out)
{
    struct error error = {0};
    struct reader *reader = reader_new(&(struct read_job){collect, out}, &error);
    enum read_status status = READ_OK;
    size_t length = strlen(text);
    buffer_clear(out);
    for (size_t at = 0; at < length && status == READ_OK; at += step)
        status = reader_feed(reader, text + at, length - at < step ? length - at : step);
    if (status == READ_OK)
        reader_finish(reader, SOURCE_END);
    reader_free(reader);
}

static void check_spelling(const struct json_value *row, const char *lines)
{
    const struct json_value *statuses = json_member(row, "statuses");
    for (size_t i = 0; i < statuses->count; i++, lines += strcspn(lines, "\n") + 1) {
        const char *status = statuses->items[i].text;
        ck_assert_msg(strncmp(lines, status, strlen(status)) == 0, "%s: %s", json_member_text(row, "about"), lines);
        if (strcmp(status, "verified") == 0)
            ck_assert_mem_eq(lines + strlen("verified "), json_member_text(row, "digest"), 2 * HASH_SIZE);
    }
    ck_assert_str_eq(lines, "");
}

START_TEST(reads_every_spelling_however_it_is_cut)
{
    static const size_t steps[] = {SIZE_MAX / 2, 1, 2, 7, 4099};
    struct rows rows;
    struct buffer out = {0};
    rows_load(&rows, "spellings");
    for (size_t i = 0; i < rows.count; i++) {
        struct json_value *row = must_parse(rows.lines[i]);
        read_in_steps(json_member_text(row, "text"), steps[_i], &out);
        check_spelling(row, buffer_text(&out));
        json_free(row);
    }
    buffer_free(&out);
    rows_free(&rows);
}

#define TRANSCRIPT(note, hands)                                                                                      \
    "{\"note\":\"" note                                                                                              \
    "\",\"format\":\"jinhua/1\",\"id\":\"t\",\"started\":\"2027-03-01 20:00:00z\",\"hands\":" hands                  \
    ",\"host\":{\"name\":\"\"},\"players\":[{\"name\":\"a\",\"account\":\"1\"},{\"name\":\"b\",\"account\":\"2\"}]," \
    "\"log\":[]}"

static const char *const oddities[][2] = {
    {TRANSCRIPT("\\ud83c\\udc04", "1"), "incomplete"},
    {TRANSCRIPT("\\\\ud800", "1"), "incomplete"},
    {TRANSCRIPT("\\ud800", "1"), "half of a surrogate"},
    {TRANSCRIPT("\\ud800\\u0041", "1"), "half of a surrogate"},
    {TRANSCRIPT("\\ud800\\\"\\ud800\\ud800\\udc00", "1") TRANSCRIPT("", "1"), "pair\nincomplete"},
    {"[\"\\ud800\",\"\\ud800x\"]" TRANSCRIPT("", "1"), "a string\nincomplete"},
    {TRANSCRIPT("\xC0\xAF", "1") TRANSCRIPT("", "1"), "not valid UTF-8\nincomplete"},
    {TRANSCRIPT("\xED\xA0\x80", "1"), "not valid UTF-8"},
    {TRANSCRIPT("\xF4\x90\x80\x80", "1"), "not valid UTF-8"},
    {TRANSCRIPT("\xCD\xF5\xB7\xBC", "1"), "not valid UTF-8"},
    {TRANSCRIPT("", "0.00000000000000000000000001e26"), "incomplete"},
    {TRANSCRIPT("", "100000000000000000000000000E-26"), "incomplete"},
    {TRANSCRIPT("", "1.00000000000000000000000001"), "hands: expected a whole number"},
    {TRANSCRIPT("", "1e99999999999999999999"), "hands: expected a whole number"},
    {TRANSCRIPT("", "18446744073709551617"), "hands: expected a whole number"},
    {"\xFF\xFE{", "UTF-16"},
    {"\n\n{]", "1@3 broken JSON at line 3"},
};

START_TEST(closes_the_gaps_in_yajl)
{
    struct buffer out = {0};
    for (size_t step = 1; step < 500; step *= 3) {
        read_in_steps(oddities[_i][0], step, &out);
        ck_assert_msg(strstr(buffer_text(&out), oddities[_i][1]), "step %zu: %s", step, buffer_text(&out));
    }
    buffer_free(&out);
}

START_TEST(a_blank_input_holds_no_record)
{
    static const char *const blanks[] = {"", " \r\n\n", "\xEF\xBB\xBF", "[] []"};
    struct buffer out = {0};
    for (size_t i = 0; i < COUNT_OF(blanks); i++) {
        read_in_steps(blanks[i], 1, &out);
        ck_assert_str_eq(buffer_text(&out), "");
    }
    buffer_free(&out);
}

static void add_gzip(struct buffer *out, const char *text)
{
    z_stream gzip = {.next_in = (Bytef *)text, .avail_in = (uInt)strlen(text), .avail_out = 4096};
    gzip.next_out = (Bytef *)buffer_room(out, gzip.avail_out);
    ck_assert_int_eq(deflateInit2(&gzip, 6, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY), Z_OK);
    ck_assert_int_eq(deflate(&gzip, Z_FINISH), Z_STREAM_END);
    buffer_resize(out, out->length + gzip.total_out);
    deflateEnd(&gzip);
}

static void add_zstd(struct buffer *out, const char *text)
{
    compress_zstd(out, text, strlen(text), 3);
}

START_TEST(reads_joined_frames_and_notices_every_cut_and_damage)
{
    struct buffer packed = {0};
    struct buffer out = {0};
    (_i ? add_gzip : add_zstd)(&packed, TRANSCRIPT("one", "1"));
    size_t first = packed.length;
    (_i ? add_gzip : add_zstd)(&packed, TRANSCRIPT("two", "1"));
    ck_assert_int_eq(read_limited(&packed, (struct read_limits){0}, &out), READ_OK);
    ck_assert_uint_eq(count_lines(out.data, out.length), 2);
    packed.data[packed.length - 1] ^= 1;
    for (; packed.length > first; packed.length--) {
        ck_assert_int_eq(read_limited(&packed, (struct read_limits){0}, &out), READ_BROKEN);
        ck_assert(strncmp(out.data, "incomplete", strlen("incomplete")) == 0 && strstr(out.data, "was not read\n"));
    }
    buffer_free(&packed);
    buffer_free(&out);
}

START_TEST(refuses_a_huge_window_and_a_bomb)
{
    static const char asks_for_128_mib[] = "\x28\xB5\x2F\xFD\x00\x88\x09\x00\x00\x20";
    struct read_limits limits = {.unpacked_bytes = 1 << 20, .record_bytes = 1 << 20};
    struct buffer input = {0};
    struct buffer out = {0};
    buffer_add(&input, asks_for_128_mib, sizeof asks_for_128_mib - 1);
    ck_assert_int_eq(read_limited(&input, limits, &out), READ_TOO_LARGE);
    buffer_printf(&out, "%*s", 4 << 20, "");
    buffer_clear(&input);
    add_zstd(&input, out.data);
    ck_assert_uint_lt(input.length, 1000);
    ck_assert_int_eq(read_limited(&input, limits, &out), READ_TOO_LARGE);
    buffer_free(&input);
    buffer_free(&out);
}

START_TEST(keeps_each_limit_exactly)
{
    struct rows games;
    struct buffer input = {0};
    struct buffer out = {0};
    struct record record;
    struct error error = {0};
    rows_load(&games, "games");
    size_t size = strlen(games.lines[1]);
    ck_assert(record_parse(games.lines[1], size, &record, &error));
    buffer_printf(&input, "%s\n%s", games.lines[1], games.lines[1]);
    struct read_limits limits = {input.length, size, 2, 2 * record_signature_count(&record)};
    ck_assert_int_eq(read_limited(&input, limits, &out), READ_OK);
    uint64_t *const each[] = {&limits.unpacked_bytes, &limits.record_bytes, &limits.records, &limits.signatures};
    --*each[_i];
    ck_assert_int_eq(read_limited(&input, limits, &out), READ_TOO_LARGE);
    record_free(&record);
    buffer_free(&input);
    buffer_free(&out);
    rows_free(&games);
}

struct piped {
    const struct buffer *input;
    struct buffer out;
};

static bool open_piped(void *context, size_t input, struct source *source, struct error *error)
{
    (void)input, (void)error;
    const struct piped *piped = context;
    source_open_memory(source, piped->input->data, piped->input->length);
    return true;
}

static void examine_piped(void *context, size_t input, const struct read_item *item, const struct verdict *verdict,
                          struct buffer *out)
{
    (void)context, (void)input;
    describe(out, item, verdict);
}

static bool deliver_piped(void *context, size_t input, const char *bytes, size_t length)
{
    (void)input;
    buffer_add(&((struct piped *)context)->out, bytes, length);
    return true;
}

/* JSON Lines, one long array, no line ends, and JSON that breaks half way. */
static void lay_out(struct buffer *input, const struct rows *games, int layout)
{
    static const char *const separators[] = {"\r\n", ",\n", " ", "\n"};
    buffer_add_text(input, layout == 1 ? "[" : "");
    for (size_t i = 0; i < 120; i++) {
        const char *odd = layout == 3 && i == 77 ? "{\"id\":?}" : "{\"id\":7}";
        buffer_printf(input, "%s%s", i ? separators[layout] : "", i % 11 ? games->lines[i] : odd);
    }
    buffer_add_text(input, layout == 1 ? "]" : "");
}

START_TEST(threads_give_what_one_reader_gives)
{
    struct rows games;
    struct buffer input = {0};
    struct buffer expected = {0};
    struct trust trust = {0};
    rows_load(&games, "games");
    trust_test_host(&trust);
    lay_out(&input, &games, _i);
    read_limited(&input, (struct read_limits){0}, &expected);
    ck_assert_uint_eq(count_lines(expected.data, expected.length), _i == 3 ? 78 : 120);
    struct piped piped = {&input};
    pipeline_run(&(struct pipeline_job){2, 5, &trust, NULL, &piped, open_piped, examine_piped, deliver_piped});
    ck_assert_uint_eq(piped.out.length, 2 * expected.length);
    ck_assert(memcmp(piped.out.data, expected.data, expected.length) == 0);
    ck_assert(strcmp(piped.out.data + expected.length, expected.data) == 0);
    buffer_free(&piped.out);
    buffer_free(&expected);
    buffer_free(&input);
    trust_free(&trust);
    rows_free(&games);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reads_every_spelling_however_it_is_cut, 0, 5);
    tcase_add_loop_test(tests, closes_the_gaps_in_yajl, 0, COUNT_OF(oddities));
    tcase_add_loop_test(tests, reads_joined_frames_and_notices_every_cut_and_damage, 0, 2);
    tcase_add_test(tests, a_blank_input_holds_no_record);
    tcase_add_test(tests, refuses_a_huge_window_and_a_bomb);
    tcase_add_loop_test(tests, keeps_each_limit_exactly, 0, 4);
    tcase_add_loop_test(tests, threads_give_what_one_reader_gives, 0, 4);
}
