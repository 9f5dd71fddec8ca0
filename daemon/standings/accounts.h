/* Finding accounts that may be one player's, spelt in two ways. */
#ifndef JINHUA_STANDINGS_ACCOUNTS_H
#define JINHUA_STANDINGS_ACCOUNTS_H

#include "ledger/summary.h"

/* The accounts that results name, and how else they are spelt. Zero is an empty list. It points to the accounts. */
struct spellings {
    struct spelling *items;
    size_t count, capacity;
};

/* 007, 7 and ００７ look alike: a spreadsheet or an input method makes one from another. */
struct spelling {
    const char *account;
    char *plain;       /* with ASCII digits, and no leading zeros */
    const char *other; /* an account that looks alike, or NULL */
    bool is_known;     /* it is not in question */
};

/* True of equal accounts too. */
bool accounts_look_alike(const char *a, const char *b);

/* Add them all, sort once, and then ask. */
void spellings_add(struct spellings *spellings, const struct player players[SEAT_COUNT]);
void spellings_sort(struct spellings *spellings);

/* Shows the list accounts that are not in question themselves. Each becomes known, or `other` to those that look alike.
 */
void spellings_meet(struct spellings *spellings, const struct player players[SEAT_COUNT]);

/* Takes the question off every spelling that looks like this one. */
void spellings_settle(struct spellings *spellings, const char *account);

/* For an added account: another that looks alike, or NULL. The second gives NULL for a known one too. */
const char *spellings_lookalike(const struct spellings *spellings, const char *account);
const char *spellings_doubt(const struct spellings *spellings, const char *account);

void spellings_free(struct spellings *spellings);

#endif
