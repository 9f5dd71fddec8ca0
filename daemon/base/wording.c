#include "base/wording.h"

#include <stdint.h>
#include <string.h>

/*
 * gettext() takes its language from the locale and its catalogue from an installed file, while we choose a language for
 * each request and install nothing. So the compiled catalogue is searched here. Its header gives the number of messages
 * and the places of two tables, of the English texts in byte order and of their translations. A row of either is a
 * length and an offset.
 */
enum { AT_MESSAGE_COUNT = 8, AT_ENGLISH_TABLE = 12, AT_TRANSLATED_TABLE = 16, ROW_SIZE = 8, AT_ROW_OFFSET = 4 };

static uint32_t number_at(const char *catalogue, size_t place)
{
    uint32_t number;
    memcpy(&number, catalogue + place, sizeof number);
    return number;
}

static const char *text_in_row(const char *catalogue, size_t table, size_t row)
{
    return catalogue + number_at(catalogue, number_at(catalogue, table) + row * ROW_SIZE + AT_ROW_OFFSET);
}

const char *translate(const struct wording *wording, const char *english)
{
    /* The empty text is the key of the catalogue's own header. */
    if (!wording || !wording->catalogue || !*english)
        return english;
    size_t low = 0;
    size_t high = number_at(wording->catalogue, AT_MESSAGE_COUNT);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = strcmp(english, text_in_row(wording->catalogue, AT_ENGLISH_TABLE, middle));
        if (order == 0)
            return text_in_row(wording->catalogue, AT_TRANSLATED_TABLE, middle);
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return english;
}

void say(struct buffer *out, const struct wording *wording, const char *english, ...)
{
    va_list arguments;
    va_start(arguments, english);
    buffer_vprintf(out, translate(wording, english), arguments);
    va_end(arguments);
}
