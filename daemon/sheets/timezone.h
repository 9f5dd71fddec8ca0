/* A time zone: an offset from UTC, or a name that ICU knows. Safe among threads, since it leaves TZ alone. */
#ifndef JINHUA_SHEETS_TIMEZONE_H
#define JINHUA_SHEETS_TIMEZONE_H

#include "sheets/cells.h"

/* Sets the style's zone, which keeps `name`. */
bool timezone_choose(const char *name, struct clock_style *style, struct error *error);

/* The seconds by which the clocks of a zone that timezone_choose takes are ahead of UTC at an instant. */
int timezone_offset(const char *name, int64_t instant);

#endif
