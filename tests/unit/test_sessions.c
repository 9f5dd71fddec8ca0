/* The lines of `jinhua host`, its clocks and its journal, with no process and no disk. */
#include <stdlib.h>
#include <string.h>

#include "host/journal.h"
#include "library/public.h"
#include "rig.h"

static const int64_t start = INT64_C(1800000000000);

struct fixture {
    struct rig rig; /* for its keys and seats */
    struct sessions sessions;
    struct buffer journal;
};

static struct sessions new_sessions(const struct rig *rig)
{
    return (struct sessions){.venue = {rig->keys[PARTY_HOST]->signer, "Test host"}};
}

static void commit(struct fixture *fixture)
{
    struct sessions *sessions = &fixture->sessions;
    if (fixture->journal.length == 0)
        journal_rewrite(sessions);
    else if (sessions->journal.length)
        journal_commit(sessions);
    buffer_add(&fixture->journal, sessions->journal.data, sessions->journal.length);
    buffer_clear(&sessions->journal);
}

/* Gives the replies to one line. */
__attribute__((format(printf, 2, 3))) static const char *ask(struct fixture *fixture, const char *format, ...)
{
    struct buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&line, format, arguments);
    va_end(arguments);
    buffer_clear(&fixture->sessions.replies);
    sessions_handle(&fixture->sessions, line.data, line.length, start);
    buffer_free(&line);
    commit(fixture);
    return buffer_text(&fixture->sessions.replies);
}

static const char *ask_to_open(struct fixture *fixture, const char *id, const char *terms)
{
    return ask(fixture, "{\"type\":\"open\",\"table\":\"%s\",%s,\"players\":[%s,%s]}", id, terms,
               jinhua_seat_offer(fixture->rig.seats[0]), jinhua_seat_offer(fixture->rig.seats[1]));
}

static void set_up(struct fixture *fixture)
{
    *fixture = (struct fixture){0};
    rig_open(&fixture->rig, 1, 1);
    fixture->sessions = new_sessions(&fixture->rig);
    commit(fixture);
}

static void tear_down(struct fixture *fixture)
{
    sessions_free(&fixture->sessions);
    buffer_free(&fixture->journal);
    rig_close(&fixture->rig);
}

static void join(struct fixture *fixture, int seat)
{
    struct rig *rig = &fixture->rig;
    const char *format = "{\"type\":\"message\",\"table\":\"t\",\"seat\":%d,\"message\":%s}";
    const char *reply = ask(fixture, format, seat, jinhua_seat_sync(rig->seats[seat]));
    char *message = copy_text(strstr(reply, "{\"from\""));
    *strrchr(message, '}') = '\0';
    ck_assert(jinhua_seat_receive(rig->seats[seat], message, NULL, NULL));
    ask(fixture, format, seat, rig_sign(rig, seat, rig_find_move(rig, seat, "join")));
    free(message);
}

static void open_and_join(struct fixture *fixture)
{
    ask_to_open(fixture, "t", "\"hands\":1,\"turn_ms\":5000,\"claim_ms\":2000");
    join(fixture, 0);
    join(fixture, 1);
}

static size_t log_length(const struct sessions *sessions)
{
    const struct hosted_session *hosted = sessions_find(sessions, "t");
    return hosted ? hosted->session.host.record.entry_count : 0;
}

static const struct {
    const char *line, *code, *reason;
} bad_lines[] = {
    {"nonsense", "malformed", "JSON"},
    {"[]", "malformed", "object"},
    {"{\"type\":\"\xff\"}", "malformed", "UTF-8"},
    {"{\"type\":\"deal\"}", "malformed", "expected open, message, timeout, abort, ack or status"},
    {"{\"type\":\"abort\"}", "malformed", "table"},
    {"{\"type\":\"abort\",\"table\":\"t\",\"why\":1}", "malformed", "why"},
    {"{\"type\":\"abort\",\"table\":\"other\"}", "no_table", "no table"},
    {"{\"type\":\"message\",\"table\":\"other\",\"seat\":0,\"message\":{}}", "no_table", "no table"},
    {"{\"type\":\"message\",\"table\":\"t\",\"seat\":2,\"message\":{}}", "malformed", "seat"},
    {"{\"type\":\"timeout\",\"table\":\"t\",\"at\":4}", "stale", "moved on"},
    {"{\"type\":\"open\",\"table\":\"u\",\"hands\":1}", "malformed", "players"},
    {"{\"type\":\"open\",\"table\":\"u\",\"hands\":1,\"started\":\"now\"}", "malformed", "started"},
    {"{\"type\":\"open\",\"table\":\"u\",\"turn_ms\":0}", "malformed", "turn_ms"},
    {"{\"type\":\"open\",\"table\":\"a\\tb\"}", "malformed", "table"},
};

START_TEST(a_bad_line_gets_an_error_and_changes_nothing)
{
    struct fixture fixture;
    set_up(&fixture);
    open_and_join(&fixture);
    size_t journalled = fixture.journal.length;
    struct json_value *reply = must_parse(ask(&fixture, "%s", bad_lines[_i].line));
    ck_assert_str_eq(json_member_text(reply, "code"), bad_lines[_i].code);
    const char *reason = json_member_text(reply, "reason");
    ck_assert_msg(strstr(reason, bad_lines[_i].reason), "%s", reason);
    ck_assert_str_eq(json_member(reply, "line")->text, "6");
    ck_assert_uint_eq(fixture.journal.length, journalled);
    json_free(reply);
    tear_down(&fixture);
}

START_TEST(opening_twice_is_safe)
{
    struct fixture fixture;
    set_up(&fixture);
    char *first = copy_text(ask_to_open(&fixture, "t", "\"hands\":1,\"rules\":{\"base\":2}"));
    ck_assert_str_eq(ask_to_open(&fixture, "t", "\"rules\":{\"base\":2.0},\"hands\":1"), first);
    ck_assert_ptr_nonnull(strstr(ask_to_open(&fixture, "t", "\"hands\":1"), "id_in_use"));
    ck_assert_uint_eq(fixture.sessions.open_count, 1);
    free(first);
    tear_down(&fixture);
}

START_TEST(the_clocks_run_a_game_to_its_end)
{
    struct fixture fixture;
    set_up(&fixture);
    open_and_join(&fixture);
    ask_to_open(&fixture, "unjoined", "\"hands\":1");
    struct sessions *sessions = &fixture.sessions;
    sessions_tick(sessions, start + 4900);
    ck_assert_uint_eq(log_length(sessions), 5);
    ck_assert_int_eq(sessions->wake_at, start + 5000);
    sessions_tick(sessions, start + 5000);
    ck_assert_uint_eq(log_length(sessions), 6);
    ck_assert_int_eq(sessions->wake_at, start + 7000);
    while (sessions->wake_at != NO_DEADLINE)
        sessions_tick(sessions, sessions->wake_at);
    ck_assert_ptr_nonnull(strstr(sessions->replies.data, "{\"type\":\"abandoned\",\"table\":\"unjoined\"}\n"));
    ck_assert_uint_eq(sessions->open_count, 1);
    ck_assert_uint_eq(sessions->finished_count, 1);
    ck_assert_uint_eq(record_signature_count(sessions->finished), PARTY_COUNT);
    tear_down(&fixture);
}

/* The log's length after restoring the journal's first bytes, or -1 if they are refused. */
static int restored_length(const struct fixture *fixture, size_t length)
{
    struct sessions sessions = new_sessions(&fixture->rig);
    bool is_restored = journal_restore(&sessions, fixture->journal.data, length, start, &(struct error){0});
    int entries = is_restored ? (int)log_length(&sessions) : -1;
    sessions_free(&sessions);
    return entries;
}

START_TEST(a_torn_commit_is_dropped_and_damage_is_refused)
{
    struct fixture fixture;
    set_up(&fixture);
    open_and_join(&fixture);
    size_t spoken = fixture.journal.length;
    ask(&fixture, "{\"type\":\"timeout\",\"table\":\"t\",\"at\":5}");
    size_t whole = fixture.journal.length;
    ck_assert_int_eq(restored_length(&fixture, whole), 6);
    for (size_t cut = spoken; cut < whole; cut += 3)
        ck_assert_int_eq(restored_length(&fixture, cut), 5);
    /* So far it is as version 1 wrote it, with no empty commits. */
    fixture.journal.data[strlen("jinhua-journal/")] = '1';
    ck_assert_int_eq(restored_length(&fixture, whole), 6);
    for (size_t at = 0; at < whole; at += at + 80 < whole ? 7 : 1) {
        fixture.journal.data[at] ^= 0x40;
        ck_assert_int_eq(restored_length(&fixture, whole), -1);
        fixture.journal.data[at] ^= 0x40;
    }
    /* Zeros are a block that was never written, unless an empty commit shows that it was. */
    memset(fixture.journal.data + spoken, 0, 20);
    ck_assert_int_eq(restored_length(&fixture, whole), 5);
    memset(fixture.journal.data + whole - 80, 0, 80);
    journal_commit(&fixture.sessions);
    buffer_add(&fixture.journal, fixture.sessions.journal.data, fixture.sessions.journal.length);
    ck_assert_int_eq(restored_length(&fixture, fixture.journal.length), -1);
    tear_down(&fixture);
}

static bool is_repeated(struct fixture *fixture)
{
    commit(fixture);
    struct sessions sessions = new_sessions(&fixture->rig);
    ck_assert(journal_restore(&sessions, fixture->journal.data, fixture->journal.length, start, &(struct error){0}));
    bool is_said = strstr(buffer_text(&sessions.replies), "finished\n") != NULL;
    sessions_free(&sessions);
    return is_said;
}

START_TEST(a_server_that_never_acknowledges_knows_once_it_has_gone_on_for_a_minute)
{
    struct fixture fixture;
    set_up(&fixture);
    bool acknowledges = _i;
    if (acknowledges)
        ask(&fixture, "{\"type\":\"ack\",\"table\":\"earlier\"}");
    open_and_join(&fixture);
    sessions_finish(&fixture.sessions, "t", "finished\n");
    int64_t read_at = start + 10 * NOTICE_PATIENCE_MS;
    notices_heard_from_server(&fixture.sessions, read_at);
    notices_heard_from_server(&fixture.sessions, read_at + NOTICE_PATIENCE_MS - 1);
    ck_assert(is_repeated(&fixture));
    notices_heard_from_server(&fixture.sessions, read_at + NOTICE_PATIENCE_MS);
    ck_assert(is_repeated(&fixture) == acknowledges);
    tear_down(&fixture);
}

START_TEST(the_journal_stays_bounded)
{
    struct fixture fixture;
    set_up(&fixture);
    open_and_join(&fixture);
    while (!journal_is_wasteful(&fixture.sessions)) {
        ask_to_open(&fixture, "brief", "\"hands\":1");
        ask(&fixture, "{\"type\":\"abort\",\"table\":\"brief\"}");
        ck_assert_uint_lt(fixture.journal.length, 2 << 20);
    }
    ck_assert_int_eq(restored_length(&fixture, fixture.journal.length), 5);
    buffer_clear(&fixture.journal);
    commit(&fixture);
    ck_assert_uint_lt(fixture.journal.length, 4096);
    ask(&fixture, "{\"type\":\"timeout\",\"table\":\"t\",\"at\":5}");
    ck_assert_int_eq(restored_length(&fixture, fixture.journal.length), 6);
    tear_down(&fixture);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_bad_line_gets_an_error_and_changes_nothing, 0, COUNT_OF(bad_lines));
    tcase_add_test(tests, opening_twice_is_safe);
    tcase_add_test(tests, the_clocks_run_a_game_to_its_end);
    tcase_add_test(tests, a_torn_commit_is_dropped_and_damage_is_refused);
    tcase_add_loop_test(tests, a_server_that_never_acknowledges_knows_once_it_has_gone_on_for_a_minute, 0, 2);
    tcase_add_test(tests, the_journal_stays_bounded);
}
