/*
 * A plan makes the few choices that can change a reading's patterns, and leaves the rest to the shape. The scorer
 * weighs plans; only the best is worked out into a reading.
 */
#ifndef JINHUA_RULES_PLAN_H
#define JINHUA_RULES_PLAN_H

#include "rules/shape.h"

struct plan {
    enum shape shape;
    tile_t white_meld_face; /* of a pong or kong of whites */
    uint64_t meld_faces;

    /* Groups that are set aside. */
    tile_t knock_face; /* the winning tile, which is no wildcard, paired with a wildcard; or TILE_NONE */
    int own_size;      /* 2 or 3 wildcards in a group of their own; or 0 */
    tile_t own_face;

    /* What is left to arrange. A face of the wild kind among the naturals is a white. */
    struct tiles naturals;
    int wilds;
    int wilds_home; /* how many of those wildcards must show the wild kind */
    bool only_pungs;
};

static inline bool plan_needs_pair(const struct plan *plan)
{
    return plan->knock_face == TILE_NONE && plan->own_size != 2;
}

/* The faces that are left to arrange, and through `free_wilds` how many wildcards may still be anything. */
static inline struct tiles plan_faces(const struct plan *plan, tile_t wild, int *free_wilds)
{
    struct tiles faces = plan->naturals;
    *free_wilds = plan->wilds - plan->wilds_home;
    tiles_add(&faces, wild, plan->wilds_home);
    return faces;
}

static inline tile_t meld_face(const struct meld *meld, int index, tile_t wild, tile_t white_meld_face)
{
    return chow_face(meld->tiles[index], meld->kind == MELD_CHOW ? wild : white_meld_face);
}

/* The plan must fit. */
void plan_to_reading(const struct plan *plan, const struct win *win, struct reading *reading);

#endif
