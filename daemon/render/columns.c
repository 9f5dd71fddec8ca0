#include "render/columns.h"

#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/memory.h"
#include "base/text.h"

/* wcwidth knows Chinese only in a UTF-8 locale, and the user's may be another. Loading one reads files. */
static locale_t utf8_locale;

static void load_utf8_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static size_t width_of(const char *text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_utf8_locale);
    locale_t before = uselocale(utf8_locale);
    size_t width = 0;
    for (size_t left = strlen(text), size = 1; left && size; text += size, left -= size) {
        uint32_t character = 0;
        size = (size_t)utf8_next(text, left, &character);
        int cells = wcwidth((wchar_t)character);
        width += cells < 0 ? 1 : (size_t)cells;
    }
    uselocale(before);
    return width;
}

static void add_spaces(struct buffer *out, size_t width, size_t used)
{
    buffer_printf(out, "%*s", width > used ? (int)(width - used) : 0, "");
}

void pad_text(struct buffer *out, const char *text, size_t width)
{
    buffer_add_text(out, text);
    add_spaces(out, width, width_of(text));
}

void columns_add(struct columns *table, const char *text)
{
    struct buffer cell = {0};
    add_printable(&cell, text);
    table->cells = grow(table->cells, &table->capacity, table->count + 1, sizeof *table->cells);
    table->cells[table->count++] = buffer_take(&cell);
}

void columns_add_integer(struct columns *table, int64_t value)
{
    char digits[DECIMAL_MAX + 1];
    *decimal_write(digits, value) = '\0';
    columns_add(table, digits);
}

void end_row(struct buffer *out)
{
    while (out->length && out->data[out->length - 1] == ' ')
        buffer_resize(out, out->length - 1);
    buffer_add_text(out, "\n");
}

void columns_finish(struct columns *table, struct buffer *out)
{
    size_t count = strlen(table->alignment);
    size_t *widths = allocate(count, sizeof *widths);
    for (size_t i = 0; i < table->count; i++) {
        size_t width = width_of(table->cells[i]);
        if (width > widths[i % count])
            widths[i % count] = width;
    }
    for (size_t i = 0; i < table->count; i++) {
        size_t column = i % count;
        size_t width = width_of(table->cells[i]);
        bool right = table->alignment[column] == 'r';
        add_spaces(out, right ? widths[column] : 0, width);
        buffer_add_text(out, table->cells[i]);
        add_spaces(out, (right ? width : widths[column]) + 2, width);
        if (column == count - 1 || i == table->count - 1)
            end_row(out);
        free(table->cells[i]);
    }
    free(widths);
    free(table->cells);
    *table = (struct columns){.alignment = table->alignment};
}
