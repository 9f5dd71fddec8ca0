#include "sheets/timezone.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"

#define ZONE_FOLDER "/usr/share/zoneinfo"

enum { DAY_SECONDS = 24 * 60 * 60 };

static bool fixed_offset(const void *name, const struct tm *local, int *offset, struct error *error)
{
    (void)local;
    (void)error;
    return offset_parse(name, offset);
}

static int offset_in_force(time_t instant)
{
    struct tm parts;
    return localtime_r(&instant, &parts) ? (int)parts.tm_gmtoff : 0;
}

/* Where the clocks change, an hour is skipped or comes twice, and mktime would pick one reading in silence. */
static bool zone_offset(const void *name, const struct tm *local, int *offset, struct error *error)
{
    struct tm copy = *local;
    time_t written = timegm(&copy);
    int before = offset_in_force(written - DAY_SECONDS);
    int after = offset_in_force(written + DAY_SECONDS);
    bool before_fits = offset_in_force(written - before) == before;
    bool after_fits = before != after && offset_in_force(written - after) == after;
    *offset = before_fits ? before : after;
    return before_fits != after_fits ||
           fail(error, "the clocks of %s change at that time; write its offset after it, such as +01:00",
                printable(name).text);
}

bool timezone_choose(const char *name, struct clock_style *style, struct error *error)
{
    int offset;
    style->zone = name;
    style->offset_at = offset_parse(name, &offset) ? fixed_offset : zone_offset;
    if (style->offset_at == fixed_offset)
        return true;
    /* The C library takes a zone that it does not know for UTC. */
    struct stat status;
    char *path = path_join(ZONE_FOLDER, name);
    bool is_known = stat(path, &status) == 0 && S_ISREG(status.st_mode) && setenv("TZ", path, 1) == 0;
    free(path);
    tzset();
    return is_known ||
           fail(error, "expected an offset such as +08:00, or a zone in %s such as Asia/Shanghai, found \"%s\"",
                ZONE_FOLDER, printable(name).text);
}
