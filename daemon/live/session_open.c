/* Where a session comes from: its terms, the lines that it saved, or its finished record. */
#include <openssl/crypto.h>
#include <stdio.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "live/common.h"
#include "live/convert.h"
#include "live/session.h"
#include "record/chain.h"
#include "record/reader.h"
#include "record/writer.h"
#include "verify/verdict.h"

#define SAVED_FORMAT "jinhua-table/1"

enum { CLOCK_MAX = 7 * 24 * 3600 * 1000 };

static const struct {
    const char *name;
    int64_t standard, least;
} clocks[CLOCK_COUNT] = {
    [CLOCK_JOIN] = {.name = "join_ms", .standard = 60000, .least = 1},
    [CLOCK_TURN] = {.name = "turn_ms", .standard = 30000, .least = 1},
    [CLOCK_CLAIM] = {.name = "claim_ms", .standard = 10000, .least = 1},
    [CLOCK_PAUSE] = {.name = "pause_ms", .standard = 0, .least = 0},
};

static bool read_clocks(struct session *session, const struct json_value *object, struct error *error)
{
    for (int clock = 0; clock < CLOCK_COUNT; clock++) {
        session->clocks[clock] = clocks[clock].standard;
        if (json_member(object, clocks[clock].name) &&
            !json_get_integer(object, clocks[clock].name, clocks[clock].least, CLOCK_MAX, &session->clocks[clock],
                              error))
            return false;
    }
    return true;
}

static bool read_header(const struct venue *venue, const struct json_value *terms, const uint8_t commit[HASH_SIZE],
                        int64_t now, struct header *header, struct error *error)
{
    static const char *const own[] = {"type", "table", "join_ms", "turn_ms", "claim_ms", "pause_ms", NULL};
    const char *id = NULL;
    if (!json_get_text(terms, "table", &id, error))
        return false;
    struct instant started = {.seconds = now / 1000, .nanoseconds = (int32_t)(now % 1000 * 1000000)};
    struct instant_text started_text = instant_format(started);
    struct hex key_text = hex_of(signer_key(venue->signer), KEY_SIZE), commit_text = hex_of(commit, HASH_SIZE);
    struct json_value host[] = {borrowed_text("name", venue->name), borrowed_text("key", key_text.text),
                                borrowed_text("commit", commit_text.text)};
    struct json_value whole = {.type = JSON_OBJECT};
    borrowed_add(&whole, borrowed_text("format", RECORD_FORMAT));
    borrowed_add(&whole, borrowed_text("id", id));
    borrowed_add(&whole, borrowed_text("started", started_text.text));
    borrowed_add(&whole, (struct json_value){
                             .type = JSON_OBJECT, .name = (char *)"host", .items = host, .count = COUNT_OF(host)});
    borrowed_add_all_but(&whole, terms, own);
    bool is_read = header_from_json(&whole, header, error);
    borrowed_free(&whole);
    return is_read;
}

static void begin(struct session *session, const struct header *header, const uint8_t secret[SECRET_SIZE])
{
    host_open(&session->host, header, secret, session->venue->signer);
    session->host.pauses = session->clocks[CLOCK_PAUSE] > 0;
    session->is_open = true;
    session->deadline = NO_DEADLINE;
}

bool session_open(struct session *session, const struct json_value *terms, int64_t now, struct error *error)
{
    static const char *const members[] = {"type",    "table",   "event",   "note",     "hands",    "rules",
                                          "players", "join_ms", "turn_ms", "claim_ms", "pause_ms", NULL};
    uint8_t secret[SECRET_SIZE], commit[HASH_SIZE];
    random_bytes(secret, SECRET_SIZE);
    sha256(secret, SECRET_SIZE, commit);
    struct header header;
    if (!json_check_members(terms, members, error) || !read_clocks(session, terms, error) ||
        !read_header(session->venue, terms, commit, now, &header, error))
        return false;
    begin(session, &header, secret);
    OPENSSL_cleanse(secret, SECRET_SIZE);
    session_go_on(session, now);
    return true;
}

bool session_has_same_terms(const struct session *session, const struct session *other)
{
    const struct header *own = &session->host.record.header;
    struct header header = other->host.record.header;
    memcpy(header.started, own->started, sizeof header.started);
    header.parties[PARTY_HOST] = own->parties[PARTY_HOST];
    return headers_match(&header, own) && memcmp(session->clocks, other->clocks, sizeof session->clocks) == 0;
}

static void put_first_line(struct json_writer *json, const struct session *session)
{
    json_open_object(json, NULL);
    json_put_text(json, "format", SAVED_FORMAT);
    json_put_hex(json, "secret", session->host.secret, SECRET_SIZE);
    for (int clock = 0; clock < CLOCK_COUNT; clock++)
        json_put_integer(json, clocks[clock].name, session->clocks[clock]);
    json_put_header(json, "header", &session->host.record.header);
    json_close_object(json);
}

bool session_is_saved(const struct session *session)
{
    return session->saved_lines > session->host.record.entry_count;
}

void session_save(struct session *session, const char *prefix, struct buffer *out)
{
    for (; !session_is_saved(session); session->saved_lines++) {
        buffer_add_text(out, prefix);
        struct json_writer json = json_begin(out);
        if (session->saved_lines == 0)
            put_first_line(&json, session);
        else
            json_put_entry(&json, NULL, &session->host.record.entries[session->saved_lines - 1], FORM_FULL);
        json_finish(&json);
        buffer_add_text(out, "\n");
    }
}

static bool restore_first_line(struct session *session, const struct json_value *line, struct error *error)
{
    const char *format = json_member_text(line, "format");
    if (!format || strcmp(format, SAVED_FORMAT) != 0)
        return fail(error, "this is not a saved table in the format %s", SAVED_FORMAT);
    uint8_t secret[SECRET_SIZE];
    struct header header;
    if (!json_get_hex(line, "secret", secret, SECRET_SIZE, error) || !read_clocks(session, line, error) ||
        !header_from_json(json_member(line, "header"), &header, error))
        return false;
    if (header.form != FORM_FULL || !secret_matches(secret, header.parties[PARTY_HOST].commit))
        return fail(error, "the secret does not match the commit in the header");
    begin(session, &header, secret);
    return true;
}

bool session_restore(struct session *session, const char *line, size_t length, struct error *error)
{
    session->saved_lines++;
    if (session->is_open) {
        struct entry entry;
        if (!entry_parse(line, length, &entry, error))
            return false;
        return host_restore(&session->host, &entry, error);
    }
    struct json_value *value = json_parse(line, length, error);
    bool is_restored = value && restore_first_line(session, value, error);
    json_free(value);
    return is_restored;
}

/* The last signatures vouch for all before them, and checking only those keeps a restart quick. */
static bool is_authentic(const struct session *session)
{
    struct record record = {0};
    struct verdict verdict = {0};
    session_record(session, &record);
    verify_record(&record, NULL, &verdict);
    bool authentic = verdict.status != STATUS_UNAUTHENTIC;
    verdict_free(&verdict);
    record_free(&record);
    return authentic;
}

static void count_as_sent(struct session *session)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        session->outboxes[seat].from = session->host.record.entry_count;
}

bool session_resume(struct session *session, int64_t now, struct error *error)
{
    if (!session->is_open)
        return fail(error, "this is not a saved table in the format %s", SAVED_FORMAT);
    if (memcmp(session->host.record.header.parties[PARTY_HOST].key, signer_key(session->venue->signer), KEY_SIZE) != 0)
        return fail(error, "the game was begun with another host key");
    if (!is_authentic(session))
        return fail(error, "the saved entries do not match their signatures");
    count_as_sent(session);
    session_go_on(session, now);
    return true;
}

bool session_reopen(struct session *session, const struct record *record, struct error *error)
{
    const uint8_t *secret = record_secret(record, PARTY_HOST);
    if (!secret)
        return fail(error, "the game's record has no end");
    begin(session, &record->header, secret);
    for (size_t i = 0; i < record->entry_count; i++)
        if (!host_restore(&session->host, &record->entries[i], error))
            return false;
    session->saved_lines = record->entry_count + 1;
    count_as_sent(session);
    return true;
}
