/*
 * Two wins are taken for the same case if they show the same patterns under each of several unlike sets of pattern
 * values. That is no proof, so it only guides the search: what a fit reports is counted hand by hand.
 */
#include "audit/fit/hand_groups.h"

#include <stdlib.h>

#include "base/memory.h"

enum { PROBE_COUNT = 8 };

#define RULE_BIT(rule) (UINT64_C(1) << (rule))

struct keyed_hand {
    uint64_t key;
    const struct observed_hand *hand;
};

static uint64_t mix(uint64_t key, uint64_t value)
{
    key = (key ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return key ^ key >> 29;
}

/* The first probe has the standard values, and the others arbitrary ones from 0 to 7. */
static struct house_rules make_probe(const struct house_rules *play, int number)
{
    struct house_rules probe = *play;
    probe.value[RULE_SEA_TILES] = rule_table[RULE_SEA_TILES].most;
    probe.value[RULE_HOME_EACH] = number % 2;
    for (int pattern = 0; number && pattern < PATTERN_COUNT; pattern++)
        probe.value[pattern] = (int)(mix(mix(0, (uint64_t)number), (uint64_t)pattern) >> 61);
    return probe;
}

static int win_count(const struct observed_hand *hand)
{
    return hand->passed_wins + hand->is_won;
}

static uint64_t key_of(const struct observed *body, const struct observed_hand *hand, const struct house_rules *probes)
{
    uint64_t key = mix(mix(1, (uint64_t)hand->paid), hand->is_won);
    for (int i = 0; i < win_count(hand); i++) {
        const struct observed_win *win = &body->wins[hand->first_win + (uint32_t)i];
        struct score score = {0};
        for (int probe = 0; probe < PROBE_COUNT; probe++) {
            observed_score(win, &probes[probe], &score);
            key = mix(key, score.patterns);
        }
        key = mix(key, 2 * win->win.by + win->win.dealer);
        key = mix(key, score.patterns >> PATTERN_SEA_MOON & 1 ? (uint64_t)win->tiles_left + 1 : 0);
    }
    return key;
}

/* A pattern that some reading has is in the best one once it is worth the most. */
static uint64_t rules_bearing_on(const struct observed_win *win, const struct house_rules *play)
{
    uint64_t patterns[2] = {0};
    for (int home_each = 0; home_each < 2; home_each++) {
        for (int pattern = 0; pattern < PATTERN_COUNT; pattern++) {
            struct house_rules rules = make_probe(play, 0);
            struct score score = {0};
            rules.value[RULE_HOME_EACH] = home_each;
            rules.value[pattern] = rule_table[pattern].most;
            observed_score(win, &rules, &score);
            patterns[home_each] |= score.patterns;
        }
    }
    uint64_t rules = patterns[0] | patterns[1] | ~(RULE_BIT(PATTERN_COUNT) - 1);
    if (!(rules & RULE_BIT(PATTERN_SEA_MOON)))
        rules &= ~RULE_BIT(RULE_SEA_TILES);
    if (tiles_count(&win->win.held, win->win.wild) < 2)
        rules &= ~RULE_BIT(RULE_HOME_EACH);
    return rules;
}

static int compare_keys(const void *first, const void *second)
{
    const struct keyed_hand *a = first;
    const struct keyed_hand *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->hand > b->hand) - (a->hand < b->hand);
}

static int compare_sizes(const void *first, const void *second)
{
    const struct hand_group *a = first;
    const struct hand_group *b = second;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size) : (a->hand > b->hand) - (a->hand < b->hand);
}

static size_t key_hands(const struct observed *body, const struct house_rules *play, struct keyed_hand *keyed)
{
    struct house_rules probes[PROBE_COUNT];
    for (int i = 0; i < PROBE_COUNT; i++)
        probes[i] = make_probe(play, i);
    size_t count = 0;
    for (size_t i = 0; i < body->hand_count; i++) {
        const struct observed_hand *hand = &body->hands[i];
        if (win_count(hand) && observed_play_finding(hand, play) == NO_FINDING)
            keyed[count++] = (struct keyed_hand){.key = key_of(body, hand, probes), .hand = hand};
    }
    qsort(keyed, count, sizeof *keyed, compare_keys);
    return count;
}

struct hand_group *group_hands(const struct observed *body, const struct house_rules *play, size_t *count)
{
    struct keyed_hand *keyed = allocate(body->hand_count, sizeof *keyed);
    size_t keyed_count = key_hands(body, play, keyed);
    struct hand_group *groups = allocate(keyed_count, sizeof *groups);
    *count = 0;
    for (size_t i = 0; i < keyed_count; i++) {
        const struct observed_hand *hand = keyed[i].hand;
        if (i == 0 || keyed[i].key != keyed[i - 1].key) {
            struct hand_group *group = &groups[(*count)++];
            group->hand = hand;
            for (int win = 0; win < win_count(hand); win++)
                group->rules |= rules_bearing_on(&body->wins[hand->first_win + (uint32_t)win], play);
        }
        groups[*count - 1].size++;
    }
    free(keyed);
    qsort(groups, *count, sizeof *groups, compare_sizes);
    return groups;
}
