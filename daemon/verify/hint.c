#include "verify/hint.h"

/* Enough other wins to refute a guess, yet few enough that a long game takes linear time. */
enum { WITNESSES_MAX = 16 };

struct inquiry {
    const struct house_rules *rules;
    const struct hand_result *hand;
    const struct hand_result *witnesses[WITNESSES_MAX]; /* wins that were paid rightly */
    int witness_count;
};

static bool was_paid(const struct hand_result *hand, int64_t points)
{
    return hand->claimed[hand->winner] == points && hand->claimed[1 - hand->winner] == -points;
}

static bool rescore(const struct house_rules *rules, const struct hand_result *hand, struct score *score)
{
    struct win win = hand->win;
    win.sea_moon = is_sea_moon(&win, hand->tiles_left, rules);
    return hand_score(&win, rules, score, NULL);
}

static bool explains(const struct house_rules *rules, const struct hand_result *hand)
{
    struct score score;
    return rescore(rules, hand, &score) && was_paid(hand, score.points);
}

static bool fits(const struct inquiry *inquiry, int rule, int64_t value)
{
    if (value < rule_table[rule].least || value > rule_table[rule].most)
        return false;
    struct house_rules other = *inquiry->rules;
    other.value[rule] = (int)value;
    bool does_fit = explains(&other, inquiry->hand);
    for (int i = 0; does_fit && i < inquiry->witness_count; i++)
        does_fit = explains(&other, inquiry->witnesses[i]);
    return does_fit;
}

/* A pattern that any reading has is in the best one once it is worth the most. */
static bool may_have_pattern(const struct inquiry *inquiry, int pattern)
{
    struct house_rules other = *inquiry->rules;
    struct score score;
    other.value[pattern] = rule_table[pattern].most;
    return rescore(&other, inquiry->hand, &score) && (score.patterns >> pattern & 1);
}

/* The two rules whose ranges are too wide to try: the payment itself gives their values. */
static bool find_value_from_payment(const struct inquiry *inquiry, int rule, int64_t *value)
{
    const struct hand_result *hand = inquiry->hand;
    struct house_rules unit = *inquiry->rules;
    unit.value[RULE_BASE] = 1;
    unit.value[RULE_MAX_POINTS] = 0;
    *value = hand->claimed[hand->winner];
    if (rule == RULE_BASE)
        *value /= win_payment(&hand->win, &unit, hand->score.doubles);
    return fits(inquiry, rule, *value);
}

/* Gives the nearest value that fits. */
static bool find_value(const struct inquiry *inquiry, int rule, int64_t *value)
{
    if (rule == RULE_BASE || rule == RULE_MAX_POINTS)
        return find_value_from_payment(inquiry, rule, value);
    if (rule < PATTERN_COUNT && !may_have_pattern(inquiry, rule))
        return false;
    int now = inquiry->rules->value[rule];
    for (int step = 1; step <= rule_table[rule].most; step++)
        for (*value = now - step; *value <= now + step; *value += 2 * step)
            if (fits(inquiry, rule, *value))
                return true;
    return false;
}

/*
 * A dealer's self-drawn knock that is paid 32 for 16 fits base=8, knock=2, self_draw_doubles=2 and dealer_doubles=1
 * alike. Naming one would mostly be wrong, so there is a hint only if the game's other wins leave a single rule.
 */
static void inquire(const struct inquiry *inquiry, struct finding *finding)
{
    int fitting = 0;
    for (int rule = RULE_COUNT - 1; rule >= 0 && fitting < 2; rule--) {
        int64_t value = 0;
        if (rule == RULE_DEAD_TILES || rule == RULE_MIN_DOUBLES || !find_value(inquiry, rule, &value))
            continue;
        fitting++;
        finding->hint_rule = fitting == 1 ? rule : RULE_NONE;
        finding->hint_value = fitting == 1 ? (int)value : 0;
    }
}

void hint_at_house_rules(const struct house_rules *rules, struct verdict *verdict)
{
    if (!verdict->finding_count)
        return;
    struct inquiry inquiry = {.rules = rules};
    for (size_t i = 0; i < verdict->hand_count && inquiry.witness_count < WITNESSES_MAX; i++) {
        const struct hand_result *hand = &verdict->hands[i];
        if (hand->outcome == OUTCOME_WIN && was_paid(hand, hand->score.points))
            inquiry.witnesses[inquiry.witness_count++] = hand;
    }
    for (size_t i = 0; i < verdict->finding_count; i++) {
        struct finding *finding = &verdict->findings[i];
        if (finding->code != FINDING_WRONG_POINTS)
            continue;
        inquiry.hand = &verdict->hands[finding->hand - 1];
        if (inquiry.hand->outcome == OUTCOME_WIN && inquiry.hand->claimed[inquiry.hand->winner] > 0)
            inquire(&inquiry, finding);
    }
}
