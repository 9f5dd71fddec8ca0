/* Showing the other games that a daemon's answer speaks of. */
#ifndef JINHUA_TOOL_CLIENT_OTHER_GAMES_H
#define JINHUA_TOOL_CLIENT_OTHER_GAMES_H

#include "json/value.h"

/* A line for each game in an answer's members `replaced` and `outruled_by`. */
void say_replaced(struct buffer *out, const struct wording *wording, const struct json_value *answer);

/* A line for its member `other_conflicts`, if it has one. */
void say_other_conflicts(struct buffer *out, const struct wording *wording, const char *indent,
                         const struct json_value *answer);

#endif
