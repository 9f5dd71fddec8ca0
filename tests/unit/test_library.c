/* Verifying, scoring and keys, through the public header. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "rig.h"
#include "simulate/simulation.h"

START_TEST(it_gives_the_vectors_verdicts)
{
    struct buffer packed = {0};
    ck_assert(file_read("tests/vectors/games.jsonl.zst", 64 << 20, &packed, &(struct error){0}));
    bool verified = true;
    char *verdicts = jinhua_verify(packed.data, packed.length, SIMULATED_HOST_KEY, NULL, &verified, NULL);
    ck_assert(verdicts && !verified);
    struct rows expected;
    rows_load(&expected, "verdicts");
    char *rest = verdicts;
    for (size_t i = 0; i < expected.count; i++) {
        struct json_value *found = must_parse(strsep(&rest, "\n")), *wanted = must_parse(expected.lines[i]);
        ck_assert_str_eq(json_member_text(found, "status"), json_member_text(wanted, "status"));
        json_free(found);
        json_free(wanted);
    }
    ck_assert_str_eq(rest, "");
    rows_free(&expected);
    jinhua_free(verdicts);
    buffer_free(&packed);
}

START_TEST(only_a_verified_record_passes)
{
    static const char *const inputs[] = {"", "{", "[1]"};
    bool verified = true;
    char *verdicts = jinhua_verify(inputs[_i], strlen(inputs[_i]), NULL, NULL, &verified, NULL);
    ck_assert(!verified && (!*inputs[_i] || strstr(verdicts, "malformed")));
    jinhua_free(verdicts);
    jinhua_error error;
    verified = true;
    ck_assert(!jinhua_verify("", 0, "12", NULL, &verified, &error) && !verified);
    ck_assert_ptr_nonnull(strstr(error.message, "64"));
}

START_TEST(it_scores_a_hand)
{
    char *answer =
        jinhua_score("{\"wild\":\"9s\",\"hand\":\"123456m55789p23s\",\"win\":\"4s\",\"by\":\"self_draw\"}", NULL, NULL);
    ck_assert_ptr_nonnull(strstr(answer, "\"points\":8"));
    jinhua_free(answer);
    jinhua_error english, chinese;
    ck_assert(!jinhua_score("{}", NULL, &english) && !jinhua_score("{}", "zh-Hant", &chinese));
    ck_assert_str_ne(english.message, chinese.message);
    ck_assert_ptr_null(jinhua_score(NULL, NULL, NULL));
}

START_TEST(a_key_is_saved_once_and_loaded)
{
    char folder[] = "/tmp/jinhua-key-XXXXXX";
    char *path = path_join(mkdtemp(folder), "host.key");
    jinhua_error error;
    ck_assert_ptr_null(jinhua_key_load(path, NULL, &error));
    ck_assert_ptr_nonnull(strstr(error.message, path));
    jinhua_key *key = jinhua_key_generate();
    ck_assert(jinhua_key_save(key, path, NULL, NULL) && !jinhua_key_save(key, path, NULL, NULL));
    jinhua_key *loaded = jinhua_key_load(path, NULL, NULL);
    ck_assert_str_eq(jinhua_key_public(loaded), jinhua_key_public(key));
    jinhua_key_free(key);
    jinhua_key_free(loaded);
    ck_assert(unlink(path) == 0 && rmdir(folder) == 0);
    free(path);
}

START_TEST(misuse_is_an_error_and_no_crash)
{
    struct rig rig;
    rig_open(&rig, 1, 1);
    jinhua_error error;
    ck_assert_ptr_null(jinhua_host_open(&(jinhua_host_settings){0}, "{}", 0, &error));
    ck_assert_str_eq(error.message, "the settings have no key");
    ck_assert_ptr_null(jinhua_host_open(&(jinhua_host_settings){rig.keys[2], "Host"}, "[]", 0, NULL));
    ck_assert_ptr_null(jinhua_host_open(&(jinhua_host_settings){rig.keys[0], "Host"}, rig.terms.data, rig.now, NULL));
    ck_assert_ptr_null(jinhua_seat_open(&(jinhua_seat_settings){rig.keys[0], "two\nlines", "1"}, NULL));
    ck_assert_ptr_null(jinhua_seat_open(&(jinhua_seat_settings){rig.keys[0], "Name", "1", "not hex"}, NULL));
    ck_assert(!jinhua_host_receive(rig.host, 2, "{}", 0, NULL) && !jinhua_host_receive(rig.host, 0, NULL, 0, NULL));
    ck_assert_ptr_null(jinhua_host_message(rig.host, -1, 0));
    ck_assert(!jinhua_seat_receive(rig.seats[0], "{\"from\":0}", NULL, NULL));
    ck_assert_ptr_null(jinhua_seat_play(rig.seats[0], "{\"act\":\"join\",\"seat\":0}", 0, NULL));
    ck_assert_int_eq(jinhua_seat_number(rig.seats[1]), -1);
    rig_finish(&rig);
    ck_assert_int_eq(jinhua_seat_number(rig.seats[1]), 1);
    rig_close(&rig);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, it_gives_the_vectors_verdicts);
    tcase_add_loop_test(tests, only_a_verified_record_passes, 0, 3);
    tcase_add_test(tests, it_scores_a_hand);
    tcase_add_test(tests, a_key_is_saved_once_and_loaded);
    tcase_add_test(tests, misuse_is_an_error_and_no_crash);
}
