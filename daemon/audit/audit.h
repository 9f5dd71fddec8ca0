/*
 * From many games to what is owed, why, how lucky each player was, and who is suspect. tools/audit.md describes the
 * result and its guarantees. The result does not depend on the order of the games.
 */
#ifndef JINHUA_AUDIT_AUDIT_H
#define JINHUA_AUDIT_AUDIT_H

#include "ledger/leaf.h"

/* NULL is no limit. Whatever they point to must outlive the audit. */
struct audit_options {
    const char *event;
    const char *account;  /* only this account's games; it alone is reported, with its opponents and days */
    const char *opponent; /* with `account`: only the games between the two, and both are reported */
    const struct instant *from, *to;
    bool only_luck; /* with `account`: its results and luck, several times faster, and no suspects */
    const struct wording *wording;
};

/* What only others know of a game. Zero is a game with no ruling and no conflict. */
struct audit_standing {
    const struct ruling *ruling; /* the one that stands; only its decision and points are read */
    bool is_in_conflict;
};

struct audit;

struct audit *audit_new(const struct audit_options *options);
void audit_free(struct audit *audit);

/*
 * Any number of threads may add games at once. Each game is added once. One that the options leave out is ignored, and
 * one that is not whole and authentic is only counted as unusable; a malformed record is given as NULL.
 */
void audit_add(struct audit *audit, const struct record *record, const struct verdict *verdict,
               struct audit_standing standing);

/*
 * The same in two halves, for a caller that learns of repeats and conflicts only after it has seen every game. The
 * first does nearly all of the work, and appends bytes that mean something only to this process; false if there are
 * none.
 */
bool audit_measure(struct audit *audit, const struct record *record, const struct verdict *verdict, struct buffer *out);
void audit_enter(struct audit *audit, const char *measured, struct audit_standing standing);

/* Counts a game that was given again, and so is not entered again. */
void audit_count_repeat(struct audit *audit);

/* A pruned game is also added, as its header with no log. An erased one is only counted. */
void audit_count_pruned(struct audit *audit);
void audit_count_erased(struct audit *audit);

/* What tells a game from all others: its digest, or a hash of a transcript. */
void audit_identify(const struct record *record, const struct verdict *verdict, uint8_t identity[HASH_SIZE]);

/* Appends the result as one JSON object, once all games are in. */
void audit_write(struct buffer *out, struct audit *audit);

#endif
