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

static bool find_offset(const char *name, int64_t instant, int *offset)
{
    if (offset_parse(name, offset))
        return true;
    /* No zone has a dot in its name, and two would lead out of the folder. */
    if (strchr(name, '.'))
        return false;
    pthread_mutex_lock(&zone_lock);
    GTimeZone *zone = load_zone(name);
    if (zone)
        *offset = g_time_zone_get_offset(zone, g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, instant));
    pthread_mutex_unlock(&zone_lock);
    return zone != NULL;
}

int timezone_offset(const char *name, int64_t instant)
{
    int offset = 0;
    find_offset(name, instant, &offset);
    return offset;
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
    int offset;
    style->zone = name;
    style->offset_at = zone_offset;
    return find_offset(name, 0, &offset) ||
           fail(error, "expected an offset such as +08:00, or a zone such as Asia/Shanghai, found \"%s\"",
                printable(name).text);
}
