#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "server/http/framing.h"
#include "support.h"

#define POST "POST / HTTP/1.1\r\n"
#define CHUNKED POST "Transfer-Encoding: chunked\r\n\r\n"
#define ZEROS "0000000000000000000000000000000000000000000000000000000000000000"

enum { BODY_MAX = 10 };

/* Those that pass are whole requests. */
static const struct {
    const char *text;
    enum http_status status;
} cases[] = {
    {"GET / HTTP/1.1\r\nHost: a\r\n\r\n", HTTP_200_OK},
    {"HEAD / HTTP/1.1\nContent-Length: 0\n\n", HTTP_200_OK},
    {POST "content-length:10 \r\n\r\n\r\n\r\n456789" POST "Content-Length: 1\r\n\r\nx", HTTP_200_OK},
    {POST "Cookie: " ZEROS ZEROS "\r\n" ZEROS ZEROS ": a\r\n\r\n", HTTP_200_OK},
    {CHUNKED "4\r\n\r\n\r\n\r\n6\r\nabcdef\r\n0\r\nTrailer: a\r\n\r\n", HTTP_200_OK},
    {"\r\n" POST "Content-Length:\t1\t\r\n\r\nx", HTTP_200_OK},
    {CHUNKED "1 ;a=\"" ZEROS ZEROS "\"\r\nx\r\n0;last\r\n\r\n", HTTP_200_OK},
    {CHUNKED "1;a\nx\r\n", HTTP_400_BAD_REQUEST},
    {CHUNKED ";1\r\n", HTTP_400_BAD_REQUEST},
    {POST "Content-Length: 11\r\n\r\n", HTTP_413_TOO_LARGE},
    {CHUNKED "4\r\nabcd\r\n7\r\n", HTTP_413_TOO_LARGE},
    {CHUNKED "4\r\nabcd\r\nfffffffffffffffd\r\n", HTTP_413_TOO_LARGE},
    {CHUNKED ZEROS, HTTP_400_BAD_REQUEST},
    {CHUNKED "\r\n", HTTP_400_BAD_REQUEST},
    {CHUNKED "-1\r\n", HTTP_400_BAD_REQUEST},
    {CHUNKED "1\r\nab\r\n", HTTP_400_BAD_REQUEST},
    {POST "Content-Length: 1\r\nContent-Length: 1\r\n", HTTP_400_BAD_REQUEST},
    {POST "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n", HTTP_400_BAD_REQUEST},
    {POST "Content-Length: +1\r\n", HTTP_400_BAD_REQUEST},
    {POST "Content-Length: " ZEROS "1\r\n", HTTP_400_BAD_REQUEST},
    {POST "Content-Length: 1\r\n 0\r\n", HTTP_400_BAD_REQUEST},
    {POST "Content-Length\t: 1\r\n", HTTP_400_BAD_REQUEST},
    {"HEAD / HTTP/1.1\r\nContent-Length: 1\r\n\r\n", HTTP_400_BAD_REQUEST},
};

START_TEST(the_answer_is_the_same_however_the_bytes_arrive)
{
    size_t length = strlen(cases[_i].text);
    for (size_t step = 1; step <= length; step++) {
        char *text = copy_text(cases[_i].text);
        struct framing framing = {0};
        struct error error = {0};
        enum http_status status = HTTP_200_OK;
        for (size_t at = 0; at < length && status == HTTP_200_OK; at += step) {
            size_t size = length - at < step ? length - at : step;
            if (!framing_skip(&framing, size))
                status = framing_feed(&framing, text + at, size, BODY_MAX, &error);
        }
        free(text);
        ck_assert_int_eq(status, cases[_i].status);
        ck_assert(status != HTTP_200_OK || (framing.part == PART_REQUEST_LINE && !framing.head_bytes));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_answer_is_the_same_however_the_bytes_arrive, 0, COUNT_OF(cases));
}
