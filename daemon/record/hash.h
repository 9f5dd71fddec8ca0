/* SHA-256. */
#ifndef JINHUA_RECORD_HASH_H
#define JINHUA_RECORD_HASH_H

#include <endian.h>
#include <openssl/sha.h>
#include <stdint.h>
#include <string.h>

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

/*
 * The same hash in two steps, for the short texts of which a log has thousands. SHA256_Final would copy each into its
 * own block, and wipe that; and a text that is padded ahead of time is ready when the hash before it is.
 */
enum { HASH_PADDING_MAX = SHA256_CBLOCK + 8 };

/* Pads the text where it lies, as FIPS 180-4 says, and gives its new length. */
static inline size_t sha256_pad(char *text, size_t length)
{
    const uint64_t bits = htobe64(8 * (uint64_t)length);
    size_t padded = (length + HASH_PADDING_MAX) / SHA256_CBLOCK * SHA256_CBLOCK;
    memset(text + length, 0, HASH_PADDING_MAX);
    text[length] = (char)0x80;
    memcpy(text + padded - sizeof bits, &bits, sizeof bits);
    return padded;
}

static inline void sha256_of_padded(const char *text, size_t length, uint8_t hash[HASH_SIZE])
{
    struct hasher hasher;
    hasher_begin(&hasher);
    hasher_add(&hasher, text, length);
    for (size_t i = 0; i < HASH_SIZE / sizeof(uint32_t); i++)
        memcpy(hash + i * sizeof(uint32_t), &(uint32_t){htobe32(hasher.state.h[i])}, sizeof(uint32_t));
}

#endif
