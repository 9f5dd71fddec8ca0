#include "host/journal.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"

#define JOURNAL_FORMAT "jinhua-journal/2"

static const char first_line[] = JOURNAL_FORMAT "\n";
static const char first_line_of_version_1[] = "jinhua-journal/1\n";
static const char acks_line[] = "acks\n";
static const char empty_commit[] = "\te3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855\n";

enum { LEAST_WASTE = 1 << 20, COMMIT_SIZE = sizeof empty_commit - 1, NOTICE_MARK = '!' };

void journal_note_session(struct sessions *sessions, struct hosted_session *hosted)
{
    char prefix[TEXT_MAX + sizeof "\t"];
    snprintf(prefix, sizeof prefix, "%s\t", hosted_id(hosted));
    size_t before = sessions->journal.length;
    session_save(&hosted->session, prefix, &sessions->journal);
    hosted->journal_bytes += sessions->journal.length - before;
    sessions->open_bytes += sessions->journal.length - before;
}

void journal_note_closed(struct sessions *sessions, const struct hosted_session *hosted)
{
    buffer_printf(&sessions->journal, "%s\t\n", hosted_id(hosted));
    sessions->open_bytes -= hosted->journal_bytes;
    sessions->closed_bytes += hosted->journal_bytes;
}

static size_t notice_bytes(const struct notice *notice)
{
    return strlen(notice->id) + strlen(notice->line);
}

void journal_note_notice(struct sessions *sessions, const struct notice *notice)
{
    buffer_printf(&sessions->journal, "%s\t%c%s\n", notice->id, NOTICE_MARK, notice->line);
    sessions->open_bytes += notice_bytes(notice);
}

void journal_note_known(struct sessions *sessions, const struct notice *notice)
{
    buffer_printf(&sessions->journal, "%s\t%c\n", notice->id, NOTICE_MARK);
    sessions->open_bytes -= notice_bytes(notice);
    sessions->closed_bytes += notice_bytes(notice);
}

void journal_note_acks(struct sessions *sessions)
{
    buffer_add_text(&sessions->journal, acks_line);
}

static void add_commit(struct buffer *journal, size_t from)
{
    uint8_t hash[HASH_SIZE];
    sha256(buffer_text(journal) + from, journal->length - from, hash);
    buffer_printf(journal, "\t%s\n", hex_of(hash, HASH_SIZE).text);
}

void journal_commit(struct sessions *sessions)
{
    add_commit(&sessions->journal, 0);
}

void journal_rewrite(struct sessions *sessions)
{
    buffer_clear(&sessions->journal);
    buffer_add_text(&sessions->journal, first_line);
    sessions->open_bytes = sessions->closed_bytes = 0;
    for (size_t i = 0; i < sessions->open_count; i++) {
        sessions->open[i]->journal_bytes = sessions->open[i]->session.saved_lines = 0;
        journal_note_session(sessions, sessions->open[i]);
    }
    if (sessions->notices.expects_acks)
        journal_note_acks(sessions);
    for (size_t i = 0; i < sessions->notices.count; i++)
        journal_note_notice(sessions, &sessions->notices.items[i]);
    add_commit(&sessions->journal, strlen(first_line));
}

/* Waiting until half is waste keeps the cost of rewriting in proportion to the play. */
bool journal_is_wasteful(const struct sessions *sessions)
{
    return sessions->closed_bytes > LEAST_WASTE && sessions->closed_bytes > sessions->open_bytes;
}

static bool restore_saved(struct sessions *sessions, const char *id, const char *saved, size_t length,
                          struct error *error)
{
    struct hosted_session *hosted = sessions_find(sessions, id);
    if (hosted)
        return session_restore(&hosted->session, saved, length, error);
    hosted = hosted_session_new(sessions);
    bool is_restored = session_restore(&hosted->session, saved, length, error);
    if (is_restored && strcmp(id, hosted_id(hosted)) != 0)
        is_restored = fail(error, "another game has this id");
    if (is_restored)
        sessions_add(sessions, hosted);
    else
        hosted_session_free(hosted);
    return is_restored;
}

static bool restore_line(struct sessions *sessions, const char *line, const char *end, struct error *error)
{
    const char *tab = memchr(line, '\t', (size_t)(end - line));
    const char *saved = tab ? tab + 1 : line;
    char *id = copy_bytes(line, tab ? (size_t)(tab - line) : 0);
    bool is_restored = true;
    if (strncmp(line, acks_line, strlen(acks_line)) == 0)
        sessions->notices.expects_acks = true;
    else if (saved == end)
        sessions_close(sessions, id);
    else if (*saved == NOTICE_MARK && saved + 1 == end)
        notices_forget(sessions, id);
    else if (*saved == NOTICE_MARK)
        notices_keep(sessions, id, saved + 1, (size_t)(end - saved - 1));
    else if (!restore_saved(sessions, id, saved, (size_t)(end - saved), error))
        is_restored = fail_at(error, "table %s", printable(id).text);
    free(id);
    return is_restored;
}

/* Each of the lines ends in a line feed. */
static bool restore_lines(struct sessions *sessions, const char *line, const char *end, struct error *error)
{
    for (const char *feed; line < end; line = feed + 1) {
        feed = rawmemchr(line, '\n');
        if (!restore_line(sessions, line, feed, error))
            return false;
    }
    return true;
}

static bool commits_to(const char *lines, const char *commit, const char *commit_end)
{
    uint8_t found[HASH_SIZE], expected[HASH_SIZE];
    sha256(lines, (size_t)(commit - lines), found);
    return hex_parse(commit + 1, (size_t)(commit_end - commit - 1), expected, HASH_SIZE) &&
           memcmp(found, expected, HASH_SIZE) == 0;
}

/* Whether the text ends with a line feed and then a commit's line, but for one byte at most. */
static bool ends_like_a_commit(const char *end)
{
    const char *line = end - COMMIT_SIZE;
    int wrong = (line[-1] != '\n') + (line[0] != '\t') + (end[-1] != '\n');
    for (const char *digit = line + 1; digit < end - 1; digit++)
        wrong += !isxdigit((unsigned char)*digit);
    return wrong <= 1;
}

/*
 * Judges what follows the last commit that holds. A crash leaves the start of a write, or one with zeros for the
 * blocks that never reached the disk. What is no longer than an empty commit cannot hold a move.
 */
static bool was_synced(const char *rest, const char *end)
{
    size_t length = (size_t)(end - rest);
    if (length <= COMMIT_SIZE)
        return false;
    if (memmem(rest, length, empty_commit, COMMIT_SIZE))
        return true;
    return ends_like_a_commit(end) && !memmem(rest, length, "\0\0", 2);
}

/*
 * Going on after damage to a commit that was synced would take back moves that the seats have seen. The first commit is
 * never torn, since a new journal takes the old one's place whole.
 */
static bool restore_commits(struct sessions *sessions, const char *text, const char *end, struct error *error)
{
    const char *first = text + strlen(first_line), *lines = first;
    bool is_damaged = false;
    for (const char *line = first, *feed; (feed = memchr(line, '\n', (size_t)(end - line))); line = feed + 1) {
        if (*line != '\t')
            continue;
        if (!commits_to(lines, line, feed)) {
            is_damaged = feed + 1 < end;
            break;
        }
        if (!restore_lines(sessions, lines, line, error))
            return false;
        lines = feed + 1;
    }
    if (is_damaged || lines == first || was_synced(lines, end))
        return fail(error, "the journal is damaged after byte %zu", (size_t)(lines - text));
    return true;
}

bool journal_restore(struct sessions *sessions, const char *text, size_t length, int64_t now, struct error *error)
{
    size_t size = strlen(first_line);
    if (length < size || (memcmp(text, first_line, size) != 0 && memcmp(text, first_line_of_version_1, size) != 0))
        return fail(error, "this is not a journal in the format %s", JOURNAL_FORMAT);
    if (!restore_commits(sessions, text, text + length, error))
        return false;
    for (size_t i = 0; i < sessions->open_count; i++)
        if (!session_resume(&sessions->open[i]->session, now, error))
            return fail_at(error, "table %s", printable(hosted_id(sessions->open[i])).text);
    sessions_report_status(sessions);
    notices_repeat(sessions);
    for (size_t i = 0; i < sessions->open_count; i++)
        sessions_publish(sessions, sessions->open[i], now);
    return true;
}
