/*
 * The journal of the open games, as text. After a first line that names the format, each line is a game's id, a tab,
 * and a line that the game saved, or nothing if it is closed. A tab and the SHA-256 of the lines since the last such
 * line commit them; a crash can damage only the last commit, of which nothing has been said.
 */
#ifndef JINHUA_TOOL_HOST_JOURNAL_H
#define JINHUA_TOOL_HOST_JOURNAL_H

#include "host/sessions.h"

/* Each adds lines to sessions->journal. */
void journal_note_session(struct sessions *sessions, struct hosted_session *hosted);
void journal_note_closed(struct sessions *sessions, const struct hosted_session *hosted);

/* Ends sessions->journal with a commit, for the caller to append to the journal and then clear. */
void journal_commit(struct sessions *sessions);

/* Makes sessions->journal a whole new journal, of only the open games, for the caller to put in the old one's place. */
void journal_rewrite(struct sessions *sessions);

/* Whether closed games take up so much that the journal should be rewritten. */
bool journal_is_wasteful(const struct sessions *sessions);

/* Resumes a journal's games where no game is open, and tells their seats. Rewrite the journal before adding to it. */
bool journal_restore(struct sessions *sessions, const char *text, size_t length, int64_t now, struct error *error);

#endif
