#include "server/config_file.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

enum { FILE_MAX = 1 << 20 };

static const char spaces[] = " \t\v\f";

static char *trim(char *text)
{
    size_t length = strlen(text);
    while (length && strchr(spaces, text[length - 1]))
        length--;
    text[length] = '\0';
    return text + strspn(text, spaces);
}

static char *drop_comment(char *line)
{
    char *mark = strpbrk(line, "#;");
    while (mark && mark > line && !strchr(spaces, mark[-1]))
        mark = strpbrk(mark + 1, "#;");
    if (mark)
        *mark = '\0';
    return line;
}

static char *unquote(char *value)
{
    size_t length = strlen(value);
    if (length < 2 || !strchr("\"'", *value) || value[length - 1] != *value)
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

static bool read_line(char *line, config_line_sink *sink, void *context, struct error *error)
{
    line = trim(drop_comment(line));
    if (!*line || (*line == '[' && strchr(line, ']')))
        return true;
    char *sign = strpbrk(line, "=:");
    if (!sign)
        return fail(error, "expected NAME = VALUE");
    *sign = '\0';
    return sink(context, trim(line), unquote(trim(sign + 1)));
}

/* Gives the number of the line that is wrong, or 0. A line ends in LF, CRLF or a lone CR. */
static int read_lines(char *text, config_line_sink *sink, void *context, struct error *error)
{
    text += byte_order_mark_length(text);
    for (int number = 1; *text; number++) {
        char *line = text;
        char *end = line + strcspn(line, "\r\n");
        text = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        *end = '\0';
        if (!read_line(line, sink, context, error))
            return number;
    }
    return 0;
}

bool config_file_read(const char *path, config_line_sink *sink, void *context, struct error *error)
{
    struct buffer text = {0};
    if (!file_read(path, FILE_MAX, &text, error)) {
        buffer_free(&text);
        return false;
    }
    bool is_text = strlen(buffer_text(&text)) == text.length;
    int bad_line = is_text && text.length ? read_lines(text.data, sink, context, error) : 0;
    buffer_free(&text);
    if (!is_text)
        return fail(error, "%s is not UTF-8 text", printable(path).text);
    return !bad_line || fail_at(error, "%s, line %d", printable(path).text, bad_line);
}
