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

/*
 * The lowest face must be in some group. A held tile and a wildcard can always trade places, so a group takes held
 * tiles before wildcards, and three alike that hold no pair are a pung. A lone honour's "run" finds no neighbours,
 * and so costs what its pung would.
 */
bool fits_sets(struct tiles faces, int wilds, bool pair, struct layout *layout)
{
    struct lowest low = lowest_of(&faces);
    if (!low.one)
        return true;
    uint64_t run = tiles_kinds(&faces) & low.one * 7;
    int after_run = wilds - !(run & low.one << 1) - !(run & low.one << 2);
    if (!low.three && after_run >= 0 && fits_sets(without(faces, run, 0, 0), after_run, pair, layout))
        return note(layout, GROUP_RUN, low.one);
    int after_pair = wilds - !low.two;
    if (pair && after_pair >= 0 && fits_sets(without(faces, low.one, low.two, 0), after_pair, false, layout))
        return note(layout, GROUP_PAIR, low.one);
    int after_pung = wilds - !low.three;
    return low.two && after_pung >= 0 &&
           fits_sets(without(faces, low.one, low.two, low.three), after_pung, pair, layout) &&
           note(layout, GROUP_PUNG, low.one);
}

bool fits_pungs(struct tiles faces, int wilds, bool pair, struct layout *layout)
{
    struct lowest low = lowest_of(&faces);
    if (wilds < 0 || !low.one)
        return wilds >= 0;
    if (fits_pungs(without(faces, low.one, low.two, low.three), wilds - !low.two - !low.three, pair, layout))
        return note(layout, GROUP_PUNG, low.one);
    return pair && fits_pungs(without(faces, low.one, low.two, 0), wilds - !low.two, false, layout) &&
           note(layout, GROUP_PAIR, low.one);
}

static uint64_t within_two(uint64_t bits)
{
    return bits << 1 | bits << 2 | bits >> 1 | bits >> 2;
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
