/*
 * A hand has too many readings to list: each wildcard may show any of 34 faces. But only a few choices change its
 * patterns: how many whites stand for the wild kind, the shape, whether the winning tile knocks or wildcards make a
 * group of their own, and how many other wildcards are at home. Each combination is a plan (rules/plan.h). The
 * search asks rules/shape.h whether a plan fits, and keeps the one whose patterns are worth the most.
 *
 * The wildcard is 9s, and a player who holds 123456m 789p 234s and one wildcard draws a white:
 *
 *     the white shows   the wildcard          patterns           doubles
 *     itself            is free               none               0
 *     itself            is at home            does not fit
 *     itself            knocks on it          knock              1
 *     9s                is free               none               0
 *     9s                is at home            one_home           1
 *     9s                knocks on it, as 9s   knock, one_home    2        the best
 */
#include "rules/plan.h"

#define BIT(pattern) (UINT32_C(1) << (pattern))

const char *const win_by_names[WIN_BY_COUNT] = {"self_draw", "discard", "robbed_kong"};

struct search {
    const struct win *win;
    const struct house_rules *rules;
    int wilds;
    bool may_knock, has_chow;
    uint32_t common; /* the patterns that every reading has */

    int best_rank;
    uint32_t best_patterns;
    struct plan best;
};

/*
 * Readings are ordered by doubles, then by the patterns to prefer on a tie, then by how many patterns they name. The
 * three are digits of one number in base 32: `kong_knock` alone, with 2 doubles and a preference of 8, ranks as 2,
 * 8, 1.
 */
enum { RANK_PER_PREFERENCE = 32, RANK_PER_DOUBLE = 32 * RANK_PER_PREFERENCE, RANK_NONE = -1 };

static int rank_of(const struct house_rules *rules, uint32_t patterns)
{
    static const uint8_t preference[PATTERN_COUNT] = {
        [PATTERN_KNOCK_WILD] = 16, [PATTERN_KONG_KNOCK] = 8,      [PATTERN_WILD_PUNG] = 4,
        [PATTERN_WILD_PAIR] = 2,   [PATTERN_ORDERED_HONOURS] = 1,
    };
    int rank = 0;
    for (; patterns; patterns &= patterns - 1) {
        int pattern = __builtin_ctz(patterns);
        rank += rules->value[pattern] * RANK_PER_DOUBLE + preference[pattern] * RANK_PER_PREFERENCE + 1;
    }
    return rank;
}

static void offer(struct search *search, const struct plan *plan, uint32_t patterns)
{
    int rank = rank_of(search->rules, patterns);
    if (rank > search->best_rank) {
        search->best_rank = rank;
        search->best_patterns = patterns;
        search->best = *plan;
    }
}

/* A free wildcard joins a group of naturals, so it adds no suit. */
static uint64_t faces_outside_own_group(const struct plan *plan, tile_t wild)
{
    uint64_t faces = plan->meld_faces | tiles_kinds(&plan->naturals) | (plan->wilds_home ? tile_bits[wild] : 0);
    if (plan->knock_face != TILE_NONE)
        faces |= tile_bits[plan->knock_face];
    return faces;
}

static uint64_t faces_used(const struct plan *plan, tile_t wild)
{
    uint64_t faces = faces_outside_own_group(plan, wild);
    return plan->own_size ? faces | tile_bits[plan->own_face] : faces;
}

static int suits_in(uint64_t faces)
{
    return !!(faces & suit_bits[SUIT_CHARACTERS]) + !!(faces & suit_bits[SUIT_DOTS]) +
           !!(faces & suit_bits[SUIT_BAMBOO]);
}

static uint32_t colour_pattern(uint64_t faces, bool pure)
{
    int suits = suits_in(faces);
    if (suits != 1)
        return suits ? 0 : BIT(PATTERN_ORDERED_HONOURS);
    if (faces & suit_bits[SUIT_HONOURS])
        return pure ? BIT(PATTERN_PURE_HALF_FLUSH) : BIT(PATTERN_HALF_FLUSH);
    return pure ? BIT(PATTERN_PURE_FULL_FLUSH) : BIT(PATTERN_FULL_FLUSH);
}

static uint32_t shape_and_colour(const struct search *search, const struct plan *plan)
{
    if (plan->shape == SHAPE_LOOSE)
        return BIT(PATTERN_LOOSE_HONOURS);
    if (plan->shape == SHAPE_UNRELATED) {
        bool lacks_an_honour = suit_bits[SUIT_HONOURS] & ~tiles_kinds(&plan->naturals);
        return lacks_an_honour ? BIT(PATTERN_UNRELATED) : BIT(PATTERN_SEVEN_HONOURS);
    }
    bool pure = search->wilds == 0;
    uint32_t colour = colour_pattern(faces_used(plan, search->win->wild), pure);
    if (plan->shape == SHAPE_PAIRS)
        return colour | (pure ? BIT(PATTERN_PURE_SEVEN_PAIRS) : BIT(PATTERN_SEVEN_PAIRS));
    return plan->only_pungs && colour != BIT(PATTERN_ORDERED_HONOURS) ? colour | BIT(PATTERN_ALL_PUNGS) : colour;
}

/* How many wildcards count as at home: without `home_each`, either all of them or none. */
static int wilds_counted_home(const struct search *search, const struct plan *plan)
{
    tile_t wild = search->win->wild;
    int home = plan->wilds_home + (plan->knock_face == wild) + (plan->own_face == wild ? plan->own_size : 0);
    return home == search->wilds || search->rules->value[RULE_HOME_EACH] ? home : 0;
}

static uint32_t better(const struct search *search, uint32_t patterns, uint32_t rival)
{
    return rival && rank_of(search->rules, rival) > rank_of(search->rules, patterns) ? rival : patterns;
}

static uint32_t wildcards_pattern(const struct search *search, const struct plan *plan)
{
    static const uint32_t at_home[] = {0, BIT(PATTERN_ONE_HOME), BIT(PATTERN_TWO_HOME), BIT(PATTERN_THREE_HOME)};
    static const uint32_t own_group[] = {0, 0, BIT(PATTERN_WILD_PAIR), BIT(PATTERN_WILD_PUNG)};
    int count = wilds_counted_home(search, plan);
    if (count && plan->shape == SHAPE_UNRELATED)
        return BIT(PATTERN_UNRELATED_HOME);
    uint32_t home = at_home[count];
    /* A house may value fewer at home above more, and a hand is never worth less for having another one there. */
    for (int fewer = count - 1; fewer > 0 && search->rules->value[RULE_HOME_EACH]; fewer--)
        home = better(search, home, at_home[fewer]);
    bool has_own_group = plan->shape == SHAPE_STANDARD && plan->own_face == search->win->wild;
    return better(search, home, has_own_group ? own_group[plan->own_size] : 0);
}

/* Offers each way to count a plan that fits. */
static void weigh(struct search *search, const struct plan *plan)
{
    const struct win *win = search->win;
    uint32_t patterns = search->common | shape_and_colour(search, plan);
    uint32_t wildcards = wildcards_pattern(search, plan);
    bool knocks_wild = search->may_knock && win->tile == win->wild && plan->own_size == 2;
    bool knocks = knocks_wild || plan->knock_face != TILE_NONE;
    offer(search, plan, patterns | wildcards | (knocks ? BIT(PATTERN_KNOCK) : 0));
    if (knocks && win->replacement)
        offer(search, plan, (patterns & ~BIT(PATTERN_KONG_BLOOM)) | wildcards | BIT(PATTERN_KONG_KNOCK));
    if (knocks_wild)
        offer(search, plan, patterns | BIT(PATTERN_KNOCK_WILD));
}

/* Wildcards in their own group are best at home, unless another suit makes a flush. */
static void weigh_own_faces(struct search *search, struct plan *plan)
{
    plan->own_face = search->win->wild;
    weigh(search, plan);
    if (!plan->own_size || suits_in(faces_outside_own_group(plan, search->win->wild)) > 1)
        return;
    for (int suit = 0; suit < SUIT_COUNT; suit++) {
        plan->own_face = (tile_t)(suit * SUIT_SIZE);
        weigh(search, plan);
    }
}

/* Also notes in the plan whether pungs alone will do. */
static inline bool fits_standard(const struct search *search, struct plan *plan, struct tiles faces, int wilds)
{
    struct layout layout;
    layout.count = 0;
    bool pair = plan_needs_pair(plan);
    if (!fits_sets(faces, wilds, pair, &layout))
        return false;
    layout.count = 0;
    plan->only_pungs = !search->has_chow && fits_pungs(faces, wilds, pair, &layout);
    return true;
}

/* Inlined, so that a shape which plainly does not fit costs its caller only a few instructions. */
__attribute__((always_inline)) static inline bool fits(const struct search *search, struct plan *plan)
{
    int wilds = 0;
    struct tiles faces = plan_faces(plan, search->win->wild, &wilds);
    uint64_t wild_faces = 0;
    if (plan->shape == SHAPE_PAIRS)
        return fits_pairs(&faces, wilds);
    if (plan->shape == SHAPE_UNRELATED)
        return fits_unrelated(&faces, wilds, &wild_faces);
    if (plan->shape == SHAPE_LOOSE)
        return !((tiles_kinds(&faces) | plan->meld_faces) & ~suit_bits[SUIT_HONOURS]);
    return fits_standard(search, plan, faces, wilds);
}

/* Weighs a plan that fits with its wildcards free, and the same with as many at home as can count. */
static void weigh_free_and_home(struct search *search, struct plan *plan)
{
    weigh_own_faces(search, plan);
    bool counts_each = search->rules->value[RULE_HOME_EACH];
    bool knocks_away = plan->knock_face != TILE_NONE && plan->knock_face != search->win->wild;
    if (!plan->wilds || (knocks_away && !counts_each))
        return;
    int fewest = counts_each ? 1 : plan->wilds;
    for (plan->wilds_home = plan->wilds; plan->wilds_home >= fewest; plan->wilds_home--)
        if (fits(search, plan))
            weigh_own_faces(search, plan);
    plan->wilds_home = 0;
}

/* False if the plan does not fit. */
__attribute__((always_inline)) static inline bool try_plan(struct search *search, struct plan *plan)
{
    if (!fits(search, plan))
        return false;
    weigh_free_and_home(search, plan);
    return true;
}

static void try_own_group(struct search *search, struct plan plan, int size)
{
    plan.own_size = size;
    plan.wilds -= size;
    try_plan(search, &plan);
}

static void try_knock(struct search *search, struct plan plan, tile_t face)
{
    if (!(tiles_kinds(&plan.naturals) & tile_bits[face]))
        return;
    plan.knock_face = face;
    plan.wilds--;
    tiles_remove(&plan.naturals, face, 1);
    bool does_fit = try_plan(search, &plan);
    if (does_fit && plan.shape == SHAPE_PAIRS && plan.wilds == 2)
        try_own_group(search, plan, 2);
}

/* Setting groups aside only narrows a shape, so it is tried only where the whole fits. */
static void try_setting_aside(struct search *search, const struct plan *plan)
{
    const struct win *win = search->win;
    if (!plan->wilds)
        return;
    if (plan->wilds >= 2)
        try_own_group(search, *plan, 2);
    if (plan->wilds == 3 && plan->shape == SHAPE_STANDARD)
        try_own_group(search, *plan, 3);
    if (!search->may_knock || win->tile == win->wild)
        return;
    try_knock(search, *plan, win->tile);
    if (win->tile == TILE_WHITE)
        try_knock(search, *plan, win->wild);
}

static void try_shapes(struct search *search, struct plan *plan)
{
    plan->shape = SHAPE_STANDARD;
    if (try_plan(search, plan))
        try_setting_aside(search, plan);
    plan->shape = SHAPE_LOOSE;
    try_plan(search, plan);
    if (search->win->meld_count)
        return;
    plan->shape = SHAPE_PAIRS;
    if (try_plan(search, plan))
        try_setting_aside(search, plan);
    plan->shape = SHAPE_UNRELATED;
    try_plan(search, plan);
}

/* Tries every number of held whites standing for the wild kind. */
static void try_whites(struct search *search, tile_t white_meld_face)
{
    const struct win *win = search->win;
    struct plan plan = {.white_meld_face = white_meld_face, .knock_face = TILE_NONE, .wilds = search->wilds};
    for (int i = 0; i < win->meld_count; i++)
        for (int j = 0; j < 3; j++)
            plan.meld_faces |= tile_bits[meld_face(&win->melds[i], j, win->wild, white_meld_face)];
    for (int i = 0; i < 3; i++)
        plan.naturals.plane[i] = win->held.plane[i] & ~tile_bits[win->wild];
    try_shapes(search, &plan);
    while (tiles_kinds(&plan.naturals) & tile_bits[TILE_WHITE]) {
        tiles_remove(&plan.naturals, TILE_WHITE, 1);
        tiles_add(&plan.naturals, win->wild, 1);
        try_shapes(search, &plan);
    }
}

static uint32_t common_patterns(const struct win *win, int wilds)
{
    /* With four melds, one tile waited. It was no wildcard if the only one in the hand, if any, is the winning tile. */
    bool waited_without_wild = wilds == (win->tile == win->wild);
    bool lone = win->meld_count == MELDS_MAX && win->by == BY_DISCARD && waited_without_wild;
    return (uint32_t)(wilds == 3) << PATTERN_THREE_WILDS | (uint32_t)lone << PATTERN_LONE_TILE |
           (uint32_t)win->replacement << PATTERN_KONG_BLOOM |
           (uint32_t)(win->by == BY_ROBBED_KONG) << PATTERN_ROBBED_KONG | (uint32_t)win->heavenly << PATTERN_HEAVENLY |
           (uint32_t)win->earthly << PATTERN_EARTHLY | (uint32_t)win->sea_moon << PATTERN_SEA_MOON;
}

/* Gives the doubles of the best reading, or -1 if there is none. */
static int find_best(struct search *search, const struct win *win, const struct house_rules *rules)
{
    if (win->by != BY_SELF_DRAW && win->tile == win->wild && !rules->value[RULE_WIN_ON_WILD])
        return -1;
    search->win = win;
    search->rules = rules;
    search->wilds = tiles_count(&win->held, win->wild);
    search->may_knock = win->by == BY_SELF_DRAW && !win->heavenly;
    search->common = common_patterns(win, search->wilds);
    search->best_rank = RANK_NONE;
    search->has_chow = false;
    bool has_white_meld = false;
    for (int i = 0; i < win->meld_count; i++) {
        bool is_chow = win->melds[i].kind == MELD_CHOW;
        search->has_chow |= is_chow;
        has_white_meld |= !is_chow && win->melds[i].tiles[0] == TILE_WHITE;
    }
    try_whites(search, TILE_WHITE);
    if (has_white_meld)
        try_whites(search, win->wild);
    return search->best_rank == RANK_NONE ? -1 : search->best_rank / RANK_PER_DOUBLE;
}

int hand_doubles(const struct win *win, const struct house_rules *rules)
{
    struct search search;
    return find_best(&search, win, rules);
}

bool hand_wins(const struct win *win, const struct house_rules *rules)
{
    return hand_doubles(win, rules) >= rules->value[RULE_MIN_DOUBLES];
}

static int capped(int doubles, const struct house_rules *rules)
{
    return doubles < rules->value[RULE_CAP] ? doubles : rules->value[RULE_CAP];
}

int64_t win_payment(const struct win *win, const struct house_rules *rules, int doubles)
{
    const int *value = rules->value;
    int self_draw = win->by == BY_SELF_DRAW ? value[RULE_SELF_DRAW_DOUBLES] : 0;
    int dealer = win->dealer ? value[RULE_DEALER_DOUBLES] : 0;
    int64_t points = (int64_t)value[RULE_BASE] << (capped(doubles, rules) + self_draw + dealer);
    return value[RULE_MAX_POINTS] && points > value[RULE_MAX_POINTS] ? value[RULE_MAX_POINTS] : points;
}

bool hand_score(const struct win *win, const struct house_rules *rules, struct score *score, struct reading *reading)
{
    struct search search;
    int doubles = find_best(&search, win, rules);
    if (doubles < rules->value[RULE_MIN_DOUBLES])
        return false;
    score->patterns = search.best_patterns;
    score->doubles = capped(doubles, rules);
    score->points = win_payment(win, rules, doubles);
    if (reading)
        plan_to_reading(&search.best, win, reading);
    return true;
}

int win_copies(const struct win *win, tile_t tile)
{
    int copies = tiles_count(&win->held, tile);
    for (int i = 0; i < win->meld_count; i++)
        for (int j = 0; j < meld_size(&win->melds[i]); j++)
            copies += win->melds[i].tiles[j % 3] == tile;
    return copies;
}

int hand_waits(const struct win *win, const struct house_rules *rules, tile_t waits[KIND_COUNT])
{
    if (win->tile == TILE_NONE)
        return 0;
    struct win other = *win;
    int count = 0;
    for (int tile = 0; tile < KIND_COUNT; tile++) {
        tiles_remove(&other.held, other.tile, 1);
        tiles_add(&other.held, tile, 1);
        other.tile = tile;
        int copies_in_play = COPIES - (tile == win->wild); /* the indicator is not played */
        if (win_copies(&other, tile) <= copies_in_play && hand_wins(&other, rules))
            waits[count++] = tile;
    }
    return count;
}
