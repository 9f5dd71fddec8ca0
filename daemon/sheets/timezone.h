/*
 * A time zone: an offset from UTC, or a name in the system's tz database. GLib reads that, since the C library's TZ is
 * shared by all threads, and ICU's own copy is as old as ICU.
 */
#ifndef JINHUA_SHEETS_TIMEZONE_H
#define JINHUA_SHEETS_TIMEZONE_H

#include "sheets/cells.h"

/* Sets the style's zone, which keeps `name`. */
bool timezone_choose(const char *name, struct clock_style *style, struct error *error);

/* The seconds by which the clocks of a zone that timezone_choose takes are ahead of UTC at an instant. */
int timezone_offset(const char *name, int64_t instant);

/* The first instant after `from` at which that zone's rules change, or one after `to` if they do not by then. */
int64_t timezone_next_change(const char *name, int64_t from, int64_t to);

#endif
