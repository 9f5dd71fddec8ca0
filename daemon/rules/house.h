/* The scoring patterns, and the house rules that a record may set. */
#ifndef JINHUA_RULES_HOUSE_H
#define JINHUA_RULES_HOUSE_H

#include <stddef.h>
#include <stdint.h>

/* A pattern or a rule may be added anywhere, since these values are never stored: see stored_rules. */
enum pattern {
    PATTERN_ALL_PUNGS,
    PATTERN_SEVEN_PAIRS,
    PATTERN_PURE_SEVEN_PAIRS,
    PATTERN_SEVEN_HONOURS,
    PATTERN_UNRELATED,
    PATTERN_FULL_FLUSH,
    PATTERN_PURE_FULL_FLUSH,
    PATTERN_HALF_FLUSH,
    PATTERN_PURE_HALF_FLUSH,
    PATTERN_LOOSE_HONOURS,
    PATTERN_ORDERED_HONOURS,
    PATTERN_ONE_HOME,
    PATTERN_UNRELATED_HOME,
    PATTERN_TWO_HOME,
    PATTERN_THREE_HOME,
    PATTERN_WILD_PAIR,
    PATTERN_WILD_PUNG,
    PATTERN_KNOCK,
    PATTERN_KONG_KNOCK,
    PATTERN_KNOCK_WILD,
    PATTERN_THREE_WILDS,
    PATTERN_LONE_TILE,
    PATTERN_KONG_BLOOM,
    PATTERN_ROBBED_KONG,
    PATTERN_HEAVENLY,
    PATTERN_EARTHLY,
    PATTERN_SEA_MOON,
    PATTERN_COUNT,
};

/* Each pattern's value is a rule too, with the pattern's number. */
enum rule {
    RULE_NONE = -1,
    RULE_BASE = PATTERN_COUNT,
    RULE_CAP,
    RULE_DEAD_TILES,
    RULE_SEA_TILES,
    RULE_DEALER_KEEPS,
    RULE_WIN_ON_WILD,
    RULE_SELF_DRAW_DOUBLES,
    RULE_DEALER_DOUBLES,
    RULE_MAX_POINTS, /* 0 for no limit */
    RULE_MIN_DOUBLES,
    RULE_HOME_EACH,
    RULE_FREE_TIMEOUTS,
    RULE_COUNT,
};

_Static_assert(PATTERN_COUNT <= 32, "a set of patterns is a uint32_t");
_Static_assert(RULE_COUNT < 64, "a set of rules is a uint64_t");

/*
 * Every rule and pattern, once. A rule's place in this list is the number that stores keep for it, and the list is the
 * order of rules in any text that is stored or hashed. So it only ever grows at its end.
 */
extern const uint8_t stored_rules[];

struct rule_info {
    const char *name;
    const char *title;   /* in a player's words; a phrase to translate */
    const char *chinese; /* a pattern's traditional name */
    const char *clause;  /* where the rulebook numbers the pattern, or NULL */
    int standard, least, most;
};

extern const struct rule_info rule_table[RULE_COUNT];

struct house_rules {
    int value[RULE_COUNT];
    uint64_t given; /* bit n: rule n was written out, even at its standard value. Signatures cover this */
};

void house_rules_init(struct house_rules *rules);

/* The standard rules, but allowing every move within a hand that any house rules allow. */
void house_rules_init_lenient(struct house_rules *rules);

/* The rule with this name, or RULE_NONE. */
int rule_find(const char *name, size_t length);

#endif
