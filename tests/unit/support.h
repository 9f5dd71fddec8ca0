/* What the unit tests share. They run from the top of the checkout. */
#ifndef JINHUA_TESTS_SUPPORT_H
#define JINHUA_TESTS_SUPPORT_H

/* Check has an old macro named like ours. */
#pragma push_macro("fail")
#undef fail
#include <check.h>
#undef fail
#pragma pop_macro("fail")

#include "base/memory.h"
#include "hands.h"
#include "json/value.h"
#include "verify/verdict.h"

/* Each test_*.c defines this. */
void add_tests(TCase *tests);

/* The rows of tests/vectors/NAME.jsonl.zst, as strings. */
struct rows {
    struct buffer text;
    char **lines;
    size_t count, capacity;
};

void rows_load(struct rows *rows, const char *name);
void rows_free(struct rows *rows);

/* Parses JSON that must be valid. */
struct json_value *must_parse(const char *text);

/* The vectors' keys, by name: "host", and "player 0" to "player 9". */
struct signer *test_signer(const char *name);

/* Trusts the vectors' host. */
void trust_test_host(struct trust *trust);

size_t record_signature_count(const struct record *record);
int tiles_total(const struct tiles *tiles);

#endif
