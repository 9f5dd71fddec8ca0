/* Items found by a text, and visited in the order of those texts. */
#ifndef JINHUA_AUDIT_KEYED_H
#define JINHUA_AUDIT_KEYED_H

#include <stdbool.h>
#include <stddef.h>

struct keyed_item {
    const char *key;
    void *value;
};

/* Zero is an empty one. `items` is in the order of arrival until keyed_sort. */
struct keyed {
    void *tree;
    struct keyed_item *items;
    size_t count, capacity;
};

/* The key's value, which starts as `size` zeroed bytes and never moves. The key is copied. */
void *keyed_get(struct keyed *keyed, const char *key, size_t size);

void keyed_sort(struct keyed *keyed);

/* `release` frees what a value points to, and may be NULL. */
void keyed_free(struct keyed *keyed, void (*release)(void *value));

#endif
