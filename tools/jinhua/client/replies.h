/* Showing what a daemon says about games. */
#ifndef JINHUA_TOOL_CLIENT_REPLIES_H
#define JINHUA_TOOL_CLIENT_REPLIES_H

#include "cli/command.h"
#include "json/value.h"
#include "verify/verdict.h"

/* The member's string, or an empty one. */
const char *text_of(const struct json_value *object, const char *name);

/* A string, or a number as it is spelt; empty for any other value, and for NULL. */
const char *spelling_of(const struct json_value *value);

/* The member's integer, or 0. */
int64_t integer_of(const struct json_value *object, const char *name);

bool is_true(const struct json_value *object, const char *name);

/* An object's member `status`; malformed if it has no known one. */
enum status status_of(const struct json_value *object);

enum stored { STORED_NEW, STORED_DUPLICATE, STORED_NO, STORED_COUNT };

/* The members `stored` and `signed_by`. */
enum stored stored_of(const struct json_value *result);
enum signed_by signed_by_of(const struct json_value *object);

/* One of an object's `players`, or NULL. */
const struct json_value *player_of(const struct json_value *object, int seat);

void print_json_line(const struct json_value *value);

/* Saves the answer's member `receipt`, if --receipt names a file. */
bool save_receipt(struct call *call, const struct json_value *answer);

/* One of an upload's results as text: whether it was stored, the verdict's line, then each finding and conflict. */
void say_upload_result(struct buffer *out, const struct wording *wording, const struct json_value *result);

#endif
