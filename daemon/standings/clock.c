#include "standings/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { LOCAL_TIME_LENGTH = sizeof "2027-03-28T03:00:00" - 1 };

bool utc_offset_parse(const char *text, int *seconds, struct error *error)
{
    char epoch[INSTANT_TEXT_MAX + 1];
    struct instant there;
    snprintf(epoch, sizeof epoch, "1970-01-01T00:00:00%s", text);
    if (!instant_parse(epoch, strlen(epoch), &there, error))
        return fail(error, "expected an offset such as +08:00, found \"%s\"", printable(text).text);
    *seconds = (int)-there.seconds;
    return true;
}

struct instant_text utc_offset_text(int seconds)
{
    struct instant_text offset;
    int minutes = abs(seconds) / 60;
    snprintf(offset.text, sizeof offset.text, "%c%02d:%02d", seconds < 0 ? '-' : '+', minutes / 60, minutes % 60);
    return offset;
}

int clock_offset_at(const struct zone_clock *clock, int64_t instant)
{
    int offset = clock->first_offset;
    for (int i = 0; i < clock->change_count && clock->changes[i].at <= instant; i++)
        offset = clock->changes[i].offset;
    return offset;
}

bool clock_add_change(struct zone_clock *clock, const char *text, struct error *error)
{
    struct instant at;
    int offset = 0;
    if (clock->change_count == CLOCK_CHANGES_MAX)
        return fail(error, "a table lists at most %d changes of the clocks", CLOCK_CHANGES_MAX);
    if (!instant_parse(text, strlen(text), &at, error) || !utc_offset_parse(text + LOCAL_TIME_LENGTH, &offset, error))
        return false;
    clock->changes[clock->change_count++] = (struct clock_change){.at = at.seconds, .offset = offset};
    return true;
}

void json_put_clock(struct json_writer *json, const struct zone_clock *clock)
{
    json_put_text(json, "utc_offset", utc_offset_text(clock->first_offset).text);
    if (!clock->change_count)
        return;
    json_open_array(json, "clock_changes");
    for (const struct clock_change *change = clock->changes; change < clock->changes + clock->change_count; change++) {
        char text[2 * INSTANT_TEXT_MAX];
        struct instant local = {.seconds = change->at + change->offset};
        snprintf(text, sizeof text, "%.*s%s", LOCAL_TIME_LENGTH, instant_format(local).text,
                 utc_offset_text(change->offset).text);
        json_put_text(json, NULL, text);
    }
    json_close_array(json);
}
