/*
 * A table in a CSV file as a spreadsheet saves it: with commas, semicolons or tabs, any line ends, a title above the
 * header, blank rows, and columns in any order under loosely spelt names.
 */
#ifndef JINHUA_SHEETS_CSV_H
#define JINHUA_SHEETS_CSV_H

#include "base/error.h"

enum { CSV_FILE_BYTES_MAX = 8 << 20, CSV_FILE_COLUMNS_MAX = 16 };

struct csv_column {
    const char *name;
    const char *spellings; /* each between spaces; lower case, and without the punctuation that a heading may have */
    bool required;
};

struct csv_row {
    size_t line;
    char *cells[CSV_FILE_COLUMNS_MAX]; /* by column; trimmed, with line breaks as spaces; empty if the sheet has none */
};

/* Zero is an empty one. The caller frees it, after a failure too. */
struct csv_file {
    char delimiter;
    int places[CSV_FILE_COLUMNS_MAX];     /* where each column stands, from 0; or -1 */
    char *headings[CSV_FILE_COLUMNS_MAX]; /* as they were typed */
    struct buffer ignored;                /* the other headings */
    struct csv_row *rows;
    size_t row_count, row_capacity;
};

/* `columns` ends with {0}. `encoding` is a name that iconv knows, or NULL for UTF-8. */
bool csv_file_read(const char *bytes, size_t length, const char *encoding, const struct csv_column *columns,
                   struct csv_file *sheet, struct error *error);
void csv_file_free(struct csv_file *sheet);

/* Tells an object, or a list of them, from a sheet whose title starts with a bracket. */
bool looks_like_json(const char *text);

/* Puts the cell's line and column before the error, and gives false. */
bool csv_file_fail_at(const struct csv_file *sheet, const struct csv_row *row, int column, struct error *error);

/* A copy in which full-width letters, digits and signs, and other spaces and minus signs, are the ASCII ones. */
char *fold_width(const char *text);

#endif
