/* The answer to a dispute, as text: what was wrong, and who was paid what. Names are made printable. */
#ifndef JINHUA_RENDER_OVERVIEW_H
#define JINHUA_RENDER_OVERVIEW_H

#include "verify/verdict.h"

/* The verdict, the game's facts, and what each player was paid against what was due. */
void say_overview(struct buffer *out, const struct wording *wording, const struct record *record,
                  const struct verdict *verdict);

/* "Lin Wei +16, 王芳 -16" */
void say_points(struct buffer *out, const struct wording *wording, const struct header *header,
                const int64_t points[SEAT_COUNT]);

/* "+16", "0" or "-16". Use as `with_sign(points).text`, within one expression. */
struct signed_text {
    char text[DECIMAL_MAX + 2];
};

struct signed_text with_sign(int64_t points);

#endif
