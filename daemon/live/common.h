/* What the host's side and a seat's side both need. */
#ifndef JINHUA_LIVE_COMMON_H
#define JINHUA_LIVE_COMMON_H

#include "record/record.h"

/* Whether two copies say the same, as signatures see it: a salted entry matches its sealed form. */
bool headers_match(const struct header *a, const struct header *b);
bool entries_match(const struct entry *a, const struct entry *b);

int64_t instant_milliseconds(struct instant instant);

/* An entry's `t` at a time in milliseconds since 1970, even by a clock that is wrong. */
int64_t entry_time(const struct header *header, int64_t now);

#endif
