/*
 * The journal of the open games, as text. After a first line that names the format, each line is a game's id, a tab,
 * and a line that the game saved, or nothing if it is closed. A tab and the SHA-256 of the lines since the last such
 * line commit them. Version 2 adds, after the id and the tab, "!" and a `finished` line to repeat, or "!" alone once
 * the server knows; and the line "acks".
 *
 * An empty commit follows each that was synced, before anything is said. So a last commit that does not hold is known
 * to be damaged if one follows it, or if it has its whole length. Otherwise it was torn, and nothing was said of it.
 */
#ifndef JINHUA_TOOL_HOST_JOURNAL_H
#define JINHUA_TOOL_HOST_JOURNAL_H

#include "host/sessions.h"

/* Each adds lines to sessions->journal. */
void journal_note_session(struct sessions *sessions, struct hosted_session *hosted);
void journal_note_closed(struct sessions *sessions, const struct hosted_session *hosted);
void journal_note_notice(struct sessions *sessions, const struct notice *notice);
void journal_note_known(struct sessions *sessions, const struct notice *notice);
void journal_note_acks(struct sessions *sessions);

/* Ends sessions->journal with a commit, for the caller to append to the journal and then clear. */
void journal_commit(struct sessions *sessions);

/* Makes sessions->journal a whole new journal, of only the open games, for the caller to put in the old one's place. */
void journal_rewrite(struct sessions *sessions);

/* Whether closed games take up so much that the journal should be rewritten. */
bool journal_is_wasteful(const struct sessions *sessions);

/* Resumes a journal's games where no game is open, and tells their seats. Rewrite the journal before adding to it. */
bool journal_restore(struct sessions *sessions, const char *text, size_t length, int64_t now, struct error *error);

#endif
