/* Points in time, as RFC 3339 writes them. */
#ifndef JINHUA_BASE_INSTANT_H
#define JINHUA_BASE_INSTANT_H

#include <stdint.h>

#include "base/error.h"

enum { INSTANT_TEXT_MAX = sizeof "2027-03-03T10:30:00.123456789+08:00" - 1 };

enum { SECONDS_PER_DAY = 86400, NANOSECONDS = 1000000000 };

/* Past the year 9999, and so later than any time that can be written. */
#define END_OF_TIME_SECONDS (INT64_C(1) << 38)

struct instant {
    int64_t seconds; /* since 1970-01-01T00:00:00Z */
    int32_t nanoseconds;
};

/* Reads YYYY-MM-DDThh:mm:ss[.fraction](Z|+hh:mm|-hh:mm), as a record's `started` allows it. */
bool instant_parse(const char *text, size_t length, struct instant *instant, struct error *error);

int instant_compare(struct instant a, struct instant b);
struct instant instant_now(void);

struct instant_text {
    char text[INSTANT_TEXT_MAX + 1];
};

/* In UTC, with only as many fraction digits as it needs. */
struct instant_text instant_format(struct instant instant);

/* Seconds on a clock that never steps, for measuring and for deadlines. */
double monotonic_seconds(void);

#endif
