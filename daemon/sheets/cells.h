/* Text, points and times as people type them into a spreadsheet. What could mean two things is refused. */
#ifndef JINHUA_SHEETS_CELLS_H
#define JINHUA_SHEETS_CELLS_H

#include <time.h>

#include "base/instant.h"

/* An account or an id: unwraps ="007" and '007 in place, and refuses a number that the spreadsheet has rounded. */
bool cell_identifier(char *cell, struct error *error);

/* The same, but it also refuses a blank, and a whole number that was given decimals. */
bool cell_account(char *cell, struct error *error);

/* Text as a record allows it, and not a spreadsheet's error value. */
bool cell_text(const char *cell, struct error *error);

/* The sheet's delimiter tells whether a comma can separate thousands. */
bool cell_points(const char *cell, char delimiter, int64_t *points, struct error *error);

/* Whether a word is, in either case, one of a list that ends with NULL. */
bool is_among(const char *word, const char *const *words);

/* A column that is ticked or not. An empty cell is not. */
bool cell_mark(const char *cell, bool *is_set, struct error *error);

enum date_order { DATE_YEAR_FIRST, DATE_DAY_FIRST, DATE_MONTH_FIRST };

/* "dmy" or "mdy". */
bool date_order_parse(const char *text, enum date_order *order);

struct clock_style {
    enum date_order order; /* of a date that ends in its year */

    /* The offset from UTC, in seconds, of a time that was written without one. NULL refuses such times. */
    bool (*offset_at)(const void *zone, const struct tm *local, int *offset, struct error *error);
    const void *zone;
};

/* Gives RFC 3339, with the offset that the time was written in. */
bool cell_time(const char *cell, const struct clock_style *style, struct instant_text *time, struct error *error);

/* Z, UTC, +08:00, +0800, +8 or UTC+8, and nothing after it. */
bool offset_parse(const char *text, int *offset);

#endif
