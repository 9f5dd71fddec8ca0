/* An Excel workbook, written row by row. Text stays text: `007` keeps its zeros, and `=1+1` is no formula. */
#ifndef JINHUA_SHEETS_WORKBOOK_H
#define JINHUA_SHEETS_WORKBOOK_H

#include <stdint.h>

#include "base/error.h"

#define WORKBOOK_TYPE "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

struct workbook;

/* Rows wait in temporary files, so memory does not grow with them. A failure is kept until workbook_finish. */
struct workbook *workbook_begin(void);

/* Later cells go into this sheet. A title has at most 31 characters, none of []:*?/\, and is used once. */
void workbook_add_sheet(struct workbook *book, const char *title);

/* Each fills the row's next cell. Headings are bold and stay in view; NULL text leaves the cell blank. */
void workbook_put_heading(struct workbook *book, const char *text);
void workbook_put_text(struct workbook *book, const char *text);
void workbook_put_integer(struct workbook *book, int64_t value);
void workbook_put_real(struct workbook *book, double value);
void workbook_end_row(struct workbook *book);

/* Appends the file, and frees the workbook either way. */
bool workbook_finish(struct workbook *book, struct buffer *file, struct error *error);

#endif
