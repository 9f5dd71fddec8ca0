/*
 * The annex: what a store keeps outside the ledger, because it is secret or may be taken back. Each row is a JSON
 * object, filed under a kind, a subject and a part. Backups copy it, and no leaf or bundle knows of it.
 */
#ifndef JINHUA_STORE_ANNEX_H
#define JINHUA_STORE_ANNEX_H

#include "json/value.h"
#include "store/writing/write.h"

/* Stored as these numbers. */
enum annex_kind {
    ANNEX_REFEREE = 0, /* the subject is the hash of a token */
    ANNEX_NOTE = 1,    /* the subject is a game's digest, and the part tells its notes apart */
    ANNEX_LINK = 2,    /* the subject is the hash of a published link */
    ANNEX_SETTING = 3, /* the subject is the hash of an event's name, and the part that of the setting's */
    ANNEX_ERASURE = 4, /* the subject is the hash of an alias */
};

struct annex_key {
    enum annex_kind kind;
    uint8_t subject[HASH_SIZE];
    uint8_t part[HASH_SIZE];
};

/* Sets a row, together with the write's items if it has any. A NULL body removes the row. */
void store_write_annex(struct store_write *write, const struct annex_key *key, const struct buffer *body);

/* Zero is an empty list. */
struct annex_rows {
    struct annex_row {
        struct annex_key key;
        struct json_value *body;
    } * items;
    size_t count, capacity;
};

/* Adds one subject's rows, or all of the kind if it is NULL, in the order of their member `time`. */
enum store_status store_annex(struct store_reader *reader, enum annex_kind kind, const uint8_t *subject,
                              struct annex_rows *rows, struct error *error);
void annex_rows_free(struct annex_rows *rows);

/* For the store's own files: a row on its way in, and fsck's reading of every row, which fails on a damaged one. */
struct annex_change {
    struct annex_key key;
    struct buffer body;
};

struct sql;

void annex_apply(struct sql *sql, const struct annex_change *change);
void annex_put(struct sql *sql, const struct annex_key *key, const struct json_value *body); /* NULL removes it */
void annex_read(struct sql *sql, enum annex_kind kind, struct annex_rows *rows);
void annex_require_sound(struct sql *sql);

#endif
