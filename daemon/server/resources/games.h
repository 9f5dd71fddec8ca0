/* What the replies about games share. */
#ifndef JINHUA_SERVER_RESOURCES_GAMES_H
#define JINHUA_SERVER_RESOURCES_GAMES_H

#include "json/writer.h"
#include "store/read.h"
#include "verify/verdict.h"

/* The member `conflicts`. */
void json_put_conflicts(struct json_writer *json, const struct digests *conflicts);

/* Appends a verdict as JSON. */
void write_verdict(struct buffer *out, const struct record *record, const struct verdict *verdict,
                   const struct wording *wording);

#endif
