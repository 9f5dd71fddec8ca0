/* What the replies about games share. */
#ifndef JINHUA_SERVER_RESOURCES_GAMES_H
#define JINHUA_SERVER_RESOURCES_GAMES_H

#include "json/writer.h"
#include "server/request.h"
#include "verify/verdict.h"

/*
 * The member `conflicts`, and `other_conflicts` for any that it leaves out. A digest opens its game, so without a token
 * that may read everything, only games between the same accounts are named. Gives how many, at most `most`.
 */
size_t json_put_conflicts(struct json_writer *json, const struct request *request, const struct conflicts *conflicts,
                          size_t most);

/* Appends a verdict as JSON. */
void write_verdict(struct buffer *out, const struct record *record, const struct verdict *verdict,
                   const struct wording *wording);

#endif
