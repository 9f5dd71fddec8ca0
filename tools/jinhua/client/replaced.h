/* Showing what a result or a ruling has taken the place of. */
#ifndef JINHUA_TOOL_CLIENT_REPLACED_H
#define JINHUA_TOOL_CLIENT_REPLACED_H

#include "json/value.h"

/* A line for each game in an answer's members `replaced` and `outruled_by`. */
void say_replaced(struct buffer *out, const struct wording *wording, const struct json_value *answer);

#endif
