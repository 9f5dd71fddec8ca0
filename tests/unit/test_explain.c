/* The timeline and the replay steps of every game in the vectors, in every language. */
#include <string.h>

#include "record/reader.h"
#include "render/explain.h"
#include "render/overview.h"
#include "render/steps.h"
#include "support.h"
#include "words/language.h"

static size_t occurrences(const struct buffer *text, const char *part)
{
    size_t count = 0;
    const char *end = buffer_text(text) + text->length;
    for (const char *at = buffer_text(text); (at = memmem(at, (size_t)(end - at), part, strlen(part))); at++)
        count++;
    return count;
}

static void check_timeline(const struct record *record, const struct verdict *verdict, const struct wording *wording)
{
    bool is_replayed = verdict->status != STATUS_UNAUTHENTIC;
    struct buffer whole = {0};
    struct buffer last = {0};
    say_overview(&whole, wording, record, verdict);
    say_timeline(&whole, wording, record, verdict, 0);
    ck_assert(utf8_is_valid(whole.data, whole.length));
    ck_assert_uint_eq(occurrences(&whole, "    ! "), is_replayed ? verdict->finding_count : 0);
    ck_assert_uint_eq(occurrences(&whole, "\n====="), verdict->hand_count);

    say_timeline(&last, wording, record, verdict, (int)verdict->hand_count);
    ck_assert(!last.length || occurrences(&whole, last.data) == 1);
    buffer_free(&whole);
    buffer_free(&last);
}

static void check_steps(const struct record *record, const struct verdict *verdict)
{
    struct buffer text = {0};
    struct json_writer json = json_begin(&text);
    json_open_object(&json, NULL);
    json_put_replay_members(&json, record, verdict);
    json_close_object(&json);
    json_finish(&json);
    ck_assert_uint_eq(occurrences(&text, "\"move\":"), verdict->status == STATUS_UNAUTHENTIC ? 0 : record->entry_count);
    ck_assert_uint_eq(occurrences(&text, "\"dice\":"), verdict->wall_checked ? verdict->hand_count : 0);
    buffer_free(&text);
}

START_TEST(every_entry_hand_and_finding_is_shown)
{
    struct rows games = {0};
    struct verdict verdict = {0};
    rows_load(&games, "games");
    for (size_t i = 0; i < games.count; i++) {
        struct record record = {0};
        struct error error = {0};
        ck_assert_msg(record_parse(games.lines[i], strlen(games.lines[i]), &record, &error), "%s", error.text);
        verify_record(&record, NULL, &verdict);
        check_timeline(&record, &verdict, &wordings[i % LANGUAGE_COUNT]);
        check_steps(&record, &verdict);
        record_free(&record);
    }
    verdict_free(&verdict);
    rows_free(&games);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_entry_hand_and_finding_is_shown);
}
