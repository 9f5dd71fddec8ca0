/* The two-step hash gives what OpenSSL's own padding does. */
#include "record/hash.h"
#include "support.h"

enum { LONGEST = 4 * SHA256_CBLOCK };

START_TEST(padding_in_place_is_right_at_every_length)
{
    for (size_t length = 0; length <= LONGEST; length++) {
        char text[LONGEST + HASH_PADDING_MAX];
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = (char)(i * 37 + length);
        uint8_t expected[HASH_SIZE];
        uint8_t hash[HASH_SIZE];
        sha256(text, length, expected);
        sha256_of_padded(text, sha256_pad(text, length), hash);
        ck_assert_mem_eq(hash, expected, HASH_SIZE);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, padding_in_place_is_right_at_every_length);
}
