/* An audit's result for a terminal. It is made from the JSON, so a daemon's reply serves too. */
#ifndef JINHUA_TOOL_AUDIT_TEXT_H
#define JINHUA_TOOL_AUDIT_TEXT_H

#include "base/wording.h"
#include "json/value.h"

void say_audit(struct buffer *out, const struct wording *wording, const struct json_value *result);

/* The lines of it that count pruned and erased games, if there are any. */
void say_removed_games(struct buffer *out, const struct wording *wording, const struct json_value *result);

#endif
