#include "sheets/timezone.h"

#include <glib.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

#define ZONE_FOLDER "/usr/share/zoneinfo"

enum { DAY_SECONDS = 24 * 60 * 60 };

/* A sheet asks about one zone four times a row, so the last zone stays loaded. */
static pthread_mutex_t zone_lock = PTHREAD_MUTEX_INITIALIZER;
static GTimeZone *last_zone;

/* By its path, since GLib would take other text for a rule: "UTC+8" would be eight hours behind. */
static GTimeZone *load_zone(const char *name)
{
    char *path = path_join(ZONE_FOLDER, name);
    if (!last_zone || strcmp(g_time_zone_get_identifier(last_zone), path) != 0) {
        g_clear_pointer(&last_zone, g_time_zone_unref);
        last_zone = g_time_zone_new_identifier(path);
    }
    free(path);
    return last_zone;
}

/* A zone's intervals, in each of which its rules stay the same, are numbered in order of time. */
struct interval {
    int number, offset;
};

static bool find_interval(const char *name, int64_t instant, struct interval *interval)
{
    *interval = (struct interval){0};
    if (offset_parse(name, &interval->offset))
        return true;
    /* No zone has a dot in its name, and two would lead out of the folder. */
    if (strchr(name, '.'))
        return false;
    pthread_mutex_lock(&zone_lock);
    GTimeZone *zone = load_zone(name);
    if (zone) {
        interval->number = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, instant);
        interval->offset = g_time_zone_get_offset(zone, interval->number);
    }
    pthread_mutex_unlock(&zone_lock);
    return zone != NULL;
}

static struct interval interval_at(const char *name, int64_t instant)
{
    struct interval interval;
    find_interval(name, instant, &interval);
    return interval;
}

int timezone_offset(const char *name, int64_t instant)
{
    return interval_at(name, instant).offset;
}

/* GLib does not say where an interval ends, so the end is found by halving. */
int64_t timezone_next_change(const char *name, int64_t from, int64_t to)
{
    int first = interval_at(name, from).number;
    int64_t inside = from;
    int64_t outside = to + 1;
    while (outside - inside > 1) {
        int64_t middle = inside + (outside - inside) / 2;
        if (interval_at(name, middle).number == first)
            inside = middle;
        else
            outside = middle;
    }
    return outside;
}

/* Where the clocks change, an hour is skipped or comes twice, and mktime would pick one reading in silence. */
static bool zone_offset(const void *name, const struct tm *local, int *offset, struct error *error)
{
    struct tm copy = *local;
    time_t written = timegm(&copy);
    int before = timezone_offset(name, written - DAY_SECONDS);
    int after = timezone_offset(name, written + DAY_SECONDS);
    bool before_fits = timezone_offset(name, written - before) == before;
    bool after_fits = before != after && timezone_offset(name, written - after) == after;
    *offset = before_fits ? before : after;
    return before_fits != after_fits ||
           fail(error, "the clocks of %s change at that time; write its offset after it, such as +01:00",
                printable(name).text);
}

bool timezone_choose(const char *name, struct clock_style *style, struct error *error)
{
    struct interval interval;
    style->zone = name;
    style->offset_at = zone_offset;
    return find_interval(name, 0, &interval) ||
           fail(error, "expected an offset such as +08:00, or a zone such as Asia/Shanghai, found \"%s\"",
                printable(name).text);
}
