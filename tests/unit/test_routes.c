/* The route table, and schema/openapi.json against it. */
#include <string.h>

#include "base/file.h"
#include "server/routes.h"
#include "support.h"

static const char *const access_names[] = {[ACCESS_OPEN] = "open",       [ACCESS_UPLOAD] = "upload",
                                           [ACCESS_READ] = "read",       [ACCESS_CONFIDENTIAL] = "confidential",
                                           [ACCESS_REFEREE] = "referee", [ACCESS_ADMIN] = "admin"};

static struct buffer text_of(const char *path)
{
    struct buffer text = {0};
    struct error error = {0};
    ck_assert_msg(file_read(path, 1 << 20, &text, &error), "%s", error.text);
    return text;
}

START_TEST(the_description_has_exactly_the_routes_and_their_access)
{
    struct buffer text = text_of("schema/openapi.json");
    struct json_value *description = must_parse(text.data);
    const struct json_value *paths = json_member(description, "paths");
    size_t operations = 0;
    for (size_t i = 0; i < paths->count; i++)
        operations += !!json_member(&paths->items[i], "get") + !!json_member(&paths->items[i], "post");
    for (const struct route *route = routes; route < routes + route_count; route++) {
        const char *method = strcmp(route->method, "GET") == 0 ? "get" : "post";
        const struct json_value *operation = json_member(json_member(paths, route->path), method);
        ck_assert_msg(operation, "%s %s is not described", route->method, route->path);
        ck_assert_pstr_eq(json_member_text(operation, "x-access"), access_names[route->access]);
    }
    ck_assert_uint_eq(operations, route_count);
    json_free(description);
    buffer_free(&text);
}
END_TEST

START_TEST(the_manual_lists_every_route_with_its_access)
{
    struct buffer manual = text_of("schema/api.md");
    struct buffer row = {0};
    for (const struct route *route = routes; route < routes + route_count; route++) {
        buffer_clear(&row);
        buffer_printf(&row, "| `%s %s` | %s |", route->method, route->path, access_names[route->access]);
        ck_assert_msg(strstr(manual.data, row.data), "no row %s", row.data);
    }
    buffer_free(&row);
    buffer_free(&manual);
}
END_TEST

START_TEST(braces_stand_for_one_part_of_the_path)
{
    const struct route route = {"GET", "/games/{digest}/record"};
    const char *argument = NULL;
    size_t length = 0;
    ck_assert(route_matches(&route, "/games/abc/record", &argument, &length));
    ck_assert(length == 3 && strncmp(argument, "abc", length) == 0);
    static const char *const others[] = {"", "/games", "/games//record", "/games/a/b/record", "/games/a/records"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert_msg(!route_matches(&route, others[i], &argument, &length), "%s", others[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_description_has_exactly_the_routes_and_their_access);
    tcase_add_test(tests, the_manual_lists_every_route_with_its_access);
    tcase_add_test(tests, braces_stand_for_one_part_of_the_path);
}
