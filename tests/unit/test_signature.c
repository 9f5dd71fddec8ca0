/* The quick check of signatures agrees with OpenSSL, which defines them, where Ed25519's libraries are known to differ.
 */
#include <openssl/evp.h>
#include <sodium.h>
#include <string.h>

#include "base/hex.h"
#include "support.h"

enum { POINT_SIZE = 32, SCALAR_SIZE = 32, TORSION_COUNT = 8, MESSAGES = 24 };

struct crafted {
    uint8_t key[KEY_SIZE], signature[SIGNATURE_SIZE], message[1];
};

static bool openssl_accepts(const struct crafted *made)
{
    EVP_PKEY *key = EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, NULL, made->key, KEY_SIZE);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    ck_assert_int_eq(EVP_DigestVerifyInit(context, NULL, NULL, NULL, key), 1);
    bool accepts = EVP_DigestVerify(context, made->signature, SIGNATURE_SIZE, made->message, sizeof made->message) == 1;
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(key);
    return accepts;
}

/* Gives the answer that both agree on. */
static bool is_valid(const struct crafted *made)
{
    bool valid = signature_is_valid(made->key, made->message, sizeof made->message, made->signature);
    ck_assert_int_eq(valid, openssl_accepts(made));
    return valid;
}

/* `multiple` times the base point, plus `torsion` times a point of order 8. */
static void make_point(uint8_t multiple, int torsion, uint8_t point[POINT_SIZE])
{
    static const char order_8[] = "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a";
    const uint8_t scalar[SCALAR_SIZE] = {multiple};
    const uint8_t identity[POINT_SIZE] = {1};
    uint8_t small[POINT_SIZE];
    ck_assert(hex_parse(order_8, strlen(order_8), small, POINT_SIZE));
    memcpy(point, identity, POINT_SIZE);
    if (multiple)
        ck_assert_int_eq(crypto_scalarmult_ed25519_base_noclamp(point, scalar), 0);
    for (int i = 0; i < torsion; i++)
        ck_assert_int_eq(crypto_core_ed25519_add(point, point, small), 0);
}

/* S = nonce + H(R, key, message) × secret, as if neither point had torsion. */
static void finish_signature(struct crafted *made, uint8_t secret, uint8_t nonce)
{
    uint8_t text[POINT_SIZE + KEY_SIZE + sizeof made->message];
    memcpy(text, made->signature, POINT_SIZE);
    memcpy(text + POINT_SIZE, made->key, KEY_SIZE);
    memcpy(text + POINT_SIZE + KEY_SIZE, made->message, sizeof made->message);
    uint8_t hash[crypto_hash_sha512_BYTES];
    uint8_t challenge[SCALAR_SIZE];
    uint8_t product[SCALAR_SIZE];
    crypto_hash_sha512(hash, text, sizeof text);
    crypto_core_ed25519_scalar_reduce(challenge, hash);
    crypto_core_ed25519_scalar_mul(product, challenge, (const uint8_t[SCALAR_SIZE]){secret});
    crypto_core_ed25519_scalar_add(made->signature + POINT_SIZE, product, (const uint8_t[SCALAR_SIZE]){nonce});
}

static struct crafted craft(int key_torsion, uint8_t nonce, int nonce_torsion, uint8_t message)
{
    enum { SECRET = 3 };
    struct crafted made = {.message = {message}};
    make_point(SECRET, key_torsion, made.key);
    make_point(nonce, nonce_torsion, made.signature);
    finish_signature(&made, SECRET, nonce);
    return made;
}

/* Without the cofactor, a signature holds only where the two torsions cancel. With it, all of these would. */
START_TEST(torsion_must_cancel)
{
    for (uint8_t nonce = 0; nonce < 2; nonce++) {
        for (int message = 0; message < MESSAGES; message++) {
            struct crafted made = craft(_i, nonce, message % TORSION_COUNT, (uint8_t)message);
            bool valid = is_valid(&made);
            if (_i == 0)
                ck_assert_int_eq(valid, message % TORSION_COUNT == 0);
        }
    }
}

START_TEST(an_r_of_small_order_holds_though_libsodium_refuses_it)
{
    struct crafted made = craft(0, 0, 0, 0);
    ck_assert_int_ne(crypto_sign_verify_detached(made.signature, made.message, sizeof made.message, made.key), 0);
    ck_assert(is_valid(&made));
}

START_TEST(a_signature_has_one_spelling)
{
    static const char order[] = "edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010";
    uint8_t group_order[SCALAR_SIZE];
    ck_assert(hex_parse(order, strlen(order), group_order, SCALAR_SIZE));
    struct crafted made = craft(0, 5, 0, 0);
    ck_assert(is_valid(&made));
    sodium_add(made.signature + POINT_SIZE, group_order, SCALAR_SIZE);
    ck_assert(!is_valid(&made));

    /* The identity again, with y = p + 1, and with the sign of x = 0 set. */
    static const char *const identities[] = {"eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
                                             "0100000000000000000000000000000000000000000000000000000000000080"};
    for (size_t i = 0; i < COUNT_OF(identities); i++) {
        ck_assert(hex_parse(identities[i], strlen(identities[i]), made.signature, POINT_SIZE));
        finish_signature(&made, 3, 0);
        ck_assert(!is_valid(&made));
    }
}

START_TEST(any_changed_bit_fails)
{
    for (size_t bit = 0; bit < 8 * sizeof(struct crafted); bit++) {
        struct crafted made = craft(0, 5, 0, 0);
        ((uint8_t *)&made)[bit / 8] ^= 1 << bit % 8;
        ck_assert(!is_valid(&made));
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, torsion_must_cancel, 0, TORSION_COUNT);
    tcase_add_test(tests, an_r_of_small_order_holds_though_libsodium_refuses_it);
    tcase_add_test(tests, a_signature_has_one_spelling);
    tcase_add_test(tests, any_changed_bit_fails);
}
