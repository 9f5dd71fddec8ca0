/*
 * The search for sets always takes the lowest face, since that must be in some group, and tries each group that it can
 * start. A wildcard pays for each tile that the group lacks. For 11m 35m 99p with two wildcards:
 *
 *     1m starts the run 1m (2m) 3m, for one wildcard. That leaves 1m 5m 99p, which the other cannot mend.
 *     1m starts the pair 11m, for none. That leaves 35m 99p:
 *         3m starts the run 3m (4m) 5m, for one. That leaves 99p:
 *             9p starts the pung 99p (9p), for the other. Nothing is left, so the faces fit.
 *
 * Groups are noted as the search returns, so a branch that fails leaves the layout as it was.
 */
#include "rules/shape.h"

/* Times a face's bit, this gives the bits of the run that starts at that face. */
enum { RUN_OF_THREE = 7 };

static void note(struct layout *layout, enum group_kind kind, uint64_t lowest)
{
    layout->kinds[layout->count] = kind;
    layout->lowest[layout->count++] = lowest;
}

static inline struct tiles without(struct tiles faces, uint64_t first, uint64_t second, uint64_t third)
{
    tiles_remove_each(&faces, first);
    tiles_remove_each(&faces, second);
    tiles_remove_each(&faces, third);
    return faces;
}

/* The lowest face's bit; and the same again if there is a second, and a third, like it. */
struct lowest {
    uint64_t one, two, three;
};

static inline struct lowest lowest_of(const struct tiles *faces)
{
    uint64_t kinds = tiles_kinds(faces);
    uint64_t bit = kinds & -kinds;
    uint64_t at_least_two = faces->plane[1] | faces->plane[2];
    uint64_t at_least_three = (faces->plane[0] & faces->plane[1]) | faces->plane[2];
    return (struct lowest){.one = bit, .two = bit & at_least_two, .three = bit & at_least_three};
}

static uint64_t within_two(uint64_t bits)
{
    return bits << 1 | bits << 2 | bits >> 1 | bits >> 2;
}

/*
 * A quick refusal, which spares most of the search. A stray is a single face outside every whole run. It needs a
 * wildcard, and one wildcard serves only the strays within one run. In 13m 7m 456p the strays are 1m, 3m and 7m: a
 * first wildcard clears 1m and 3m, and it takes a second to clear 7m.
 */
static inline bool has_too_many_strays(const struct tiles *faces, int wilds)
{
    uint64_t kinds = tiles_kinds(faces);
    uint64_t runs = kinds & kinds >> 1 & kinds >> 2;
    uint64_t strays = kinds & ~(faces->plane[1] | faces->plane[2] | runs | runs << 1 | runs << 2);
    /*
     * A row for each count of wildcards from -2, since a branch may have overspent by two, up to 3. Each 7 is a
     * RUN_OF_THREE for one wildcard to clear. Looking it up is quicker than a loop whose length the CPU must guess.
     */
    static const uint8_t reach[][3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {7, 0, 0}, {7, 7, 0}, {7, 7, 7}};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        strays &= ~((strays & -strays) * reach[wilds + 2][i]);
    return (wilds < 0) | (strays != 0);
}

static bool take_lowest(uint64_t ones, uint64_t twos, uint64_t fours, int wilds, bool pair, struct layout *layout);

/* The planes go as three arguments, since a struct of that size would go through memory. */
static inline bool rest_fits(struct tiles faces, int wilds, bool pair, struct layout *layout)
{
    if (has_too_many_strays(&faces, wilds))
        return false;
    if (!tiles_kinds(&faces))
        return true;
    return take_lowest(faces.plane[0], faces.plane[1], faces.plane[2], wilds, pair, layout);
}

/*
 * Three branches are enough. A held tile and a wildcard can always trade places, so a group takes held tiles before
 * wildcards. Three runs from one face are the same tiles as three pungs, so three alike are tried as a pung and never
 * as runs. A lone honour's "run" finds no neighbours, and so costs the two wildcards that its pung would.
 */
static bool take_lowest(uint64_t ones, uint64_t twos, uint64_t fours, int wilds, bool pair, struct layout *layout)
{
    const struct tiles faces = {.plane = {ones, twos, fours}};
    struct lowest low = lowest_of(&faces);
    uint64_t run = tiles_kinds(&faces) & low.one * RUN_OF_THREE;
    uint64_t second = low.three ? low.one : run & low.one << 1;
    uint64_t third = low.three ? low.one : run & low.one << 2;
    if (rest_fits(without(faces, low.one, second, third), wilds - !second - !third, pair, layout)) {
        note(layout, low.three ? GROUP_PUNG : GROUP_RUN, low.one);
        return true;
    }
    struct tiles after_two = without(faces, low.one, low.two, 0);
    if (pair && rest_fits(after_two, wilds - !low.two, false, layout)) {
        note(layout, GROUP_PAIR, low.one);
        return true;
    }
    bool has_just_two = low.two && !low.three;
    if (has_just_two && rest_fits(after_two, wilds - 1, pair, layout)) {
        note(layout, GROUP_PUNG, low.one);
        return true;
    }
    return false;
}

bool fits_sets(struct tiles faces, int wilds, bool pair, struct layout *layout)
{
    return rest_fits(faces, wilds, pair, layout);
}

static bool take_pungs(struct tiles faces, int wilds, bool pair, struct layout *layout)
{
    struct lowest low = lowest_of(&faces);
    if (wilds < 0 || !low.one)
        return wilds >= 0;
    if (take_pungs(without(faces, low.one, low.two, low.three), wilds - !low.two - !low.three, pair, layout)) {
        note(layout, GROUP_PUNG, low.one);
        return true;
    }
    if (pair && take_pungs(without(faces, low.one, low.two, 0), wilds - !low.two, false, layout)) {
        note(layout, GROUP_PAIR, low.one);
        return true;
    }
    return false;
}

bool fits_pungs(struct tiles faces, int wilds, bool pair, struct layout *layout)
{
    /* Three single faces would need five wildcards, so most hands are refused at once. */
    uint64_t singles = faces.plane[0] & ~(faces.plane[1] | faces.plane[2]);
    uint64_t after_first = singles & (singles - 1);
    uint64_t after_second = after_first & (after_first - 1);
    if (after_second)
        return false;
    return take_pungs(faces, wilds, pair, layout);
}

bool fits_unrelated(const struct tiles *faces, int wilds, uint64_t *wild_faces)
{
    uint64_t taken = faces->plane[0];
    if (faces->plane[1] | faces->plane[2] | (taken & within_two(taken)))
        return false;
    uint64_t all = suit_bits[SUIT_CHARACTERS] | suit_bits[SUIT_DOTS] | suit_bits[SUIT_BAMBOO] | suit_bits[SUIT_HONOURS];
    for (; wilds > 0; wilds--) {
        /* The lowest free face leaves the most room for the rest. */
        uint64_t free_faces = all & ~(taken | within_two(taken));
        if (!free_faces)
            return false;
        taken |= free_faces & -free_faces;
    }
    *wild_faces = taken & ~faces->plane[0];
    return true;
}
