/* Allocation that never returns NULL: like yajl, the program aborts when memory runs out. */
#ifndef JINHUA_BASE_MEMORY_H
#define JINHUA_BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Passes on what a library allocated, or aborts if it could not. */
void *must_exist(void *allocated) __attribute__((returns_nonnull));

/* Zeroed room for `count` items. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns `items`, moved if need be so that it holds at least `needed`. New room is not zeroed. */
void *grow(void *items, size_t *capacity, size_t needed, size_t size) __attribute__((returns_nonnull));

/* A copy of the bytes, with a NUL after them. */
char *copy_bytes(const void *bytes, size_t length) __attribute__((returns_nonnull));
char *copy_text(const char *text) __attribute__((returns_nonnull));

#endif
