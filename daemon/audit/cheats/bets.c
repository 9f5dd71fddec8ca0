#include "audit/cheats/bets.h"

#include <math.h>

#include "base/memory.h"
#include "rules/phrase.h"
#include "rules/tile.h"

const struct test_info test_table[TEST_COUNT] = {
    [TEST_RIGGED_DEAL] = {"rigged_deal", PHRASE("is dealt better tiles than chance gives"), 0.0001, "proved"},
    [TEST_RIGGED_DRAWS] = {"rigged_draws", PHRASE("draws useful tiles more often than chance gives"), 0.0001, "proved"},
    [TEST_SEES_WALL] = {"sees_wall", PHRASE("discards as if the next tiles of the wall were known"), 0.0006, "proved"},
    [TEST_HOST_DEALS] = {"host_deals", PHRASE("deals tiles that a fair shuffle would not"), 0.00005, "proved"},
    [TEST_HOST_INDICATORS] = {"host_indicators", PHRASE("turns up some indicators more often than others"), 0.00005,
                              "proved"},
    [TEST_DUMPS] = {"dumps", PHRASE("gives away far more to one opponent than to the rest"), 0.0001, "measured"},
};

/* How each test divides its first stake. The weights of a test add up to 1. */
static const struct {
    enum test test;
    double weight;
} bet_table[BET_COUNT] = {
    [BET_DEALT_WILDCARDS] = {.test = TEST_RIGGED_DEAL, .weight = 0.75},
    [BET_DEALT_NEIGHBOURS] = {.test = TEST_RIGGED_DEAL, .weight = 0.25},
    [BET_USEFUL_AT_TIMES] = {.test = TEST_RIGGED_DRAWS, .weight = 0.4},
    [BET_USEFUL_OFTEN] = {.test = TEST_RIGGED_DRAWS, .weight = 0.2},
    [BET_DRAWN_WILDCARDS] = {.test = TEST_RIGGED_DRAWS, .weight = 0.2},
    [BET_WINNING_TILES] = {.test = TEST_RIGGED_DRAWS, .weight = 0.2},
    [BET_SEES_THREE_BY_HABIT] = {.test = TEST_SEES_WALL, .weight = 0.5},
    [BET_SEES_THREE] = {.test = TEST_SEES_WALL, .weight = 0.35},
    [BET_SEES_ONE] = {.test = TEST_SEES_WALL, .weight = 0.15},
    [BET_HOST_MANY_WILDCARDS] = {.test = TEST_HOST_DEALS, .weight = 1.0 / 3},
    [BET_HOST_FEW_WILDCARDS] = {.test = TEST_HOST_DEALS, .weight = 1.0 / 3},
    [BET_HOST_NEIGHBOURS] = {.test = TEST_HOST_DEALS, .weight = 1.0 / 3},
};

/* The best share to risk is the share of hands in which the cheat is used. That is unknown, so each gets a part. */
static const double shares[SHARE_COUNT] = {0.9, 0.55, 0.3, 0.12, 0.03};

struct returns returns_even(void)
{
    struct returns returns;
    for (int bet = 0; bet < BET_COUNT; bet++)
        returns.of[bet] = 1;
    return returns;
}

double returns_best(const struct returns *returns, enum test test)
{
    double best = 0;
    for (int bet = 0; bet < BET_COUNT; bet++)
        if (bet_table[bet].test == test)
            best = fmax(best, returns->of[bet]);
    return best;
}

int64_t log_growth(double share, double returned)
{
    return (int64_t)floor(LOG_UNIT * log(1 - share + share * returned));
}

void stakes_settle(struct stakes *stakes, const struct returns *returns)
{
    for (int bet = 0; bet < BET_COUNT; bet++)
        for (int i = 0; i < SHARE_COUNT && returns->of[bet] != 1; i++)
            stakes->of[bet][i] += log_growth(shares[i], returns->of[bet]);
}

void stakes_add(struct stakes *sum, const struct stakes *more)
{
    for (int bet = 0; bet < BET_COUNT; bet++)
        for (int i = 0; i < SHARE_COUNT; i++)
            sum->of[bet][i] += more->of[bet][i];
}

double stakes_evidence(const struct stakes *stakes, enum test test)
{
    double evidence = -INFINITY;
    for (int bet = 0; bet < BET_COUNT; bet++)
        for (int i = 0; i < SHARE_COUNT && bet_table[bet].test == test; i++)
            evidence =
                log_sum(evidence, log(bet_table[bet].weight / SHARE_COUNT) + (double)stakes->of[bet][i] / LOG_UNIT);
    return evidence;
}

/* Unlike lgamma, threads may call it at once. */
static double log_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

/*
 * How much likelier the counts are if the kinds' frequencies come from a Dirichlet distribution than if they are
 * equal. For independent tiles that is a martingale. Tiles of one shuffle are drawn without replacement, which can only
 * lower the mean of a product (Maclaurin's inequality), so the bound holds for them too.
 */
double unevenness_evidence(const int64_t *counts)
{
    static const double evenness[] = {2, 20, 200, 2000};
    double total = 0, evidence = -INFINITY;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        total += (double)counts[kind];
    for (size_t i = 0; i < COUNT_OF(evenness); i++) {
        double whole = KIND_COUNT * evenness[i];
        double ratio = total * log(KIND_COUNT) + log_gamma(whole) - log_gamma(whole + total);
        for (int kind = 0; kind < KIND_COUNT; kind++)
            ratio += log_gamma(evenness[i] + (double)counts[kind]) - log_gamma(evenness[i]);
        evidence = log_sum(evidence, ratio);
    }
    return evidence - log((int)COUNT_OF(evenness));
}

double log_sum(double a, double b)
{
    return fmax(a, b) + log1p(exp(-fabs(a - b)));
}
