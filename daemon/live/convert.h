/*
 * A message holds parts of a record that lack some members: a header has no log, and a legal move has no salt yet.
 * With those filled in, the record's reader takes the parsed message as it is, so all its checks and words apply.
 */
#ifndef JINHUA_LIVE_CONVERT_H
#define JINHUA_LIVE_CONVERT_H

#include "record/reader.h"

/* Start as `{.type = JSON_OBJECT}`. The members are borrowed, so only borrowed_free may free it. */
void borrowed_add(struct json_value *object, struct json_value member);

/* Adds the other object's members, but for those in the NULL-ended list. */
void borrowed_add_all_but(struct json_value *object, const struct json_value *other, const char *const *left_out);
void borrowed_free(struct json_value *object);

/* A member that borrows its name and its text. */
struct json_value borrowed_text(const char *name, const char *text);

/* A record's members but for `log`. A NULL value is an error. */
bool header_from_json(const struct json_value *value, struct header *header, struct error *error);

/* The value as JSON text, for the caller to free. */
char *json_text_of(const struct json_value *value);

#endif
