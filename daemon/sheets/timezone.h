/* --timezone: an offset from UTC, or a zone of the system's database. */
#ifndef JINHUA_SHEETS_TIMEZONE_H
#define JINHUA_SHEETS_TIMEZONE_H

#include "sheets/cells.h"

/* Sets the style's zone, which keeps `name`. A named zone becomes the process's own, through TZ. */
bool timezone_choose(const char *name, struct clock_style *style, struct error *error);

#endif
