#include "library/hall_journal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"

#define JOURNAL_FORMAT "jinhua-journal/1"

static const char first_line[] = JOURNAL_FORMAT "\n";

enum { LEAST_WASTE = 1 << 20 };

void journal_note_table(struct hall *hall, struct hall_table *table)
{
    char prefix[TEXT_MAX + sizeof "\t"];
    snprintf(prefix, sizeof prefix, "%s\t", table->live.host.record.header.id);
    size_t before = hall->journal.length;
    live_table_save(&table->live, prefix, &hall->journal);
    table->journal_bytes += hall->journal.length - before;
    hall->open_bytes += hall->journal.length - before;
}

void journal_note_closed(struct hall *hall, const struct hall_table *table)
{
    buffer_printf(&hall->journal, "%s\t\n", table->live.host.record.header.id);
    hall->open_bytes -= table->journal_bytes;
    hall->closed_bytes += table->journal_bytes;
}

static void add_commit(struct buffer *journal, size_t from)
{
    uint8_t hash[HASH_SIZE];
    sha256(journal->data + from, journal->length - from, hash);
    buffer_printf(journal, "\t%s\n", hex_of(hash, HASH_SIZE).text);
}

void journal_commit(struct hall *hall)
{
    add_commit(&hall->journal, 0);
}

void journal_rewrite(struct hall *hall)
{
    buffer_clear(&hall->journal);
    buffer_add_text(&hall->journal, first_line);
    hall->open_bytes = hall->closed_bytes = 0;
    for (size_t i = 0; i < hall->table_count; i++) {
        hall->tables[i]->journal_bytes = hall->tables[i]->live.saved_lines = 0;
        journal_note_table(hall, hall->tables[i]);
    }
    add_commit(&hall->journal, strlen(first_line));
}

/* Waiting until half is waste keeps the cost of rewriting in proportion to the play. */
bool journal_is_wasteful(const struct hall *hall)
{
    return hall->closed_bytes > LEAST_WASTE && hall->closed_bytes > hall->open_bytes;
}

static bool restore_saved(struct hall *hall, const char *id, const char *saved, size_t length, struct error *error)
{
    struct hall_table *table = hall_find_table(hall, id);
    if (table)
        return live_table_restore(&table->live, saved, length, error);
    table = hall_table_new(hall);
    bool is_restored = live_table_restore(&table->live, saved, length, error) &&
                       (strcmp(id, table->live.host.record.header.id) == 0 || fail(error, "another game has this id"));
    if (is_restored)
        hall_add_table(hall, table);
    else
        hall_table_free(table);
    return is_restored;
}

static bool restore_line(struct hall *hall, const char *line, const char *end, struct error *error)
{
    const char *tab = memchr(line, '\t', (size_t)(end - line));
    const char *saved = tab ? tab + 1 : line;
    char *id = copy_bytes(line, tab ? (size_t)(tab - line) : 0);
    bool is_restored = true;
    if (saved == end)
        hall_close_table(hall, id);
    else if (!restore_saved(hall, id, saved, (size_t)(end - saved), error))
        is_restored = fail_at(error, "table %s", printable(id).text);
    free(id);
    return is_restored;
}

/* Each of the lines ends in a line feed. */
static bool restore_lines(struct hall *hall, const char *line, const char *end, struct error *error)
{
    for (const char *feed; line < end; line = feed + 1) {
        feed = rawmemchr(line, '\n');
        if (!restore_line(hall, line, feed, error))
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
static bool restore_commits(struct hall *hall, const char *text, const char *end, struct error *error)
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
        if (!restore_lines(hall, lines, line, error))
            return false;
        lines = feed + 1;
    }
    if (is_damaged || lines == first)
        return fail(error, "the journal is damaged after byte %zu", (size_t)(lines - text));
    return true;
}

bool journal_restore(struct hall *hall, const char *text, size_t length, int64_t now, struct error *error)
{
    if (length < strlen(first_line) || memcmp(text, first_line, strlen(first_line)) != 0)
        return fail(error, "this is not a journal in the format %s", JOURNAL_FORMAT);
    if (!restore_commits(hall, text, text + length, error))
        return false;
    for (size_t i = 0; i < hall->table_count; i++)
        if (!live_table_resume(&hall->tables[i]->live, now, error))
            return fail_at(error, "table %s", printable(hall->tables[i]->live.host.record.header.id).text);
    hall_report_status(hall);
    for (size_t i = 0; i < hall->table_count; i++)
        hall_publish(hall, hall->tables[i], now);
    return true;
}
