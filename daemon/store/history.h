/* The ledger in order, and a game as it stood when the ledger had some size. Only an erasure changes either. */
#ifndef JINHUA_STORE_HISTORY_H
#define JINHUA_STORE_HISTORY_H

#include "audit/audit.h"
#include "store/read.h"

/* Appends the texts of the leaves from `first` up to `end`, each with a NUL after it. All of them must exist. */
enum store_status store_leaves(struct store_reader *reader, uint64_t first, uint64_t end, struct buffer *texts,
                               struct error *error);

/* Start from zero; one can be used for many look-ups in turn. */
struct past_game {
    const struct summary *summary;
    struct stored_verdict stored; /* an erased game has neither this nor `paid` */
    int64_t paid[SEAT_COUNT];
    struct audit_standing standing; /* a ruling that a rival's later one has displaced is given as an exclusion */
    struct digests rivals;          /* if it is ruled: the other ruled games of its event, host and id */
    struct evidence storage;        /* what the summary and the ruling point into */
};

enum store_status store_past_game(struct store_reader *reader, const uint8_t digest[HASH_SIZE], uint64_t size,
                                  struct past_game *game, struct error *error);
void past_game_free(struct past_game *game);

/* The size of the ledger when this daemon last wrote or read its head. It asks no database, so any thread may call. */
uint64_t store_known_size(struct store *store);

#endif
