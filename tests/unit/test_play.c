/* The hash of a game's play. It is stored, so it must never change. */
#include "base/file.h"
#include "base/hex.h"
#include "record/play.h"
#include "record/reader.h"
#include "support.h"

enum { FIRST_DRAW = 4, FIRST_DISCARD = 3 };

static const char example_hash[] = "c32f1ba609fbd18f9c40cf04b6e7a8ec2f4f075c338568e6acf2f393a7b6ce9d";

static struct record example;

static void read_example(void)
{
    struct buffer text = {0};
    struct error error = {0};
    ck_assert(file_read("schema/example-host-signed.json", 1 << 20, &text, &error));
    struct json_value *value = must_parse(text.data);
    ck_assert(record_from_json(value, &example, &error));
    json_free(value);
    buffer_free(&text);
}

static bool has_example_hash(void)
{
    uint8_t hash[HASH_SIZE];
    ck_assert(play_hash(&example, hash));
    return strcmp(hex_of(hash, HASH_SIZE).text, example_hash) == 0;
}

START_TEST(a_timeout_is_the_same_play_and_another_tile_is_not)
{
    read_example();
    ck_assert(has_example_hash());
    example.entries[FIRST_DISCARD].move.act = ACT_TIMEOUT;
    ck_assert(has_example_hash());
    example.entries[FIRST_DRAW].move.tile ^= 1;
    ck_assert(!has_example_hash());
    record_free(&example);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_timeout_is_the_same_play_and_another_tile_is_not);
}
