#include "audit/fit/fit.h"

#include <stdlib.h>

#include "base/memory.h"

static int64_t count_well_played(const struct observed *body, const struct house_rules *rules)
{
    int64_t count = 0;
    for (size_t i = 0; i < body->hand_count; i++)
        count += observed_play_finding(&body->hands[i], rules) == NO_FINDING;
    return count;
}

/* Takes the value that the most hands keep to, if that is at least `least` more than keep to the standard one. */
static void fit_play_rule(const struct observed *body, struct house_rules *rules, int rule, int64_t least)
{
    struct house_rules tried = *rules;
    int best = tried.value[rule] = rule_table[rule].standard;
    int64_t most = count_well_played(body, &tried) + least - 1;
    for (tried.value[rule] = best + 1; tried.value[rule] <= rule_table[rule].most; tried.value[rule]++) {
        int64_t count = count_well_played(body, &tried);
        if (count > most) {
            most = count;
            best = tried.value[rule];
        }
    }
    rules->value[rule] = best;
}

/*
 * No hand can contradict a rule that only allows something, so any two cheats in a million hands would pass for it.
 * Where it is the rule, it is used at a fair share of its chances.
 */
static int64_t least_uses(uint64_t chances)
{
    enum { CHANCES_PER_USE = 25 };
    return 2 + (int64_t)(chances / CHANCES_PER_USE);
}

/* One drawn hand is enough for dead_tiles, since every hand that went further would contradict it. */
static void fit_play_rules(const struct observed *body, struct house_rules *rules)
{
    house_rules_init_lenient(rules);
    fit_play_rule(body, rules, RULE_DEALER_KEEPS, 2);
    fit_play_rule(body, rules, RULE_DEAD_TILES, 1);
    fit_play_rule(body, rules, RULE_FREE_TIMEOUTS, least_uses(body->timeouts));
    fit_play_rule(body, rules, RULE_WIN_ON_WILD, least_uses(body->winning_wild_discards));
}

static int finding_of(const struct observed *body, const struct observed_hand *hand, const struct house_rules *rules)
{
    int finding = observed_play_finding(hand, rules);
    return finding == NO_FINDING ? observed_win_finding(body, hand, rules) : finding;
}

/* How many more hands `tried` explains than `rules`, which has no dead tiles. Only those that end near them differ. */
static int64_t gain_from_dead_tiles(const struct observed *body, const struct house_rules *rules,
                                    const struct house_rules *tried)
{
    int reach = tried->value[RULE_DEAD_TILES] + rules->value[RULE_SEA_TILES];
    int64_t gain = 0;
    for (const struct observed_hand *hand = body->hands; hand < body->hands + body->hand_count; hand++)
        if (hand->spare_tiles < reach)
            gain += (finding_of(body, hand, tried) == NO_FINDING) - (finding_of(body, hand, rules) == NO_FINDING);
    return gain;
}

/* Where no hand was drawn, dead tiles show only in the wins that were paid for `sea_moon` before the wall's end. */
static void fit_dead_tiles_to_payments(const struct observed *body, struct fit *fit)
{
    struct fitted_rule *fitted = &fit->fitted[RULE_DEAD_TILES];
    struct house_rules tried = fit->rules;
    int64_t well_played = count_well_played(body, &tried);
    int64_t most = 1;
    int best = 0;
    for (int dead = 1; dead <= rule_table[RULE_DEAD_TILES].most; dead++) {
        tried.value[RULE_DEAD_TILES] = dead;
        if (count_well_played(body, &tried) < well_played)
            break;
        int64_t gain = gain_from_dead_tiles(body, &fit->rules, &tried);
        if (gain > most) {
            most = gain;
            best = dead;
            fitted->equal_count = 0;
        } else if (best && gain == most && fitted->equal_count < FIT_EQUALS_MAX) {
            fitted->equals[fitted->equal_count++] = (struct rule_setting){.rule = RULE_DEAD_TILES, .value = dead};
        }
    }
    fit->rules.value[RULE_DEAD_TILES] = best;
}

static bool score_of(const struct observed *body, const struct observed_hand *hand, const struct house_rules *rules,
                     struct score *score)
{
    return hand->is_won && observed_score(&body->wins[hand->first_win + hand->passed_wins], rules, score);
}

static void add_unexplained(struct fit *fit, const struct observed *body, const struct observed_hand *hand, int code)
{
    struct score score = {0};
    bool has_payment = code == FINDING_WRONG_POINTS && score_of(body, hand, &fit->rules, &score);
    fit->unexplained =
        grow(fit->unexplained, &fit->unexplained_capacity, fit->unexplained_count + 1, sizeof *fit->unexplained);
    fit->unexplained[fit->unexplained_count++] =
        (struct unexplained){.game = hand->game,
                             .hand = hand->number,
                             .code = code,
                             .has_payment = has_payment && score.points != hand->paid,
                             .paid = hand->paid,
                             .due = score.points};
}

static void credit_rules(struct fit *fit, const struct observed *body, const struct observed_hand *hand)
{
    struct house_rules without = fit->rules;
    for (uint64_t given = fit->rules.given; given; given &= given - 1) {
        int rule = __builtin_ctzll(given);
        without.value[rule] = rule_table[rule].standard;
        fit->fitted[rule].explains += finding_of(body, hand, &without) != NO_FINDING;
        without.value[rule] = fit->rules.value[rule];
    }
}

static void count_hands(struct fit *fit, const struct observed *body)
{
    /* About a third of all wins are plain, so this many do not all have a double by chance. */
    enum { TELLING_WINS = 30 };
    int64_t wins = 0;
    int least_doubles = rule_table[RULE_MIN_DOUBLES].most;
    for (size_t i = 0; i < body->hand_count; i++) {
        const struct observed_hand *hand = &body->hands[i];
        int code = finding_of(body, hand, &fit->rules);
        struct score score;
        fit->hands += hand->number > 0;
        if (code != NO_FINDING) {
            add_unexplained(fit, body, hand, code);
            continue;
        }
        fit->explained++;
        credit_rules(fit, body, hand);
        if (score_of(body, hand, &fit->rules, &score)) {
            wins++;
            least_doubles = score.doubles < least_doubles ? score.doubles : least_doubles;
        }
    }
    if (wins >= TELLING_WINS && !fit->rules.value[RULE_MIN_DOUBLES])
        fit->possible_min_doubles = least_doubles;
}

static void fit_scoring_rules(const struct observed *body, struct fit *fit)
{
    struct rule_search search = {.body = body};
    search.groups = group_hands(body, &fit->rules, &search.group_count);
    rule_search_run(&search, &fit->rules);
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        struct fitted_rule *fitted = &fit->fitted[rule];
        if (fit->rules.value[rule] != rule_table[rule].standard)
            fitted->equal_count = rule_search_equals(&search, &fit->rules, rule, fitted->equals, FIT_EQUALS_MAX);
    }
    free(search.groups);
}

void fit_rules(const struct observed *body, struct fit *fit)
{
    *fit = (struct fit){0};
    fit_play_rules(body, &fit->rules);
    fit_scoring_rules(body, fit);
    if (!fit->rules.value[RULE_DEAD_TILES])
        fit_dead_tiles_to_payments(body, fit);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        fit->rules.given |= (uint64_t)(fit->rules.value[rule] != rule_table[rule].standard) << rule;
    count_hands(fit, body);
}

void fit_free(struct fit *fit)
{
    free(fit->unexplained);
    *fit = (struct fit){0};
}
