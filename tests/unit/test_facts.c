/* A verdict's facts give the very words that its record does, and damaged ones are refused or harmless. */
#include <string.h>

#include "record/reader.h"
#include "render/verdict.h"
#include "store/facts.h"
#include "store/stored_verdict.h"
#include "support.h"
#include "words/language.h"

static void put_stored(struct buffer *out, const struct stored_verdict *stored, const struct wording *wording)
{
    buffer_clear(out);
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    json_put_stored_verdict_members(&json, stored, wording);
    json_close_object(&json);
    json_finish(&json);
}

static void expect_same_words(const struct record *record, const struct verdict *verdict,
                              const struct stored_verdict *stored)
{
    for (int language = 0; language < LANGUAGE_COUNT; language++) {
        struct buffer fresh = {0};
        struct buffer served = {0};
        struct json_writer json = json_begin(&fresh);
        json_put_verdict(&json, NULL, record, verdict, &wordings[language]);
        json_finish(&json);
        put_stored(&served, stored, &wordings[language]);
        ck_assert_msg(strcmp(served.data, fresh.data) == 0, "%s", record->header.id);
        buffer_free(&fresh);
        buffer_free(&served);
    }
}

/* Under a sanitizer, this shows that no accepted value leads the words out of bounds. */
static void damage(struct buffer *facts, size_t seed)
{
    struct stored_verdict stored = {0};
    struct buffer words = {0};
    struct error error = {0};
    ck_assert(!stored_verdict_read(&stored, facts->data, seed % facts->length, &error));
    for (size_t back = 1; back <= 48; back++) {
        char *byte = &facts->data[facts->length - back];
        char sound = *byte;
        *byte = (char)((seed + back) % 36);
        if (stored_verdict_read(&stored, facts->data, facts->length, &error))
            put_stored(&words, &stored, NULL);
        *byte = sound;
    }
    buffer_free(&words);
    stored_verdict_free(&stored);
}

START_TEST(facts_give_the_same_words_in_every_language)
{
    struct rows rows = {0};
    struct trust trust = {0};
    struct verdict verdict = {0};
    struct stored_verdict stored = {0};
    struct buffer facts = {0};
    uint32_t codes = 0;
    rows_load(&rows, "games");
    trust_test_host(&trust);
    for (size_t i = 0; i < rows.count; i++) {
        struct record record;
        if (!record_parse(rows.lines[i], strlen(rows.lines[i]), &record, &(struct error){0}))
            continue;
        verify_record(&record, &trust, &verdict);
        buffer_clear(&facts);
        facts_pack(&facts, &record.header, &verdict);
        ck_assert_msg(stored_verdict_read(&stored, facts.data, facts.length, &(struct error){0}), "row %zu", i);
        expect_same_words(&record, &verdict, &stored);
        ck_assert(stored_verdict_agrees(&stored, &record.header, &verdict));
        for (size_t j = 0; j < verdict.finding_count; j++)
            codes |= UINT32_C(1) << verdict.findings[j].code;
        verdict.points[0]++;
        ck_assert(!stored_verdict_agrees(&stored, &record.header, &verdict));
        damage(&facts, i);
        record_free(&record);
    }
    for (int code = FINDING_MISSING_SIGNATURE; code <= FINDING_WRONG_LENGTH; code++)
        ck_assert_msg(codes >> code & 1, "no vector has %s", finding_table[code].name);
    buffer_free(&facts);
    stored_verdict_free(&stored);
    verdict_free(&verdict);
    trust_free(&trust);
    rows_free(&rows);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, facts_give_the_same_words_in_every_language);
}
