/* Whether a hand wins, what it is worth, and how it is read. */
#ifndef JINHUA_RULES_SCORE_H
#define JINHUA_RULES_SCORE_H

#include "rules/house.h"
#include "rules/tile.h"

enum { MELDS_MAX = 4, GROUPS_MAX = 7 };

enum meld_kind { MELD_CHOW, MELD_PONG, MELD_OPEN_KONG, MELD_ADDED_KONG, MELD_CONCEALED_KONG, MELD_KIND_COUNT };

extern const char *const meld_kind_names[MELD_KIND_COUNT];

struct meld {
    uint8_t kind;    /* enum meld_kind */
    tile_t tiles[3]; /* the physical tiles, a chow's in the order of their faces; a kong has a fourth like them */
};

static inline int meld_size(const struct meld *meld)
{
    return meld->kind >= MELD_OPEN_KONG ? 4 : 3;
}

/* The tiles of a meld as they lie, and how many. */
int meld_tiles(const struct meld *meld, tile_t tiles[COPIES]);

static inline tile_t chow_face(tile_t tile, tile_t wild)
{
    return tile == TILE_WHITE ? wild : tile;
}

/* Lays three physical tiles as a chow, with a white read as the wild kind. False if they are no run. */
bool meld_make_chow(struct meld *meld, const tile_t tiles[3], tile_t wild);

/* Stored as these numbers. */
enum win_by { BY_SELF_DRAW = 0, BY_DISCARD = 1, BY_ROBBED_KONG = 2, WIN_BY_COUNT };

extern const char *const win_by_names[WIN_BY_COUNT];

/* A claim to win: 14 - 3 * meld_count tiles are held, the winning one among them. */
struct win {
    struct tiles held;
    struct meld melds[MELDS_MAX];
    int meld_count;
    tile_t wild;
    tile_t tile; /* the winning tile; TILE_NONE or any held tile for a heavenly win */
    enum win_by by;
    bool replacement, sea_moon, heavenly, earthly;
    bool dealer; /* the claimant dealt this hand */
};

/* How many tiles of a kind the claimant has, held or melded. */
int win_copies(const struct win *win, tile_t tile);

/* Whether a claim is on one of the last tiles of the wall, given how many playable ones are left after it. */
static inline bool is_sea_moon(const struct win *win, int tiles_left, const struct house_rules *rules)
{
    return win->by == BY_SELF_DRAW && !win->heavenly && tiles_left < rules->value[RULE_SEA_TILES];
}

struct score {
    uint32_t patterns; /* bit n: pattern n counts, at the house rules' value */
    int doubles;       /* the patterns', after the cap */
    int64_t points;    /* what the loser pays */
};

enum shape { SHAPE_STANDARD, SHAPE_PAIRS, SHAPE_UNRELATED, SHAPE_LOOSE, SHAPE_COUNT };
enum group_kind { GROUP_RUN, GROUP_PUNG, GROUP_KONG, GROUP_PAIR, GROUP_SINGLES, GROUP_KIND_COUNT };

extern const char *const shape_names[SHAPE_COUNT];
extern const char *const group_kind_names[GROUP_KIND_COUNT];

struct group {
    enum group_kind kind;
    bool melded;
    int size;
    tile_t tiles[HAND_MAX]; /* physical */
    tile_t faces[HAND_MAX];
};

/* Held groups come first, then the melds. An unrelated or loose hand's held tiles are one group of singles. */
struct reading {
    enum shape shape;
    int group_count;
    struct group groups[GROUPS_MAX];
};

/* What the loser pays for a win whose patterns are worth this many doubles. */
int64_t win_payment(const struct win *win, const struct house_rules *rules, int doubles);

/* What the best reading's patterns add up to, whatever `cap` and `min_doubles` are; or -1 if there is no reading. */
int hand_doubles(const struct win *win, const struct house_rules *rules);

bool hand_wins(const struct win *win, const struct house_rules *rules);

/* Finds the best reading. False if the hand does not win. `reading` may be NULL. */
bool hand_score(const struct win *win, const struct house_rules *rules, struct score *score, struct reading *reading);

/* Lists the kinds that would have won in place of win->tile, and returns how many. */
int hand_waits(const struct win *win, const struct house_rules *rules, tile_t waits[KIND_COUNT]);

#endif
