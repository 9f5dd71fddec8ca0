/* How the seats cut a game short. For a game that they did not, neither function writes anything. */
#ifndef JINHUA_RENDER_ENDING_H
#define JINHUA_RENDER_ENDING_H

#include "base/wording.h"
#include "json/writer.h"
#include "record/record.h"
#include "rules/game.h"

/* The members "ending" and, after a resignation, "resigned_by". */
void json_put_ending(struct json_writer *json, enum ending ending);

/* One indented line, which says whose word the ending is. */
void say_ending(struct buffer *out, const struct wording *wording, const struct header *header, enum ending ending);

#endif
