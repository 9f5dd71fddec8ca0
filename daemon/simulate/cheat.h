/* One way to earn each kind of finding, for simulated games. */
#ifndef JINHUA_SIMULATE_CHEAT_H
#define JINHUA_SIMULATE_CHEAT_H

#include "live/host.h"
#include "simulate/chance.h"

/* A transcript has no wall, secrets or signatures, so it cannot show every kind. */
enum finding_code cheat_pick(struct chance *chance, bool for_transcript);

/* Puts a move that earns the finding in place of the honest one, if this is a moment for it. */
bool cheat_in_play(enum finding_code code, const struct host *host, struct chance *chance, struct move *move);

/* Spoils a finished record, if that is how the finding is earned. */
bool cheat_afterwards(enum finding_code code, struct record *record);

#endif
