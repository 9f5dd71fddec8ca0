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

/* Stored as these numbers. */
enum record_form {
    FORM_FULL = 0,        /* all three parties commit to a secret, and each signs its own entries */
    FORM_TRANSCRIPT = 1,  /* no keys, commits, joins, secrets, salts or signatures */
    FORM_HOST_SIGNED = 2, /* a transcript with the host's key, and the host's signature on the last entry */
    FORM_COUNT,
};

/* Absent text is empty, and an absent key or commit is zeros. */
struct header {
    char id[TEXT_MAX + 1];
    char event[TEXT_MAX + 1];
    char note[TEXT_MAX + 1];
    char started[INSTANT_TEXT_MAX + 1];
    struct instant started_at;
    int hands;
    struct house_rules rules;
    enum record_form form;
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

/* Whose key an entry's signature is checked with: its author's, unless the host signs for everybody. */
enum party entry_signer(const struct entry *entry, const struct header *header);

/* Keeps only each signer's last signature, which vouches for the earlier entries. */
void record_drop_early_signatures(struct record *record);

/* Fails with the reason why a transcript or a host-signed record cannot have this member or act. */
bool form_refuses(enum record_form form, const char *member, struct error *error);

/* What must hold between members: accounts and keys differ. */
bool header_check(const struct header *header, struct error *error);

#endif
