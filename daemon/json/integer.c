#include "json/integer.h"

#include <ctype.h>

#include "base/text.h"

/* The digits before any exponent as value * 10^scale, with no zero at the end of the value. NULL if it is too large. */
static const char *read_digits(const char *at, const char *end, int64_t *value, int64_t *scale)
{
    int64_t zeros = 0;
    for (bool in_fraction = false; at < end && *at != 'e' && *at != 'E'; at++) {
        *scale -= in_fraction;
        in_fraction |= *at == '.';
        zeros += *at != '.';
        if (*at == '.' || *at == '0')
            continue;
        for (; zeros; zeros--)
            if ((*value *= 10) > JSON_INTEGER_MAX)
                return NULL;
        *value += *at - '0';
    }
    *scale += zeros;
    return at;
}

static int64_t read_exponent(const char *at, const char *end)
{
    bool negative = at < end && *at == '-';
    int64_t exponent = 0;
    for (; at < end && exponent < INT32_MAX; at++)
        if (isdigit((uint8_t)*at))
            exponent = exponent * 10 + (*at - '0');
    return negative ? -exponent : exponent;
}

/* strtod would round 16.000000000000000001 to an integer. */
static bool read_spelt_integer(const char *number, const char *end, int64_t *value)
{
    bool negative = *number == '-';
    int64_t scale = 0;
    *value = 0;
    const char *mark = read_digits(number + negative, end, value, &scale);
    if (!mark)
        return false;
    scale += mark < end ? read_exponent(mark + 1, end) : 0;
    if (*value && scale < 0)
        return false;
    for (; *value && *value <= JSON_INTEGER_MAX && scale > 0; scale--)
        *value *= 10;
    bool fits = *value <= JSON_INTEGER_MAX;
    *value = negative ? -*value : *value;
    return fits;
}

bool json_spelt_integer_in(const char *number, size_t length, int64_t least, int64_t most, int64_t *value,
                           struct error *error)
{
    return (read_spelt_integer(number, number + length, value) && *value >= least && *value <= most) ||
           integer_out_of_range(number, length, least, most, error);
}
