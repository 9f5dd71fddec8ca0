/* What an operator does to a whole store. Each opens the store itself, and makes none where there is none. */
#ifndef JINHUA_STORE_UPKEEP_H
#define JINHUA_STORE_UPKEEP_H

#include "store/store.h"
#include "verify/verdict.h"

/* The ledger that was copied or checked. */
struct ledger_report {
    struct buffer verifier_key; /* for the caller to free */
    uint64_t size;
    uint8_t root[HASH_SIZE];
};

/* How the folder of a backup ends while it is being made. */
#define UNFINISHED_SUFFIX ".unfinished"

/* Removes a backup's own files and drafts, and then its folder if nothing else is in it. */
bool store_remove_backup(const char *backup, struct error *error);

/* Makes a store from a backup, with the same key and tree under a new ledger name. It overwrites no store. */
bool store_restore(const char *backup, const struct store_options *options, struct ledger_report *report,
                   struct error *error);

/* Moves the folder's SQLite store into the options' database, and retires it. After a failure, run it again. */
bool store_migrate(const struct store_options *options, struct ledger_report *report, struct error *error);

struct check_report {
    struct ledger_report ledger;
    uint64_t games, faults;
    uint64_t pruned, erased; /* of those games */
    uint64_t outdated;       /* verdicts of an earlier engine that this one would change */
    void (*on_fault)(const char *description);
};

/* Checks one snapshot, and changes nothing. A daemon may be running. False means that the check could not run. */
bool store_check(const struct store_options *options, struct check_report *report, struct error *error);

/*
 * Copies one snapshot and the secrets into a new folder, which gets its name only if it passes that check. A NULL
 * `check` skips it. A daemon may be running.
 */
bool store_backup(const struct store_options *options, const char *backup, struct check_report *check,
                  struct ledger_report *report, struct error *error);

struct reverify_report {
    uint64_t games, changed, damaged;
    uint64_t removed; /* pruned or erased, and so not replayed */
    void (*on_change)(const struct record *record, const struct verdict *verdict, enum status before);
    void (*on_damage)(const char *description);
};

/* Replays every game, and appends each verdict that differs from the stored one. */
bool store_reverify(const struct store_options *options, struct reverify_report *report, struct error *error);

#endif
