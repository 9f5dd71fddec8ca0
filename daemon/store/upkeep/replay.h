/* Judging stored games again with this engine, for fsck, reverify and the conversion of old verdicts. */
#ifndef JINHUA_STORE_UPKEEP_REPLAY_H
#define JINHUA_STORE_UPKEEP_REPLAY_H

#include "store/sql/sql.h"
#include "store/stored_verdict.h"

enum replay_outcome {
    REPLAY_AGREES,
    REPLAY_DIFFERS,
    REPLAY_DAMAGED, /* the record or its verdict is not what was stored; `damage` says how */
    REPLAY_PRUNED,  /* these two have no record to replay, and what is left of them is sound */
    REPLAY_ERASED,
};

/* Start with `visit` and `context`. The rest is valid during a visit. */
struct stored_replay {
    void (*visit)(void *context, const struct stored_replay *replay);
    void *context;
    bool skips_early_signatures; /* checks only each author's last, which vouches for all before it */
    bool has_checksums;          /* a row that does not match its own is then damaged */
    int64_t next_game;

    enum replay_outcome outcome;
    struct error damage;
    int64_t leaf; /* of the latest verdict */
    int64_t finding_count;
    struct sql_value facts;
    bool is_summary_sound; /* as far as the record can tell */
    bool are_facts_same;
    struct stored_verdict stored;
    enum status stored_status;
    uint32_t stored_engine;
    struct record record;
    struct verdict verdict;
};

/* Within a transaction, visits up to `count` more games. False once there are none, or after a failure. */
bool replay_stored_games(struct sql *sql, struct stored_replay *replay, int64_t count);

void stored_replay_free(struct stored_replay *replay);

#endif
