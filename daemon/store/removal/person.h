/* Who is being erased, and taking them out of text. */
#ifndef JINHUA_STORE_REMOVAL_PERSON_H
#define JINHUA_STORE_REMOVAL_PERSON_H

#include "ledger/erasure.h"

struct person {
    const char *account;
    char alias[32];
    char **names; /* every one that the account has had, longest first */
    size_t name_count, name_capacity;
};

/* With a new alias. The account must outlive it. */
struct person person_new(const char *account);
void person_add_name(struct person *person, struct span name);
void person_free(struct person *person);

/*
 * Appends free text with a star for each mention, and says whether there was one. A word as short as "7" may mean
 * anything, so it counts only in text that is known to be about the person.
 */
bool redact_mentions(struct buffer *out, const struct person *person, struct span text, bool is_about);

/* Whether a leaf has the person's `account` line. Adds the name on the line after it. */
bool person_meet_in_leaf(struct person *person, struct span leaf);

/* Appends a leaf of any kind with the alias for the account, no name, and its reason redacted. True if it differs. */
bool redact_leaf(struct buffer *out, const struct person *person, struct span leaf, bool is_about);

#endif
