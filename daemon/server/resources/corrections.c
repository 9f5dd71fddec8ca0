#include "server/resources/corrections.h"

#include <string.h>

#include "server/resources/refereeing.h"
#include "server/resources/tables.h"

static bool names(const struct json_value *object, const char *name)
{
    for (size_t i = 0; i < object->count; i++)
        if (strcmp(object->items[i].name, name) == 0)
            return true;
    return false;
}

/* The earlier table's options, with the given ones in the place of theirs. The caller frees it. */
static struct json_value *merge_options(const struct table_options *earlier, const struct json_value *given,
                                        struct error *error)
{
    struct json_value *inherited = options_as_json(earlier, true);
    struct buffer text = {0};
    struct json_writer json = json_begin(&text);
    json_open_object(&json, NULL);
    for (size_t i = 0; inherited && i < inherited->count; i++)
        if (!names(given, inherited->items[i].name))
            json_put_value(&json, inherited->items[i].name, &inherited->items[i]);
    for (size_t i = 0; i < given->count; i++)
        json_put_value(&json, given->items[i].name, &given->items[i]);
    json_close_object(&json);
    json_finish(&json);
    struct json_value *merged = inherited ? json_parse(text.data, text.length, error) : NULL;
    json_free(inherited);
    buffer_free(&text);
    return merged;
}

static bool read_options(struct request *request, const struct json_value *object, struct table_options *options)
{
    if (!object || !options_from_json(object, options, &request->error))
        return reply_error(request, HTTP_422_UNPROCESSABLE);
    return true;
}

static bool load_superseded(struct request *request, const uint8_t id[HASH_SIZE], const char *event,
                            struct certificate *earlier)
{
    enum store_status status = load_certificate(request, id, earlier);
    if (status == STORE_NOT_FOUND || (status == STORE_OK && event && strcmp(earlier->options.event, event) != 0))
        return reply_problem(request, HTTP_422_UNPROCESSABLE, "supersedes: this event has no table with that id");
    return request_check_store(request, status);
}

bool request_options_from(struct request *request, const struct json_value *given, struct table_options *options)
{
    uint8_t id[HASH_SIZE];
    if (!json_get_hex(given, "supersedes", id, HASH_SIZE, &request->error))
        return read_options(request, given, options);
    struct certificate earlier = {0};
    bool was_read = load_superseded(request, id, json_member_text(given, "event"), &earlier);
    if (was_read) {
        struct json_value *merged = merge_options(&earlier.options, given, &request->error);
        was_read = read_options(request, merged, options);
        json_free(merged);
    }
    certificate_free(&earlier);
    return was_read;
}
