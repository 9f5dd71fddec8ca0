#include "hands.h"

uint32_t random_below(uint64_t *state, uint32_t bound)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*state >> 32) * bound >> 32);
}

enum style { ANY_SUIT, ONE_SUIT, SUIT_AND_HONOURS, HONOURS, PAIRS, UNRELATED, STYLE_COUNT };

static tile_t random_face(uint64_t *state, enum style style)
{
    bool honour = style == HONOURS || (style >= SUIT_AND_HONOURS && random_below(state, 2));
    if (style == ANY_SUIT)
        return (tile_t)random_below(state, KIND_COUNT);
    return (tile_t)(honour ? FIRST_HONOUR + random_below(state, 7) : random_below(state, SUIT_SIZE));
}

static void unrelated_faces(uint64_t *state, tile_t faces[HAND_MAX])
{
    tile_t all[16];
    for (int i = 0; i < 9; i++)
        all[i] = (tile_t)(3 * i + (i % 3 ? all[i - 1] % 3 : random_below(state, 3)));
    for (int i = 9; i < 16; i++)
        all[i] = (tile_t)(FIRST_HONOUR + i - 9);
    for (int i = 0; i < HAND_MAX; i++) {
        uint32_t chosen = random_below(state, 16 - i);
        faces[i] = all[chosen];
        all[chosen] = all[15 - i];
    }
}

/* Sets come first, so that they can become melds. */
static void random_faces(uint64_t *state, enum style style, tile_t faces[HAND_MAX])
{
    for (int at = 0; at < HAND_MAX;) {
        int size = style == PAIRS || at == HAND_MAX - 2 ? 2 : 3;
        tile_t face = random_face(state, style);
        bool run = size == 3 && face < FIRST_HONOUR && face % SUIT_SIZE < 7 && random_below(state, 4);
        for (int i = 0; i < size; i++)
            faces[at++] = (tile_t)(run ? face + i : face);
    }
    if (style == UNRELATED)
        unrelated_faces(state, faces);
}

static void choose_circumstances(uint64_t *state, struct win *win)
{
    win->by = random_below(state, 2) ? BY_SELF_DRAW : BY_DISCARD;
    win->replacement = win->by == BY_SELF_DRAW && win->meld_count && !random_below(state, 4);
    win->heavenly = win->by == BY_SELF_DRAW && !win->meld_count && !random_below(state, 20);
}

static bool try_hand(uint64_t *state, int wilds, bool awkward, struct win *win)
{
    enum style style = awkward ? random_below(state, STYLE_COUNT) : ANY_SUIT;
    tile_t tiles[HAND_MAX];
    random_faces(state, style, tiles);
    *win = (struct win){.wild = random_face(state, style),
                        .meld_count = style < PAIRS ? (int)random_below(state, 9) / 2 : 0};
    win->meld_count = random_below(state, 2) ? win->meld_count : 0;
    int melded = 3 * win->meld_count;
    for (int i = 0; i < HAND_MAX; i++)
        tiles[i] = tiles[i] == win->wild ? TILE_WHITE : tiles[i];
    if (awkward && !random_below(state, 4))
        tiles[melded + random_below(state, HAND_MAX - melded)] = random_face(state, style);
    for (int i = 0; i < wilds; i++)
        tiles[melded + random_below(state, HAND_MAX - melded)] = win->wild;
    int copies[KIND_COUNT] = {0};
    for (int i = 0; i < HAND_MAX; i++)
        if (++copies[tiles[i]] > COPIES || (i < melded && tiles[i] == win->wild))
            return false;
    for (int i = 0; i < win->meld_count; i++)
        if (!meld_make_chow(&win->melds[i], tiles + 3 * i, win->wild))
            win->melds[i] = (struct meld){MELD_PONG, {tiles[3 * i], tiles[3 * i], tiles[3 * i]}};
    for (int i = melded; i < HAND_MAX; i++)
        tiles_add(&win->held, tiles[i], 1);
    win->tile = tiles[melded + random_below(state, HAND_MAX - melded)];
    choose_circumstances(state, win);
    return copies[win->wild] == wilds && (awkward || win->by == BY_SELF_DRAW || win->tile != win->wild);
}

struct win random_hand(uint64_t *state, int wilds, bool awkward)
{
    struct win win;
    while (!try_hand(state, wilds, awkward, &win))
        continue;
    return win;
}
