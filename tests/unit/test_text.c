/* Times, numbers and users' text. */
#include <string.h>

#include "render/columns.h"
#include "support.h"
#include "words/language.h"

static const char *const times[][2] = {
    {"2027-03-03T18:30:00+08:00", "2027-03-03T10:30:00Z"},
    {"2028-02-29t00:00:00.120z", "2028-02-29T00:00:00.12Z"},
    {"1970-01-01 00:00:00.123456789-23:59", "1970-01-01T23:59:00.123456789Z"},
    {"2027-02-29T00:00:00Z", NULL},
    {"2027-03-00T00:00:00Z", NULL},
    {"2027-13-01T00:00:00Z", NULL},
    {"1969-12-31T23:59:59Z", NULL},
    {"2027-03-03T24:00:00Z", NULL},
    {"2027-03-03T10:30:60Z", NULL},
    {"2027-03-03T10:30:00.Z", NULL},
    {"2027-03-03T10:30:00.1234567890Z", NULL},
    {"2027-03-03T10:30:00+24:00", NULL},
    {"2027-03-03T10:30:00+0800", NULL},
    {"2027-03-03T10:30:00Z ", NULL},
};

START_TEST(reads_real_times_only)
{
    struct instant instant;
    struct error error = {0};
    ck_assert_int_eq(instant_parse(times[_i][0], strlen(times[_i][0]), &instant, &error), times[_i][1] != NULL);
    ck_assert(!times[_i][1] || strcmp(instant_format(instant).text, times[_i][1]) == 0);
}

START_TEST(writes_any_integer)
{
    char text[DECIMAL_MAX + 1];
    *decimal_write(text, INT64_MIN) = '\0';
    ck_assert_str_eq(text, "-9223372036854775808");
    *decimal_write(text, 1000) = '\0';
    ck_assert_str_eq(text, "1000");
}

START_TEST(text_cannot_steer_a_terminal)
{
    const char input[] = {'\x1B', '[', '\xC2', '\x9B', '\xE2', '\x80', '\xAE', '\xFF', 'a', '\0'};
    struct printable safe = printable(input);
    ck_assert_str_eq(safe.text, "\\u001b[\\u009b\\u202e\\xffa");
}

START_TEST(columns_line_up_with_chinese)
{
    struct columns table = {.alignment = "lr"};
    struct buffer out = {0};
    columns_add(&table, "王芳");
    columns_add_integer(&table, 8);
    columns_add(&table, "Li");
    columns_add_integer(&table, -16);
    columns_finish(&table, &out);
    ck_assert_str_eq(out.data, "王芳    8\nLi    -16\n");
    buffer_free(&out);
}

START_TEST(finds_the_language_in_tags_and_locales)
{
    ck_assert_str_eq(wording_find("zh_TW.UTF-8")->tag, "zh-Hant");
    ck_assert_str_eq(wording_find("zh-Hans-HK")->tag, "zh-Hans");
    ck_assert_str_eq(wording_find("fr, zh;q=0.9, en;q=0.8")->tag, "zh-Hans");
    ck_assert_ptr_null(wording_find("english"));
}

START_TEST(a_tree_refuses_what_yajl_lets_through)
{
    static const char *const bad[] = {"{\"a\":1,\"a\":1}",
                                      "{} \"abc",
                                      "\"\\ud800\"",
                                      "\"\xC0\xAF\"",
                                      "\"\\u0000\"",
                                      "",
                                      "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]"};
    struct error error = {0};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert_msg(!json_parse(bad[i], strlen(bad[i]), &error), "%s", bad[i]);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reads_real_times_only, 0, COUNT_OF(times));
    tcase_add_test(tests, writes_any_integer);
    tcase_add_test(tests, text_cannot_steer_a_terminal);
    tcase_add_test(tests, columns_line_up_with_chinese);
    tcase_add_test(tests, finds_the_language_in_tags_and_locales);
    tcase_add_test(tests, a_tree_refuses_what_yajl_lets_through);
}
