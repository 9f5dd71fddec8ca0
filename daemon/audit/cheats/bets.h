/*
 * The tests of chance, as bets. A bet is placed before tiles are dealt or drawn, at exactly fair odds, so in each hand
 * it returns 1 on average however anyone plays. A stake that is carried from hand to hand is then a martingale, and by
 * Ville's inequality it ever grows N times over with a chance of at most 1 in N. That growth is the evidence.
 *
 * The dealer gets 14 x 3 / 135 = 0.31 wildcards on average, so the bet on them returns 0, 3.2, 6.4 or 9.6. Someone who
 * risks 0.3 of the stake on it in each hand is left with 0.7, 1.7, 2.6 or 3.6 times as much. After a fair deal that
 * dwindles; with an extra wildcard in 3 hands of 10 it grows tenfold every 12 hands or so.
 */
#ifndef JINHUA_AUDIT_CHEATS_BETS_H
#define JINHUA_AUDIT_CHEATS_BETS_H

#include <stdint.h>

enum test {
    TEST_RIGGED_DEAL,
    TEST_RIGGED_DRAWS,
    TEST_SEES_WALL,
    TEST_HOST_DEALS,
    TEST_HOST_INDICATORS,
    TEST_DUMPS,
    TEST_COUNT,
    SEAT_TEST_COUNT = TEST_HOST_DEALS, /* those before it are settled by a seat's own bets */
};

struct test_info {
    const char *name;
    const char *title; /* what was seen, which is less than the name suggests; a phrase to translate */
    double allowance;  /* its part of the 1 audit in 1,000 that may name someone wrongly */
    const char *guarantee;
};

extern const struct test_info test_table[TEST_COUNT];

enum bet {
    BET_DEALT_WILDCARDS,
    BET_DEALT_NEIGHBOURS,
    BET_USEFUL_AT_TIMES,
    BET_USEFUL_OFTEN,
    BET_DRAWN_WILDCARDS,
    BET_WINNING_TILES,
    BET_SEES_THREE_BY_HABIT,
    BET_SEES_THREE,
    BET_SEES_ONE,
    BET_HOST_MANY_WILDCARDS,
    BET_HOST_FEW_WILDCARDS,
    BET_HOST_NEIGHBOURS,
    BET_COUNT,
};

enum { SHARE_COUNT = 5, LOG_UNIT = 1 << 24 };

/* What each bet returned in one hand; 1 if it was not placed. */
struct returns {
    double of[BET_COUNT];
};

struct returns returns_even(void);

/* The best return among a test's bets. */
double returns_best(const struct returns *returns, enum test test);

/*
 * The logarithm of how a stake grows when a share of it is risked for this return. It is a whole number of parts of
 * LOG_UNIT, rounded down, so that sums come out the same in any order.
 */
int64_t log_growth(double share, double returned);

/* The sums of those, for each bet and each share. Zero is the first stake. */
struct stakes {
    int64_t of[BET_COUNT][SHARE_COUNT];
};

void stakes_settle(struct stakes *stakes, const struct returns *returns);
void stakes_add(struct stakes *sum, const struct stakes *more);

/* The natural logarithm of how far a test's whole stake grew. */
double stakes_evidence(const struct stakes *stakes, enum test test);

/* The same for a stake on the kinds being unevenly frequent in some tiles, each batch of them from a fresh shuffle. */
double unevenness_evidence(const int64_t *counts);

/* log(exp(a) + exp(b)), which does not overflow. */
double log_sum(double a, double b);

#endif
