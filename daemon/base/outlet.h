/* Where a long text is written line by line, so that it need not be held whole. */
#ifndef JINHUA_BASE_OUTLET_H
#define JINHUA_BASE_OUTLET_H

#include "base/buffer.h"

/* `drain`, if set, takes what is in `text` and empties it. It is only ever given whole lines. */
struct outlet {
    struct buffer text;
    void (*drain)(struct outlet *outlet);
    void *context;
};

/* Ends a line, and drains the outlet if it holds enough. */
void outlet_end_line(struct outlet *out);

#endif
