/* What an open store and a reader hold. Only the store's own files look inside. */
#ifndef JINHUA_STORE_HANDLE_H
#define JINHUA_STORE_HANDLE_H

#include "store/signing.h"

struct store {
    char *folder, *database;
    int lock;
    struct signer *signer;
    char *admin_token;
    struct ledger_row ledger; /* as it was when the store was opened */
    struct signing signing;
    struct sql *writer;
};

struct store_reader {
    struct store *store;
    struct sql *sql;
};

#endif
