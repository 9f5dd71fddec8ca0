#include "rules/shape.h"

static bool note(struct layout *layout, enum group_kind kind, uint64_t lowest)
{
    layout->kinds[layout->count] = kind;
    layout->lowest[layout->count++] = lowest;
    return true;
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
    return (struct lowest){bit, bit & (faces->plane[1] | faces->plane[2]),
                           bit & ((faces->plane[0] & faces->plane[1]) | faces->plane[2])};
}

static uint64_t within_two(uint64_t bits)
{
    return bits << 1 | bits << 2 | bits >> 1 | bits >> 2;
}

/*
 * A quick refusal, which spares most of the search. A single face outside every whole run needs a wildcard, and one
 * wildcard serves at most two of them, or one that has no neighbour.
 */
static inline bool has_too_many_strays(const struct tiles *faces, int wilds)
{
    uint64_t kinds = tiles_kinds(faces);
    uint64_t runs = kinds & kinds >> 1 & kinds >> 2;
    uint64_t strays = kinds & ~(faces->plane[1] | faces->plane[2] | runs | runs << 1 | runs << 2);
    /* For -2 to 3 wildcards: the faces, from the lowest stray up, that each can serve. */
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
    return !has_too_many_strays(&faces, wilds) &&
           (!tiles_kinds(&faces) || take_lowest(faces.plane[0], faces.plane[1], faces.plane[2], wilds, pair, layout));
}

/*
 * The lowest face must be in some group. A held tile and a wildcard can always trade places, so a group takes held
 * tiles before wildcards, and three alike that hold no pair are a pung. A lone honour's "run" finds no neighbours,
 * and so costs what its pung would.
 */
static bool take_lowest(uint64_t ones, uint64_t twos, uint64_t fours, int wilds, bool pair, struct layout *layout)
{
    const struct tiles faces = {{ones, twos, fours}};
    struct lowest low = lowest_of(&faces);
    uint64_t run = tiles_kinds(&faces) & low.one * 7;
    uint64_t second = low.three ? low.one : run & low.one << 1;
    uint64_t third = low.three ? low.one : run & low.one << 2;
    if (rest_fits(without(faces, low.one, second, third), wilds - !second - !third, pair, layout))
        return note(layout, low.three ? GROUP_PUNG : GROUP_RUN, low.one);
    struct tiles after_two = without(faces, low.one, low.two, 0);
    if (pair && rest_fits(after_two, wilds - !low.two, false, layout))
        return note(layout, GROUP_PAIR, low.one);
    return low.two && !low.three && rest_fits(after_two, wilds - 1, pair, layout) && note(layout, GROUP_PUNG, low.one);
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
    if (take_pungs(without(faces, low.one, low.two, low.three), wilds - !low.two - !low.three, pair, layout))
        return note(layout, GROUP_PUNG, low.one);
    return pair && take_pungs(without(faces, low.one, low.two, 0), wilds - !low.two, false, layout) &&
           note(layout, GROUP_PAIR, low.one);
}

bool fits_pungs(struct tiles faces, int wilds, bool pair, struct layout *layout)
{
    /* Three single faces would need five wildcards, so most hands are refused at once. */
    uint64_t singles = faces.plane[0] & ~(faces.plane[1] | faces.plane[2]);
    singles &= singles - 1;
    return !(singles & (singles - 1)) && take_pungs(faces, wilds, pair, layout);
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
