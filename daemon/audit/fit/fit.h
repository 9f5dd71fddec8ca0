/* The house rules that a body of games was really played by. A hand is explained if it has no finding under them. */
#ifndef JINHUA_AUDIT_FIT_FIT_H
#define JINHUA_AUDIT_FIT_FIT_H

#include "audit/fit/rule_search.h"

enum { FIT_EQUALS_MAX = 8 };

struct fitted_rule {
    int64_t explains; /* the hands that would have a finding if this one rule were standard */
    struct rule_setting equals[FIT_EQUALS_MAX];
    int equal_count;
};

struct unexplained {
    uint32_t game;
    int hand; /* 0 for a fault outside any hand */
    enum finding_code code;
    bool has_payment; /* a win that was paid wrongly */
    int64_t paid, due;
};

struct fit {
    struct house_rules rules; /* only those that are not standard are given */
    struct fitted_rule fitted[RULE_COUNT];
    int64_t hands, explained;

    /* No hand calls for min_doubles, but so many wins all have this many that it fits as well. Otherwise 0. */
    int possible_min_doubles;

    struct unexplained *unexplained; /* in the order of the games */
    size_t unexplained_count, unexplained_capacity;
};

void fit_rules(const struct observed *body, struct fit *fit);
void fit_free(struct fit *fit);

#endif
