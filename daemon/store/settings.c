/* Each setting is a row of the annex, so two organisers who change different ones at once lose nothing. */
#include "store/settings.h"

#include <string.h>

#include "store/annex.h"

enum store_status store_settings(struct store_reader *reader, const char *event, struct buffer *object,
                                 struct error *error)
{
    uint8_t subject[HASH_SIZE];
    struct annex_rows rows = {0};
    sha256(event, strlen(event), subject);
    enum store_status status = store_annex(reader, ANNEX_SETTING, subject, &rows, error);
    struct json_writer json = json_begin(object);
    json_open_object(&json, NULL);
    json_put_text(&json, "event", event);
    for (size_t i = 0; status == STORE_OK && i < rows.count; i++)
        json_put_value(&json, json_member_text(rows.items[i].body, "name"), json_member(rows.items[i].body, "value"));
    json_close_object(&json);
    json_finish(&json);
    annex_rows_free(&rows);
    return status;
}

static void write_setting(struct store_write *write, const char *event, const struct json_value *member)
{
    struct annex_key key = {.kind = ANNEX_SETTING};
    sha256(event, strlen(event), key.subject);
    sha256(member->name, strlen(member->name), key.part);
    struct buffer body = {0};
    struct json_writer json = json_begin(&body);
    json_open_object(&json, NULL);
    json_put_text(&json, "time", instant_format(instant_now()).text);
    json_put_text(&json, "name", member->name);
    json_put_value(&json, "value", member);
    json_close_object(&json);
    json_finish(&json);
    store_write_annex(write, &key, member->type == JSON_NULL ? NULL : &body);
    buffer_free(&body);
}

void store_write_settings(struct store_write *write, const struct json_value *changes)
{
    for (size_t i = 0; i < changes->count; i++)
        if (strcmp(changes->items[i].name, "event") != 0)
            write_setting(write, json_member_text(changes, "event"), &changes->items[i]);
}
