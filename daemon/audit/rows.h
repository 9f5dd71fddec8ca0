/* An audit's result as flat tables, for a spreadsheet. They are made from its JSON, so a daemon's reply serves too. */
#ifndef JINHUA_AUDIT_ROWS_H
#define JINHUA_AUDIT_ROWS_H

#include "json/value.h"

struct audit_table;

/* NULL if there is none with this name; the error then lists them. */
const struct audit_table *audit_table_named(const char *name, struct error *error);

void audit_table_write_csv(struct buffer *out, const struct audit_table *table, const struct json_value *result);

/* Appends a workbook with a sheet for each table, and a last one that counts the games and what was left out. */
bool audit_write_workbook(struct buffer *out, const struct json_value *result, struct error *error);

#endif
