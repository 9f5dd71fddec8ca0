#include "sheets/cells.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"
#include "json/value.h"
#include "sheets/csv.h"

#define DIGITS "0123456789"

bool is_among(const char *word, const char *const *words)
{
    while (*words && strcasecmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

bool cell_mark(const char *cell, bool *is_set, struct error *error)
{
    static const char *const ticks[] = {"yes",  "y",    "true", "1", "x", "forfeit", "是",
                                        "弃权", "棄權", "√",    "✓", "✔", NULL};
    static const char *const blanks[] = {"", "no", "n", "false", "0", "-", "否", NULL};
    char *word = fold_width(cell);
    *is_set = is_among(word, ticks);
    bool is_clear = *is_set || is_among(word, blanks);
    free(word);
    return is_clear || fail(error, "expected yes, no or nothing, found \"%s\"", printable(cell).text);
}

bool cell_text(const char *cell, struct error *error)
{
    static const char *const faults[] = {"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (strcmp(cell, faults[i]) == 0)
            return fail(error, "%s is a spreadsheet's error, not a value", cell);
    return text_check(cell, strlen(cell), error);
}

/* Such as 1.38001E+10. */
static bool is_rounded_number(const char *text)
{
    if (!isdigit((uint8_t)*text++))
        return false;
    if (*text == '.' || *text == ',')
        text += 1 + strspn(text + 1, DIGITS);
    return strncasecmp(text, "E+", 2) == 0 && text[2] && !text[2 + strspn(text + 2, DIGITS)];
}

bool cell_identifier(char *cell, struct error *error)
{
    size_t length = strlen(cell);
    if (length > 3 && strncmp(cell, "=\"", 2) == 0 && cell[length - 1] == '"') {
        memmove(cell, cell + 2, length - 3);
        cell[length - 3] = '\0';
    } else if (cell[0] == '\'' && cell[1] && strchr(DIGITS "=+-@", cell[1])) {
        memmove(cell, cell + 1, length);
    }
    if (is_rounded_number(cell))
        return fail(error, "the spreadsheet has rounded this to %s; format the column as text, and type it again",
                    printable(cell).text);
    return cell_text(cell, error);
}

/* A column of numbers that has a blank, as a bye leaves, is often saved with decimals: 8 becomes 8.0. */
bool cell_account(char *cell, struct error *error)
{
    const char *point = cell + strspn(cell, DIGITS);
    if (!*cell)
        return fail(error, "%s must not be blank", "account");
    if (point > cell && strncmp(point, ".0", 2) == 0 && !point[1 + strspn(point + 1, "0")])
        return fail(error, "%s looks like a number with decimals; remove them or, if they are meant, put ' before it",
                    printable(cell).text);
    return cell_identifier(cell, error);
}

/* Takes the word, in either case, and any spaces around it. */
static bool take_word(const char **at, const char *word)
{
    const char *start = *at + strspn(*at, " ");
    if (strncasecmp(start, word, strlen(word)) != 0)
        return false;
    *at = start + strlen(word);
    *at += strspn(*at, " ");
    return true;
}

/* Returns how many digits it took: none if there are more than `most`. */
static int take_digits(const char **at, int most, int64_t *value)
{
    size_t count = strspn(*at, DIGITS);
    if (count > (size_t)most)
        return 0;
    for (size_t i = 0; i < count; i++)
        *value = *value * 10 + (*(*at)++ - '0');
    return (int)count;
}

/* A mark before exactly three digits may separate thousands or decimals, unless the sheet's delimiter rules one out. */
static bool read_points(const char *at, char delimiter, int64_t *points)
{
    enum { DIGITS_MAX = 16 };
    bool in_brackets = take_word(&at, "(");
    bool is_negative = in_brackets || take_word(&at, "-");
    if (!is_negative)
        take_word(&at, "+");
    *points = 0;
    int digits = take_digits(&at, DIGITS_MAX, points);
    bool may_group = digits && digits <= 3 && *points;
    while (may_group && *at && strchr(delimiter == ',' ? ", '" : " '", *at) && strspn(at + 1, DIGITS) == 3) {
        at++;
        if (!take_digits(&at, digits + 3 <= DIGITS_MAX ? 3 : 0, points))
            return false;
        digits += 3;
    }
    size_t zeros = *at == '.' || *at == ',' ? strspn(at + 1, "0") : 0;
    if (zeros && (zeros != 3 || !may_group || (*at == '.' && delimiter == ',')))
        at += 1 + zeros;
    *points *= is_negative ? -1 : 1;
    return digits && (!in_brackets || take_word(&at, ")")) && !*at && llabs(*points) <= JSON_INTEGER_MAX;
}

bool cell_points(const char *cell, char delimiter, int64_t *points, struct error *error)
{
    char *folded = fold_width(cell);
    bool was_read = read_points(folded, delimiter, points);
    free(folded);
    return was_read || fail(error, "expected whole points such as 16 or -1024, found \"%s\"", printable(cell).text);
}

static bool take_int(const char **at, int least_digits, int most_digits, int *value)
{
    int64_t number = 0;
    bool was_taken = take_digits(at, most_digits, &number) >= least_digits;
    *value = (int)number;
    return was_taken;
}

bool offset_parse(const char *text, int *offset)
{
    *offset = 0;
    bool is_named = take_word(&text, "Z") || take_word(&text, "UTC") || take_word(&text, "GMT");
    if (!*text)
        return is_named;
    int sign = take_word(&text, "-") ? -1 : take_word(&text, "+");
    int hours = 0;
    int minutes = 0;
    if (strspn(text, DIGITS) == 4) {
        take_int(&text, 4, 4, &minutes);
        hours = minutes / 100;
        minutes %= 100;
    } else if (!take_int(&text, 1, 2, &hours) || (take_word(&text, ":") && !take_int(&text, 2, 2, &minutes))) {
        return false;
    }
    *offset = sign * 60 * (hours * 60 + minutes);
    return sign && !*text && hours < 24 && minutes < 60;
}

bool date_order_parse(const char *text, enum date_order *order)
{
    *order = *text == 'd' ? DATE_DAY_FIRST : DATE_MONTH_FIRST;
    return strcmp(text, "dmy") == 0 || strcmp(text, "mdy") == 0;
}

struct written_time {
    struct tm local;
    bool ends_in_year;
    const char *fraction; /* from its point */
    int fraction_length;
};

static bool take_date_mark(const char **at, const char *chinese)
{
    return take_word(at, "-") || take_word(at, "/") || take_word(at, ".") || take_word(at, chinese);
}

static bool take_date(const char **at, enum date_order order, struct written_time *time)
{
    int first;
    int second;
    int third;
    time->ends_in_year = strspn(*at, DIGITS) != 4;
    if (!take_int(at, 1, time->ends_in_year ? 2 : 4, &first) || !take_date_mark(at, "年") ||
        !take_int(at, 1, 2, &second) || !take_date_mark(at, "月") ||
        !take_int(at, time->ends_in_year ? 4 : 1, time->ends_in_year ? 4 : 2, &third))
        return false;
    take_word(at, "日");
    bool month_first = time->ends_in_year && order == DATE_MONTH_FIRST;
    time->local.tm_year = (time->ends_in_year ? third : first) - 1900;
    time->local.tm_mon = (month_first ? first : second) - 1;
    time->local.tm_mday = !time->ends_in_year ? third : month_first ? second : first;
    return true;
}

/* -1 if no half of the day is named. */
static int take_half_day(const char **at)
{
    if (take_word(at, "PM") || take_word(at, "下午"))
        return 12;
    return take_word(at, "AM") || take_word(at, "上午") ? 0 : -1;
}

static bool take_clock(const char **at, struct written_time *time)
{
    struct tm *local = &time->local;
    if (!take_word(at, "T") && !take_word(at, ","))
        take_word(at, "");
    if (!**at)
        return true;
    int half = take_half_day(at);
    if (!take_int(at, 1, 2, &local->tm_hour) || !take_word(at, ":") || !take_int(at, 2, 2, &local->tm_min))
        return false;
    if (take_word(at, ":")) {
        if (!take_int(at, 2, 2, &local->tm_sec))
            return false;
        time->fraction = *at;
        time->fraction_length = **at == '.' ? 1 + (int)strspn(*at + 1, DIGITS) : 0;
        *at += time->fraction_length;
    }
    half = half < 0 ? take_half_day(at) : half;
    if (half >= 0 && local->tm_hour > 12)
        return false;
    local->tm_hour = half < 0 ? local->tm_hour : local->tm_hour % 12 + half;
    return time->fraction_length < (int)sizeof ".123456789";
}

static bool write_time(const struct written_time *time, int offset, struct instant_text *text, struct error *error)
{
    const struct tm *local = &time->local;
    struct buffer out = {0};
    buffer_printf(&out, "%04d-%02d-%02dT%02d:%02d:%02d%.*s", local->tm_year + 1900, local->tm_mon + 1, local->tm_mday,
                  local->tm_hour, local->tm_min, local->tm_sec, time->fraction_length, time->fraction);
    if (offset)
        buffer_printf(&out, "%c%02d:%02d", offset < 0 ? '-' : '+', abs(offset) / 3600, abs(offset) / 60 % 60);
    else
        buffer_add_text(&out, "Z");
    struct instant instant;
    bool is_real = instant_parse(out.data, out.length, &instant, error);
    if (is_real)
        memcpy(text->text, out.data, out.length + 1);
    buffer_free(&out);
    return is_real;
}

static bool read_time(const char *text, const struct clock_style *style, struct instant_text *out, struct error *error)
{
    struct written_time time = {.fraction = ""};
    const char *at = text;
    int offset = 0;
    if (!take_date(&at, style->order, &time) || !take_clock(&at, &time) || (*at && !offset_parse(at, &offset)))
        return fail(error, "expected a time such as 2027-03-01 20:00, found \"%s\"", printable(text).text);
    if (time.ends_in_year && style->order == DATE_YEAR_FIRST)
        return fail(error, "\"%s\" may start with its day or its month; give --date-order dmy or mdy",
                    printable(text).text);
    if (!*at && !style->offset_at)
        return fail(error, "\"%s\" has no time zone; give one, as in --timezone Asia/Shanghai", printable(text).text);
    /* The first writing refuses a date that does not exist, before the zone is asked about it. */
    return write_time(&time, offset, out, error) &&
           (*at ||
            (style->offset_at(style->zone, &time.local, &offset, error) && write_time(&time, offset, out, error)));
}

bool cell_time(const char *cell, const struct clock_style *style, struct instant_text *time, struct error *error)
{
    char *folded = fold_width(cell);
    bool was_read = read_time(folded, style, time, error);
    free(folded);
    return was_read;
}
