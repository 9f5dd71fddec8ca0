/* From three secrets to each hand's wall. */
#ifndef JINHUA_RECORD_SHUFFLE_H
#define JINHUA_RECORD_SHUFFLE_H

#include "record/record.h"
#include "rules/game.h"

struct seed {
    uint8_t bytes[HASH_SIZE];
};

struct seed seed_from_secrets(const uint8_t host[SECRET_SIZE], const uint8_t seat0[SECRET_SIZE],
                              const uint8_t seat1[SECRET_SIZE]);

/* The secret that a party revealed in the log, or NULL. */
const uint8_t *record_secret(const struct record *record, enum party party);

/* False unless all three secrets are there and match their commits. */
bool seed_from_record(const struct record *record, struct seed *seed);

int seed_first_dealer(const struct seed *seed);

/* Hands count from 1. */
void seed_wall(const struct seed *seed, int hand, struct wall *wall);

#endif
