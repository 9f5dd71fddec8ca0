/* Ed25519 keys and signatures. */
#ifndef JINHUA_RECORD_KEY_H
#define JINHUA_RECORD_KEY_H

#include <stdint.h>

#include "base/error.h"

enum { KEY_SIZE = 32, SIGNATURE_SIZE = 64 };

/* A key of small order signs every message at once, and one with y >= p has two spellings. */
bool key_is_weak(const uint8_t key[KEY_SIZE]);

/* Reads a public key in hex, and refuses a weak one. */
bool key_parse(const char *text, size_t length, uint8_t key[KEY_SIZE], struct error *error);

bool signature_is_valid(const uint8_t key[KEY_SIZE], const void *message, size_t length,
                        const uint8_t signature[SIGNATURE_SIZE]);

/* A private key. Several threads may sign with one. */
struct signer;

struct signer *signer_from_seed(const uint8_t seed[KEY_SIZE]);
struct signer *signer_generate(void);
void signer_free(struct signer *signer);

/* PKCS#8 PEM. signer_load gives NULL on failure; signer_save makes a new file of mode 0600. */
struct signer *signer_load(const char *path, struct error *error);
bool signer_save(const struct signer *signer, const char *path, struct error *error);

const uint8_t *signer_key(const struct signer *signer);
void signer_sign(const struct signer *signer, const void *message, size_t length, uint8_t signature[SIGNATURE_SIZE]);

/* Unpredictable bytes, for secrets, salts and tokens. Aborts if the system has none to give. */
void random_bytes(void *bytes, size_t size);

#endif
