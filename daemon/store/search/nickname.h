/*
 * A name as someone would type it from memory. Folding is ICU's: case and width go, traditional characters become
 * simplified ones, and only letters and digits stay, so "🀄Ｌucky 貓 " is "lucky猫". A name with none keeps its symbols.
 */
#ifndef JINHUA_STORE_SEARCH_NICKNAME_H
#define JINHUA_STORE_SEARCH_NICKNAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NICKNAME_MAX = 256 };

struct nickname {
    int32_t characters[NICKNAME_MAX]; /* any more are left off */
    size_t count;
};

void nickname_fold(const char *name, struct nickname *nickname);

/* An empty beginning is that of an empty nickname only. */
bool nickname_begins_with(const struct nickname *nickname, const struct nickname *beginning);

#endif
