/* Keys and signatures, and the weak keys that OpenSSL would accept. */
#include <string.h>

#include "base/hex.h"
#include "support.h"

static const char *const weak[] = {
    "0000000000000000000000000000000000000000000000000000000000000000",
    "0100000000000000000000000000000000000000000000000000000000000000",
    "ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
    "edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
    "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
    "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
    "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
};

START_TEST(refuses_weak_keys_with_either_sign)
{
    uint8_t key[KEY_SIZE];
    struct error error = {0};
    ck_assert(!key_parse(weak[_i], strlen(weak[_i]), key, &error));
    ck_assert_ptr_nonnull(strstr(error.text, "weak key"));
    key[KEY_SIZE - 1] |= 0x80;
    ck_assert(key_is_weak(key));
    key[1] ^= 1;
    ck_assert(!key_is_weak(key));
}

START_TEST(a_signature_holds_for_its_own_message_and_key_only)
{
    struct signer *signer = signer_generate();
    struct signer *other = test_signer("host");
    uint8_t signature[SIGNATURE_SIZE];
    signer_sign(signer, "east", 4, signature);
    ck_assert(signature_is_valid(signer_key(signer), "east", 4, signature));
    ck_assert(!signature_is_valid(signer_key(signer), "west", 4, signature));
    ck_assert(!signature_is_valid(signer_key(other), "east", 4, signature));
    signer_free(signer);
    signer_free(other);
}

START_TEST(hex_takes_digits_and_nothing_else)
{
    for (int character = 1; character < 256; character++) {
        char text[2 * KEY_SIZE + 2];
        uint8_t bytes[KEY_SIZE + 1];
        memset(text, '0', sizeof text);
        text[(size_t)character % sizeof text] = (char)character;
        ck_assert_int_eq(hex_parse(text, sizeof text, bytes, sizeof bytes),
                         !!strchr("0123456789abcdefABCDEF", character));
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, refuses_weak_keys_with_either_sign, 0, COUNT_OF(weak));
    tcase_add_test(tests, a_signature_holds_for_its_own_message_and_key_only);
    tcase_add_test(tests, hex_takes_digits_and_nothing_else);
}
