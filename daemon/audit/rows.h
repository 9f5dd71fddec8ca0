/* An audit's result as flat tables, for a spreadsheet. They are made from its JSON, so a daemon's reply serves too. */
#ifndef JINHUA_AUDIT_ROWS_H
#define JINHUA_AUDIT_ROWS_H

#include "json/value.h"

struct audit_table {
    const char *name;
    const char *list;  /* the member of the result that has the rows */
    const char *inner; /* if set, there is a row for each item of this member of theirs */

    /*
     * Paths such as "luck.hands", ended by NULL. One that starts with `inner` leads into that item. A path that passes
     * through any other list gives all of the list's values.
     */
    const char *const *columns;
};

/* Ends with {0}. */
extern const struct audit_table audit_tables[];

/* NULL if there is none with this name; the error then lists them. */
const struct audit_table *audit_table_named(const char *name, struct error *error);

/* `text` is empty where the result has nothing. Text that is no number is the users', and may look like a formula. */
typedef void audit_cell_visitor(void *context, size_t column, const char *text, bool is_number);

/* Visits the cells row by row, without the headings. */
void audit_table_visit(const struct audit_table *table, const struct json_value *result, audit_cell_visitor *visit,
                       void *context);

void audit_table_write_csv(struct buffer *out, const struct audit_table *table, const struct json_value *result);

/* Appends a workbook with a sheet for each table, and a last one that counts the games and what was left out. */
bool audit_write_workbook(struct buffer *out, const struct json_value *result, struct error *error);

#endif
