/* A referee's results, from a spreadsheet. */
#ifndef JINHUA_SHEETS_RESULTS_H
#define JINHUA_SHEETS_RESULTS_H

#include "ledger/leaf.h"
#include "sheets/cells.h"
#include "sheets/csv.h"

struct results_style {
    const char *encoding;
    struct clock_style clock;
    const char *event, *referee, *reason; /* for rows that have none; may be NULL */
};

/* Zero is an empty one. The results point into the sheet and the style. */
struct results_sheet {
    struct csv_file sheet;
    struct result *results; /* one for each row */
    struct instant_text *times;
    struct buffer problems; /* one line for each bad row, up to a limit */
};

/* Fails if the sheet or any row is bad. The caller frees it either way. */
bool results_sheet_read(const char *bytes, size_t length, const struct results_style *style,
                        struct results_sheet *results, struct error *error);
void results_sheet_free(struct results_sheet *results);

#endif
