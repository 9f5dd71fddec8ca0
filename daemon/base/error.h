/* Errors are values: a function that can fail returns false or NULL, and says why in the caller's language. */
#ifndef JINHUA_BASE_ERROR_H
#define JINHUA_BASE_ERROR_H

#include <stdbool.h>

#include "base/wording.h"

/* Start as `struct error error = {.wording = wording};`. */
struct error {
    const struct wording *wording;
    char text[1024];
};

void error_set(struct error *error, const char *english, ...) __attribute__((cold, format(printf, 2, 3)));
void error_vset(struct error *error, const char *english, va_list arguments) __attribute__((format(printf, 2, 0)));

/* Puts "where: " before the text. */
void error_prefix(struct error *error, const char *english, ...) __attribute__((format(printf, 2, 3)));

static inline bool error_failed(void)
{
    return false;
}

/* `return fail(error, "...")` sets the text and gives false; as macros, they show that to static analysis. */
#define fail(error, ...) (error_set(error, __VA_ARGS__), error_failed())
#define fail_at(error, ...) (error_prefix(error, __VA_ARGS__), error_failed())

#endif
