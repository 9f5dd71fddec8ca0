/* What makes two records without a shuffle the same game, whatever they are called. */
#ifndef JINHUA_RECORD_PLAY_H
#define JINHUA_RECORD_PLAY_H

#include "record/record.h"

/*
 * Hashes the tiles and what was done with them, and nothing that may change when a game is exported again: the header,
 * the times, the payments, how the game was ended, the order within a deal or a chow, which player is called seat 0,
 * and whether a discard was a timeout. False if nothing was dealt, since all such games look alike.
 */
bool play_hash(const struct record *record, uint8_t hash[HASH_SIZE]);

#endif
