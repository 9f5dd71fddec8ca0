#include "verify/trust.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void trust_add(struct trust *trust, const uint8_t key[KEY_SIZE])
{
    if (trust_has(trust, key))
        return;
    trust->keys = grow(trust->keys, &trust->capacity, trust->count + 1, KEY_SIZE);
    memcpy(trust->keys[trust->count++], key, KEY_SIZE);
}

bool trust_add_text(struct trust *trust, const char *text, struct error *error)
{
    static const char separators[] = ", \t\r\n";
    text += strspn(text, separators);
    do {
        size_t length = strcspn(text, separators);
        uint8_t key[KEY_SIZE];
        if (!key_parse(text, length, key, error))
            return false;
        trust_add(trust, key);
        text += length + strspn(text + length, separators);
    } while (*text);
    return true;
}

bool trust_has(const struct trust *trust, const uint8_t key[KEY_SIZE])
{
    for (size_t i = 0; trust && i < trust->count; i++)
        if (memcmp(trust->keys[i], key, KEY_SIZE) == 0)
            return true;
    return false;
}

void trust_free(struct trust *trust)
{
    free(trust->keys);
    *trust = (struct trust){0};
}
