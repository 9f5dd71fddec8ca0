/* The options that an event keeps, and that its standings and tables use unless a request gives others. */
#include "store/settings.h"
#include "server/resources.h"
#include "server/resources/refereeing.h"

static void reply_settings(struct request *request, const char *event)
{
    struct buffer body = {0};
    if (request_check_store(request, store_settings(request->reader, event, &body, &request->error))) {
        buffer_add_text(&body, "\n");
        reply(request, HTTP_200_OK, TYPE_JSON, &body);
    }
    buffer_free(&body);
}

void get_settings(struct request *request)
{
    if (!request_allow(request, (const char *const[]){"event", NULL}))
        return;
    const char *event = query_value(&request->query, "event");
    struct table_options options = {0};
    if (options_set(&options, "event", event ? event : "", &request->error) && options_check(&options, &request->error))
        reply_settings(request, options.event);
    else
        reply_error(request, HTTP_400_BAD_REQUEST);
}

/* The changes in the one spelling that options have, with a null for each setting that they unset or leave empty. */
static struct json_value *spell_changes(const struct json_value *given, const struct table_options *options)
{
    struct json_value *spelt = options_as_json(options, false);
    struct buffer text = {0};
    struct json_writer json = json_begin(&text);
    json_open_object(&json, NULL);
    for (const struct json_value *member = given->items; member < given->items + given->count; member++) {
        if (json_member(spelt, member->name))
            json_put_value(&json, member->name, json_member(spelt, member->name));
        else
            json_put_text(&json, member->name, NULL);
    }
    json_close_object(&json);
    json_finish(&json);
    struct json_value *changes = json_parse(text.data, text.length, &(struct error){0});
    json_free(spelt);
    buffer_free(&text);
    return changes;
}

static void change_settings(struct request *request, const struct json_value *document, struct table_options *options)
{
    static const char *const members[] = {"event",  "host",      "from",    "to",       "rules", "roster",
                                          "accept", "signed_by", "rank_by", "timezone", NULL};
    if (!json_check_members(document, members, &request->error) ||
        !options_from_json(document, options, &request->error)) {
        reply_error(request, HTTP_422_UNPROCESSABLE);
        return;
    }
    struct json_value *changes = spell_changes(document, options);
    for (size_t i = 0; i < changes->count; i++)
        options_mark_given(options, changes->items[i].name);
    struct store_write *write = store_write_new();
    store_write_settings(write, changes);
    if (request_add_settings(request, options) && request_write(request, write))
        reply_settings(request, options->event);
    store_write_free(write);
    json_free(changes);
}

void post_settings(struct request *request)
{
    struct json_value *document = NULL;
    struct table_options options = {0};
    if (request_allow(request, (const char *const[]){NULL}) && request_json(request, OPTIONS_BYTES_MAX, &document))
        change_settings(request, document, &options);
    options_free(&options);
    json_free(document);
}
