/* A game as a timeline to read in a terminal. Names are made printable. */
#ifndef JINHUA_RENDER_EXPLAIN_H
#define JINHUA_RENDER_EXPLAIN_H

#include "verify/verdict.h"

/* Every entry of one hand, or for hand 0 of the whole game, with what the referee says of it. */
void say_timeline(struct buffer *out, const struct wording *wording, const struct record *record,
                  const struct verdict *verdict, int hand);

#endif
