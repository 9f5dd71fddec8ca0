/* The hosts whose signature the caller trusts. Zero is nobody. */
#ifndef JINHUA_VERIFY_TRUST_H
#define JINHUA_VERIFY_TRUST_H

#include "record/key.h"

struct trust {
    uint8_t (*keys)[KEY_SIZE];
    size_t count, capacity;
};

void trust_add(struct trust *trust, const uint8_t key[KEY_SIZE]);

/* Adds keys in hex, separated by commas or white space. */
bool trust_add_text(struct trust *trust, const char *text, struct error *error);

/* A NULL trust has nobody. */
bool trust_has(const struct trust *trust, const uint8_t key[KEY_SIZE]);
void trust_free(struct trust *trust);

#endif
