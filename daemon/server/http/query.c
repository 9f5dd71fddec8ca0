#include "server/http/query.h"

#include <event2/http.h>
#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "base/text.h"

enum { PAIRS_MAX = 256 };

/* NULL unless it is text. */
static char *decode(const char *start, const char *end)
{
    char *encoded = copy_bytes(start, (size_t)(end - start));
    size_t length = 0;
    char *text = must_exist(evhttp_uridecode(encoded, 1, &length));
    free(encoded);
    if (!memchr(start, '\0', (size_t)(end - start)) && strlen(text) == length && utf8_is_valid(text, length))
        return text;
    free(text);
    return NULL;
}

static bool add_pair(struct query *query, const char *start, const char *end, struct error *error)
{
    const char *equals = memchr(start, '=', (size_t)(end - start));
    if (!equals || equals + 1 == end)
        return true;
    if (query->count == PAIRS_MAX)
        return fail(error, "the query has more than %d parameters", PAIRS_MAX);
    struct query_pair pair = {.name = decode(start, equals), .value = decode(equals + 1, end)};
    if (!pair.name || !pair.value) {
        free(pair.name);
        free(pair.value);
        return fail(error, "the parameter \"%s\" is not UTF-8 text",
                    printable_bytes(start, (size_t)(end - start)).text);
    }
    query->pairs = grow(query->pairs, &query->capacity, query->count + 1, sizeof *query->pairs);
    query->pairs[query->count++] = pair;
    return true;
}

bool query_parse(const char *text, size_t length, struct query *query, struct error *error)
{
    for (size_t at = 0; at < length;) {
        const char *separator = memchr(text + at, '&', length - at);
        size_t end = separator ? (size_t)(separator - text) : length;
        if (!add_pair(query, text + at, text + end, error))
            return false;
        at = end + 1;
    }
    return true;
}

void query_free(struct query *query)
{
    for (size_t i = 0; i < query->count; i++) {
        free(query->pairs[i].name);
        free(query->pairs[i].value);
    }
    free(query->pairs);
    *query = (struct query){0};
}

static bool is_listed(const char *const *list, const char *name, const char *suffix)
{
    size_t length = strlen(name);
    for (; *list; list++)
        if (strncmp(*list, name, length) == 0 && strcmp(*list + length, suffix) == 0)
            return true;
    return false;
}

bool query_check(const struct query *query, const char *const *allowed, struct error *error)
{
    for (size_t i = 0; i < query->count; i++) {
        const char *name = query->pairs[i].name;
        if (is_listed(allowed, name, "..."))
            continue;
        if (strchr(name, '.') || (strcmp(name, "lang") != 0 && !is_listed(allowed, name, "")))
            return fail(error, "unknown parameter \"%s\"", printable(name).text);
        if (query_value_at(query, name, 1))
            return fail(error, "the parameter \"%s\" is given twice", name);
    }
    return true;
}

const char *query_value_at(const struct query *query, const char *name, size_t index)
{
    for (size_t i = 0; i < query->count; i++)
        if (strcmp(query->pairs[i].name, name) == 0 && index-- == 0)
            return query->pairs[i].value;
    return NULL;
}

const char *query_value(const struct query *query, const char *name)
{
    return query_value_at(query, name, 0);
}

bool query_integer(const struct query *query, const char *name, int64_t least, int64_t most, int64_t *value,
                   struct error *error)
{
    const char *text = query_value(query, name);
    return !text || decimal_parse(text, least, most, value, error) || fail_at(error, "%s", name);
}

bool query_hex(const struct query *query, const char *name, uint8_t *bytes, size_t size, struct error *error)
{
    const char *text = query_value(query, name);
    return !text || hex_parse(text, strlen(text), bytes, size) ||
           fail(error, "%s: expected %zu hex digits, found \"%s\"", name, 2 * size, printable(text).text);
}

bool query_instant(const struct query *query, const char *name, struct instant *instant, struct error *error)
{
    const char *given = query_value(query, name);
    if (!given)
        return true;
    /* The "+" of an offset that was typed straight into a URL arrives as a space. */
    char *text = copy_text(given);
    size_t length = strlen(text);
    if (length >= strlen("YYYY-MM-DDThh:mm:ss+hh:mm") && text[length - strlen("+hh:mm")] == ' ')
        text[length - strlen("+hh:mm")] = '+';
    bool parsed = instant_parse(text, length, instant, error);
    free(text);
    return parsed || fail_at(error, "%s", name);
}
