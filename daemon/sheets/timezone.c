#include "sheets/timezone.h"

#include <string.h>
#include <unicode/ucal.h>
#include <unicode/ustring.h>

#include "base/text.h"

enum { DAY_SECONDS = 24 * 60 * 60, ZONE_NAME_SIZE = 64 };

/* ICU also lists abbreviations that are no names in the tz database. Its CST is Chicago's, and not China's. */
static bool is_abbreviation(const char *name)
{
    static const char names[] = "CET EET EST GMT HST MET MST PRC ROC ROK UCT UTC WET";
    return strlen(name) == 3 && !strstr(names, name);
}

/* ICU takes a zone that it does not know for UTC, so a name is looked up first. */
static bool find_zone(const char *name, UChar zone[ZONE_NAME_SIZE])
{
    UErrorCode status = U_ZERO_ERROR;
    UChar given[ZONE_NAME_SIZE];
    int32_t length = 0;
    UBool is_listed = false;
    u_strFromUTF8(given, ZONE_NAME_SIZE, &length, name, -1, &status);
    ucal_getCanonicalTimeZoneID(given, length, zone, ZONE_NAME_SIZE, &is_listed, &status);
    return status == U_ZERO_ERROR && is_listed && !is_abbreviation(name);
}

int timezone_offset(const char *name, int64_t instant)
{
    int offset = 0;
    UChar zone[ZONE_NAME_SIZE];
    if (offset_parse(name, &offset) || !find_zone(name, zone))
        return offset;
    UErrorCode status = U_ZERO_ERROR;
    UCalendar *calendar = ucal_open(zone, -1, "", UCAL_GREGORIAN, &status);
    ucal_setMillis(calendar, (double)instant * 1000, &status);
    offset = ucal_get(calendar, UCAL_ZONE_OFFSET, &status) + ucal_get(calendar, UCAL_DST_OFFSET, &status);
    ucal_close(calendar);
    return offset / 1000;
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
    UChar zone[ZONE_NAME_SIZE];
    style->zone = name;
    style->offset_at = zone_offset;
    return offset_parse(name, &offset) || find_zone(name, zone) ||
           fail(error, "expected an offset such as +08:00, or a zone such as Asia/Shanghai, found \"%s\"",
                printable(name).text);
}
