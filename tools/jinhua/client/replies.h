/* Showing what a daemon says about games. */
#ifndef JINHUA_TOOL_CLIENT_REPLIES_H
#define JINHUA_TOOL_CLIENT_REPLIES_H

#include "json/value.h"
#include "verify/verdict.h"

/* The member's string, or an empty one. */
const char *text_of(const struct json_value *object, const char *name);

/* An object's member `status`; malformed if it has no known one. */
enum status status_of(const struct json_value *object);

enum stored { STORED_NEW, STORED_DUPLICATE, STORED_NO, STORED_COUNT };

/* A result's member `stored`. */
bool is_true(const struct json_value *object, const char *name);
enum signed_by signed_by_of(const struct json_value *object);
enum stored stored_of(const struct json_value *result);

/* One of an object's `players`, or NULL. */
const struct json_value *player_of(const struct json_value *object, int seat);

void print_json_line(const struct json_value *value);

/* One of an upload's results as text: whether it was stored, the verdict's line, then each finding and conflict. */
void say_upload_result(struct buffer *out, const struct wording *wording, const struct json_value *result);

#endif
