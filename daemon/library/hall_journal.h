/*
 * The hall's journal, as text. After a first line that names the format, each line is a table's id, a tab, and a line
 * that the table saved, or nothing if it is closed. A tab and the SHA-256 of the lines since the last such line commit
 * them; a crash can damage only the last commit, of which nothing has been said.
 */
#ifndef JINHUA_LIBRARY_HALL_JOURNAL_H
#define JINHUA_LIBRARY_HALL_JOURNAL_H

#include "library/hall.h"

/* Each adds lines to hall->journal. */
void journal_note_table(struct hall *hall, struct hall_table *table);
void journal_note_closed(struct hall *hall, const struct hall_table *table);

/* Ends hall->journal with a commit, for the caller to append to the journal and then clear. */
void journal_commit(struct hall *hall);

/* Makes hall->journal a whole new journal, of only the open tables, for the caller to put in the old one's place. */
void journal_rewrite(struct hall *hall);

/* Whether closed tables take up so much that the journal should be rewritten. */
bool journal_is_wasteful(const struct hall *hall);

/* Resumes a journal's tables in an empty hall, and tells their seats. Rewrite the journal before adding to it. */
bool journal_restore(struct hall *hall, const char *text, size_t length, int64_t now, struct error *error);

#endif
