#include "host/journal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"

#define JOURNAL_FORMAT "jinhua-journal/1"

static const char first_line[] = JOURNAL_FORMAT "\n";

enum { LEAST_WASTE = 1 << 20 };

void journal_note_game(struct sessions *sessions, struct hosted_game *game)
{
    char prefix[TEXT_MAX + sizeof "\t"];
    snprintf(prefix, sizeof prefix, "%s\t", game->session.host.record.header.id);
    size_t before = sessions->journal.length;
    session_save(&game->session, prefix, &sessions->journal);
    game->journal_bytes += sessions->journal.length - before;
    sessions->open_bytes += sessions->journal.length - before;
}

void journal_note_closed(struct sessions *sessions, const struct hosted_game *game)
{
    buffer_printf(&sessions->journal, "%s\t\n", game->session.host.record.header.id);
    sessions->open_bytes -= game->journal_bytes;
    sessions->closed_bytes += game->journal_bytes;
}

static void add_commit(struct buffer *journal, size_t from)
{
    uint8_t hash[HASH_SIZE];
    sha256(journal->data + from, journal->length - from, hash);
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
    for (size_t i = 0; i < sessions->game_count; i++) {
        sessions->games[i]->journal_bytes = sessions->games[i]->session.saved_lines = 0;
        journal_note_game(sessions, sessions->games[i]);
    }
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
    struct hosted_game *game = sessions_find(sessions, id);
    if (game)
        return session_restore(&game->session, saved, length, error);
    game = hosted_game_new(sessions);
    bool is_restored =
        session_restore(&game->session, saved, length, error) &&
        (strcmp(id, game->session.host.record.header.id) == 0 || fail(error, "another game has this id"));
    if (is_restored)
        sessions_add(sessions, game);
    else
        hosted_game_free(game);
    return is_restored;
}

static bool restore_line(struct sessions *sessions, const char *line, const char *end, struct error *error)
{
    const char *tab = memchr(line, '\t', (size_t)(end - line));
    const char *saved = tab ? tab + 1 : line;
    char *id = copy_bytes(line, tab ? (size_t)(tab - line) : 0);
    bool is_restored = true;
    if (saved == end)
        sessions_close(sessions, id);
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

/*
 * Going on after damage before the last commit would take back moves that the seats have seen. The first commit is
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
    if (is_damaged || lines == first)
        return fail(error, "the journal is damaged after byte %zu", (size_t)(lines - text));
    return true;
}

bool journal_restore(struct sessions *sessions, const char *text, size_t length, int64_t now, struct error *error)
{
    if (length < strlen(first_line) || memcmp(text, first_line, strlen(first_line)) != 0)
        return fail(error, "this is not a journal in the format %s", JOURNAL_FORMAT);
    if (!restore_commits(sessions, text, text + length, error))
        return false;
    for (size_t i = 0; i < sessions->game_count; i++)
        if (!session_resume(&sessions->games[i]->session, now, error))
            return fail_at(error, "table %s", printable(sessions->games[i]->session.host.record.header.id).text);
    sessions_report_status(sessions);
    for (size_t i = 0; i < sessions->game_count; i++)
        sessions_publish(sessions, sessions->games[i], now);
    return true;
}
