#include "slow_score.h"

#include <stdlib.h>

#include "base/memory.h"

struct facts {
    int wilds, home, natural_honours;
    unsigned suits;
    bool has_run, wild_pair, wild_pung, knock;
};

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static void note_group(struct facts *facts, const struct group *group, const struct win *win)
{
    int home = 0;
    for (int i = 0; i < group->size; i++) {
        bool is_wild = group->tiles[i] == win->wild;
        facts->wilds += is_wild;
        home += is_wild && group->faces[i] == win->wild;
        facts->natural_honours += !is_wild && group->faces[i] >= FIRST_HONOUR;
        facts->suits |= 1U << tile_suit(group->faces[i]);
    }
    facts->home += home;
    facts->has_run |= group->kind == GROUP_RUN;
    facts->wild_pair |= group->kind == GROUP_PAIR && home == 2;
    facts->wild_pung |= group->kind == GROUP_PUNG && home == 3;
    for (int i = 0; i < 2 && group->kind == GROUP_PAIR && win->by == BY_SELF_DRAW && !win->heavenly; i++)
        facts->knock |= group->tiles[i] == win->tile && group->tiles[1 - i] == win->wild;
}

static int shape_value(enum shape shape, const struct facts *facts, const int *value)
{
    if (shape == SHAPE_STANDARD)
        return facts->has_run || facts->suits == 1U << SUIT_HONOURS ? 0 : value[PATTERN_ALL_PUNGS];
    if (shape == SHAPE_PAIRS)
        return value[facts->wilds ? PATTERN_SEVEN_PAIRS : PATTERN_PURE_SEVEN_PAIRS];
    if (shape == SHAPE_UNRELATED)
        return value[facts->natural_honours == 7 ? PATTERN_SEVEN_HONOURS : PATTERN_UNRELATED];
    return 0;
}

static int colour_value(enum shape shape, const struct facts *facts, const int *value)
{
    int numbered = __builtin_popcount(facts->suits & ~(1U << SUIT_HONOURS));
    if (numbered != 1)
        return numbered ? 0 : value[shape == SHAPE_LOOSE ? PATTERN_LOOSE_HONOURS : PATTERN_ORDERED_HONOURS];
    if (facts->suits >> SUIT_HONOURS)
        return value[facts->wilds ? PATTERN_HALF_FLUSH : PATTERN_PURE_HALF_FLUSH];
    return value[facts->wilds ? PATTERN_FULL_FLUSH : PATTERN_PURE_FULL_FLUSH];
}

static int wildcards_value(enum shape shape, const struct facts *facts, const int *value)
{
    const int home[] = {0, value[shape == SHAPE_UNRELATED ? PATTERN_UNRELATED_HOME : PATTERN_ONE_HOME],
                        value[PATTERN_TWO_HOME], value[PATTERN_THREE_HOME]};
    int best = facts->home == facts->wilds ? home[facts->wilds] : 0;
    for (int count = 1; count < (int)COUNT_OF(home); count++)
        if (value[RULE_HOME_EACH] && count <= facts->home)
            best = larger(best, home[count]);
    if (shape != SHAPE_STANDARD)
        return best;
    return larger(best,
                  larger(facts->wild_pair * value[PATTERN_WILD_PAIR], facts->wild_pung * value[PATTERN_WILD_PUNG]));
}

int reading_doubles(const struct reading *reading, const struct win *win, const struct house_rules *rules)
{
    const int *value = rules->value;
    struct facts facts = {0};
    for (int i = 0; i < reading->group_count; i++)
        note_group(&facts, &reading->groups[i], win);
    int wildcards = wildcards_value(reading->shape, &facts, value);
    int bloom = win->replacement * value[PATTERN_KONG_BLOOM];
    int best = wildcards + bloom + facts.knock * value[PATTERN_KNOCK];
    if (facts.knock && win->replacement)
        best = larger(best, wildcards + value[PATTERN_KONG_KNOCK]);
    if (facts.knock && win->tile == win->wild)
        best = larger(best, bloom + value[PATTERN_KNOCK_WILD]);
    bool lone = win->meld_count == 4 && win->by == BY_DISCARD && facts.wilds - (win->tile == win->wild) == 0;
    return best + shape_value(reading->shape, &facts, value) + colour_value(reading->shape, &facts, value) +
           (facts.wilds == 3) * value[PATTERN_THREE_WILDS] + lone * value[PATTERN_LONE_TILE] +
           win->heavenly * value[PATTERN_HEAVENLY];
}

struct trial {
    const struct win *win;
    const struct house_rules *rules;
    struct group held;
    bool used[HAND_MAX];
    struct reading reading;
    int best;
};

static void weigh(struct trial *trial, enum shape shape)
{
    trial->reading.shape = shape;
    trial->best = larger(trial->best, reading_doubles(&trial->reading, trial->win, trial->rules));
}

static void arrange(struct trial *trial, int pairs, int sets);

/* Fills the open group's next place with each different tile that fits it. */
static void extend(struct trial *trial, struct group *group, int pairs, int sets)
{
    if (group->size == (group->kind == GROUP_PAIR ? 2 : 3)) {
        arrange(trial, pairs, sets);
        return;
    }
    tile_t face = (tile_t)(group->faces[0] + (group->kind == GROUP_RUN ? group->size : 0));
    uint64_t tried = 0;
    for (int i = 0; i < trial->held.size; i++) {
        if (trial->used[i] || trial->held.faces[i] != face || (tried >> trial->held.tiles[i] & 1))
            continue;
        tried |= UINT64_C(1) << trial->held.tiles[i];
        trial->used[i] = true;
        group->tiles[group->size] = trial->held.tiles[i];
        group->faces[group->size++] = face;
        extend(trial, group, pairs, sets);
        group->size--;
        trial->used[i] = false;
    }
}

static void arrange(struct trial *trial, int pairs, int sets)
{
    tile_t lowest = TILE_NONE;
    for (int i = 0; i < trial->held.size; i++)
        lowest = !trial->used[i] && trial->held.faces[i] < lowest ? trial->held.faces[i] : lowest;
    if (lowest == TILE_NONE) {
        weigh(trial, trial->reading.group_count == 7 ? SHAPE_PAIRS : SHAPE_STANDARD);
        return;
    }
    struct group *group = &trial->reading.groups[trial->reading.group_count++];
    const bool possible[GROUP_KIND_COUNT] = {[GROUP_RUN] = sets && lowest < FIRST_HONOUR && lowest % SUIT_SIZE < 7,
                                             [GROUP_PUNG] = sets,
                                             [GROUP_PAIR] = pairs};
    for (int kind = 0; kind < GROUP_KIND_COUNT; kind++) {
        if (!possible[kind])
            continue;
        *group = (struct group){.kind = kind, .faces = {lowest}};
        extend(trial, group, pairs - (kind == GROUP_PAIR), sets - (kind != GROUP_PAIR));
    }
    trial->reading.group_count--;
}

static void try_faces(struct trial *trial)
{
    const struct group *held = &trial->held;
    int melds = trial->win->meld_count;
    bool honours = true;
    bool unrelated = !melds;
    for (int i = 0; i < melds; i++)
        honours &= trial->reading.groups[i].faces[0] >= FIRST_HONOUR;
    for (int i = 0; i < held->size; i++) {
        tile_t face = held->faces[i];
        honours &= face >= FIRST_HONOUR;
        for (int j = 0; j < i; j++)
            unrelated &= tile_suit(face) != tile_suit(held->faces[j]) ||
                         abs(face - held->faces[j]) >= (face >= FIRST_HONOUR ? 1 : 3);
    }
    arrange(trial, 1, MELDS_MAX - melds);
    if (!melds)
        arrange(trial, 7, 0);
    trial->reading.groups[trial->reading.group_count++] = *held;
    if (honours || unrelated)
        weigh(trial, honours ? SHAPE_LOOSE : SHAPE_UNRELATED);
    trial->reading.group_count--;
}

static void give_faces(struct trial *trial, int index)
{
    struct group *held = &trial->held;
    if (index == held->size) {
        try_faces(trial);
        return;
    }
    tile_t tile = held->tiles[index];
    tile_t wild = trial->win->wild;
    /* Identical tiles take their faces in order, which only skips repeats. */
    for (int face = index && held->tiles[index - 1] == tile ? held->faces[index - 1] : 0; face < KIND_COUNT; face++) {
        held->faces[index] = face;
        if (tile == wild || tile == face || (tile == TILE_WHITE && face == wild))
            give_faces(trial, index + 1);
    }
}

int doubles_by_brute_force(const struct win *win, const struct house_rules *rules)
{
    struct trial trial = {win, rules, .held.kind = GROUP_SINGLES, .reading.group_count = win->meld_count, .best = -1};
    trial.held.size = tiles_list(&win->held, trial.held.tiles);
    for (int whites_as_wild = 0; whites_as_wild <= (win->meld_count > 0); whites_as_wild++) {
        for (int i = 0; i < win->meld_count; i++) {
            bool chow = win->melds[i].kind == MELD_CHOW;
            struct group *group = &trial.reading.groups[i];
            *group = (struct group){chow ? GROUP_RUN : GROUP_PUNG, true, 3};
            for (int j = 0; j < 3; j++) {
                group->tiles[j] = win->melds[i].tiles[j];
                group->faces[j] = chow || whites_as_wild ? chow_face(group->tiles[j], win->wild) : group->tiles[j];
            }
        }
        give_faces(&trial, 0);
    }
    return trial.best;
}
