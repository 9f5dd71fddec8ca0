#include "rules/plan.h"

const char *const shape_names[SHAPE_COUNT] = {"standard", "pairs", "unrelated", "loose"};
const char *const group_kind_names[GROUP_KIND_COUNT] = {"run", "pung", "kong", "pair", "singles"};

struct builder {
    struct reading *reading;
    tile_t wild;
    struct tiles naturals; /* those not yet placed, by face */
    int wilds;
};

static struct group *open_group(struct builder *builder, enum group_kind kind)
{
    struct group *group = &builder->reading->groups[builder->reading->group_count++];
    *group = (struct group){.kind = kind};
    return group;
}

static void put(struct group *group, tile_t tile, tile_t face)
{
    group->tiles[group->size] = tile;
    group->faces[group->size++] = face;
}

/* Gives the face to a natural tile while there is one, and then to a wildcard. */
static void fill(struct builder *builder, struct group *group, tile_t face)
{
    if (tiles_count(&builder->naturals, face)) {
        tiles_remove(&builder->naturals, face, 1);
        put(group, face == builder->wild ? TILE_WHITE : face, face);
    } else {
        builder->wilds--;
        put(group, builder->wild, face);
    }
}

static void add_group(struct builder *builder, enum group_kind kind, tile_t face)
{
    enum { LAST_RUN_START = SUIT_SIZE - 3 };
    if (kind == GROUP_RUN && tile_suit(face) == SUIT_HONOURS)
        kind = GROUP_PUNG;
    if (kind == GROUP_RUN && face % SUIT_SIZE > LAST_RUN_START)
        face -= face % SUIT_SIZE - LAST_RUN_START;
    struct group *group = open_group(builder, kind);
    for (int i = 0; i < (kind == GROUP_PAIR ? 2 : 3); i++)
        fill(builder, group, kind == GROUP_RUN ? (tile_t)(face + i) : face);
}

static void add_sets(struct builder *builder, const struct plan *plan, struct tiles faces, int wilds)
{
    struct layout layout = {0};
    (plan->only_pungs ? fits_pungs : fits_sets)(faces, wilds, plan_needs_pair(plan), &layout);
    for (int pairs = 0; pairs <= 1; pairs++)
        for (int i = layout.count - 1; i >= 0; i--)
            if ((layout.kinds[i] == GROUP_PAIR) == pairs)
                add_group(builder, layout.kinds[i], tile_of_lowest_bit(layout.lowest[i]));
}

static void add_pairs(struct builder *builder, const struct tiles *faces)
{
    for (int face = 0; face < KIND_COUNT; face++)
        for (int left = tiles_count(faces, face); left > 0; left -= 2)
            add_group(builder, GROUP_PAIR, face);
}

static void add_singles(struct builder *builder, enum shape shape, struct tiles faces, int wilds)
{
    uint64_t wild_faces = 0;
    if (shape == SHAPE_UNRELATED && fits_unrelated(&faces, wilds, &wild_faces))
        tiles_add_each(&faces, wild_faces);
    else
        tiles_add(&faces, FIRST_HONOUR, wilds);
    tile_t list[HAND_MAX];
    int count = tiles_list(&faces, list);
    struct group *group = open_group(builder, GROUP_SINGLES);
    for (int i = 0; i < count; i++)
        fill(builder, group, list[i]);
}

static void add_wildcards(struct builder *builder, int size, tile_t face)
{
    struct group *group = open_group(builder, size == 2 ? GROUP_PAIR : GROUP_PUNG);
    while (group->size < size)
        put(group, builder->wild, face);
}

static void add_set_aside(struct builder *builder, const struct plan *plan, tile_t winning_tile)
{
    if (plan->own_size)
        add_wildcards(builder, plan->own_size, plan->own_face);
    if (plan->knock_face != TILE_NONE) {
        struct group *group = open_group(builder, GROUP_PAIR);
        put(group, builder->wild, plan->knock_face);
        put(group, winning_tile, plan->knock_face);
    }
}

static void add_meld(struct builder *builder, const struct meld *meld, tile_t white_meld_face)
{
    enum group_kind alike = meld->kind == MELD_PONG ? GROUP_PUNG : GROUP_KONG;
    struct group *group = open_group(builder, meld->kind == MELD_CHOW ? GROUP_RUN : alike);
    group->melded = true;
    for (int i = 0; i < meld_size(meld); i++)
        put(group, meld->tiles[i % 3], meld_face(meld, i % 3, builder->wild, white_meld_face));
}

/* Wildcards that no group needed copy a face that is in use, and so keep the hand's colour. */
static void add_leftover(struct builder *builder, const struct plan *plan)
{
    uint64_t in_use = tiles_kinds(&plan->naturals) | plan->meld_faces;
    if (builder->wilds)
        add_wildcards(builder, builder->wilds, tile_of_lowest_bit(in_use));
}

void plan_to_reading(const struct plan *plan, const struct win *win, struct reading *reading)
{
    struct builder builder = {.reading = reading, .wild = win->wild, .naturals = plan->naturals, .wilds = plan->wilds};
    reading->shape = plan->shape;
    reading->group_count = 0;
    int wilds = 0;
    struct tiles faces = plan_faces(plan, win->wild, &wilds);
    if (plan->shape == SHAPE_STANDARD)
        add_sets(&builder, plan, faces, wilds);
    else if (plan->shape == SHAPE_PAIRS)
        add_pairs(&builder, &faces);
    else
        add_singles(&builder, plan->shape, faces, wilds);
    add_leftover(&builder, plan);
    add_set_aside(&builder, plan, win->tile);
    for (int i = 0; i < win->meld_count; i++)
        add_meld(&builder, &win->melds[i], plan->white_meld_face);
}
