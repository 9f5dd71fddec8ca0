/* HTTP statuses, and RFC 9457 problem JSON. */
#ifndef JINHUA_SERVER_HTTP_PROBLEM_H
#define JINHUA_SERVER_HTTP_PROBLEM_H

#include "json/writer.h"

enum http_status {
    HTTP_200_OK = 200,
    HTTP_201_CREATED = 201,
    HTTP_204_NO_CONTENT = 204,
    HTTP_304_NOT_MODIFIED = 304,
    HTTP_400_BAD_REQUEST = 400,
    HTTP_401_UNAUTHORIZED = 401,
    HTTP_404_NOT_FOUND = 404,
    HTTP_405_WRONG_METHOD = 405,
    HTTP_408_TIMEOUT = 408,
    HTTP_409_CONFLICT = 409,
    HTTP_410_GONE = 410,
    HTTP_413_TOO_LARGE = 413,
    HTTP_415_UNSUPPORTED = 415,
    HTTP_422_UNPROCESSABLE = 422,
    HTTP_431_HEAD_TOO_LARGE = 431,
    HTTP_500_INTERNAL = 500,
    HTTP_503_UNAVAILABLE = 503,
    HTTP_507_NO_SPACE = 507,
};

#define TYPE_PROBLEM "application/problem+json"
#define RETRY_AFTER_SECONDS "1"

const char *http_status_title(enum http_status status);

/* `name` is NULL, or that of one more member whose value is JSON already. */
void problem_write(struct buffer *out, enum http_status status, const char *detail, const char *name,
                   const struct buffer *value);

#endif
