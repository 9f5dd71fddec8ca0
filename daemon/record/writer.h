/* Writes records as JSON. */
#ifndef JINHUA_RECORD_WRITER_H
#define JINHUA_RECORD_WRITER_H

#include "json/writer.h"
#include "record/record.h"

void json_put_tiles(struct json_writer *json, const char *name, const tile_t *tiles, int count);

/* The rules that were given, as an object. */
void json_put_rules(struct json_writer *json, const char *name, const struct house_rules *rules);

/* A move alone: an entry with no time, secret, salt or signature. */
void json_put_move(struct json_writer *json, const char *name, const struct move *move);
void json_put_entry(struct json_writer *json, const char *name, const struct entry *entry, enum record_form form);

/* The record without `log`. */
void json_put_header(struct json_writer *json, const char *name, const struct header *header);
void json_put_record(struct json_writer *json, const char *name, const struct record *record);

/* One line of JSON Lines. */
void record_write_line(struct buffer *out, const struct record *record);

#endif
