/* Writes JSON into a buffer through yajl. `name` is the member's name, or NULL in an array and at the top. */
#ifndef JINHUA_JSON_WRITER_H
#define JINHUA_JSON_WRITER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

struct json_writer {
    struct yajl_gen_t *generator;
};

/* Writes one value, to the end of `out`, and is closed with json_finish. */
struct json_writer json_begin(struct buffer *out);
void json_finish(struct json_writer *json);

void json_open_object(struct json_writer *json, const char *name);
void json_close_object(struct json_writer *json);
void json_open_array(struct json_writer *json, const char *name);
void json_close_array(struct json_writer *json);

/* A NULL text is written as null. The text must be valid UTF-8. */
void json_put_text(struct json_writer *json, const char *name, const char *text);
void json_put_bytes(struct json_writer *json, const char *name, const char *text, size_t length);
void json_put_hex(struct json_writer *json, const char *name, const uint8_t *bytes, size_t size);
void json_put_integer(struct json_writer *json, const char *name, int64_t value);
void json_put_pair(struct json_writer *json, const char *name, const int64_t values[2]);
void json_put_bool(struct json_writer *json, const char *name, bool value);

/* A value that is JSON already. */
void json_put_raw(struct json_writer *json, const char *name, const char *text, size_t length);

#endif
