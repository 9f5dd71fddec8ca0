#include "base/instant.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/text.h"

/* In `form`, 9 is any digit and T any of the separators that RFC 3339 allows. */
static bool has_form(const char *text, const char *form)
{
    for (; *form; form++, text++) {
        bool fits = *form == '9' ? isdigit((uint8_t)*text) : *text == *form;
        if (!fits && !(*form == 'T' && (*text == 't' || *text == ' ')))
            return false;
    }
    return true;
}

static int number_at(const char *text, int digits)
{
    int value = 0;
    while (digits--)
        value = value * 10 + (*text++ - '0');
    return value;
}

static const char *parse_fraction(const char *text, int32_t *nanoseconds)
{
    *nanoseconds = 0;
    if (!has_form(text, ".9"))
        return text;
    text++;
    for (int32_t unit = 100000000; unit && isdigit((uint8_t)*text); unit /= 10)
        *nanoseconds += unit * (*text++ - '0');
    return text;
}

static bool parse_offset(const char *text, int *seconds)
{
    *seconds = 0;
    if (*text == 'Z' || *text == 'z')
        return !text[1];
    if ((*text != '+' && *text != '-') || !has_form(text + 1, "99:99") || text[6])
        return false;
    int hours = number_at(text + 1, 2);
    int minutes = number_at(text + 4, 2);
    *seconds = (*text == '-' ? -60 : 60) * (hours * 60 + minutes);
    return hours < 24 && minutes < 60;
}

static bool parse_calendar(const char *text, int64_t *seconds)
{
    const struct tm written = {.tm_year = number_at(text, 4) - 1900,
                               .tm_mon = number_at(text + 5, 2) - 1,
                               .tm_mday = number_at(text + 8, 2),
                               .tm_hour = number_at(text + 11, 2),
                               .tm_min = number_at(text + 14, 2),
                               .tm_sec = number_at(text + 17, 2)};
    /* timegm carries 30 February over into March, which gives it away. */
    struct tm real = written;
    *seconds = timegm(&real);
    return written.tm_year >= 70 && real.tm_mon == written.tm_mon && real.tm_mday == written.tm_mday &&
           written.tm_hour < 24 && written.tm_min < 60 && written.tm_sec < 60;
}

bool instant_parse(const char *text, size_t length, struct instant *instant, struct error *error)
{
    static const char form[] = "9999-99-99T99:99:99";
    char copy[INSTANT_TEXT_MAX + 1] = "";
    if (length < sizeof copy && !memchr(text, '\0', length))
        memcpy(copy, text, length);
    int offset = 0;
    if (!has_form(copy, form) || !parse_offset(parse_fraction(copy + strlen(form), &instant->nanoseconds), &offset))
        return fail(error, "expected a time with its offset, such as 2027-03-03T18:30:00+08:00, found %s",
                    excerpt(text, length).text);
    if (!parse_calendar(copy, &instant->seconds))
        return fail(error, "%s is not a real date and time in 1970 to 9999", copy);
    instant->seconds -= offset;
    return true;
}

int instant_compare(struct instant a, struct instant b)
{
    if (a.seconds != b.seconds)
        return a.seconds < b.seconds ? -1 : 1;
    return (a.nanoseconds > b.nanoseconds) - (a.nanoseconds < b.nanoseconds);
}

struct instant instant_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (struct instant){.seconds = now.tv_sec, .nanoseconds = (int32_t)now.tv_nsec};
}

struct instant_text instant_format(struct instant instant)
{
    struct instant_text out;
    struct tm parts;
    time_t seconds = instant.seconds;
    size_t length = strftime(out.text, sizeof out.text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    if (instant.nanoseconds) {
        length += (size_t)snprintf(out.text + length, sizeof out.text - length, ".%09d", (int)instant.nanoseconds);
        while (out.text[length - 1] == '0')
            length--;
    }
    memcpy(out.text + length, "Z", 2);
    return out;
}

double monotonic_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
