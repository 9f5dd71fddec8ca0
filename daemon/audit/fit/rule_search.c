/*
 * A climb that changes one rule at a time, or two if one does not help. A set of rules is worth 2 for each hand that it
 * explains, less 3 for each rule. So a rule must explain two hands, and one wrong payment never becomes a rule.
 *
 * One climb can stop short. On a server with base=2 and dealer_doubles=1:
 *
 *     base   dealer_doubles   explains
 *     4      0                the dealer's wins
 *     2      0                the other seat's wins
 *     4      1                none
 *     2      1                all
 *
 * So the three rules that scale every payment are tried in all combinations, and a climb starts from each of the best.
 */
#include "audit/fit/rule_search.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { HAND_WORTH = 2, RULE_PRICE = 3, STARTS = 4, VALUES_MAX = 64, GROUPS_ASKED = 24, PAIR_VALUE_MAX = 8 };

struct climb {
    const struct rule_search *search;
    struct house_rules rules;
    bool *is_explained; /* for each group */
    int64_t worth;
    int barred; /* a rule that stays standard, or RULE_NONE */
};

/* The best change that has been seen. */
struct step {
    struct house_rules rules;
    int64_t gain;
};

static bool is_searched(int rule)
{
    return rule != RULE_DEALER_KEEPS && rule != RULE_DEAD_TILES && rule != RULE_FREE_TIMEOUTS &&
           rule != RULE_WIN_ON_WILD;
}

static bool is_set(const struct house_rules *rules, int rule)
{
    return rules->value[rule] != rule_table[rule].standard;
}

/* min_doubles contradicts every plain win, so where none does, one hand is reason enough for it. */
static int64_t price_of(const struct house_rules *rules)
{
    int64_t price = 0;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (is_set(rules, rule))
            price += rule == RULE_MIN_DOUBLES ? 1 : RULE_PRICE;
    return price;
}

static bool explains(const struct rule_search *search, const struct house_rules *rules, size_t group)
{
    return observed_win_finding(search->body, search->groups[group].hand, rules) == NO_FINDING;
}

static void move_to(struct climb *climb, const struct house_rules *rules)
{
    const struct rule_search *search = climb->search;
    climb->rules = *rules;
    climb->worth = -price_of(rules);
    for (size_t i = 0; i < search->group_count; i++) {
        climb->is_explained[i] = explains(search, rules, i);
        climb->worth += climb->is_explained[i] ? HAND_WORTH * search->groups[i].size : 0;
    }
}

/* Exact if it is above `least`. What could be won is counted first, so that a bad change is given up early. */
static int64_t gain_of(const struct climb *climb, const struct house_rules *rules, int64_t least)
{
    const struct rule_search *search = climb->search;
    uint64_t changed = 0;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        changed |= (uint64_t)(rules->value[rule] != climb->rules.value[rule]) << rule;
    int64_t gain = price_of(&climb->rules) - price_of(rules);
    for (size_t i = 0; i < search->group_count; i++)
        if (!climb->is_explained[i] && (search->groups[i].rules & changed) && explains(search, rules, i))
            gain += HAND_WORTH * search->groups[i].size;
    for (size_t i = 0; i < search->group_count && gain > least; i++)
        if (climb->is_explained[i] && (search->groups[i].rules & changed) && !explains(search, rules, i))
            gain -= HAND_WORTH * search->groups[i].size;
    return gain;
}

static void consider(const struct climb *climb, const struct house_rules *rules, struct step *best)
{
    int64_t gain = gain_of(climb, rules, best->gain);
    if (gain > best->gain)
        *best = (struct step){.rules = *rules, .gain = gain};
}

struct values {
    int items[VALUES_MAX];
    int count;
};

static void add_value(struct values *values, int rule, int64_t value)
{
    bool is_wanted = value >= rule_table[rule].least && value <= rule_table[rule].most && values->count < VALUES_MAX;
    for (int i = 0; is_wanted && i < values->count; i++)
        is_wanted = values->items[i] != value;
    if (is_wanted)
        values->items[values->count++] = (int)value;
}

/* A limit is a payment that was made, and a base is such a payment halved a few times. */
static void add_values_from_payments(const struct climb *climb, int rule, struct values *values)
{
    const struct rule_search *search = climb->search;
    for (size_t i = 0, asked = 0; i < search->group_count && asked < GROUPS_ASKED; i++) {
        int64_t paid = search->groups[i].hand->paid;
        if (climb->is_explained[i] || paid <= 0)
            continue;
        asked++;
        add_value(values, rule, paid);
        for (; rule == RULE_BASE && paid % 2 == 0; paid /= 2)
            add_value(values, rule, paid / 2);
    }
}

/*
 * Of values that fit equally the first is taken. That is the nearest to the standard; but for min_doubles the highest,
 * which also explains why there is no lower win.
 */
static struct values values_to_try(const struct climb *climb, int rule)
{
    const struct rule_info *info = &rule_table[rule];
    struct values values = {.items = {info->standard}, .count = 1};
    if (rule == RULE_BASE || rule == RULE_MAX_POINTS) {
        add_values_from_payments(climb, rule, &values);
        return values;
    }
    for (int step = 1; step <= info->most; step++) {
        add_value(&values, rule, rule == RULE_MIN_DOUBLES ? info->most + 1 - step : info->standard + step);
        add_value(&values, rule, info->standard - step);
    }
    return values;
}

static void consider_singles(const struct climb *climb, struct step *best)
{
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        if (!is_searched(rule) || rule == climb->barred)
            continue;
        struct values values = values_to_try(climb, rule);
        struct house_rules rules = climb->rules;
        for (int i = 0; i < values.count; i++) {
            rules.value[rule] = values.items[i];
            consider(climb, &rules, best);
        }
    }
}

static void consider_pair(const struct climb *climb, size_t group, int first, int second, struct step *best)
{
    struct house_rules rules = climb->rules;
    int *a = &rules.value[first];
    int *b = &rules.value[second];
    for (*a = 0; *a <= rule_table[first].most && *a <= PAIR_VALUE_MAX; ++*a)
        for (*b = 0; *b <= rule_table[second].most && *b <= PAIR_VALUE_MAX; ++*b)
            if (explains(climb->search, &rules, group))
                consider(climb, &rules, best);
}

/* One rule can hide another: lowering wild_pair changes nothing while two_home pays as much for the same tiles. */
static void consider_pairs(const struct climb *climb, struct step *best)
{
    enum { GROUPS_PAIRED = 6 };
    const uint64_t pairable = ((UINT64_C(1) << PATTERN_COUNT) - 1) | UINT64_C(1) << RULE_SEA_TILES |
                              UINT64_C(1) << RULE_HOME_EACH | UINT64_C(1) << RULE_CAP;
    const struct rule_search *search = climb->search;
    for (size_t i = 0, asked = 0; i < search->group_count && asked < GROUPS_PAIRED; i++) {
        if (climb->is_explained[i])
            continue;
        asked++;
        for (uint64_t first = search->groups[i].rules & pairable; first; first &= first - 1)
            for (uint64_t second = first & (first - 1); second; second &= second - 1)
                consider_pair(climb, i, __builtin_ctzll(first), __builtin_ctzll(second), best);
    }
}

static bool take_step(struct climb *climb, void (*consider_changes)(const struct climb *, struct step *))
{
    struct step best = {0};
    consider_changes(climb, &best);
    if (best.gain <= 0)
        return false;
    int64_t before = climb->worth;
    move_to(climb, &best.rules);
    return climb->worth > before;
}

static void climb_from(struct climb *climb, const struct house_rules *rules, int barred)
{
    climb->barred = barred;
    move_to(climb, rules);
    while (take_step(climb, consider_singles))
        continue;
}

/* Keeps the STARTS best, in order. */
static void offer_start(struct step starts[STARTS], const struct house_rules *rules, int64_t gain)
{
    int place = STARTS;
    while (place > 0 && gain > starts[place - 1].gain)
        place--;
    if (place == STARTS)
        return;
    memmove(starts + place + 1, starts + place, (size_t)(STARTS - 1 - place) * sizeof *starts);
    starts[place] = (struct step){.rules = *rules, .gain = gain};
}

static void find_starts(const struct climb *climb, struct step starts[STARTS])
{
    struct house_rules rules = climb->rules;
    for (int i = 0; i < STARTS; i++)
        starts[i] = (struct step){.rules = rules, .gain = INT64_MIN};
    struct values bases = values_to_try(climb, RULE_BASE);
    int *self_draw = &rules.value[RULE_SELF_DRAW_DOUBLES];
    int *dealer = &rules.value[RULE_DEALER_DOUBLES];
    for (int i = 0; i < bases.count; i++) {
        rules.value[RULE_BASE] = bases.items[i];
        for (*self_draw = 0; *self_draw <= rule_table[RULE_SELF_DRAW_DOUBLES].most; ++*self_draw)
            for (*dealer = 0; *dealer <= rule_table[RULE_DEALER_DOUBLES].most; ++*dealer)
                offer_start(starts, &rules, gain_of(climb, &rules, starts[STARTS - 1].gain));
    }
}

/* Here `gain` is the whole worth. Returns whether the climb has done better. */
static bool keep_better(const struct climb *climb, struct step *best)
{
    if (climb->worth <= best->gain)
        return false;
    *best = (struct step){.rules = climb->rules, .gain = climb->worth};
    return true;
}

/* An early step may have taken a rule that only stands in for others, so each is given up in turn. */
static bool improve(struct climb *climb, struct step *best)
{
    move_to(climb, &best->rules);
    if (take_step(climb, consider_pairs)) {
        struct house_rules paired = climb->rules;
        climb_from(climb, &paired, RULE_NONE);
        return keep_better(climb, best);
    }
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        if (!is_searched(rule) || !is_set(&best->rules, rule))
            continue;
        struct house_rules without = best->rules;
        without.value[rule] = rule_table[rule].standard;
        climb_from(climb, &without, rule);
        without = climb->rules;
        climb_from(climb, &without, RULE_NONE);
        if (keep_better(climb, best))
            return true;
    }
    return false;
}

static struct climb climb_new(const struct rule_search *search, const struct house_rules *rules)
{
    struct climb climb = {
        .search = search, .is_explained = allocate(search->group_count, sizeof(bool)), .barred = RULE_NONE};
    move_to(&climb, rules);
    return climb;
}

void rule_search_run(const struct rule_search *search, struct house_rules *rules)
{
    struct climb climb = climb_new(search, rules);
    struct step starts[STARTS];
    struct step best = {.rules = *rules, .gain = climb.worth};
    find_starts(&climb, starts);
    for (int i = 0; i < STARTS; i++) {
        climb_from(&climb, &starts[i].rules, RULE_NONE);
        keep_better(&climb, &best);
    }
    while (improve(&climb, &best))
        continue;
    *rules = best.rules;
    free(climb.is_explained);
}

int rule_search_equals(const struct rule_search *search, const struct house_rules *rules, int rule,
                       struct rule_setting *equals, int most)
{
    struct climb fitted = climb_new(search, rules);
    struct house_rules without = *rules;
    without.value[rule] = rule_table[rule].standard;
    struct climb reduced = climb_new(search, &without);
    int count = 0;
    for (int other = 0; other < RULE_COUNT && is_searched(rule); other++) {
        if (!is_searched(other) || is_set(&without, other))
            continue;
        struct values values = values_to_try(&reduced, other);
        struct house_rules instead = without;
        for (int i = 0; i < values.count && count < most; i++) {
            instead.value[other] = values.items[i];
            if (values.items[i] != rules->value[other] && gain_of(&fitted, &instead, -1) == 0)
                equals[count++] = (struct rule_setting){.rule = other, .value = values.items[i]};
        }
    }
    free(fitted.is_explained);
    free(reduced.is_explained);
    return count;
}
