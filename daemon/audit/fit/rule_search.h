/* Searches for the rules of scoring that explain the most hands. */
#ifndef JINHUA_AUDIT_FIT_RULE_SEARCH_H
#define JINHUA_AUDIT_FIT_RULE_SEARCH_H

#include "audit/fit/hand_groups.h"

struct rule_setting {
    int rule, value;
};

struct rule_search {
    const struct observed *body;
    struct hand_group *groups;
    size_t group_count;
};

/* `rules` has the rules of play that the hands were grouped by, and gets the others. */
void rule_search_run(const struct rule_search *search, struct house_rules *rules);

/* Lists up to `most` other settings that explain as many hands when they take this rule's place. Returns how many. */
int rule_search_equals(const struct rule_search *search, const struct house_rules *rules, int rule,
                       struct rule_setting *equals, int most);

#endif
