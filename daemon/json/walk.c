#include "json/walk.h"

#include <string.h>

static bool walk_items(const struct json_value *container, const yajl_callbacks *callbacks, void *context)
{
    bool is_object = container->type == JSON_OBJECT;
    if (!(is_object ? callbacks->yajl_start_map : callbacks->yajl_start_array)(context))
        return false;
    for (size_t i = 0; i < container->count; i++) {
        const struct json_value *item = &container->items[i];
        if (is_object && !callbacks->yajl_map_key(context, (const unsigned char *)item->name, strlen(item->name)))
            return false;
        if (!json_walk(item, callbacks, context))
            return false;
    }
    return (is_object ? callbacks->yajl_end_map : callbacks->yajl_end_array)(context);
}

bool json_walk(const struct json_value *value, const yajl_callbacks *callbacks, void *context)
{
    switch (value->type) {
    case JSON_NULL:
        return callbacks->yajl_null(context);
    case JSON_BOOL:
        return callbacks->yajl_boolean(context, value->truth);
    case JSON_NUMBER:
        return callbacks->yajl_number(context, value->text, strlen(value->text));
    case JSON_TEXT:
        return callbacks->yajl_string(context, (const unsigned char *)value->text, strlen(value->text));
    default:
        return walk_items(value, callbacks, context);
    }
}
