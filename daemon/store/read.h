/* Look-ups. Each takes time in proportion to its answer, and to the logarithm of the store's size. */
#ifndef JINHUA_STORE_READ_H
#define JINHUA_STORE_READ_H

#include "ledger/merkle.h"
#include "ledger/note.h"
#include "standings/evidence.h"
#include "store/store.h"
#include "store/stored_verdict.h"

/* A host that reuses one secret puts all its games in conflict; a game then names the earliest of them. */
enum { CONFLICTS_MAX = 100, CONFLICTS_COUNTED_MAX = 1000 };

/* Zero is an empty list. */
struct digests {
    uint8_t (*items)[HASH_SIZE];
    size_t count, capacity;
};

/* The games in conflict with one: the first CONFLICTS_MAX, and as many of its own accounts. Zero is none. */
struct conflicts {
    uint8_t (*items)[HASH_SIZE];
    size_t count, capacity;
    size_t same_accounts_count;
    bool has_same_accounts[2 * CONFLICTS_MAX]; /* for each item */
    int64_t total;                /* with those that are not listed; it may stop at CONFLICTS_COUNTED_MAX */
    const struct player *players; /* the game's own, while the list is filled */
    struct sql *sql;              /* likewise */
};

/* Start from zero; one can be used for many look-ups in turn. */
struct stored_game {
    bool wants_last_ruling_only; /* these two are the caller's to set */
    bool takes_erased;           /* which has no `latest`, and is otherwise STORE_ERASED */

    uint8_t host[KEY_SIZE];
    struct instant received;
    struct stored_verdict latest;
    struct conflicts conflicts;
    struct ruling *rulings; /* oldest first; the last one stands */
    size_t ruling_count, ruling_capacity;
    const struct summary *summary; /* of the latest verdict */
    struct evidence storage;       /* what the summary and the rulings point into */
};

enum store_status store_game(struct store_reader *reader, const uint8_t digest[HASH_SIZE], struct stored_game *game,
                             struct error *error);
void stored_game_free(struct stored_game *game);

/* Overwrites `record`, which is zeroed or used. */
enum store_status store_record(struct store_reader *reader, const uint8_t digest[HASH_SIZE], struct record *record,
                               struct error *error);

/* Appends the receipt for the game's latest verdict. */
enum store_status store_receipt(struct store_reader *reader, const uint8_t digest[HASH_SIZE], struct buffer *receipt,
                                struct error *error);

/* Appends a leaf's text. */
enum store_status store_leaf(struct store_reader *reader, uint64_t index, struct buffer *text, struct error *error);

/*
 * Gives the ledger's head, and appends its signed checkpoint; either may be NULL. It fails while the database is
 * away, or has lost leaves that this daemon signed for: so it is also the test of readiness.
 */
enum store_status store_checkpoint(struct store_reader *reader, struct checkpoint *head, struct buffer *note,
                                   struct error *error);

/* Holds each of these leaves against the ledger's tree, and each verdict's record too if it is asked to. */
enum leaf_check_depth { LEAVES_ALONE, WITH_RECORDS };
enum store_status store_check_leaves(struct store_reader *reader, const uint64_t *indexes, size_t count,
                                     enum leaf_check_depth depth, struct error *error);

/*
 * The tree of the first `size` leaves, for many proofs in turn. The reader may do other work between them, and holds
 * no transaction open. Free it with merkle_free before the reader.
 */
struct merkle *store_tree(struct store_reader *reader, uint64_t size);

/* How the reader's last transaction ended, which tells why a proof from that tree failed. */
enum store_status store_last_status(const struct store_reader *reader);

#endif
