/* Replays a game for what it shows of luck and of lapses. */
#ifndef JINHUA_AUDIT_CHEATS_PLAY_H
#define JINHUA_AUDIT_CHEATS_PLAY_H

#include "audit/cheats/lapses.h"
#include "audit/cheats/luck.h"
#include "record/record.h"

/* The hand of a game that speaks most for a suspicion. A weight of 0 is none. */
struct telling_hand {
    float weight;
    int number;
};

struct seat_play {
    struct luck luck;
    struct stakes stakes;
    struct lapse_counts lapses;
    struct telling_hand telling[SEAT_TEST_COUNT], gravest;
};

/* Holds no pointer. */
struct play {
    struct seat_play seats[SEAT_COUNT];
    struct stakes host_stakes;
    struct telling_hand host_telling;
    uint16_t indicators[KIND_COUNT], dealt[KIND_COUNT];
};

/* Each hand counts up to its first fault. With a seat in place of SEAT_NONE, only that seat's luck is measured. */
void play_measure(const struct record *record, int only_luck_of, struct play *play);

#endif
