/*
 * A suit is studied alone: for each number of sets, with and without the pair, how many tiles it lacks and which.
 *
 *     1m 3m 4m     one set    the pair    a set and the pair    two sets
 *     missing      1          1           2                     3
 *     useful       2m 5m      1m 3m 4m    1m 2m 4m 5m           1m 2m 3m 4m 5m
 *
 * A hand then shares its sets and its pair among the suits in the way that lacks least, and a kind is useful if any
 * such way wants it, and spare if any leaves it over. Each wildcard stands in for one missing tile.
 */
#include "audit/cheats/prospect.h"

#include <endian.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/*
 * A goal is a number of sets, plus WITH_PAIR. Goals then add up as plain numbers, and a sum with too many sets or two
 * pairs is no goal. They fill one vector register, in which the compiler does each loop over them at once.
 */
enum { WITH_PAIR = 2 * MELDS_MAX + 1, GOAL_ROOM = 16, GOAL_COUNT = 2 * (MELDS_MAX + 1), NO_GOAL = 64 };

static const uint8_t goals[GOAL_COUNT] = {0, 1, 2, 3, 4, 9, 10, 11, 12, 13};

enum {
    RANK_BITS = 3,
    RANK_MASK = (1 << RANK_BITS) - 1,
    ALL_RANKS = (1 << SUIT_SIZE) - 1,
    HONOUR_RANKS = (1 << (KIND_COUNT - FIRST_HONOUR)) - 1,
    IS_HONOURS = 1 << 30,
    IS_KNOWN = 1 << 29,
    SPARE_AT = 16,
    MEMO_BITS = 15,
};

struct costs {
    uint8_t of[GOAL_ROOM];
};

static const struct costs no_goals = {.of = {[5] = NO_GOAL, NO_GOAL, NO_GOAL, NO_GOAL, [14] = NO_GOAL, NO_GOAL}};

struct study {
    struct costs missing;
    uint32_t ranks[GOAL_ROOM]; /* the useful ones, and from SPARE_AT up the spare ones */
    uint32_t key;
    uint16_t singles; /* ranks with an odd count */
    uint16_t apart_useful, apart_spare;
    uint8_t pairs, single_count;
    uint8_t apart; /* the most ranks that could be in one unrelated hand */
};

/* Each thread remembers the suits that it has studied lately. */
static pthread_key_t memo_key;

static void make_memo_key(void)
{
    pthread_key_create(&memo_key, free);
}

static struct study *thread_memo(void)
{
    static _Thread_local struct study *memo;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!memo) {
        pthread_once(&once, make_memo_key);
        memo = allocate(1 << MEMO_BITS, sizeof *memo);
        pthread_setspecific(memo_key, memo);
    }
    return memo;
}

static uint32_t one_of(unsigned rank)
{
    return 1U << RANK_BITS * rank;
}

static int count_of(uint32_t suit, unsigned rank)
{
    return rank < SUIT_SIZE ? (int)(suit >> RANK_BITS * rank & RANK_MASK) : 0;
}

static const struct study *study_of(struct study *memo, uint32_t suit);

/* Tries a group that adds `goal` and lacks `missing` tiles, beside the best use of the rest. */
static void try_group(struct study *study, const struct study *rest, int goal, int missing, unsigned ranks)
{
    for (int i = 0; i < GOAL_COUNT && goals[i] + goal < GOAL_ROOM; i++) {
        int whole = goals[i] + goal;
        int cost = rest->missing.of[goals[i]] + missing;
        if (no_goals.of[whole] || cost > study->missing.of[whole])
            continue;
        unsigned earlier = cost == study->missing.of[whole] ? study->ranks[whole] : 0;
        study->ranks[whole] = earlier | rest->ranks[goals[i]] | ranks;
        study->missing.of[whole] = (uint8_t)cost;
    }
}

/* The lowest tile goes into a run with one, both or neither of the next two ranks. */
static void try_runs(struct study *memo, struct study *study, uint32_t suit, unsigned low)
{
    enum { RUN = 7 };
    uint32_t rest = suit - one_of(low);
    unsigned own = 1U << low;
    unsigned around = (RUN << low | RUN << low >> 1 | RUN << low >> 2) & ALL_RANKS;
    try_group(study, study_of(memo, rest), 1, 2, around & ~own);
    if (count_of(suit, low + 1))
        try_group(study, study_of(memo, rest - one_of(low + 1)), 1, 1, (own >> 1 | own << 2) & ALL_RANKS);
    if (count_of(suit, low + 2))
        try_group(study, study_of(memo, rest - one_of(low + 2)), 1, 1, own << 1);
    if (count_of(suit, low + 1) && count_of(suit, low + 2))
        try_group(study, study_of(memo, rest - one_of(low + 1) - one_of(low + 2)), 1, 0, 0);
}

/* The lowest tile is either left over or in some group. */
static void study_sets(struct study *memo, struct study *study, uint32_t suit)
{
    for (int i = 1; i < GOAL_COUNT; i++) {
        study->missing.of[goals[i]] = (uint8_t)(3 * (goals[i] % WITH_PAIR) + 2 * (goals[i] / WITH_PAIR));
        study->ranks[goals[i]] = suit & IS_HONOURS ? HONOUR_RANKS : ALL_RANKS;
    }
    if (!(suit & ~IS_HONOURS))
        return;
    unsigned low = (unsigned)__builtin_ctz(suit) / RANK_BITS;
    for (int taken = 1; taken <= count_of(suit, low) && taken <= 3; taken++) {
        const struct study *rest = study_of(memo, suit - taken * one_of(low));
        try_group(study, rest, 1, 3 - taken, taken < 3 ? 1U << low : 0);
        if (taken <= 2)
            try_group(study, rest, WITH_PAIR, 2 - taken, taken < 2 ? 1U << low : 0);
        if (taken == 1)
            try_group(study, rest, 0, 0, 1U << SPARE_AT << low);
    }
    if (!(suit & IS_HONOURS))
        try_runs(memo, study, suit, low);
}

/* Taking the lowest rank each time leaves the most room. `near` is that rank and those too near it. */
static int count_apart(unsigned ranks, unsigned near)
{
    int count = 0;
    for (; ranks; count++)
        ranks &= ~((ranks & -ranks) * near);
    return count;
}

static void study_other_shapes(struct study *study, uint32_t suit)
{
    unsigned present = 0;
    for (int rank = 0; rank < SUIT_SIZE; rank++) {
        int count = count_of(suit, rank);
        present |= (unsigned)(count > 0) << rank;
        study->singles |= (uint16_t)(count % 2 << rank);
        study->single_count += count % 2;
        study->pairs += count / 2;
    }
    unsigned near = suit & IS_HONOURS ? 1 : 7;
    study->apart = (uint8_t)count_apart(present, near);
    for (int rank = 0; rank < (suit & IS_HONOURS ? KIND_COUNT - FIRST_HONOUR : SUIT_SIZE); rank++) {
        int toggled = count_apart(present ^ 1U << rank, near);
        int count = count_of(suit, rank);
        study->apart_useful |= (uint16_t)((toggled > study->apart) << rank);
        study->apart_spare |= (uint16_t)((count > 1 || (count && toggled == study->apart)) << rank);
    }
}

static void study_anew(struct study *memo, struct study *place, uint32_t suit)
{
    struct study study = {.missing = no_goals, .key = suit | IS_KNOWN};
    study_sets(memo, &study, suit);
    study_other_shapes(&study, suit);
    *place = study;
}

/* What it points to lasts only until the next call. */
static inline const struct study *study_of(struct study *memo, uint32_t suit)
{
    struct study *place = &memo[suit * 0x9E3779B1U >> (32 - MEMO_BITS)];
    if (place->key != (suit | IS_KNOWN))
        study_anew(memo, place, suit);
    return place;
}

/* The least that two parts of a hand lack for each goal, however they share it. */
static inline struct costs together(const struct costs *first, const struct costs *second)
{
    typedef uint8_t lanes __attribute__((vector_size(GOAL_ROOM)));
    lanes shifted, least, beyond, none = {0};
    memcpy(&shifted, first, sizeof shifted);
    memcpy(&beyond, &no_goals, sizeof beyond);
    least = none + NO_GOAL;
    /* Stored as NO_GOAL less the cost while they move, so that the zeros that come in from below stand for no goal. */
    shifted = NO_GOAL - shifted;
#pragma GCC unroll 16
    for (int goal = 0; goal <= WITH_PAIR + MELDS_MAX; goal++) {
        if (goal % WITH_PAIR <= MELDS_MAX) {
            lanes cost = (uint8_t)(NO_GOAL + second->of[goal]) - shifted;
            for (int lane = 0; lane < GOAL_ROOM; lane++)
                least[lane] = cost[lane] < least[lane] ? cost[lane] : least[lane];
        }
        shifted =
            __builtin_shufflevector(none, shifted, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
    }
    for (int lane = 0; lane < GOAL_ROOM; lane++)
        least[lane] = beyond[lane] > least[lane] ? beyond[lane] : least[lane];
    struct costs costs;
    memcpy(&costs, &least, sizeof costs);
    return costs;
}

/* What the other suits would still lack, for each goal that one suit may take on. */
static inline struct costs leftovers(const struct costs *others, int sets)
{
    /* Reversing all 16 bytes puts goal g at 15 - g, and the shift then brings it to the whole goal less g. */
    unsigned __int128 bytes, filling = (unsigned __int128)-1 / UINT8_MAX * NO_GOAL;
    uint64_t words[2];
    memcpy(words, others, sizeof words);
    bytes = ((unsigned __int128)be64toh(words[0]) << 64 | be64toh(words[1])) ^ filling;
    bytes = bytes >> CHAR_BIT * (GOAL_ROOM - 1 - WITH_PAIR - sets) ^ filling;
    typedef uint64_t word_pair __attribute__((vector_size(GOAL_ROOM)));
    word_pair pair = {htole64((uint64_t)bytes), htole64((uint64_t)(bytes >> 64))};
    struct costs left;
    memcpy(&left, &pair, sizeof left);
    return left;
}

static struct prospect for_sets(const struct study suits[SUIT_COUNT], int sets)
{
    const struct costs halves[2] = {together(&suits[0].missing, &suits[1].missing),
                                    together(&suits[2].missing, &suits[3].missing)};
    const struct costs second_half = leftovers(&halves[1], sets);
    uint8_t least = NO_GOAL;
    for (int goal = 0; goal < GOAL_ROOM; goal++) {
        uint8_t cost = (uint8_t)(halves[0].of[goal] + second_half.of[goal]);
        least = cost < least ? cost : least;
    }
    struct prospect prospect = {.missing = least};
#pragma GCC unroll 4
    for (int suit = 0; suit < SUIT_COUNT; suit++) {
        struct costs others = together(&suits[suit ^ 1].missing, &halves[suit < 2]);
        struct costs left = leftovers(&others, sets);
        uint32_t ranks = 0;
        for (int goal = 0; goal < GOAL_ROOM; goal++)
            ranks |= suits[suit].ranks[goal] &
                     (uint32_t) - ((uint8_t)(suits[suit].missing.of[goal] + left.of[goal]) == least);
        prospect.useful |= (kinds_t)(ranks & ALL_RANKS) << SUIT_SIZE * suit;
        prospect.spare |= (kinds_t)(ranks >> SPARE_AT) << SUIT_SIZE * suit;
    }
    return prospect;
}

static struct prospect for_pairs(const struct study suits[SUIT_COUNT])
{
    int lacking = GROUPS_MAX, singles = 0;
    kinds_t useful = 0;
    for (int suit = 0; suit < SUIT_COUNT; suit++) {
        lacking -= suits[suit].pairs;
        singles += suits[suit].single_count;
        useful |= (kinds_t)suits[suit].singles << SUIT_SIZE * suit;
    }
    if (singles < lacking)
        return (struct prospect){.missing = 2 * lacking - singles, .useful = kind_bit(KIND_COUNT) - 1};
    return (struct prospect){.missing = lacking, .useful = useful, .spare = singles > lacking ? useful : 0};
}

/* A white is held as the wild kind, so its own face is left out: the shape is now and then one tile nearer than this.
 */
static struct prospect for_unrelated(const struct study suits[SUIT_COUNT])
{
    struct prospect prospect = {.missing = HAND_MAX};
    for (int suit = 0; suit < SUIT_COUNT; suit++) {
        prospect.missing -= suits[suit].apart;
        prospect.useful |= (kinds_t)suits[suit].apart_useful << SUIT_SIZE * suit;
        prospect.spare |= (kinds_t)suits[suit].apart_spare << SUIT_SIZE * suit;
    }
    return prospect;
}

static struct prospect nearer(struct prospect a, struct prospect b)
{
    if (a.missing == b.missing)
        return (struct prospect){.missing = a.missing, .useful = a.useful | b.useful, .spare = a.spare | b.spare};
    return a.missing < b.missing ? a : b;
}

/* From faces to the tiles that show them, wildcards apart. */
static kinds_t tiles_showing(kinds_t faces, tile_t wild)
{
    kinds_t white = faces & kind_bit(wild) ? kind_bit(TILE_WHITE) : 0;
    return ((faces & ~kind_bit(TILE_WHITE)) | white) & ~kind_bit(wild);
}

struct prospect prospect_of(const struct holding *holding)
{
    struct study *memo = thread_memo();
    struct study suits[SUIT_COUNT];
    for (int suit = 0; suit < SUIT_COUNT; suit++)
        suits[suit] = *study_of(memo, holding->suits[suit] | (suit == SUIT_HONOURS ? IS_HONOURS : 0));
    struct prospect prospect = for_sets(suits, holding->sets);
    if (holding->aim == AIM_ANY_SHAPE && holding->sets == MELDS_MAX)
        prospect = nearer(prospect, nearer(for_pairs(suits), for_unrelated(suits)));
    prospect.useful = tiles_showing(prospect.useful, holding->wild) | kind_bit(holding->wild);
    prospect.spare = tiles_showing(prospect.spare, holding->wild);
    prospect.missing -= holding->wildcards;
    return prospect;
}

void holding_change(struct holding *holding, tile_t tile, int change)
{
    tile_t face = chow_face(tile, holding->wild);
    if (tile == holding->wild)
        holding->wildcards += change;
    else
        holding->suits[tile_suit(face)] += (uint32_t)change * one_of(face % SUIT_SIZE);
}

struct holding holding_of_seat(const struct game *game, int seat, enum shapes_aimed_at aim)
{
    tile_t held[HAND_MAX];
    struct holding holding = {.sets = MELDS_MAX - game->seats[seat].meld_count, .wild = game->hand.wild, .aim = aim};
    for (int i = tiles_list(&game->seats[seat].held, held) - 1; i >= 0; i--)
        holding_change(&holding, held[i], 1);
    return holding;
}

struct prospect prospect_without(struct holding holding, tile_t tile)
{
    holding_change(&holding, tile, -1);
    return prospect_of(&holding);
}

int holding_count(const struct holding *holding, tile_t face)
{
    return count_of(holding->suits[tile_suit(face)], face % SUIT_SIZE);
}
