/*
 * Whether faces, helped by free wildcards, fill a shape. The counts always add up to the shape's size, so wildcards
 * that are left over make whole groups of their own.
 */
#ifndef JINHUA_RULES_SHAPE_H
#define JINHUA_RULES_SHAPE_H

#include "rules/score.h"

/* The groups that hold the faces, each by its kind and the bit of its lowest face. */
struct layout {
    int count;
    enum group_kind kinds[GROUPS_MAX];
    uint64_t lowest[GROUPS_MAX];
};

/* Sets, and one pair if asked. On success the groups are added to the layout. */
bool fits_sets(struct tiles faces, int wilds, bool pair, struct layout *layout);
bool fits_pungs(struct tiles faces, int wilds, bool pair, struct layout *layout);

static inline bool fits_pairs(const struct tiles *faces, int wilds)
{
    uint64_t unpaired = faces->plane[0];
    for (int i = 0; i < 3; i++)
        unpaired &= unpaired - (i < wilds);
    return !unpaired;
}

/* On success `*wild_faces` has a bit for each wildcard. */
bool fits_unrelated(const struct tiles *faces, int wilds, uint64_t *wild_faces);

#endif
