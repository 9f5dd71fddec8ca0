#include "record/key.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <pthread.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/hex.h"
#include "base/memory.h"
#include "base/text.h"

/* OpenSSL reads and writes the key's file, and libsodium signs. Ed25519 is deterministic, so both would sign alike. */
struct signer {
    EVP_PKEY *private_key;
    uint8_t secret[crypto_sign_SECRETKEYBYTES];
    uint8_t key[KEY_SIZE];
};

bool key_is_weak(const uint8_t key[KEY_SIZE])
{
    /* The y coordinates of small order below p - 1, lowest byte first. */
    static const char *const small_order[] = {
        "0000000000000000000000000000000000000000000000000000000000000000",
        "0100000000000000000000000000000000000000000000000000000000000000",
        "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
        "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
    };
    static const char above_lowest_byte_of_p[] = "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f";
    enum { LOWEST_BYTE_OF_P = 0xED };
    uint8_t y[KEY_SIZE];
    memcpy(y, key, KEY_SIZE);
    y[KEY_SIZE - 1] &= 0x7F;
    struct hex hex = hex_of(y, KEY_SIZE);
    for (size_t i = 0; i < COUNT_OF(small_order); i++)
        if (strcmp(hex.text, small_order[i]) == 0)
            return true;
    return y[0] >= LOWEST_BYTE_OF_P - 1 && strcmp(hex.text + 2, above_lowest_byte_of_p) == 0;
}

bool key_parse(const char *text, size_t length, uint8_t key[KEY_SIZE], struct error *error)
{
    if (!hex_read(text, length, key, KEY_SIZE, error))
        return false;
    return !key_is_weak(key) || fail(error, "this is a weak key, for which anyone can sign");
}

/* These calls fail only without memory or a working OpenSSL. Going on would accuse an honest record. */
static void must_succeed(int result)
{
    if (result != 1) {
        ERR_print_errors_fp(stderr);
        abort();
    }
}

static pthread_once_t sodium_once = PTHREAD_ONCE_INIT;
static bool sodium_is_strict;

/*
 * libsodium's development branch verifies with the cofactor, and so accepts signatures that OpenSSL refuses. This is
 * one, of the empty message: its key is the base point, and its R is the base point plus a point of order 8.
 */
static void start_sodium(void)
{
    static const char key_then_signature[] = "5866666666666666666666666666666666666666666666666666666666666666"
                                             "98519eadf35b995233b51b5cd23e9cc5a28b639b5a4af0ec903cb960d81b7819"
                                             "fd13cd52ad7f2d0665cf991059cd7a5d7b48c5cb5794f9ac3fbe47f7cf629001";
    uint8_t probe[KEY_SIZE + SIGNATURE_SIZE];
    must_succeed(sodium_init() >= 0);
    must_succeed(hex_parse(key_then_signature, strlen(key_then_signature), probe, sizeof probe));
    sodium_is_strict = crypto_sign_verify_detached(probe + KEY_SIZE, probe, 0, probe) != 0;
}

static bool openssl_accepts(const uint8_t key[KEY_SIZE], const void *message, size_t length,
                            const uint8_t signature[SIGNATURE_SIZE])
{
    EVP_PKEY *public_key = must_exist(EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, NULL, key, KEY_SIZE));
    EVP_MD_CTX *context = must_exist(EVP_MD_CTX_new());
    must_succeed(EVP_DigestVerifyInit(context, NULL, NULL, NULL, public_key));
    bool valid = EVP_DigestVerify(context, signature, SIGNATURE_SIZE, message, length) == 1;
    if (!valid)
        ERR_clear_error();
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(public_key);
    return valid;
}

/*
 * OpenSSL defines which signatures hold. libsodium is quicker, and stricter, since it also refuses an R of small order.
 * So its yes is final, and its no, which is rare, goes to OpenSSL.
 */
bool signature_is_valid(const uint8_t key[KEY_SIZE], const void *message, size_t length,
                        const uint8_t signature[SIGNATURE_SIZE])
{
    pthread_once(&sodium_once, start_sodium);
    if (sodium_is_strict && crypto_sign_verify_detached(signature, message, length, key) == 0)
        return true;
    return openssl_accepts(key, message, length, signature);
}

static struct signer *signer_of(EVP_PKEY *private_key)
{
    struct signer *signer = allocate(1, sizeof *signer);
    uint8_t seed[crypto_sign_SEEDBYTES];
    size_t size = sizeof seed;
    signer->private_key = private_key;
    must_succeed(EVP_PKEY_get_raw_private_key(private_key, seed, &size));
    pthread_once(&sodium_once, start_sodium);
    crypto_sign_seed_keypair(signer->key, signer->secret, seed);
    OPENSSL_cleanse(seed, sizeof seed);
    return signer;
}

struct signer *signer_from_seed(const uint8_t seed[KEY_SIZE])
{
    return signer_of(must_exist(EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, seed, KEY_SIZE)));
}

struct signer *signer_generate(void)
{
    return signer_of(must_exist(EVP_PKEY_Q_keygen(NULL, NULL, "ED25519")));
}

void signer_free(struct signer *signer)
{
    if (!signer)
        return;
    EVP_PKEY_free(signer->private_key);
    OPENSSL_cleanse(signer->secret, sizeof signer->secret);
    free(signer);
}

static struct signer *signer_from_pem(const char *pem, size_t length, struct error *error)
{
    BIO *text = must_exist(BIO_new_mem_buf(pem, length > INT32_MAX ? 0 : (int)length));
    /* With a passphrase given, OpenSSL never asks for one on the terminal. */
    EVP_PKEY *private_key = PEM_read_bio_PrivateKey(text, NULL, NULL, "");
    BIO_free(text);
    ERR_clear_error();
    if (private_key && EVP_PKEY_is_a(private_key, "ED25519"))
        return signer_of(private_key);
    EVP_PKEY_free(private_key);
    error_set(error, "expected an Ed25519 private key in PEM with no passphrase, as jinhua keygen writes it");
    return NULL;
}

struct signer *signer_load(const char *path, struct error *error)
{
    enum { PEM_MAX = 16384 };
    struct buffer pem = {0};
    struct signer *signer = NULL;
    if (file_read(path, PEM_MAX, &pem, error) && !(signer = signer_from_pem(buffer_text(&pem), pem.length, error)))
        error_prefix(error, "%s", printable(path).text);
    OPENSSL_cleanse(pem.data, pem.length);
    buffer_free(&pem);
    return signer;
}

bool signer_save(const struct signer *signer, const char *path, struct error *error)
{
    BIO *text = must_exist(BIO_new(BIO_s_secmem()));
    must_succeed(PEM_write_bio_PrivateKey(text, signer->private_key, NULL, NULL, 0, NULL, NULL));
    char *pem = NULL;
    size_t length = (size_t)BIO_get_mem_data(text, &pem);
    bool saved = file_create(path, pem, length, 0600, error);
    BIO_free(text);
    return saved;
}

const uint8_t *signer_key(const struct signer *signer)
{
    return signer->key;
}

void signer_sign(const struct signer *signer, const void *message, size_t length, uint8_t signature[SIGNATURE_SIZE])
{
    crypto_sign_detached(signature, NULL, message, length, signer->secret);
}

void random_bytes(void *bytes, size_t size)
{
    must_succeed(RAND_bytes(bytes, (int)size));
}
