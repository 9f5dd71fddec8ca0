/* Reads the rows of a table.json that someone else made, however it is laid out. */
#ifndef JINHUA_CERTIFICATE_LISTED_ROWS_H
#define JINHUA_CERTIFICATE_LISTED_ROWS_H

#include "base/error.h"

enum row_field { ROW_ID, ROW_HOST, ROW_DIGEST, ROW_LEAF, ROW_TREATMENT, ROW_FIELD_COUNT };

struct listed_row {
    struct buffer fields[ROW_FIELD_COUNT]; /* empty where the row has no such text */
    bool counts;                           /* it is a game or a result, and its points count */
    bool in_rulings, in_withheld;
};

typedef void row_visitor(void *context, const struct listed_row *row);

/* Visits the rows of every list. Fails only if the text is not JSON. */
bool listed_rows_read(const struct buffer *table_json, row_visitor *visit, void *context, struct error *error);

#endif
