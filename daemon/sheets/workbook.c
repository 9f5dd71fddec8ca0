#include "sheets/workbook.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>
#include <xlsxwriter.h>

#include "base/file.h"
#include "base/memory.h"

enum { SIZED_COLUMNS = 64, WIDTH_MAX = 60, WIDTH_MARGIN = 2, NUMBER_WIDTH = 9 };

struct workbook {
    int descriptor; /* the library writes only to a path, so it gets that of a file in memory */
    char path[sizeof "/proc/self/fd/" + 12];
    lxw_workbook *book;
    lxw_worksheet *sheet;
    lxw_format *heading, *text;
    lxw_row_t row;
    lxw_col_t column;
    size_t widths[SIZED_COLUMNS];
    lxw_error failure;
    struct buffer escaped;
};

struct workbook *workbook_begin(void)
{
    struct workbook *book = allocate(1, sizeof *book);
    book->descriptor = memfd_create("workbook", MFD_CLOEXEC);
    snprintf(book->path, sizeof book->path, "/proc/self/fd/%d", book->descriptor);
    book->book = must_exist(workbook_new_opt(book->path, &(lxw_workbook_options){.constant_memory = LXW_TRUE}));
    book->heading = workbook_add_format(book->book);
    book->text = workbook_add_format(book->book);
    format_set_bold(book->heading);
    format_set_num_format(book->text, "@");
    return book;
}

static void end_sheet(struct workbook *book)
{
    for (lxw_col_t column = 0; book->sheet && column < SIZED_COLUMNS && book->widths[column]; column++)
        worksheet_set_column(book->sheet, column, column, (double)book->widths[column] + WIDTH_MARGIN, NULL);
    memset(book->widths, 0, sizeof book->widths);
    book->row = book->column = 0;
}

void workbook_add_sheet(struct workbook *book, const char *title)
{
    end_sheet(book);
    book->sheet = workbook_add_worksheet(book->book, title);
    if (!book->sheet)
        book->failure = LXW_ERROR_CREATING_TMPFILE;
}

static void end_cell(struct workbook *book, lxw_error outcome, size_t width)
{
    if (outcome)
        book->failure = outcome;
    if (book->column < SIZED_COLUMNS)
        book->widths[book->column] = MAX(book->widths[book->column], MIN(MAX(width, 1), WIDTH_MAX));
    book->column++;
}

/* Readers take _x0041_ for "A", so its underscore is itself written as such a code. */
static const char *escape(struct buffer *out, const char *text)
{
    buffer_clear(out);
    for (const char *at = text; *at; at++) {
        bool is_code = at[0] == '_' && at[1] == 'x' && strspn(at + 2, "0123456789abcdefABCDEF") == 4 && at[6] == '_';
        if (is_code)
            buffer_add_text(out, "_x005F_");
        else
            buffer_add(out, at, 1);
    }
    return buffer_text(out);
}

/* The library passes "<r>...</r>" on as markup, but escapes it if it comes in two runs. */
static lxw_error write_string(struct workbook *book, const char *text, lxw_format *format)
{
    if (strncmp(text, "<r>", 3) != 0)
        return worksheet_write_string(book->sheet, book->row, book->column, text, format);
    lxw_rich_string_tuple *runs[] = {&(lxw_rich_string_tuple){.string = "<"},
                                     &(lxw_rich_string_tuple){.string = (char *)text + 1}, NULL};
    return worksheet_write_rich_string(book->sheet, book->row, book->column, runs, format);
}

static void put_string(struct workbook *book, const char *text, lxw_format *format)
{
    lxw_error outcome = book->failure;
    if (!outcome && text && *text)
        outcome = write_string(book, escape(&book->escaped, text), format);
    /* A Chinese character has three bytes and is two digits wide, so bytes are wide enough. */
    end_cell(book, outcome, text ? strlen(text) : 0);
}

void workbook_put_heading(struct workbook *book, const char *text)
{
    if (!book->failure && !book->row)
        worksheet_freeze_panes(book->sheet, 1, 0);
    put_string(book, text, book->heading);
}

void workbook_put_text(struct workbook *book, const char *text)
{
    put_string(book, text, book->text);
}

void workbook_put_real(struct workbook *book, double value)
{
    lxw_error outcome = book->failure;
    if (!outcome)
        outcome = worksheet_write_number(book->sheet, book->row, book->column, value, NULL);
    end_cell(book, outcome, NUMBER_WIDTH);
}

void workbook_put_integer(struct workbook *book, int64_t value)
{
    workbook_put_real(book, (double)value);
}

void workbook_end_row(struct workbook *book)
{
    book->row++;
    book->column = 0;
}

bool workbook_finish(struct workbook *book, struct buffer *file, struct error *error)
{
    end_sheet(book);
    lxw_error closing = workbook_close(book->book);
    lxw_error failure = book->failure ? book->failure : closing;
    bool is_made = failure ? fail(error, "the workbook could not be made: %s", lxw_strerror(failure))
                           : file_read(book->path, INT32_MAX, file, error);
    close(book->descriptor);
    buffer_free(&book->escaped);
    free(book);
    return is_made;
}
