/* The two sheets that an organiser brings: results, and a roster. */
#ifndef JINHUA_LEDGER_SHEETS_H
#define JINHUA_LEDGER_SHEETS_H

#include "ledger/cells.h"
#include "ledger/leaf.h"
#include "ledger/roster.h"
#include "ledger/sheet.h"

struct results_style {
    const char *encoding;
    struct clock_style clock;
    const char *event, *referee, *reason; /* for rows that have none; may be NULL */
};

/* Zero is an empty one. The results point into the sheet and the style. */
struct results_sheet {
    struct sheet sheet;
    struct result *results; /* one for each row */
    struct instant_text *times;
    struct buffer problems; /* one line for each bad row, up to a limit */
};

/* Fails if the sheet or any row is bad. The caller frees it either way. */
bool results_sheet_read(const char *bytes, size_t length, const struct results_style *style,
                        struct results_sheet *results, struct error *error);
void results_sheet_free(struct results_sheet *results);

/* The columns are `account` and, if keys are to be fixed, `key`. An account may have several rows. */
bool roster_sheet_read(const char *bytes, size_t length, const char *encoding, struct roster *roster,
                       struct error *error);

#endif
