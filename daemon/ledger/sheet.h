/*
 * A table in a CSV file as a spreadsheet saves it: with commas, semicolons or tabs, any line ends, a title above the
 * header, blank rows, and columns in any order under loosely spelt names.
 */
#ifndef JINHUA_LEDGER_SHEET_H
#define JINHUA_LEDGER_SHEET_H

#include "base/error.h"

enum { SHEET_BYTES_MAX = 8 << 20, SHEET_COLUMNS_MAX = 16 };

struct sheet_column {
    const char *name;
    const char *spellings; /* each between spaces; lower case, and without the punctuation that a heading may have */
    bool required;
};

struct sheet_row {
    size_t line;
    char *cells[SHEET_COLUMNS_MAX]; /* by column; trimmed, with line breaks as spaces; empty if the sheet has none */
};

/* Zero is an empty one. The caller frees it, after a failure too. */
struct sheet {
    char delimiter;
    int places[SHEET_COLUMNS_MAX];     /* where each column stands, from 0; or -1 */
    char *headings[SHEET_COLUMNS_MAX]; /* as they were typed */
    struct buffer ignored;             /* the other headings */
    struct sheet_row *rows;
    size_t row_count, row_capacity;
};

/* `columns` ends with {0}. `encoding` is a name that iconv knows, or NULL for UTF-8. */
bool sheet_read(const char *bytes, size_t length, const char *encoding, const struct sheet_column *columns,
                struct sheet *sheet, struct error *error);
void sheet_free(struct sheet *sheet);

/* Tells an object, or a list of them, from a sheet whose title starts with a bracket. */
bool looks_like_json(const char *text);

/* Puts the cell's line and column before the error, and gives false. */
bool sheet_fail_at(const struct sheet *sheet, const struct sheet_row *row, int column, struct error *error);

/* A copy in which full-width letters, digits and signs, and other spaces and minus signs, are the ASCII ones. */
char *fold_width(const char *text);

#endif
