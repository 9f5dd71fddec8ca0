#include <string.h>

#include "server/http/query.h"
#include "support.h"

static struct query query;
static struct error error;

static bool parse(const char *text)
{
    query_free(&query);
    return query_parse(text, strlen(text), &query, &error);
}

START_TEST(values_are_decoded)
{
    ck_assert(parse("name=%E7%8E%8B+%e8%8a%b3&id=a%26b=c&raw=王&odd=100%"));
    ck_assert_str_eq(query_value(&query, "name"), "王 芳");
    ck_assert_str_eq(query_value(&query, "id"), "a&b=c");
    ck_assert_str_eq(query_value(&query, "raw"), "王");
    ck_assert_str_eq(query_value(&query, "odd"), "100%");
    query_free(&query);
}
END_TEST

START_TEST(blank_parameters_are_absent)
{
    ck_assert(parse("&event=&host&&limit=5&"));
    ck_assert_uint_eq(query.count, 1);
    ck_assert_ptr_null(query_value(&query, "event"));
    query_free(&query);
}
END_TEST

START_TEST(what_is_not_text_is_refused)
{
    static const char *const texts[] = {"a=b%00c", "a=%CD%F5", "%C0%80=1", "a=%ED%A0%80"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        ck_assert_msg(!parse(texts[i]), "%s", texts[i]);
    query_free(&query);
}
END_TEST

START_TEST(only_listed_parameters_pass)
{
    static const char *const allowed[] = {"event", "host...", NULL};
    ck_assert(parse("event=a&host=1&host=2&lang=en") && query_check(&query, allowed, &error));
    ck_assert_str_eq(query_value_at(&query, "host", 1), "2");
    static const char *const refused[] = {"event=a&event=b", "even=a", "events=a", "host...=1", "=1"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        ck_assert_msg(parse(refused[i]) && !query_check(&query, allowed, &error), "%s", refused[i]);
    query_free(&query);
}
END_TEST

START_TEST(an_offset_may_be_typed_with_a_bare_plus)
{
    struct instant from = {0};
    struct instant to = {0};
    ck_assert(parse("from=2027-03-01T08:00:00+08:00&to=2027-03-01+00:00:00Z"));
    ck_assert(query_instant(&query, "from", &from, &error) && query_instant(&query, "to", &to, &error));
    ck_assert_str_eq(instant_format(from).text, "2027-03-01T00:00:00Z");
    ck_assert_int_eq(instant_compare(from, to), 0);
    query_free(&query);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, values_are_decoded);
    tcase_add_test(tests, blank_parameters_are_absent);
    tcase_add_test(tests, what_is_not_text_is_refused);
    tcase_add_test(tests, only_listed_parameters_pass);
    tcase_add_test(tests, an_offset_may_be_typed_with_a_bare_plus);
}
