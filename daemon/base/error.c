#include "base/error.h"

#include <string.h>

static void store(struct error *error, struct buffer *text)
{
    size_t length = text->length;
    if (length >= sizeof error->text) {
        length = sizeof error->text - 1;
        /* Never cut a character in two. */
        while (length && (text->data[length] & 0xC0) == 0x80)
            length--;
    }
    memcpy(error->text, buffer_text(text), length);
    error->text[length] = '\0';
    buffer_free(text);
}

void error_vset(struct error *error, const char *english, va_list arguments)
{
    struct buffer text = {0};
    buffer_vprintf(&text, translate(error->wording, english), arguments);
    store(error, &text);
}

void error_set(struct error *error, const char *english, ...)
{
    va_list arguments;
    va_start(arguments, english);
    error_vset(error, english, arguments);
    va_end(arguments);
}

void error_prefix(struct error *error, const char *english, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, english);
    buffer_vprintf(&text, translate(error->wording, english), arguments);
    va_end(arguments);
    say(&text, error->wording, ": %s", error->text);
    store(error, &text);
}
