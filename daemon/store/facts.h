/*
 * A verdict as a store keeps it: numbers and the record's header, and no words. That is all it takes to serve the
 * verdict in any language, with neither the record nor a replay.
 */
#ifndef JINHUA_STORE_FACTS_H
#define JINHUA_STORE_FACTS_H

#include "verify/verdict.h"

/* Appends the facts. Equal facts give equal bytes. */
void facts_pack(struct buffer *out, const struct header *header, const struct verdict *verdict);

/*
 * Overwrites `verdict`, which is zeroed or used. Of a won hand it gives the winner, the way of winning and the score,
 * but not the tiles. Whatever it accepts is safe to render.
 */
bool facts_unpack(const void *bytes, size_t length, struct header *header, struct verdict *verdict,
                  struct error *error);

#endif
