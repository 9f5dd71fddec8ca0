#include "ledger/lines.h"

#include <string.h>

#include "base/text.h"

bool take_line(struct span *rest, struct span *line)
{
    const char *end = rest->length ? memchr(rest->text, '\n', rest->length) : NULL;
    if (!end)
        return false;
    *line = (struct span){.text = rest->text, .length = (size_t)(end - rest->text)};
    *rest = (struct span){.text = end + 1, .length = rest->length - line->length - 1};
    return true;
}

bool take_prefix(struct span *span, const char *prefix)
{
    size_t length = strlen(prefix);
    if (span->length < length || memcmp(span->text, prefix, length) != 0)
        return false;
    *span = (struct span){.text = span->text + length, .length = span->length - length};
    return true;
}

static bool other_line(const char *expected, struct span line, struct error *error)
{
    return fail(error, "expected the line \"%s\", found \"%s\"", expected,
                printable_bytes(line.text, line.length).text);
}

bool take_field(struct span *rest, const char *name, struct span *value, struct error *error)
{
    struct span line = *rest;
    bool is_whole = take_line(rest, &line);
    *value = line;
    return (is_whole && take_prefix(value, name) && take_prefix(value, " ")) || other_line(name, line, error);
}

bool take_count(struct span *rest, const char *name, uint64_t *count, struct error *error)
{
    struct span value;
    return take_field(rest, name, &value, error) && (span_count(value, count) || bad_field(name, error));
}

bool take_time(struct span *rest, const char *name, struct instant *time, struct error *error)
{
    struct span value;
    return take_field(rest, name, &value, error) && instant_parse(value.text, value.length, time, error);
}

bool time_can_be_written(struct instant time, struct error *error)
{
    struct instant_text utc = instant_format(time);
    return instant_parse(utc.text, strlen(utc.text), &time, error);
}

bool take_format(struct span *rest, const char *format, struct error *error)
{
    struct span line = *rest;
    return (take_line(rest, &line) && span_is(line, format)) || other_line(format, line, error);
}

bool take_end(struct span rest, struct error *error)
{
    return !rest.length || fail(error, "it has more lines than it should");
}

bool span_is(struct span span, const char *text)
{
    return take_prefix(&span, text) && !span.length;
}

bool span_count(struct span span, uint64_t *count)
{
    *count = 0;
    if (!span.length || span.length > 19 || (span.text[0] == '0' && span.length > 1))
        return false;
    for (size_t i = 0; i < span.length; i++) {
        if (span.text[i] < '0' || span.text[i] > '9')
            return false;
        *count = *count * 10 + (uint64_t)(span.text[i] - '0');
    }
    return *count <= INT64_MAX;
}

int span_find(struct span span, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (span_is(span, names[i]))
            return i;
    return -1;
}
