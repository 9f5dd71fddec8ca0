/*
 * An erasure's own leaf, and the stand-ins that it leaves for other leaves.
 *
 * A leaf whose text names a person cannot be kept, and its hash must be. A stand-in has that hash, and then the text
 * with the person taken out. The tree proves that there was such a leaf, and an erasure that its removal was declared.
 * That the rest of the text is unchanged is only the word of whoever hands it over.
 */
#ifndef JINHUA_LEDGER_ERASURE_H
#define JINHUA_LEDGER_ERASURE_H

#include "ledger/lines.h"
#include "record/record.h"

#define ERASURE_FORMAT "jinhua-erasure/1"
#define STAND_IN_OPENING "jinhua-stand-in/1\nhash "
#define ALIAS_PREFIX "erased-"

/* This many indexes always fit into a leaf. A larger erasure takes several. */
enum { ERASED_PER_LEAF = 150 };
enum { STAND_IN_EXTRA = sizeof STAND_IN_OPENING + 2 * HASH_SIZE };

/* It has no reason, which is free text and so may be personal. The store keeps that outside the ledger. */
struct erasure {
    struct instant time;
    const char *alias; /* random, since a hash of a short account would give it away */
    uint64_t leaves[ERASED_PER_LEAF];
    size_t leaf_count;
};

void leaf_write_erasure(struct buffer *out, const struct erasure *erasure);

/* The text is changed in place, and the members point into it. */
bool erasure_parse(char *text, size_t length, struct erasure *erasure, struct error *error);

/* Whether an account has the form of an alias. */
bool is_alias(const char *account);

/* Appends the stand-in for a stored leaf, which may be a stand-in already. */
void stand_in_write(struct buffer *out, struct span stored, const struct buffer *redacted);

/* How many bytes come before the redacted text: 0 unless it is a stand-in. */
size_t stand_in_offset(const char *stored, size_t length);

/* The hash that the tree has for a stored leaf. Never use it on text from someone who is not believed. */
void leaf_hash(const void *stored, size_t length, uint8_t hash[HASH_SIZE]);

#endif
