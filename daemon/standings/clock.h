/* A zone's offsets from UTC during one event. A certificate lists them, so that checking needs no zone's rules. */
#ifndef JINHUA_STANDINGS_CLOCK_H
#define JINHUA_STANDINGS_CLOCK_H

#include "base/instant.h"
#include "json/writer.h"

enum { CLOCK_CHANGES_MAX = 32 };

/* Offsets are seconds ahead of UTC, in whole minutes. Zero is UTC. */
struct zone_clock {
    int first_offset;
    struct clock_change {
        int64_t at;
        int offset;
    } changes[CLOCK_CHANGES_MAX];
    int change_count;
};

int clock_offset_at(const struct zone_clock *clock, int64_t instant);

/* Takes the first moment after a change, in its new offset: "2027-03-28T03:00:00+02:00". */
bool clock_add_change(struct zone_clock *clock, const char *text, struct error *error);

/* The members `utc_offset` and, if there are any, `clock_changes`. */
void json_put_clock(struct json_writer *json, const struct zone_clock *clock);

/* "+08:00" */
bool utc_offset_parse(const char *text, int *seconds, struct error *error);
struct instant_text utc_offset_text(int seconds);

#endif
