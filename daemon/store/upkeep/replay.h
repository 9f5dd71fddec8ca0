/* Judging stored games again with this engine, for fsck and reverify. */
#ifndef JINHUA_STORE_UPKEEP_REPLAY_H
#define JINHUA_STORE_UPKEEP_REPLAY_H

#include "store/sql/sql.h"
#include "verify/verdict.h"

enum replay_outcome {
    REPLAY_AGREES,
    REPLAY_DIFFERS,
    REPLAY_DAMAGED, /* the record is not the one that the ledger vouches for; `damage` says how */
};

/* Start with `visit` and `context`. The rest is valid during a visit. */
struct stored_replay {
    void (*visit)(void *context, const struct stored_replay *replay);
    void *context;
    int64_t next_game;

    enum replay_outcome outcome;
    struct error damage;
    enum status stored_status;
    uint32_t stored_engine;
    struct record record;
    struct verdict verdict;
    struct buffer json;
};

/* Within a transaction, visits up to `count` more games. False once there are none, or after a failure. */
bool replay_stored_games(struct sql *sql, struct stored_replay *replay, int64_t count);

void stored_replay_free(struct stored_replay *replay);

#endif
