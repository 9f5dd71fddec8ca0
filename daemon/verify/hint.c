#include "verify/hint.h"

/* Enough other wins to refute a guess, yet few enough that a long game takes linear time. */
enum { WITNESSES_MAX = 16 };

struct inquiry {
    const struct house_rules *rules;
    const struct verdict *verdict;
    const struct hand_result *hand;
    struct finding *finding;
};

static bool was_paid(const struct hand_result *hand, int64_t points)
{
    return hand->claimed[hand->winner] == points && hand->claimed[1 - hand->winner] == -points;
}

static bool explains(const struct house_rules *rules, const struct hand_result *hand)
{
    struct win win = hand->win;
    struct score score;
    win.sea_moon = is_sea_moon(&win, hand->tiles_left, rules);
    return hand_score(&win, rules, &score, NULL) && was_paid(hand, score.points);
}

static bool upsets_other_wins(const struct house_rules *rules, const struct verdict *verdict)
{
    int witnesses = 0;
    for (size_t i = 0; i < verdict->hand_count && witnesses < WITNESSES_MAX; i++) {
        const struct hand_result *hand = &verdict->hands[i];
        if (hand->outcome != OUTCOME_WIN || !was_paid(hand, hand->score.points))
            continue;
        if (!explains(rules, hand))
            return true;
        witnesses++;
    }
    return false;
}

static bool try_value(const struct inquiry *inquiry, int rule, int64_t value)
{
    if (value < rule_table[rule].least || value > rule_table[rule].most)
        return false;
    struct house_rules other = *inquiry->rules;
    other.value[rule] = (int)value;
    if (!explains(&other, inquiry->hand) || upsets_other_wins(&other, inquiry->verdict))
        return false;
    inquiry->finding->hint_rule = rule;
    inquiry->finding->hint_value = (int)value;
    return true;
}

/* The nearest values first. */
static bool try_range(const struct inquiry *inquiry, int rule)
{
    int now = inquiry->rules->value[rule];
    for (int step = 1; step <= rule_table[rule].most; step++)
        if (try_value(inquiry, rule, now - step) || try_value(inquiry, rule, now + step))
            return true;
    return false;
}

/* The narrowest explanation first: any payment at all can be put down to some base. */
static void inquire(const struct inquiry *inquiry)
{
    const struct hand_result *hand = inquiry->hand;
    int64_t paid = hand->claimed[hand->winner];
    int64_t multiple = hand->score.points / inquiry->rules->value[RULE_BASE];
    if (paid <= 0 || !was_paid(hand, paid) || try_range(inquiry, RULE_SEA_TILES))
        return;
    for (int pattern = PATTERN_COUNT - 1; pattern >= 0; pattern--)
        if ((hand->score.patterns >> pattern & 1) && try_range(inquiry, pattern))
            return;
    if (!try_range(inquiry, RULE_CAP))
        try_value(inquiry, RULE_BASE, paid / multiple);
}

void hint_at_house_rules(const struct house_rules *rules, struct verdict *verdict)
{
    for (size_t i = 0; i < verdict->finding_count; i++) {
        struct finding *finding = &verdict->findings[i];
        if (finding->code == FINDING_WRONG_POINTS && verdict->hands[finding->hand - 1].outcome == OUTCOME_WIN)
            inquire(&(struct inquiry){
                .rules = rules, .verdict = verdict, .hand = &verdict->hands[finding->hand - 1], .finding = finding});
    }
}
