/* A tree as the events that its text would give, so that a reader of streams serves trees too. */
#ifndef JINHUA_JSON_WALK_H
#define JINHUA_JSON_WALK_H

#include <yajl/yajl_parse.h>

#include "json/value.h"

/* Numbers go to `yajl_number`. False as soon as a callback gives false. */
bool json_walk(const struct json_value *value, const yajl_callbacks *callbacks, void *context);

#endif
