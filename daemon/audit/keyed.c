#include "audit/keyed.h"

#include <search.h> /* whose struct entry cannot meet a record's in one file */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static int by_key(const void *a, const void *b)
{
    return strcmp(((const struct keyed_item *)a)->key, ((const struct keyed_item *)b)->key);
}

void *keyed_get(struct keyed *keyed, const char *key, size_t size)
{
    const struct keyed_item wanted = {.key = key};
    struct keyed_item **found = must_exist(tsearch(&wanted, &keyed->tree, by_key));
    if (*found == &wanted) {
        *found = allocate(1, sizeof wanted);
        **found = (struct keyed_item){.key = copy_text(key), .value = allocate(1, size)};
        keyed->items = grow(keyed->items, &keyed->capacity, keyed->count + 1, sizeof wanted);
        keyed->items[keyed->count++] = **found;
    }
    return (*found)->value;
}

void keyed_sort(struct keyed *keyed)
{
    if (keyed->count)
        qsort(keyed->items, keyed->count, sizeof *keyed->items, by_key);
}

void keyed_free(struct keyed *keyed, void (*release)(void *value))
{
    for (size_t i = 0; i < keyed->count; i++) {
        if (release)
            release(keyed->items[i].value);
        free(keyed->items[i].value);
        free((char *)keyed->items[i].key);
    }
    tdestroy(keyed->tree, free);
    free(keyed->items);
    *keyed = (struct keyed){0};
}
