/*
 * The store: a data folder's secrets, and the database of games and their ledger. One thread at a time writes
 * (store/writing/write.h); each other thread has a reader of its own. Errors are in English, for the log and the
 * operator.
 */
#ifndef JINHUA_STORE_STORE_H
#define JINHUA_STORE_STORE_H

#include "base/error.h"
#include "record/key.h"

enum store_status {
    STORE_OK,
    STORE_NOT_FOUND,   /* sets no error */
    STORE_UNAVAILABLE, /* a later call tries again, and reconnects if it must */
    STORE_FULL,
    STORE_DAMAGED, /* what was read is not what was stored; see store/damage.h */
    STORE_PRUNED,  /* these two were removed on purpose, and set no error; see store/removal/marker.h */
    STORE_ERASED,
};

struct store_options {
    const char *folder;
    const char *database; /* a PostgreSQL URL; NULL or empty for SQLite, in the folder */
};

struct store;

/*
 * Makes the folder, its secrets and the database on the first start, and upgrades an older database. The folder is
 * locked until store_close. NULL on failure.
 */
struct store *store_open(const struct store_options *options, struct error *error);

/* Close every reader first. */
void store_close(struct store *store);

/* These stay the same while the store is open, so any thread may ask. */
struct store_options store_location(const struct store *store);
const char *store_admin_token(const struct store *store);
const char *store_ledger_name(const struct store *store);
const struct signer *store_signer(const struct store *store);

/* A read-only connection, for one thread at a time. It connects when it is first used. */
struct store_reader;

struct store_reader *store_reader_open(struct store *store);
void store_reader_close(struct store_reader *reader);

#endif
