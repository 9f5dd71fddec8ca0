/* A winning hand's reading and its sum. */
#ifndef JINHUA_RENDER_WIN_H
#define JINHUA_RENDER_WIN_H

#include "base/wording.h"
#include "json/writer.h"
#include "rules/score.h"

/* Lines of text, each after `indent`: the groups, each wildcard's and white's face, then the sum step by step. */
void say_win(struct buffer *out, const struct wording *wording, const char *indent, const struct win *win,
             const struct house_rules *rules);

/* {"knock": 1}: each pattern that counts, with its value. */
void json_put_patterns(struct json_writer *json, const char *name, uint32_t patterns, const struct house_rules *rules);

/*
 * Two members of a win. "reading" is {"shape": "standard", "groups": [{"kind": "run", "melded": false, "tiles": [...],
 * "faces": [...]}]}. "sum" goes step by step, with the running total: [{"item": "base", "doubles": 0, "points": 4},
 * ...]. An item is "base", a pattern's name, "cap" (whose doubles are negative), "self_draw", "dealer_doubles" or
 * "max_points".
 */
void json_put_reading_and_sum(struct json_writer *json, const struct win *win, const struct house_rules *rules);

#endif
