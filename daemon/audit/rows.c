#include "audit/rows.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "certificate/files/files.h"
#include "sheets/workbook.h"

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

/* `text` is empty where the result has nothing. Text that is no number is the users', and may look like a formula. */
typedef void cell_visitor(void *context, size_t column, const char *text, bool is_number);

#define COLUMNS(...) .columns = ((const char *const[]){__VA_ARGS__, "basis", "host", "host_name", NULL})

static const struct audit_table audit_tables[] = {
    {.name = "owed", .list = "owed", COLUMNS("account", "name", "points")},
    {.name = "owed_games",
     .list = "owed",
     .inner = "games",
     COLUMNS("account", "name", "games.points", "games.due", "games.paid", "games.ruled", "games.opponent", "games.id",
             "games.started", "games.digest", "games.signed_by")},
    {.name = "undecided", .list = "undecided", COLUMNS("id", "started", "accounts", "paid", "reasons", "digest")},
    {.name = "causes",
     .list = "causes",
     COLUMNS("code", "pattern", "count", "wins", "first", "last", "example.id", "example.digest", "example.message")},
    {.name = "cause_days", .list = "causes", .inner = "days", COLUMNS("code", "pattern", "days.day", "days.count")},
    {.name = "players",
     .list = "players",
     COLUMNS("account", "name", "games", "won", "lost", "tied", "undecided", "points", "luck.hands",
             "luck.wildcards.observed", "luck.wildcards.low", "luck.wildcards.high", "luck.useful_draws.observed",
             "luck.useful_draws.low", "luck.useful_draws.high")},
    {.name = "opponents",
     .list = "players",
     .inner = "opponents",
     COLUMNS("account", "opponents.account", "opponents.name", "opponents.games", "opponents.won", "opponents.lost",
             "opponents.tied", "opponents.undecided", "opponents.points")},
    {.name = "suspects",
     .list = "suspects",
     COLUMNS("account", "name", "test", "partner", "evidence", "threshold", "guarantee", "message", "hands.id",
             "hands.hand")},
    {0},
};

const struct audit_table *audit_table_named(const char *name, struct error *error)
{
    for (const struct audit_table *table = audit_tables; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    struct buffer names = {0};
    for (const struct audit_table *table = audit_tables; table->name; table++)
        buffer_printf(&names, "%s%s", table == audit_tables ? "" : ", ", table->name);
    error_set(error, "expected one of %s, found \"%s\"", names.data, printable(name).text);
    buffer_free(&names);
    return NULL;
}

/* Appends what the path leads to, and returns whether that is one number. */
static bool follow(struct buffer *out, const struct json_value *value, const char *path)
{
    if (!value)
        return false;
    if (value->type == JSON_ARRAY) {
        for (size_t i = 0; i < value->count; i++) {
            buffer_add_text(out, i ? ", " : "");
            follow(out, &value->items[i], path);
        }
        return false;
    }
    if (*path) {
        char name[32];
        int length = snprintf(name, sizeof name, "%.*s", (int)strcspn(path, "."), path);
        return follow(out, json_member(value, name), path + length + (path[length] == '.'));
    }
    if (value->type == JSON_BOOL)
        buffer_add_text(out, value->truth ? "true" : "false");
    else if (value->text)
        buffer_add_text(out, value->text);
    return value->type == JSON_NUMBER;
}

static void visit_row(const struct audit_table *table, const struct json_value *row, const struct json_value *item,
                      cell_visitor *visit, void *context)
{
    struct buffer cell = {0};
    for (size_t column = 0; table->columns[column]; column++) {
        const char *path = table->columns[column];
        size_t prefix = table->inner ? strlen(table->inner) : 0;
        bool is_inner = prefix && strncmp(path, table->inner, prefix) == 0 && path[prefix] == '.';
        buffer_clear(&cell);
        bool is_number = is_inner ? follow(&cell, item, path + prefix + 1) : follow(&cell, row, path);
        visit(context, column, buffer_text(&cell), is_number);
    }
    buffer_free(&cell);
}

static void visit_rows(const struct audit_table *table, const struct json_value *result, cell_visitor *visit,
                       void *context)
{
    const struct json_value *rows = json_member(result, table->list);
    for (size_t i = 0; rows && i < rows->count; i++) {
        const struct json_value *items = table->inner ? json_member(&rows->items[i], table->inner) : NULL;
        if (!table->inner)
            visit_row(table, &rows->items[i], NULL, visit, context);
        for (size_t j = 0; items && j < items->count; j++)
            visit_row(table, &rows->items[i], &items->items[j], visit, context);
    }
}

static void write_cell(void *context, size_t column, const char *text, bool is_number)
{
    struct buffer *out = context;
    buffer_add_text(out, column ? "," : "\r\n");
    if (is_number)
        buffer_add_text(out, text);
    else if (*text)
        files_write_csv_text(out, text);
}

void audit_table_write_csv(struct buffer *out, const struct audit_table *table, const struct json_value *result)
{
    buffer_add_text(out, BYTE_ORDER_MARK);
    for (size_t column = 0; table->columns[column]; column++)
        buffer_printf(out, "%s%s", column ? "," : "", table->columns[column]);
    visit_rows(table, result, write_cell, out);
    buffer_add_text(out, "\r\n");
}

/* A spreadsheet keeps 15 digits, so a longer sum stays text. */
static void put_cell(void *book, size_t column, const char *text, bool is_number)
{
    if (!column)
        workbook_end_row(book);
    if (is_number && strlen(text) <= DBL_DIG)
        workbook_put_real(book, strtod(text, NULL));
    else
        workbook_put_text(book, *text ? text : NULL);
}

static void add_sheet(struct workbook *book, const struct audit_table *table)
{
    workbook_add_sheet(book, table->name);
    for (size_t column = 0; table->columns[column]; column++)
        workbook_put_heading(book, table->columns[column]);
}

static void add_counts_sheet(struct workbook *book, const struct json_value *result)
{
    const struct audit_table counts = {
        .name = "counts", .columns = (const char *const[]){"games", "repeats", "unusable", "pruned", "erased", NULL}};
    add_sheet(book, &counts);
    visit_row(&counts, result, NULL, put_cell, book);
    workbook_end_row(book);
}

bool audit_write_workbook(struct buffer *out, const struct json_value *result, struct error *error)
{
    struct workbook *book = workbook_begin();
    for (const struct audit_table *table = audit_tables; table->name; table++) {
        add_sheet(book, table);
        visit_rows(table, result, put_cell, book);
        workbook_end_row(book);
    }
    add_counts_sheet(book, result);
    return workbook_finish(book, out, error);
}
