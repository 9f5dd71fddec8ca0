/* The parts of a record that arrive inside a message. They go through the record's reader, so its checks all apply. */
#ifndef JINHUA_LIVE_CONVERT_H
#define JINHUA_LIVE_CONVERT_H

#include "record/record.h"
#include "json/value.h"

/* Writes an object's members, but for those in the NULL-ended list, into the object that is open. */
void json_put_members_but(struct json_writer *json, const struct json_value *object, const char *const *left_out);

/* Adds an empty log to the header's members that were written, and reads them. Finishes `json` and frees `text`. */
bool header_finish(struct json_writer *json, struct buffer *text, struct header *header, struct error *error);

/* A NULL value is an error. On success the caller frees the record. */
bool header_from_json(const struct json_value *value, struct header *header, struct error *error);
bool entry_from_json(const struct json_value *value, struct entry *entry, struct error *error);
bool record_from_json(const struct json_value *value, struct record *record, struct error *error);

/* The value as JSON text, for the caller to free. */
char *json_text_of(const struct json_value *value);

#endif
