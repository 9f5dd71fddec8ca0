#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *must_exist(void *allocated)
{
    if (!allocated) {
        fputs("jinhua: out of memory\n", stderr);
        abort();
    }
    return allocated;
}

void *allocate(size_t count, size_t size)
{
    return must_exist(calloc(count ? count : 1, size));
}

void *grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    size_t ample = *capacity ? *capacity * 2 : 8;
    *capacity = ample > needed ? ample : needed;
    return must_exist(reallocarray(items, *capacity, size));
}

char *copy_bytes(const void *bytes, size_t length)
{
    char *copy = must_exist(malloc(length + 1));
    if (length)
        memcpy(copy, bytes, length);
    copy[length] = '\0';
    return copy;
}

char *copy_text(const char *text)
{
    return copy_bytes(text, strlen(text));
}
