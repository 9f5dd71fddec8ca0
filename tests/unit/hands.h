/* Seeded random hands, for the scorer's tests. */
#ifndef JINHUA_TESTS_HANDS_H
#define JINHUA_TESTS_HANDS_H

#include "rules/score.h"

/* A seeded generator: the same state gives the same numbers. */
uint32_t random_below(uint64_t *state, uint32_t bound);

/*
 * Four sets and a pair, with this many tiles swapped for wildcards. `awkward` favours one suit, honours, whites, pairs
 * and unrelated tiles, and spoils some hands, so that not all of them win.
 */
struct win random_hand(uint64_t *state, int wilds, bool awkward);

#endif
