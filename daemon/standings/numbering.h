/* Numbers texts from 0, in the order in which they are first seen. */
#ifndef JINHUA_STANDINGS_NUMBERING_H
#define JINHUA_STANDINGS_NUMBERING_H

#include <stddef.h>

/* Zero is an empty one. It does not copy the texts. */
struct numbering {
    void *tree;
    size_t count;
};

size_t number_of(struct numbering *numbering, const char *text);
void numbering_free(struct numbering *numbering);

#endif
