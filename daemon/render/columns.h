/* Tables for a terminal, lined up by how wide each character is shown. */
#ifndef JINHUA_RENDER_COLUMNS_H
#define JINHUA_RENDER_COLUMNS_H

#include <stdint.h>

#include "base/buffer.h"

/* Start as `struct columns table = {.alignment = "rllr"};`, with l or r for each column. */
struct columns {
    const char *alignment;
    char **cells;
    size_t count, capacity;
};

/* Cells fill row by row, and are made printable. */
void columns_add(struct columns *table, const char *text);
void columns_add_integer(struct columns *table, int64_t value);

/* Appends the table, and frees it. */
void columns_finish(struct columns *table, struct buffer *out);

/* Appends printable text, then spaces up to `width` terminal cells. */
void pad_text(struct buffer *out, const char *text, size_t width);

/* Drops the spaces at the end, and ends the line. */
void end_row(struct buffer *out);

#endif
