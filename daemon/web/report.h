/* The replay viewer with one game in it, as a page that needs no server and can load nothing. */
#ifndef JINHUA_WEB_REPORT_H
#define JINHUA_WEB_REPORT_H

#include "json/value.h"
#include "verify/verdict.h"

struct report {
    const struct record *record;
    const struct verdict *verdict;
    const struct json_value *stored; /* a daemon's answer for the game, with its rulings and conflicts; may be NULL */
    const char *language;            /* the tag that it opens in, or NULL for the reader's; it has all of them */
};

void report_write(struct buffer *out, const struct report *report);

#endif
