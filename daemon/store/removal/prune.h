/* Dropping the moves of older games. Their verdicts stay, and uploading a game again brings its moves back. */
#ifndef JINHUA_STORE_REMOVAL_PRUNE_H
#define JINHUA_STORE_REMOVAL_PRUNE_H

#include <stdatomic.h>

#include "base/instant.h"
#include "store/store.h"

struct pruning {
    struct instant before;    /* games that started earlier go */
    bool spares_new_arrivals; /* only if they were also received earlier */
    bool takes_held, takes_certified;
    const char *to;                 /* a folder to write them to first, or NULL */
    const atomic_bool *should_stop; /* may be NULL */
    void (*on_damage)(const char *description);

    /* Of the games that are old enough and still had their moves. */
    uint64_t pruned, held, certified, outdated, damaged;
};

/* It has a connection of its own, so a daemon may be running. After a failure or a kill, run it again. */
bool store_prune(const struct store_options *options, struct pruning *pruning, struct error *error);

#endif
