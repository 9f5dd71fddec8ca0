/*
 * Writing. Any thread fills a write, which does all the work that needs no database. The writing thread then commits
 * every waiting write in one transaction.
 */
#ifndef JINHUA_STORE_WRITING_WRITE_H
#define JINHUA_STORE_WRITING_WRITE_H

#include "certificate/certified.h"
#include "store/read.h"
#include "verify/verdict.h"

/* What one request stores: any number of items, all or none. */
struct store_write;

struct store_write *store_write_new(void);
void store_write_free(struct store_write *write);

/* Each adds an item, copying what it needs, and returns the item's index. A game is verified or flagged. */
size_t store_write_game(struct store_write *write, const struct record *record, const struct verdict *verdict);

/*
 * A new verdict on a stored game, or a duplicate if the game was erased meanwhile. This and a ruling make the write
 * STORE_NOT_FOUND if there is no such game.
 */
size_t store_write_correction(struct store_write *write, const struct record *record, const struct verdict *verdict);

/* A ruling that differs only in its time from the game's latest is a duplicate. */
size_t store_write_ruling(struct store_write *write, const struct ruling *ruling);

/* A result that differs only in its time from the one that stands for its event and id is a duplicate. */
size_t store_write_result(struct store_write *write, const struct result *result);

/* A directive that differs only in its time from an earlier one is a duplicate. */
size_t store_write_directive(struct store_write *write, const struct directive *directive);

/* Makes a ruling, result or directive no duplicate, as when the same one was displaced or withdrawn. */
void store_write_anew(struct store_write *write, size_t index);

/* The same id again is a duplicate, and changes nothing. */
size_t store_write_table(struct store_write *write, const struct table_entry *table, const struct certified *certified);

/*
 * For a write whose items are of one kind, and were decided from the ledger's first `size` leaves. If a leaf of that
 * kind has been entered since, by any daemon, nothing is stored: the status is STORE_OK, and the write is outdated.
 */
void store_write_rest_on(struct store_write *write, uint64_t size);
bool store_write_is_outdated(const struct store_write *write);

size_t store_write_count(const struct store_write *write);

/* The memory that the write holds, for a queue's accounting. */
size_t store_write_size(const struct store_write *write);

/* Returns when every write is durable or has failed; each then has its own status. */
void store_commit(struct store *store, struct store_write *const *writes, size_t count);

/* For the thread that commits, once it has passed the outcomes on: the housekeeping that nobody needs to wait for. */
void store_catch_up(struct store *store);

/* After a failure the write is stored wholly or not at all, and sending it again is safe. */
enum store_status store_write_status(const struct store_write *write, struct error *error);

/* What became of an item of a write that succeeded. */
struct stored_item {
    uint64_t leaf;              /* its index in the ledger */
    bool is_duplicate;          /* it was stored already, and the receipt is for that leaf */
    bool is_erased;             /* a duplicate game that must not come back */
    struct conflicts conflicts; /* a game's */
};

const struct stored_item *store_write_item(const struct store_write *write, size_t index);

/* The text of the item's leaf; for a duplicate, of the one that was stored. */
const struct buffer *store_write_leaf(const struct store_write *write, size_t index);

/* How many of its games were stored already, and damaged, and are sound again. */
size_t store_write_repairs(const struct store_write *write);

/* Appends the item's receipt. It needs no database, so any thread may ask. */
void store_write_receipt(const struct store_write *write, size_t index, struct buffer *receipt);

#endif
