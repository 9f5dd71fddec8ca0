#include "rules/house.h"

#include <string.h>

#include "rules/phrase.h"

#define WORTH(doubles) .standard = (doubles), .least = 0, .most = 20

const struct rule_info rule_table[RULE_COUNT] = {
    [PATTERN_ALL_PUNGS] = {"all_pungs", PHRASE("all pungs"), "碰碰胡", "2", WORTH(1)},
    [PATTERN_SEVEN_PAIRS] = {"seven_pairs", PHRASE("seven pairs"), "七對子", "4b", WORTH(1)},
    [PATTERN_PURE_SEVEN_PAIRS] = {"pure_seven_pairs", PHRASE("pure seven pairs"), "清七對", "4a", WORTH(2)},
    [PATTERN_SEVEN_HONOURS] = {"seven_honours", PHRASE("seven honours"), "七風", "5b", WORTH(1)},
    [PATTERN_UNRELATED] = {"unrelated", PHRASE("unrelated tiles"), "十三不靠", "5a", WORTH(0)},
    [PATTERN_FULL_FLUSH] = {"full_flush", PHRASE("full flush"), "清一色", "7", WORTH(2)},
    [PATTERN_PURE_FULL_FLUSH] = {"pure_full_flush", PHRASE("pure full flush"), "無財清一色", "7", WORTH(3)},
    [PATTERN_HALF_FLUSH] = {"half_flush", PHRASE("half flush"), "混一色", "8", WORTH(1)},
    [PATTERN_PURE_HALF_FLUSH] = {"pure_half_flush", PHRASE("pure half flush"), "無財混一色", "8", WORTH(2)},
    [PATTERN_LOOSE_HONOURS] = {"loose_honours", PHRASE("loose honours"), "亂風", "9", WORTH(4)},
    [PATTERN_ORDERED_HONOURS] = {"ordered_honours", PHRASE("ordered honours"), "清風", "9", WORTH(4)},
    [PATTERN_ONE_HOME] = {"one_home", PHRASE("one wildcard home"), "財神歸位", "10", WORTH(1)},
    [PATTERN_UNRELATED_HOME] = {"unrelated_home", PHRASE("wildcard home, unrelated"), "做靠財神歸位", "13", WORTH(1)},
    [PATTERN_TWO_HOME] = {"two_home", PHRASE("two wildcards home"), "雙財歸位", "11", WORTH(2)},
    [PATTERN_THREE_HOME] = {"three_home", PHRASE("three wildcards home"), "三財歸位", "12", WORTH(3)},
    [PATTERN_WILD_PAIR] = {"wild_pair", PHRASE("wildcard pair"), "財神頭", "14", WORTH(2)},
    [PATTERN_WILD_PUNG] = {"wild_pung", PHRASE("wildcard pung"), "三財一刻", "15", WORTH(3)},
    [PATTERN_KNOCK] = {"knock", PHRASE("knock"), "爆頭", "16", WORTH(1)},
    [PATTERN_KONG_KNOCK] = {"kong_knock", PHRASE("kong knock"), "杠爆", "17", WORTH(2)},
    [PATTERN_KNOCK_WILD] = {"knock_wild", PHRASE("knock on a wildcard"), "敲到財神", "16", WORTH(3)},
    [PATTERN_THREE_WILDS] = {"three_wilds", PHRASE("three wildcards"), "三財", "12", WORTH(1)},
    [PATTERN_LONE_TILE] = {"lone_tile", PHRASE("lone tile"), "全求人", "3", WORTH(1)},
    [PATTERN_KONG_BLOOM] = {"kong_bloom", PHRASE("kong bloom"), "杠上開花", "6", WORTH(1)},
    [PATTERN_ROBBED_KONG] = {"robbed_kong", PHRASE("robbing a kong"), "搶杠胡", NULL, WORTH(0)},
    [PATTERN_HEAVENLY] = {"heavenly", PHRASE("heavenly win"), "天胡", "18", WORTH(1)},
    [PATTERN_EARTHLY] = {"earthly", PHRASE("earthly win"), "地胡", "18", WORTH(1)},
    [PATTERN_SEA_MOON] = {"sea_moon", PHRASE("sea moon"), "海底撈月", "19", WORTH(1)},
    [RULE_BASE] = {"base", PHRASE("base points"), .standard = 4, .least = 1, .most = 10000},
    [RULE_CAP] = {"cap", PHRASE("most doubles"), .standard = 20, .most = 20},
    [RULE_DEAD_TILES] = {"dead_tiles", PHRASE("tiles never drawn"), .standard = 0, .most = 100},
    [RULE_SEA_TILES] = {"sea_tiles", PHRASE("last tiles that count as sea moon"), .standard = 4, .most = 8},
    [RULE_DEALER_KEEPS] = {"dealer_keeps", PHRASE("the dealer keeps the deal until beaten"), .most = 1},
    [RULE_WIN_ON_WILD] = {"win_on_wild", PHRASE("a discarded wildcard may be won on"), .most = 1},
    /* With these two at their most, a game's total is at most 256 hands of 10,000 * 2^30, which is below 2^53. */
    [RULE_SELF_DRAW_DOUBLES] = {"self_draw_doubles", PHRASE("doubles for a self-draw"), .standard = 1, .most = 5},
    [RULE_DEALER_DOUBLES] = {"dealer_doubles", PHRASE("doubles when the dealer wins"), .most = 5},
    [RULE_MAX_POINTS] = {"max_points", PHRASE("most points for a hand (0 for no limit)"), .most = 1000000000},
    [RULE_MIN_DOUBLES] = {"min_doubles", PHRASE("fewest doubles that win"), .most = 20},
    [RULE_HOME_EACH] = {"home_each", PHRASE("wildcards at home count even if another stands in"), .most = 1},
    [RULE_FREE_TIMEOUTS] = {"free_timeouts", PHRASE("a timeout may discard any held tile"), .most = 1},
};

const uint8_t stored_rules[] = {
    [0] = PATTERN_ALL_PUNGS,
    [1] = PATTERN_SEVEN_PAIRS,
    [2] = PATTERN_PURE_SEVEN_PAIRS,
    [3] = PATTERN_SEVEN_HONOURS,
    [4] = PATTERN_UNRELATED,
    [5] = PATTERN_FULL_FLUSH,
    [6] = PATTERN_PURE_FULL_FLUSH,
    [7] = PATTERN_HALF_FLUSH,
    [8] = PATTERN_PURE_HALF_FLUSH,
    [9] = PATTERN_LOOSE_HONOURS,
    [10] = PATTERN_ORDERED_HONOURS,
    [11] = PATTERN_ONE_HOME,
    [12] = PATTERN_UNRELATED_HOME,
    [13] = PATTERN_TWO_HOME,
    [14] = PATTERN_THREE_HOME,
    [15] = PATTERN_WILD_PAIR,
    [16] = PATTERN_WILD_PUNG,
    [17] = PATTERN_KNOCK,
    [18] = PATTERN_KONG_KNOCK,
    [19] = PATTERN_KNOCK_WILD,
    [20] = PATTERN_THREE_WILDS,
    [21] = PATTERN_LONE_TILE,
    [22] = PATTERN_KONG_BLOOM,
    [23] = PATTERN_ROBBED_KONG,
    [24] = PATTERN_HEAVENLY,
    [25] = PATTERN_EARTHLY,
    [26] = PATTERN_SEA_MOON,
    [27] = RULE_BASE,
    [28] = RULE_CAP,
    [29] = RULE_DEAD_TILES,
    [30] = RULE_SEA_TILES,
    [31] = RULE_DEALER_KEEPS,
    [32] = RULE_WIN_ON_WILD,
    [33] = RULE_SELF_DRAW_DOUBLES,
    [34] = RULE_DEALER_DOUBLES,
    [35] = RULE_MAX_POINTS,
    [36] = RULE_MIN_DOUBLES,
    [37] = RULE_HOME_EACH,
    [38] = RULE_FREE_TIMEOUTS,
};

_Static_assert(sizeof stored_rules == RULE_COUNT, "a new rule or pattern takes the next number in stored_rules");

void house_rules_init(struct house_rules *rules)
{
    rules->given = 0;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        rules->value[rule] = rule_table[rule].standard;
}

void house_rules_init_lenient(struct house_rules *rules)
{
    house_rules_init(rules);
    rules->value[RULE_WIN_ON_WILD] = 1;
    rules->value[RULE_FREE_TIMEOUTS] = 1;
}

int rule_find(const char *name, size_t length)
{
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (strlen(rule_table[rule].name) == length && memcmp(rule_table[rule].name, name, length) == 0)
            return rule;
    return RULE_NONE;
}
