#include "import/datum.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool datum_expect(const struct datum *datum, enum json_type type, struct error *error)
{
    if (!datum)
        return fail(error, "it is missing");
    return datum->type == type || json_wrong_type(type, datum->type, error);
}

static bool expect_number_or_text(const struct datum *datum, enum json_type usual, struct error *error)
{
    return (datum && (datum->type == JSON_NUMBER || datum->type == JSON_TEXT)) || datum_expect(datum, usual, error);
}

static bool datum_is(const struct datum *datum, const char *text)
{
    return datum->length == strlen(text) && memcmp(datum->text, text, datum->length) == 0;
}

bool datum_is_word(const struct datum *datum, const char *word)
{
    return datum->length == strlen(word) && strncasecmp(datum->text, word, datum->length) == 0;
}

const struct datum *datum_member(const struct datum *object, const char *name)
{
    const struct datum *key = datum_first(object);
    for (int i = 0; i < object->count; i += 2, key = datum_next(datum_next(key)))
        if (datum_is(key, name))
            return datum_next(key)->type == JSON_NULL ? NULL : datum_next(key);
    return NULL;
}

static size_t count_digits(const char *text, size_t length)
{
    size_t count = 0;
    while (count < length && isdigit((uint8_t)text[count]))
        count++;
    return count;
}

/* Where the point is in a decimal such as -12.50, or its length if it has none. Zero for any other text. */
static size_t find_point(const struct datum *datum)
{
    size_t sign = datum->length && datum->text[0] == '-';
    size_t point = sign + count_digits(datum->text + sign, datum->length - sign);
    if (point == sign || point == datum->length)
        return point == sign ? 0 : point;
    size_t rest = datum->length - point - 1;
    return datum->text[point] == '.' && rest && count_digits(datum->text + point + 1, rest) == rest ? point : 0;
}

bool datum_integer(const struct datum *datum, int64_t least, int64_t most, int64_t *value, struct error *error)
{
    if (!expect_number_or_text(datum, JSON_NUMBER, error))
        return false;
    if (datum->type == JSON_TEXT && !find_point(datum))
        return integer_out_of_range(datum->text, datum->length, least, most, error);
    return json_integer_in(datum->text, datum->length, least, most, value, error);
}

bool datum_flag(const struct datum *datum, bool *flag, struct error *error)
{
    *flag = datum && (datum_is(datum, "1") || datum_is_word(datum, "true"));
    if (!datum || *flag || datum_is(datum, "0") || datum_is_word(datum, "false"))
        return true;
    int64_t value = 0;
    if (!datum_integer(datum, 0, 1, &value, error))
        return json_wrong_type(JSON_BOOL, datum->type, error);
    *flag = value;
    return true;
}

/* A number such as 88001.0 is written as 88001. One such as 1.8e18 has lost digits on its way, and is refused. */
static bool write_whole_number(const struct datum *datum, char text[DECIMAL_MAX + 1], struct error *error)
{
    int64_t value = 0;
    if (!datum_integer(datum, -JSON_INTEGER_MAX, JSON_INTEGER_MAX, &value, error))
        return false;
    *decimal_write(text, value) = '\0';
    return true;
}

bool datum_text(const struct datum *datum, char text[TEXT_MAX + 1], struct error *error)
{
    if (!expect_number_or_text(datum, JSON_TEXT, error))
        return false;
    if (datum->type == JSON_NUMBER && find_point(datum) != datum->length)
        return write_whole_number(datum, text, error);
    if (datum->has_lone_surrogate)
        return fail(error, "the text has half of a surrogate pair");
    if (!text_check(datum->text, datum->length, error))
        return false;
    memcpy(text, datum->text, datum->length);
    text[datum->length] = '\0';
    return true;
}

/* A server that cuts nicknames by UTF-16 units leaves half of an emoji. yajl writes a second half as such bytes. */
static bool starts_with_surrogate(const char *text, size_t length)
{
    return length >= 3 && (uint8_t)text[0] == 0xED && (uint8_t)text[1] >= 0xA0;
}

bool datum_nickname(const struct datum *datum, char name[TEXT_MAX + 1], struct error *error)
{
    name[0] = '\0';
    if (datum && !expect_number_or_text(datum, JSON_TEXT, error))
        return false;
    for (size_t at = 0, used = 0; datum && at < datum->length;) {
        if (starts_with_surrogate(datum->text + at, datum->length - at)) {
            at += 3;
            continue;
        }
        uint32_t character = 0;
        size_t size = (size_t)utf8_next(datum->text + at, datum->length - at, &character);
        if (!size)
            return fail(error, "the text is not valid UTF-8");
        if (used + size > TEXT_MAX)
            break;
        if (character >= 0x20 && (character < 0x7F || character >= 0xA0)) {
            memcpy(name + used, datum->text + at, size);
            used += size;
            name[used] = '\0';
        }
        at += size;
    }
    return true;
}

/*
 * Both ranges run from 1973 to 2286. They lie apart, so the unit is never a guess, and they leave out dates that are
 * written as numbers, such as 20270301 and 20270301120000.
 */
static bool read_unix_time(const struct datum *datum, struct instant *instant, struct error *error)
{
    const int64_t least = 100000000;
    const int64_t most = 100 * least - 1;
    size_t point = find_point(datum);
    int64_t whole = 0;
    bool is_whole = json_integer_in(datum->text, point ? point : datum->length, least, 1000 * most, &whole, error);
    if (!is_whole || (whole > most && whole < 1000 * least))
        return fail_quoting(error, PHRASE("expected Unix seconds or milliseconds, or an RFC 3339 time, found %s"),
                            datum->text, datum->length);
    int64_t per_second = whole > most ? 1000 : 1;
    int64_t unit = 1000000000 / per_second;
    int64_t nanoseconds = whole % per_second * unit;
    for (size_t at = point + 1; point && at < datum->length && unit > 1; at++) {
        unit /= 10;
        nanoseconds += (datum->text[at] - '0') * unit;
    }
    *instant = (struct instant){.seconds = whole / per_second, .nanoseconds = (int32_t)nanoseconds};
    return true;
}

bool datum_instant(const struct datum *datum, struct instant *instant, struct error *error)
{
    if (!expect_number_or_text(datum, JSON_NUMBER, error))
        return false;
    if (datum->type == JSON_NUMBER || find_point(datum))
        return read_unix_time(datum, instant, error);
    if (!instant_parse(datum->text, datum->length, instant, error))
        return false;
    /* The record has it in UTC, where an offset may have carried it out of the years that are allowed. */
    struct instant_text utc = instant_format(*instant);
    return instant_parse(utc.text, strlen(utc.text), instant, error);
}

__attribute__((cold, noinline)) static bool find_respelt_tile(const struct datum *datum, const struct tile_codes *codes,
                                                              tile_t *tile, struct error *error)
{
    char code[DECIMAL_MAX + 1];
    if (datum->type == JSON_NUMBER && write_whole_number(datum, code, error))
        *tile = tile_codes_find(codes, code, strlen(code));
    return *tile != TILE_NONE || fail_quoting(error, PHRASE("no tile has the code %s; --tiles gives a server's codes"),
                                              datum->text, datum->length);
}

bool datum_tile(const struct datum *datum, const struct tile_codes *codes, tile_t *tile, struct error *error)
{
    if (!expect_number_or_text(datum, JSON_NUMBER, error))
        return false;
    *tile = tile_codes_find(codes, datum->text, datum->length);
    return *tile != TILE_NONE || find_respelt_tile(datum, codes, tile, error);
}
