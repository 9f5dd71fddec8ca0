#include "server/http/problem.h"

#include "base/memory.h"

static const struct {
    enum http_status status;
    const char *title;
} titles[] = {
    {HTTP_200_OK, "OK"},
    {HTTP_201_CREATED, "Created"},
    {HTTP_204_NO_CONTENT, "No Content"},
    {HTTP_304_NOT_MODIFIED, "Not Modified"},
    {HTTP_400_BAD_REQUEST, "Bad Request"},
    {HTTP_401_UNAUTHORIZED, "Unauthorized"},
    {HTTP_404_NOT_FOUND, "Not Found"},
    {HTTP_405_WRONG_METHOD, "Method Not Allowed"},
    {HTTP_408_TIMEOUT, "Request Timeout"},
    {HTTP_409_CONFLICT, "Conflict"},
    {HTTP_410_GONE, "Gone"},
    {HTTP_413_TOO_LARGE, "Content Too Large"},
    {HTTP_415_UNSUPPORTED, "Unsupported Media Type"},
    {HTTP_422_UNPROCESSABLE, "Unprocessable Content"},
    {HTTP_431_HEAD_TOO_LARGE, "Request Header Fields Too Large"},
    {HTTP_503_UNAVAILABLE, "Service Unavailable"},
    {HTTP_507_NO_SPACE, "Insufficient Storage"},
};

const char *http_status_title(enum http_status status)
{
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (titles[i].status == status)
            return titles[i].title;
    return "Internal Server Error";
}

void problem_write(struct buffer *out, enum http_status status, const char *detail, const char *name,
                   const struct buffer *value)
{
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    json_put_text(&json, "type", "about:blank");
    json_put_text(&json, "title", http_status_title(status));
    json_put_integer(&json, "status", status);
    json_put_text(&json, "detail", detail);
    if (name)
        json_put_raw(&json, name, value->data, value->length);
    json_close_object(&json);
    json_finish(&json);
    buffer_add_text(out, "\n");
}
