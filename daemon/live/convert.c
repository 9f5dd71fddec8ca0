#include "live/convert.h"

#include <stdlib.h>
#include <string.h>

#include "record/reader.h"

void json_put_members_but(struct json_writer *json, const struct json_value *object, const char *const *left_out)
{
    for (size_t i = 0; i < object->count; i++) {
        const char *const *name = left_out;
        while (*name && strcmp(*name, object->items[i].name) != 0)
            name++;
        if (!*name)
            json_put_value(json, object->items[i].name, &object->items[i]);
    }
}

bool header_finish(struct json_writer *json, struct buffer *text, struct header *header, struct error *error)
{
    json_open_array(json, "log");
    json_close_array(json);
    json_close_object(json);
    json_finish(json);
    struct record record = {0};
    bool is_read = record_parse(text->data, text->length, &record, error);
    buffer_free(text);
    if (is_read) {
        *header = record.header;
        record_free(&record);
    }
    return is_read;
}

bool header_from_json(const struct json_value *value, struct header *header, struct error *error)
{
    if (!json_expect(value, JSON_OBJECT, error))
        return false;
    struct buffer text = {0};
    struct json_writer json = json_begin(&text);
    json_open_object(&json, NULL);
    json_put_members_but(&json, value, (const char *const[]){NULL});
    return header_finish(&json, &text, header, error);
}

char *json_text_of(const struct json_value *value)
{
    struct buffer text = {0};
    struct json_writer json = json_begin(&text);
    json_put_value(&json, NULL, value);
    json_finish(&json);
    return buffer_take(&text);
}

bool entry_from_json(const struct json_value *value, struct entry *entry, struct error *error)
{
    if (!json_expect(value, JSON_OBJECT, error))
        return false;
    char *text = json_text_of(value);
    bool is_read = entry_parse(text, strlen(text), entry, error);
    free(text);
    return is_read;
}

bool record_from_json(const struct json_value *value, struct record *record, struct error *error)
{
    if (!json_expect(value, JSON_OBJECT, error))
        return false;
    char *text = json_text_of(value);
    bool is_read = record_parse(text, strlen(text), record, error);
    free(text);
    return is_read;
}
