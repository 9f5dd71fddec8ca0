/* A URL's query string. */
#ifndef JINHUA_SERVER_HTTP_QUERY_H
#define JINHUA_SERVER_HTTP_QUERY_H

#include "base/instant.h"

struct query_pair {
    char *name, *value; /* valid UTF-8, with no NUL */
};

/* Zero is an empty query. */
struct query {
    struct query_pair *pairs;
    size_t count, capacity;
};

/*
 * Reads what follows the "?". As a form sends the fields that were left blank, a parameter with no value counts as
 * absent. The caller frees the query, after a failure too.
 */
bool query_parse(const char *text, size_t length, struct query *query, struct error *error);
void query_free(struct query *query);

/*
 * Requires no parameter but `lang` and those in the NULL-ended list, so that a misspelt filter is never ignored. Each
 * may stand once, unless its name is listed with three dots after it: "host...".
 */
bool query_check(const struct query *query, const char *const *allowed, struct error *error);

/* The value, or NULL. query_value_at gives the values of one that repeats, from 0 until NULL. */
const char *query_value(const struct query *query, const char *name);
const char *query_value_at(const struct query *query, const char *name, size_t index);

/* Each leaves its result alone if the parameter is absent, and names the parameter in the error. */
bool query_integer(const struct query *query, const char *name, int64_t least, int64_t most, int64_t *value,
                   struct error *error);
bool query_hex(const struct query *query, const char *name, uint8_t *bytes, size_t size, struct error *error);
bool query_instant(const struct query *query, const char *name, struct instant *instant, struct error *error);

#endif
