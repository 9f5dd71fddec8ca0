/* The game record, jinhua/1, as a struct. */
#ifndef JINHUA_RECORD_RECORD_H
#define JINHUA_RECORD_RECORD_H

#include "base/instant.h"
#include "base/text.h"
#include "record/hash.h"
#include "record/key.h"
#include "rules/house.h"
#include "rules/move.h"

#define RECORD_FORMAT "jinhua/1"

enum { ENTRIES_MAX = 65536, SECRET_SIZE = 32, SALT_SIZE = 16 };

struct entry {
    struct move move;
    int64_t time;
    bool is_signed;
    union {
        uint8_t secret[SECRET_SIZE]; /* `join` and `end` */
        uint8_t salt[SALT_SIZE];     /* COVER_SALTED */
        uint8_t seal[HASH_SIZE];     /* COVER_SEALED */
    };
    uint8_t signature[SIGNATURE_SIZE];
};

struct participant {
    char name[TEXT_MAX + 1];
    char account[TEXT_MAX + 1]; /* a seat's */
    uint8_t key[KEY_SIZE];
    uint8_t commit[HASH_SIZE];
};

/* Absent text is empty. */
struct header {
    char id[TEXT_MAX + 1];
    char event[TEXT_MAX + 1];
    char note[TEXT_MAX + 1];
    char started[INSTANT_TEXT_MAX + 1];
    struct instant started_at;
    int hands;
    struct house_rules rules;
    bool is_transcript; /* has no keys, commits, secrets or signatures */
    struct participant parties[PARTY_COUNT];
};

/* Zero is an empty record. */
struct record {
    struct header header;
    struct entry *entries;
    size_t entry_count, entry_capacity;
};

void record_append(struct record *record, const struct entry *entry);
void record_copy(struct record *copy, const struct record *record);
void record_free(struct record *record);

/* Keeps only each author's last signature, which vouches for the earlier entries. */
void record_drop_early_signatures(struct record *record);

/* What must hold between members: accounts and keys differ. */
bool header_check(const struct header *header, struct error *error);

#endif
