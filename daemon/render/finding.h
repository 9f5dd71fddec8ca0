/* Findings in a player's words. Names are made printable; the text is not escaped for HTML. */
#ifndef JINHUA_RENDER_FINDING_H
#define JINHUA_RENDER_FINDING_H

#include "record/reader.h"
#include "verify/verdict.h"

/* What was expected and what was found: "Hand 3: 王芳 was paid 8, but knock (爆頭) on a self-draw is 16". */
void say_finding(struct buffer *out, const struct wording *wording, const struct header *header,
                 const struct verdict *verdict, const struct finding *finding);

/* The same for a move that is in no log, such as one that a live host refuses. `hand` is the hand in play. */
void say_fault(struct buffer *out, const struct wording *wording, const struct header *header, const struct move *move,
               const struct hand_result *hand, const struct finding *finding);

/* The record, the member and the cause. */
void say_malformed(struct buffer *out, const struct wording *wording, const struct read_item *item);

#endif
