/* What a game comes to once conflicts and any ruling are taken into account. Audits and the feed both go by it. */
#ifndef JINHUA_AUDIT_SETTLEMENT_H
#define JINHUA_AUDIT_SETTLEMENT_H

#include "audit/audit.h"

struct settlement {
    bool is_decided, counts, is_ruled;
    int64_t due[SEAT_COUNT]; /* zeros unless it counts */
};

/*
 * `findings` has a bit for each code. A game is undecided when a table would hold it. An excluded one is decided but
 * does not count, so its payments stand: it may be a second record of a game that was paid only once.
 */
struct settlement settlement_of(uint32_t findings, const int64_t computed[SEAT_COUNT], struct audit_standing standing);

#endif
