/*
 * Linked in place of Ed25519 by the harnesses that sign what they make. A signature is a hash of the key and the
 * message, which a fuzzer can no more forge than a real one. The other harnesses check real signatures.
 */
#include <openssl/crypto.h>
#include <string.h>

#include "fuzz.h"

void quick_sign(const struct signer *signer, const void *message, size_t length,
                uint8_t signature[SIGNATURE_SIZE]) __asm__("__wrap_signer_sign");
bool quick_is_valid(const uint8_t key[KEY_SIZE], const void *message, size_t length,
                    const uint8_t signature[SIGNATURE_SIZE]) __asm__("__wrap_signature_is_valid");

static void stand_in(const uint8_t key[KEY_SIZE], const void *message, size_t length, uint8_t signature[SIGNATURE_SIZE])
{
    memcpy(signature, key, KEY_SIZE);
    sha256(message, length, signature + KEY_SIZE);
    sha256(signature, SIGNATURE_SIZE, signature);
}

void quick_sign(const struct signer *signer, const void *message, size_t length, uint8_t signature[SIGNATURE_SIZE])
{
    stand_in(signer_key(signer), message, length, signature);
}

/* From memcmp, libFuzzer would learn the right bytes. */
bool quick_is_valid(const uint8_t key[KEY_SIZE], const void *message, size_t length,
                    const uint8_t signature[SIGNATURE_SIZE])
{
    uint8_t expected[SIGNATURE_SIZE];
    stand_in(key, message, length, expected);
    return CRYPTO_memcmp(expected, signature, SIGNATURE_SIZE) == 0;
}
