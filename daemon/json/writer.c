#include "json/writer.h"

#include <string.h>
#include <yajl/yajl_gen.h>

#include "base/hex.h"
#include "base/memory.h"
#include "base/text.h"

/* yajl prints each quote, colon and comma by itself, so most calls are for one byte. */
static void print(void *context, const char *text, size_t length)
{
    struct buffer *out = context;
    if (length != 1 || out->length + 1 >= out->capacity) {
        buffer_add(out, text, length);
        return;
    }
    out->data[out->length++] = *text;
    out->data[out->length] = '\0';
}

struct json_writer json_begin(struct buffer *out)
{
    struct json_writer json = {.generator = must_exist(yajl_gen_alloc(NULL))};
    yajl_gen_config(json.generator, yajl_gen_print_callback, print, out);
    return json;
}

void json_finish(struct json_writer *json)
{
    yajl_gen_free(json->generator);
    json->generator = NULL;
}

static yajl_gen named(struct json_writer *json, const char *name)
{
    if (name)
        yajl_gen_string(json->generator, (const unsigned char *)name, strlen(name));
    return json->generator;
}

void json_open_object(struct json_writer *json, const char *name)
{
    yajl_gen_map_open(named(json, name));
}

void json_close_object(struct json_writer *json)
{
    yajl_gen_map_close(json->generator);
}

void json_open_array(struct json_writer *json, const char *name)
{
    yajl_gen_array_open(named(json, name));
}

void json_close_array(struct json_writer *json)
{
    yajl_gen_array_close(json->generator);
}

void json_put_bytes(struct json_writer *json, const char *name, const char *text, size_t length)
{
    yajl_gen_string(named(json, name), (const unsigned char *)text, length);
}

void json_put_text(struct json_writer *json, const char *name, const char *text)
{
    if (text)
        json_put_bytes(json, name, text, strlen(text));
    else
        yajl_gen_null(named(json, name));
}

void json_put_hex(struct json_writer *json, const char *name, const uint8_t *bytes, size_t size)
{
    json_put_bytes(json, name, hex_of(bytes, size).text, 2 * size);
}

void json_put_raw(struct json_writer *json, const char *name, const char *text, size_t length)
{
    yajl_gen_number(named(json, name), text, length);
}

void json_put_integer(struct json_writer *json, const char *name, int64_t value)
{
    char digits[DECIMAL_MAX];
    json_put_raw(json, name, digits, (size_t)(decimal_write(digits, value) - digits));
}

void json_put_pair(struct json_writer *json, const char *name, const int64_t values[2])
{
    json_open_array(json, name);
    json_put_integer(json, NULL, values[0]);
    json_put_integer(json, NULL, values[1]);
    json_close_array(json);
}

void json_put_bool(struct json_writer *json, const char *name, bool value)
{
    yajl_gen_bool(named(json, name), value);
}
