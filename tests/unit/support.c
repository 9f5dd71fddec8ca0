#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "record/source.h"

void rows_load(struct rows *rows, const char *name)
{
    *rows = (struct rows){0};
    char path[128];
    snprintf(path, sizeof path, "tests/vectors/%s.jsonl.zst", name);
    struct error error = {0};
    struct source *source = source_new();
    ck_assert_msg(source_open_file(source, path, &error), "%s", error.text);
    enum source_status status = SOURCE_MORE;
    while (status == SOURCE_MORE)
        status = source_read(source, &rows->text, 1 << 20, &error);
    ck_assert_int_eq(status, SOURCE_END);
    source_free(source);
    char *rest = NULL;
    for (char *line = strtok_r(rows->text.data, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        rows->lines = grow(rows->lines, &rows->capacity, rows->count + 1, sizeof *rows->lines);
        rows->lines[rows->count++] = line;
    }
    ck_assert_uint_gt(rows->count, 0);
}

void rows_free(struct rows *rows)
{
    buffer_free(&rows->text);
    free(rows->lines);
}

struct json_value *must_parse(const char *text)
{
    struct error error = {0};
    struct json_value *value = json_parse(text, strlen(text), &error);
    ck_assert_msg(value, "%s", error.text);
    return must_exist(value);
}

struct signer *test_signer(const char *name)
{
    char text[64];
    uint8_t seed[HASH_SIZE];
    sha256(text, (size_t)snprintf(text, sizeof text, "test key %s", name), seed);
    return signer_from_seed(seed);
}

void trust_test_host(struct trust *trust)
{
    struct signer *host = test_signer("host");
    trust_add(trust, signer_key(host));
    signer_free(host);
}

size_t record_signature_count(const struct record *record)
{
    size_t count = 0;
    for (size_t i = 0; i < record->entry_count; i++)
        count += record->entries[i].is_signed;
    return count;
}

int tiles_total(const struct tiles *tiles)
{
    int total = 0;
    for (int tile = 0; tile < KIND_COUNT; tile++)
        total += tiles_count(tiles, tile);
    return total;
}
