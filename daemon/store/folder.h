/* The data folder: its lock, its secrets, and the way to its database. */
#ifndef JINHUA_STORE_FOLDER_H
#define JINHUA_STORE_FOLDER_H

#include "store/schema.h"

#define KEY_FILE "daemon.key"
#define TOKEN_FILE "admin.token"
#define DATABASE_FILE "store.db"

static inline bool uses_postgres(const struct store_options *options)
{
    return options->database && *options->database;
}

/* Makes the folder and its parents. A new or empty folder is left with mode 0700. */
bool folder_make(const char *folder, struct error *error);

/* Returns the descriptor that holds the lock, or -1. Daemons on PostgreSQL may share a folder. */
int folder_lock(const struct store_options *options, struct error *error);

bool folder_is_empty(const char *folder);
bool folder_has(const char *folder, const char *name);

/* NULL on failure. */
struct signer *folder_load_key(const char *folder, const char *name, struct error *error);

/* Makes the token first if there is none. The caller frees it. NULL on failure. */
char *folder_load_token(const char *folder, struct error *error);

/* Copies the key, and the token if there is one, except where the other folder has its own. */
bool folder_copy_secrets(const char *from, const char *to, struct error *error);

/* For SQLite, makes an empty file of mode 0600 if there is none. SQLite gives its other files the same mode. */
bool folder_make_database(const struct store_options *options, struct error *error);

/* NULL for a bad URL. */
struct sql *folder_connect(const struct store_options *options, enum sql_access access, struct error *error);

/* Fails the transaction unless the signer is the ledger's. */
bool ledger_require_key(struct sql *sql, const struct ledger_row *ledger, const struct signer *signer);

/*
 * Connects to a store that exists, in any state, and checks that the folder has its key. It takes no lock and changes
 * nothing. NULL on failure.
 */
struct sql *folder_inspect(const struct store_options *options, enum sql_access access, struct ledger_row *ledger,
                           struct error *error);

/* The same, for a caller that tells damage from other failures. */
enum store_status folder_inspect_status(const struct store_options *options, enum sql_access access, struct sql **sql,
                                        struct ledger_row *ledger, struct error *error);

#endif
