/* Reading the ledger's formats, which are all lines that end in a line feed. */
#ifndef JINHUA_LEDGER_LINES_H
#define JINHUA_LEDGER_LINES_H

#include "base/instant.h"

/* Bytes with no NUL after them. */
struct span {
    const char *text;
    size_t length;
};

/* Moves the first line, less its line feed, from `rest` to `line`. False if there is no whole line. */
bool take_line(struct span *rest, struct span *line);

/* Removes the prefix, if it is there. */
bool take_prefix(struct span *span, const char *prefix);

/* Each takes a line that is `name`, a space and a value, or says what stands in its place. */
bool take_field(struct span *rest, const char *name, struct span *value, struct error *error);
bool take_count(struct span *rest, const char *name, uint64_t *count, struct error *error);
bool take_time(struct span *rest, const char *name, struct instant *time, struct error *error);

/* Whether take_time could read it back: an offset can carry a time out of the years that UTC may spell. */
bool time_can_be_written(struct instant time, struct error *error);

/* Takes the first line, which must be `format`. */
bool take_format(struct span *rest, const char *format, struct error *error);

/* Requires that nothing is left. */
bool take_end(struct span rest, struct error *error);

static inline bool bad_field(const char *name, struct error *error)
{
    return fail(error, "the line \"%s\" has a bad value", name);
}

bool span_is(struct span span, const char *text);

/* Decimal digits with no sign and no leading zero, below 2^63. */
bool span_count(struct span span, uint64_t *count);

/* The index of the name that the span spells, or -1. */
int span_find(struct span span, const char *const *names, int count);

#endif
