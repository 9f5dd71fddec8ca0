#include "json/value.h"

#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "base/text.h"
#include "json/stream.h"

enum { DEPTH_MAX = 32 };

struct tree_builder {
    struct json_stream stream;
    struct error *error;
    struct json_value *root;
    struct json_value *open[DEPTH_MAX];
    int depth;
    char *name; /* of the member that comes next */
};

static struct json_value *add_value(struct tree_builder *builder, enum json_type type)
{
    struct json_value *value = builder->root;
    if (builder->depth) {
        struct json_value *parent = builder->open[builder->depth - 1];
        /* Starts at one item, since most containers are small. */
        if (!parent->items) {
            parent->items = allocate(1, sizeof *value);
            parent->capacity = 1;
        }
        parent->items = grow(parent->items, &parent->capacity, parent->count + 1, sizeof *value);
        value = &parent->items[parent->count++];
    }
    *value = (struct json_value){.type = type, .name = builder->name};
    builder->name = NULL;
    builder->stream.progressed = true;
    return value;
}

static bool is_usable(struct tree_builder *builder, const unsigned char *text, size_t length)
{
    if (!builder->stream.lone_surrogate && !memchr(text, '\0', length) && utf8_is_valid((const char *)text, length))
        return true;
    return fail(builder->error, "a string at line %llu is not valid UTF-8 text",
                (unsigned long long)json_stream_line(&builder->stream));
}

static int on_null(void *builder)
{
    add_value(builder, JSON_NULL);
    return true;
}

static int on_bool(void *builder, int truth)
{
    add_value(builder, JSON_BOOL)->truth = truth;
    return true;
}

static int on_number(void *builder, const char *text, size_t length)
{
    add_value(builder, JSON_NUMBER)->text = copy_bytes(text, length);
    return true;
}

static int on_string(void *builder, const unsigned char *text, size_t length)
{
    add_value(builder, JSON_TEXT)->text = copy_bytes(text, length);
    return is_usable(builder, text, length);
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    struct tree_builder *builder = context;
    builder->name = copy_bytes(text, length);
    return is_usable(builder, text, length);
}

static int open_container(struct tree_builder *builder, enum json_type type)
{
    if (builder->depth == DEPTH_MAX)
        return fail(builder->error, "the JSON is nested more than %d deep", DEPTH_MAX);
    struct json_value *container = add_value(builder, type);
    builder->open[builder->depth++] = container;
    return true;
}

static int on_open_object(void *builder)
{
    return open_container(builder, JSON_OBJECT);
}

static int on_open_array(void *builder)
{
    return open_container(builder, JSON_ARRAY);
}

static int on_close_array(void *context)
{
    struct tree_builder *builder = context;
    builder->depth--;
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorted, so that a huge object cannot take quadratic time. */
static int on_close_object(void *context)
{
    struct tree_builder *builder = context;
    const struct json_value *object = builder->open[--builder->depth];
    const char **names = allocate(object->count, sizeof *names);
    for (size_t i = 0; i < object->count; i++)
        names[i] = object->items[i].name;
    qsort(names, object->count, sizeof *names, compare_names);
    bool distinct = true;
    for (size_t i = 1; distinct && i < object->count; i++)
        if (strcmp(names[i - 1], names[i]) == 0)
            distinct = fail(builder->error, "the member %s is repeated", excerpt(names[i], strlen(names[i])).text);
    free(names);
    return distinct;
}

struct json_value *json_parse(const char *text, size_t length, struct error *error)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_bool,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_open_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close_object,
        .yajl_start_array = on_open_array,
        .yajl_end_array = on_close_array,
    };
    struct tree_builder builder = {.error = error, .root = allocate(1, sizeof *builder.root)};
    json_stream_open(&builder.stream, &callbacks, &builder, false);
    bool parsed = json_stream_feed(&builder.stream, text, length, error) == JSON_OK &&
                  json_stream_finish(&builder.stream, error) == JSON_OK;
    json_stream_close(&builder.stream);
    free(builder.name);
    if (parsed)
        return builder.root;
    json_free(builder.root);
    return NULL;
}

static void free_content(struct json_value *value)
{
    for (size_t i = 0; i < value->count; i++)
        free_content(&value->items[i]);
    free(value->items);
    free(value->name);
    free(value->text);
}

void json_free(struct json_value *root)
{
    if (root)
        free_content(root);
    free(root);
}

const struct json_value *json_member(const struct json_value *object, const char *name)
{
    for (size_t i = 0; object && object->type == JSON_OBJECT && i < object->count; i++)
        if (strcmp(object->items[i].name, name) == 0)
            return object->items[i].type == JSON_NULL ? NULL : &object->items[i];
    return NULL;
}

const char *json_member_text(const struct json_value *object, const char *name)
{
    const struct json_value *member = json_member(object, name);
    return member && member->type == JSON_TEXT ? member->text : NULL;
}

bool json_wrong_type(enum json_type expected, enum json_type found, struct error *error)
{
    static const char *const titles[] = {
        [JSON_NULL] = "null",
        [JSON_BOOL] = PHRASE("true or false"),
        [JSON_NUMBER] = PHRASE("a number"),
        [JSON_TEXT] = PHRASE("a string"),
        [JSON_ARRAY] = PHRASE("an array"),
        [JSON_OBJECT] = PHRASE("an object"),
    };
    return fail(error, "expected %s, found %s", translate(error->wording, titles[expected]),
                translate(error->wording, titles[found]));
}

bool json_expect(const struct json_value *value, enum json_type type, struct error *error)
{
    if (!value)
        return fail(error, "it is missing");
    return value->type == type || json_wrong_type(type, value->type, error);
}

bool json_check_members(const struct json_value *object, const char *const *allowed, struct error *error)
{
    if (!json_expect(object, JSON_OBJECT, error))
        return false;
    for (size_t i = 0; i < object->count; i++) {
        const char *const *name = allowed;
        while (*name && strcmp(*name, object->items[i].name) != 0)
            name++;
        if (!*name)
            return fail(error, "unknown member %s", excerpt(object->items[i].name, strlen(object->items[i].name)).text);
    }
    return true;
}

bool json_as_integer(const struct json_value *value, int64_t least, int64_t most, int64_t *integer, struct error *error)
{
    return json_expect(value, JSON_NUMBER, error) &&
           json_integer_in(value->text, strlen(value->text), least, most, integer, error);
}

bool json_get_text(const struct json_value *object, const char *name, const char **text, struct error *error)
{
    const struct json_value *member = json_member(object, name);
    if (!json_expect(member, JSON_TEXT, error) || !text_check(member->text, strlen(member->text), error))
        return fail_at(error, "%s", name);
    *text = member->text;
    return true;
}

bool json_get_integer(const struct json_value *object, const char *name, int64_t least, int64_t most, int64_t *integer,
                      struct error *error)
{
    return json_as_integer(json_member(object, name), least, most, integer, error) || fail_at(error, "%s", name);
}

bool json_get_hex(const struct json_value *object, const char *name, uint8_t *bytes, size_t size, struct error *error)
{
    const struct json_value *member = json_member(object, name);
    return (json_expect(member, JSON_TEXT, error) &&
            hex_read(member->text, strlen(member->text), bytes, size, error)) ||
           fail_at(error, "%s", name);
}

static bool as_pair(const struct json_value *value, int64_t pair[2], struct error *error)
{
    if (!json_expect(value, JSON_ARRAY, error))
        return false;
    if (value->count != 2)
        return fail(error, "expected two numbers, one for each seat");
    return json_as_integer(&value->items[0], -JSON_INTEGER_MAX, JSON_INTEGER_MAX, &pair[0], error) &&
           json_as_integer(&value->items[1], -JSON_INTEGER_MAX, JSON_INTEGER_MAX, &pair[1], error);
}

bool json_get_pair(const struct json_value *object, const char *name, int64_t pair[2], struct error *error)
{
    return as_pair(json_member(object, name), pair, error) || fail_at(error, "%s", name);
}

void json_put_value(struct json_writer *json, const char *name, const struct json_value *value)
{
    if (value->type == JSON_BOOL) {
        json_put_bool(json, name, value->truth);
    } else if (value->type == JSON_NUMBER) {
        json_put_raw(json, name, value->text, strlen(value->text));
    } else if (value->type == JSON_NULL || value->type == JSON_TEXT) {
        json_put_text(json, name, value->text);
    } else {
        (value->type == JSON_OBJECT ? json_open_object : json_open_array)(json, name);
        for (size_t i = 0; i < value->count; i++)
            json_put_value(json, value->items[i].name, &value->items[i]);
        (value->type == JSON_OBJECT ? json_close_object : json_close_array)(json);
    }
}
