/*
 * The log's frame: both joins, any number of hands from `start` to `settle`, then `end`. A `dissolve` or a `resign` may
 * stand anywhere between the joins and the end.
 */
#ifndef JINHUA_RECORD_FRAME_H
#define JINHUA_RECORD_FRAME_H

#include "record/record.h"

/* Zero is the start of a log. */
struct frame {
    int joins, hands;
    bool in_hand, ended;
};

/* Moves on, or says why the move cannot stand here and changes nothing. */
bool frame_step(struct frame *frame, const struct move *move, enum record_form form, struct error *error);

#endif
