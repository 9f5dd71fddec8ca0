/* SHA-256. */
#ifndef JINHUA_RECORD_HASH_H
#define JINHUA_RECORD_HASH_H

#include <openssl/sha.h>
#include <stddef.h>
#include <stdint.h>

enum { HASH_SIZE = 32 };

/* OpenSSL's direct calls, unlike EVP, need no allocation or look-up, which would cost more than hashing a line. */
struct hasher {
    SHA256_CTX state;
};

static inline void hasher_begin(struct hasher *hasher)
{
    SHA256_Init(&hasher->state);
}

static inline void hasher_add(struct hasher *hasher, const void *bytes, size_t length)
{
    SHA256_Update(&hasher->state, bytes, length);
}

static inline void hasher_finish(struct hasher *hasher, uint8_t hash[HASH_SIZE])
{
    SHA256_Final(hash, &hasher->state);
}

static inline void sha256(const void *bytes, size_t length, uint8_t hash[HASH_SIZE])
{
    struct hasher hasher;
    hasher_begin(&hasher);
    hasher_add(&hasher, bytes, length);
    hasher_finish(&hasher, hash);
}

#endif
