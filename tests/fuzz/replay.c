/* A harness as a Check program: it tries its seeds and the inputs in found/. $JINHUA_CORPUS gets a copy of the seeds.
 */
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "fuzz.h"

static int seed_count;

/* From a block of exactly its size, so that ASan sees any read past the end. */
static void try_input(const void *data, size_t size)
{
    char *exact = must_exist(malloc(size ? size : 1));
    memcpy(exact, data, size);
    fuzz_one(exact, size);
    free(exact);
}

void add_seed(const void *data, size_t size)
{
    seed_count++;
    const char *corpus = getenv("JINHUA_CORPUS");
    if (corpus) {
        struct buffer path = {0};
        struct error error = {0};
        buffer_printf(&path, "%s/seed-%d", corpus, seed_count);
        ck_assert_msg(file_replace(path.data, data, size, 0644, &error), "%s", error.text);
        buffer_free(&path);
    }
    try_input(data, size);
}

START_TEST(seeds_keep_the_invariants)
{
    fuzz_seeds();
    ck_assert_int_gt(seed_count, 0);
}
END_TEST

START_TEST(inputs_that_found_faults_keep_the_invariants)
{
    char pattern[128];
    snprintf(pattern, sizeof pattern, "tests/fuzz/found/%s-*", program_invocation_short_name + strlen("fuzz_"));
    glob_t found = {0};
    int outcome = glob(pattern, GLOB_ERR, NULL, &found);
    ck_assert(outcome == 0 || outcome == GLOB_NOMATCH);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct buffer input = {0};
        struct error error = {0};
        ck_assert_msg(file_read(found.gl_pathv[i], 1 << 20, &input, &error), "%s", error.text);
        try_input(buffer_text(&input), input.length);
        buffer_free(&input);
    }
    globfree(&found);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, seeds_keep_the_invariants);
    tcase_add_test(tests, inputs_that_found_faults_keep_the_invariants);
}
