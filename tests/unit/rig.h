/* A host and two seats behind the public header, with the test as the network between them. */
#ifndef JINHUA_TESTS_RIG_H
#define JINHUA_TESTS_RIG_H

#include "support.h"

#include "jinhua.h"

struct rig {
    jinhua_key *keys[PARTY_COUNT];
    jinhua_host *host;
    jinhua_seat *seats[SEAT_COUNT];
    struct buffer terms, saved;
    int64_t now;
    uint64_t random;
    jinhua_error error;
};

/* Opens a table. Every secret, salt and choice from here on follows from the seed. */
void rig_open(struct rig *rig, uint64_t seed, int hands);
void rig_close(struct rig *rig);

jinhua_host *rig_open_host(struct rig *rig);
void rig_restart_host(struct rig *rig);
void rig_restart_seat(struct rig *rig, int seat);

/* Saves, then gives the host's message for the seat, or NULL. */
const char *rig_message(struct rig *rig, int seat);

/* Gives each seat what is due to it, and what it then asks for. */
void rig_deliver(struct rig *rig);

/* The seat's first legal move with this text in it, or NULL. */
const char *rig_find_move(const struct rig *rig, int seat, const char *text);

/* A legal move, by a player who likes kongs; NULL if there is none. */
const char *rig_choose(struct rig *rig, int seat);

/* The message for a legal move. */
const char *rig_sign(struct rig *rig, int seat, const char *move);

/* Plays until a seat has a move with this text in it, and gives the seat; or to the end, and gives SEAT_NONE. */
int rig_play_until(struct rig *rig, const char *text);

/* Plays to the end, and requires both seats to hold the host's record, and that to blame nobody. */
void rig_finish(struct rig *rig);

#endif
