/* An event's entrants, from a spreadsheet. */
#ifndef JINHUA_SHEETS_ROSTER_H
#define JINHUA_SHEETS_ROSTER_H

#include "standings/roster.h"

/* The columns are `account` and, if keys are to be fixed, `key`. An account may have several rows. */
bool roster_sheet_read(const char *bytes, size_t length, const char *encoding, struct roster *roster,
                       struct error *error);

#endif
