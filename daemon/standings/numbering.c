#include "standings/numbering.h"

#include <search.h> /* whose struct entry cannot meet a record's in one file */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct numbered {
    const char *text;
    size_t number;
};

static int by_text(const void *a, const void *b)
{
    return strcmp(((const struct numbered *)a)->text, ((const struct numbered *)b)->text);
}

size_t number_of(struct numbering *numbering, const char *text)
{
    const struct numbered wanted = {.text = text, .number = numbering->count};
    struct numbered **found = must_exist(tsearch(&wanted, &numbering->tree, by_text));
    if (*found == &wanted) {
        *found = memcpy(allocate(1, sizeof wanted), &wanted, sizeof wanted);
        numbering->count++;
    }
    return (*found)->number;
}

void numbering_free(struct numbering *numbering)
{
    tdestroy(numbering->tree, free);
    *numbering = (struct numbering){0};
}
