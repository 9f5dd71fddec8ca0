#include "sheets/csv.h"

#include <csv.h>
#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"
#include "json/stream.h"
#include "ledger/lines.h"

enum { CELLS_MAX = 16384, ROWS_MAX = 100000, UTF8_GROWTH_MAX = 4 };

static bool is_blank(uint32_t character)
{
    return character == ' ' || character == '\t' || character == '\r' || character == '\n' || character == 0xA0 ||
           character == 0x2009 || character == 0x200B || character == 0x202F || character == 0x3000 ||
           character == 0xFEFF;
}

/* The text is valid UTF-8. */
static int next_character(const char *text, uint32_t *character)
{
    int length = utf8_next(text, strnlen(text, 4), character);
    return length ? length : 1;
}

char *fold_width(const char *text)
{
    char *folded = allocate(strlen(text) + 1, 1);
    for (char *out = folded; *text;) {
        uint32_t character = 0;
        int length = next_character(text, &character);
        if (character >= 0xFF01 && character <= 0xFF5E)
            *out++ = (char)(character - 0xFF01 + '!');
        else if (is_blank(character))
            *out++ = ' ';
        else if (character == 0x2212 || character == 0x2013)
            *out++ = '-';
        else
            out = mempcpy(out, text, (size_t)length);
        text += length;
    }
    return folded;
}

static char *clean_cell(const char *bytes, size_t length)
{
    char *cell = copy_bytes(bytes, length);
    size_t kept = 0;
    size_t end = 0;
    for (const char *at = cell; *at;) {
        uint32_t character = 0;
        int size = next_character(at, &character);
        bool is_break = character == '\t' || character == '\r' || character == '\n';
        if (is_break && kept && cell[kept - 1] != ' ') {
            cell[kept++] = ' ';
        } else if (!is_break && (kept || !is_blank(character))) {
            memmove(cell + kept, at, (size_t)size);
            kept += (size_t)size;
        }
        end = is_blank(character) ? end : kept;
        at += size;
    }
    cell[end] = '\0';
    return cell;
}

/* The column that a heading names, or -1. */
static int column_named(const struct csv_column *columns, const char *heading)
{
    char *folded = fold_width(heading);
    struct buffer word = {0};
    buffer_add_text(&word, " ");
    for (const char *at = folded; *at; at++)
        if ((uint8_t)*at >= 0x80 || isalnum((uint8_t)*at))
            buffer_add(&word, &(char){*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at}, 1);
    buffer_add_text(&word, " ");
    int found = 0;
    while (columns[found].name && !strstr(columns[found].spellings, word.data))
        found++;
    buffer_free(&word);
    free(folded);
    return columns[found].name ? found : -1;
}

struct place {
    char letters[8];
};

/* A, B, ... Z, AA, as a spreadsheet letters its columns. */
static struct place place_of(int index)
{
    struct place place = {0};
    for (index++; index; index = (index - 1) / 26) {
        memmove(place.letters + 1, place.letters, sizeof place.letters - 2);
        place.letters[0] = (char)('A' + (index - 1) % 26);
    }
    return place;
}

bool csv_file_fail_at(const struct csv_file *sheet, const struct csv_row *row, int column, struct error *error)
{
    if (sheet->places[column] < 0)
        return fail_at(error, "line %zu", row->line);
    return fail_at(error, "line %zu, column %s (%s)", row->line, place_of(sheet->places[column]).letters,
                   printable(sheet->headings[column]).text);
}

/* One try at the text, with one delimiter. */
struct parsing {
    const struct csv_column *columns;
    struct csv_file *sheet;
    struct error *error;
    bool failed;
    size_t line, row_line;
    char **cells;
    size_t cell_count, cell_capacity;
    size_t width; /* the header's; 0 until it is found */
    int nearest;  /* the most headings in any row so far that was no header */
};

static void take_heading(struct parsing *parsing, int place)
{
    struct csv_file *sheet = parsing->sheet;
    const char *heading = parsing->cells[place];
    int column = column_named(parsing->columns, heading);
    if (column >= 0 && sheet->places[column] >= 0) {
        parsing->failed = true;
        error_set(parsing->error, "line %zu: columns %s and %s are both %s", parsing->row_line,
                  place_of(sheet->places[column]).letters, place_of(place).letters, parsing->columns[column].name);
    } else if (column >= 0) {
        sheet->places[column] = place;
        sheet->headings[column] = copy_text(heading);
    } else if (*heading) {
        buffer_printf(&sheet->ignored, "%s%s", sheet->ignored.length ? ", " : "", printable(heading).text);
    }
    parsing->width = *heading ? (size_t)place + 1 : parsing->width;
}

/* The header is the first row that names every required column. Until then the error describes the nearest miss. */
static void try_header(struct parsing *parsing)
{
    unsigned named = 0;
    for (size_t i = 0; i < parsing->cell_count; i++) {
        int column = column_named(parsing->columns, parsing->cells[i]);
        named |= column < 0 ? 0 : 1U << column;
    }
    int missing = 0;
    while (parsing->columns[missing].name && (!parsing->columns[missing].required || named >> missing & 1))
        missing++;
    if (!parsing->columns[missing].name) {
        for (size_t i = 0; i < parsing->cell_count; i++)
            take_heading(parsing, (int)i);
    } else if (__builtin_popcount(named) > parsing->nearest) {
        parsing->nearest = __builtin_popcount(named);
        error_set(parsing->error, "line %zu: the header has no column \"%s\"", parsing->row_line,
                  parsing->columns[missing].name);
    }
}

static void take_row(struct parsing *parsing)
{
    struct csv_file *sheet = parsing->sheet;
    struct csv_row row = {.line = parsing->row_line};
    bool repeats_header = true;
    for (int column = 0; parsing->columns[column].name; column++) {
        int place = sheet->places[column];
        row.cells[column] = copy_text(place >= 0 && (size_t)place < parsing->cell_count ? parsing->cells[place] : "");
        repeats_header &= place < 0 || strcmp(row.cells[column], sheet->headings[column]) == 0;
    }
    sheet->rows = grow(sheet->rows, &sheet->row_capacity, sheet->row_count + 1, sizeof row);
    sheet->rows[sheet->row_count] = row;
    for (int column = 0; repeats_header && parsing->columns[column].name; column++)
        free(row.cells[column]);
    sheet->row_count += !repeats_header;
}

static void use_row(struct parsing *parsing)
{
    size_t filled = parsing->cell_count;
    while (filled && !*parsing->cells[filled - 1])
        filled--;
    if (!filled)
        return;
    if (!parsing->width) {
        try_header(parsing);
    } else if (filled > parsing->width) {
        parsing->failed = true;
        error_set(parsing->error, "line %zu, column %s: \"%s\" is under no heading; is a quote missing around a cell?",
                  parsing->row_line, place_of((int)filled - 1).letters, printable(parsing->cells[filled - 1]).text);
    } else if (parsing->sheet->row_count == ROWS_MAX) {
        parsing->failed = true;
        error_set(parsing->error, "the sheet has more than %d rows", ROWS_MAX);
    } else {
        take_row(parsing);
    }
}

static void on_cell(void *bytes, size_t length, void *context)
{
    struct parsing *parsing = context;
    if (parsing->cell_count == CELLS_MAX && !length)
        return;
    if (parsing->cell_count == CELLS_MAX)
        free(parsing->cells[--parsing->cell_count]);
    parsing->cells = grow(parsing->cells, &parsing->cell_capacity, parsing->cell_count + 1, sizeof *parsing->cells);
    parsing->cells[parsing->cell_count++] = clean_cell(length ? bytes : "", length);
}

static void drop_cells(struct parsing *parsing)
{
    while (parsing->cell_count)
        free(parsing->cells[--parsing->cell_count]);
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    struct parsing *parsing = context;
    if (!parsing->failed)
        use_row(parsing);
    drop_cells(parsing);
    parsing->row_line = parsing->line + 1;
}

static int is_space(unsigned char byte)
{
    return byte == ' ';
}

/* Strictly, since a quote that is never closed would swallow the rows after it. One line at a time, to number them. */
static void parse_lines(struct parsing *parsing, const char *text)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)parsing->sheet->delimiter);
    csv_set_space_func(&parser, is_space);
    csv_set_blk_size(&parser, 64 << 10);
    bool is_sound = true;
    for (parsing->line = parsing->row_line = 1; *text && is_sound && !parsing->failed; parsing->line++) {
        size_t length = strcspn(text, "\r\n");
        length += text[length] == '\r';
        length += text[length] == '\n';
        is_sound = csv_parse(&parser, text, length, on_cell, on_row, parsing) == length;
        text += length;
        if (!is_sound && !parsing->width) {
            /* A title need not be well quoted. */
            csv_set_opts(&parser, CSV_REPALL_NL);
            is_sound = csv_fini(&parser, NULL, NULL, NULL) == 0;
            csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
            drop_cells(parsing);
            parsing->row_line = parsing->line + 1;
        }
    }
    is_sound = is_sound && csv_fini(&parser, on_cell, on_row, parsing) == 0;
    if (!is_sound && !parsing->failed && parsing->width) {
        parsing->failed = true;
        error_set(parsing->error, "line %zu, column %s: a quote is misplaced or never closed", parsing->row_line,
                  place_of((int)parsing->cell_count).letters);
    }
    drop_cells(parsing);
    csv_free(&parser);
}

static bool parse_text(const char *text, const struct csv_column *columns, struct csv_file *sheet, struct error *error)
{
    struct buffer required = {0};
    for (int column = 0; columns[column].name; column++) {
        sheet->places[column] = -1;
        if (columns[column].required)
            buffer_printf(&required, "%s%s", required.length ? ", " : "", columns[column].name);
    }
    error_set(error, "no row is a header with the columns %s", buffer_text(&required));
    buffer_free(&required);
    struct parsing parsing = {.columns = columns, .sheet = sheet, .error = error};
    for (const char *delimiter = ",;\t"; *delimiter && !parsing.width; delimiter++) {
        sheet->delimiter = *delimiter;
        parse_lines(&parsing, text);
    }
    free(parsing.cells);
    return parsing.width && !parsing.failed && (sheet->row_count || fail(error, "there is no row under the header"));
}

static bool decode(const char *bytes, size_t length, const char *encoding, struct buffer *text, struct error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return fail(error, "the encoding \"%s\" is not known", printable(encoding).text);
    size_t room = UTF8_GROWTH_MAX * length;
    char *in = (char *)bytes;
    char *out = buffer_room(text, room);
    iconv(converter, &in, &length, &out, &room);
    iconv_close(converter);
    buffer_resize(text, (size_t)(out - text->data));
    size_t good = strlen(text->data);
    return (!length && good == text->length && utf8_is_valid(text->data, good)) ||
           fail(error, "line %zu is not %s text; save it as CSV UTF-8, or name its encoding, as in --encoding gb18030",
                (size_t)count_lines(text->data, good) + 1, printable(encoding).text);
}

/* An .xlsx or .ods file is a zip archive, and an .xls or .et file is a compound document. */
static bool is_workbook(struct span start)
{
    return take_prefix(&start, "PK\x03\x04") || take_prefix(&start, "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1");
}

bool csv_file_read(const char *bytes, size_t length, const char *encoding, const struct csv_column *columns,
                   struct csv_file *sheet, struct error *error)
{
    struct span start = {.text = bytes, .length = length};
    if (is_workbook(start))
        return fail(error, "this is an Excel workbook or the like, not CSV; open it, and save it as CSV UTF-8");
    if (encoding && strncasecmp(encoding, "UTF", 3) != 0 && take_prefix(&start, BYTE_ORDER_MARK))
        return fail(error, "it starts with UTF-8's byte order mark; leave --encoding out");
    struct buffer text = {0};
    bool was_read = decode(bytes, length, encoding ? encoding : "UTF-8", &text, error);
    if (was_read)
        was_read = parse_text(text.data + byte_order_mark_length(text.data), columns, sheet, error);
    buffer_free(&text);
    return was_read;
}

bool looks_like_json(const char *text)
{
    static const char blanks[] = " \t\r\n";
    text += byte_order_mark_length(text);
    text += strspn(text, blanks);
    if (*text == '[')
        text += 1 + strspn(text + 1, blanks);
    return *text == '{' && text[1 + strspn(text + 1, blanks)] == '"';
}

void csv_file_free(struct csv_file *sheet)
{
    for (int column = 0; column < CSV_FILE_COLUMNS_MAX; column++) {
        free(sheet->headings[column]);
        for (size_t i = 0; i < sheet->row_count; i++)
            free(sheet->rows[i].cells[column]);
    }
    free(sheet->rows);
    buffer_free(&sheet->ignored);
    *sheet = (struct csv_file){0};
}
