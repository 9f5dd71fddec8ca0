#include "audit/settlement.h"

#include <string.h>

#include "standings/table.h"

struct settlement settlement_of(uint32_t findings, const int64_t computed[SEAT_COUNT], struct audit_standing standing)
{
    const struct ruling *ruling = standing.ruling;
    bool is_held = standing.is_in_conflict || (findings & ~(uint32_t)FINDINGS_RECOMPUTED);
    struct settlement settlement = {.is_decided = ruling || !is_held, .is_ruled = ruling != NULL};
    settlement.counts = ruling ? ruling->decision != DECISION_EXCLUDE : !is_held;
    if (settlement.counts)
        memcpy(settlement.due, ruling && ruling->decision == DECISION_POINTS ? ruling->points : computed,
               sizeof settlement.due);
    return settlement;
}
