/* The keys that decide the order of a table's rows. */
#ifndef JINHUA_STANDINGS_RANK_KEYS_H
#define JINHUA_STANDINGS_RANK_KEYS_H

#include "base/error.h"

enum rank_key {
    RANK_POINTS,
    RANK_WON,
    RANK_HANDS_WON,
    RANK_HEAD_TO_HEAD,
    RANK_SELF_DRAWS,
    RANK_BEST_DOUBLES,
    RANK_LOST,
    RANK_DEALT_IN,
    RANK_TIMEOUTS,
    RANK_KEY_COUNT,
};

extern const char *const rank_key_names[RANK_KEY_COUNT];

/* Each key decides among the rows that are equal on those before it. Zero is the standard order. */
struct rank_order {
    enum rank_key keys[RANK_KEY_COUNT];
    int count;
};

/* Adds the key that has this name. */
bool rank_order_add(struct rank_order *order, const char *name, size_t length, struct error *error);

/* The order itself or, if it has no key, the standard one. */
struct rank_order rank_order_in_force(const struct rank_order *order);

#endif
