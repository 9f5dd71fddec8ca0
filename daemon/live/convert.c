#include "live/convert.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void borrowed_add(struct json_value *object, struct json_value member)
{
    object->items = grow(object->items, &object->capacity, object->count + 1, sizeof member);
    object->items[object->count++] = member;
}

void borrowed_add_all_but(struct json_value *object, const struct json_value *other, const char *const *left_out)
{
    for (size_t i = 0; i < other->count; i++) {
        const char *const *name = left_out;
        while (*name && strcmp(*name, other->items[i].name) != 0)
            name++;
        if (!*name)
            borrowed_add(object, other->items[i]);
    }
}

void borrowed_free(struct json_value *object)
{
    free(object->items);
}

struct json_value borrowed_text(const char *name, const char *text)
{
    return (struct json_value){.type = JSON_TEXT, .name = (char *)name, .text = (char *)text};
}

bool header_from_json(const struct json_value *value, struct header *header, struct error *error)
{
    if (!json_expect(value, JSON_OBJECT, error))
        return false;
    struct json_value whole = {.type = JSON_OBJECT};
    borrowed_add_all_but(&whole, value, (const char *const[]){NULL});
    borrowed_add(&whole, (struct json_value){.type = JSON_ARRAY, .name = (char *)"log"});
    struct record record = {0};
    bool is_read = record_from_json(&whole, &record, error);
    if (is_read)
        *header = record.header;
    record_free(&record);
    borrowed_free(&whole);
    return is_read;
}

char *json_text_of(const struct json_value *value)
{
    struct buffer text = {0};
    struct json_writer json = json_begin(&text);
    json_put_value(&json, NULL, value);
    json_finish(&json);
    return buffer_take(&text);
}
