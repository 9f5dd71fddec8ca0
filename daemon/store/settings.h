/* The options that an event keeps. They are no part of the ledger: a certificate lists those that its table used. */
#ifndef JINHUA_STORE_SETTINGS_H
#define JINHUA_STORE_SETTINGS_H

#include "json/value.h"
#include "store/writing/write.h"

/* Appends an event's settings, as one JSON object. */
enum store_status store_settings(struct store_reader *reader, const char *event, struct buffer *object,
                                 struct error *error);

/* Sets each member of the object for the event that its member `event` names, and unsets those that are null. */
void store_write_settings(struct store_write *write, const struct json_value *changes);

#endif
