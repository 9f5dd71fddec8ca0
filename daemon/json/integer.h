/* A JSON number's exact value, however it is spelt (16, 16.0, 1.6e1), if it is an integer in a range. */
#ifndef JINHUA_JSON_INTEGER_H
#define JINHUA_JSON_INTEGER_H

#include <stdint.h>

#include "base/error.h"

/* The largest integer that every JSON reader holds exactly. None beyond it is read. */
#define JSON_INTEGER_MAX INT64_C(9007199254740991)

bool json_spelt_integer_in(const char *number, size_t length, int64_t least, int64_t most, int64_t *value,
                           struct error *error);

/* The same, and quicker for plain digits. */
static inline bool json_integer_in(const char *number, size_t length, int64_t least, int64_t most, int64_t *value,
                                   struct error *error)
{
    enum { SAFE_DIGITS = 15 };
    int64_t plain = 0;
    size_t digits = 0;
    for (; length <= SAFE_DIGITS && digits < length && (unsigned)(number[digits] - '0') <= 9; digits++)
        plain = plain * 10 + (number[digits] - '0');
    if (digits < length || plain < least || plain > most)
        return json_spelt_integer_in(number, length, least, most, value, error);
    *value = plain;
    return true;
}

#endif
