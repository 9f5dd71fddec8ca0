/*
 * A million hands are only a few thousand cases: a plain self-draw by the dealer that was paid 8 is right or wrong
 * under the same rules, whatever its tiles. So a search for rules scores one hand of each group.
 */
#ifndef JINHUA_AUDIT_FIT_HAND_GROUPS_H
#define JINHUA_AUDIT_FIT_HAND_GROUPS_H

#include "audit/fit/observed.h"

struct hand_group {
    const struct observed_hand *hand;
    int64_t size;
    uint64_t rules; /* bit n: rule n can change whether the hand is right */
};

/* Groups the hands that have a win and keep to these rules of play. The largest come first; the caller frees them. */
struct hand_group *group_hands(const struct observed *body, const struct house_rules *play, size_t *count);

#endif
