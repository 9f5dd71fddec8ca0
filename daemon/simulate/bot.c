#include "simulate/bot.h"

#include <limits.h>
#include <string.h>

#include "base/memory.h"

enum aim { AIM_SETS, AIM_PUNGS, AIM_PAIRS, AIM_UNRELATED };
enum colour { COLOUR_ANY, COLOUR_HALF_FLUSH, COLOUR_FULL_FLUSH, COLOUR_HONOURS };

struct style {
    enum aim aim;
    enum colour colour;
    bool claims;

    /* It lets a win go by that pays fewer times the base than this, while more tiles than these are left. */
    int least_multiple, settles_at;

    /* What the dealt tiles must have for the style to be worth trying, wildcards counted in. */
    int least_wildcards, least_pairs, least_in_colour, least_honour_kinds;
    int one_in;
};

/* The first that suits the tiles, and comes up, is taken. */
static const struct style styles[] = {
    {AIM_SETS, .claims = true, .least_multiple = 8, .settles_at = 3, .one_in = 5},
    {AIM_SETS, .claims = true, .least_multiple = 8, .settles_at = 20, .least_wildcards = 2, .one_in = 2},
    {AIM_PUNGS, COLOUR_HONOURS, .claims = true, .least_in_colour = 5, .one_in = 4},
    {AIM_SETS, COLOUR_FULL_FLUSH, .claims = true, .least_in_colour = 6, .one_in = 3},
    {AIM_SETS, COLOUR_HALF_FLUSH, .claims = true, .least_in_colour = 8, .one_in = 3},
    {AIM_UNRELATED, .least_honour_kinds = 4, .one_in = 2},
    {AIM_PAIRS, .least_pairs = 3, .one_in = 3},
    {AIM_PUNGS, .claims = true, .least_pairs = 2, .one_in = 3},
    {AIM_SETS, .claims = true, .least_multiple = 4, .settles_at = 40, .least_wildcards = 1, .one_in = 2},
    {AIM_SETS, .least_multiple = 2, .settles_at = 30, .one_in = 3},
    {AIM_SETS, .claims = true, .one_in = 1},
};

enum { WORTH_OF_SET = 1000, WORTH_OF_COLOUR = 10000 };

/* A seat's tiles by face, with a white taken as the wild kind and the wildcards set apart. */
struct plan {
    const struct bot *bot;
    tile_t wild;
    int wildcards;
    int8_t held[KIND_COUNT];
    int8_t loose[KIND_COUNT]; /* those in no finished set */
    int8_t gone[KIND_COUNT];  /* discarded by either seat */
};

static void count_tiles(struct plan *plan, const struct game *game, int seat)
{
    tile_t held[HAND_MAX];
    int count = tiles_list(&game->seats[seat].held, held);
    for (int i = 0; i < count; i++)
        if (held[i] == plan->wild)
            plan->wildcards++;
        else
            plan->held[chow_face(held[i], plan->wild)]++;
    for (const struct seat *each = game->seats; each < game->seats + SEAT_COUNT; each++)
        for (int i = 0; i < each->discard_count; i++)
            plan->gone[chow_face(each->discards[i], plan->wild)]++;
}

static bool in_colour(enum colour colour, enum suit suit, tile_t face)
{
    if (colour == COLOUR_ANY)
        return true;
    return face >= FIRST_HONOUR ? colour != COLOUR_FULL_FLUSH : colour != COLOUR_HONOURS && tile_suit(face) == suit;
}

static enum suit longest_suit(const struct plan *plan)
{
    int lengths[SUIT_COUNT] = {0};
    int longest = SUIT_CHARACTERS;
    for (int face = 0; face < FIRST_HONOUR; face++)
        if ((lengths[tile_suit(face)] += plan->held[face]) > lengths[longest])
            longest = tile_suit(face);
    return longest;
}

static bool style_suits(const struct style *style, enum suit suit, const struct plan *plan)
{
    int pairs = plan->wildcards, coloured = plan->wildcards, honour_kinds = plan->wildcards;
    for (int face = 0; face < KIND_COUNT; face++) {
        pairs += plan->held[face] / 2;
        coloured += in_colour(style->colour, suit, face) ? plan->held[face] : 0;
        honour_kinds += face >= FIRST_HONOUR && plan->held[face];
    }
    return plan->wildcards >= style->least_wildcards && pairs >= style->least_pairs &&
           coloured >= style->least_in_colour && honour_kinds >= style->least_honour_kinds;
}

static void choose_style(struct bot *bot, const struct plan *plan, struct chance *chance)
{
    bot->suit = longest_suit(plan);
    bot->style = styles;
    while (!style_suits(bot->style, bot->suit, plan) || !chance_one_in(chance, bot->style->one_in))
        bot->style++;
}

/* How many tiles lie exactly `step` ranks away in the same suit. */
static int neighbours(const int8_t *counts, tile_t face, int step)
{
    int rank = face % SUIT_SIZE;
    if (face >= FIRST_HONOUR)
        return 0;
    return (rank >= step && counts[face - step]) + (rank + step < SUIT_SIZE && counts[face + step]);
}

/* One greedy pass: it misses a better split now and then, as a player would. */
static void set_aside_sets(struct plan *plan)
{
    enum aim aim = plan->bot->style->aim;
    int8_t *loose = memcpy(plan->loose, plan->held, sizeof plan->loose);
    for (int face = 0; face < KIND_COUNT && aim != AIM_UNRELATED; face++) {
        loose[face] %= aim == AIM_PAIRS ? 2 : 3;
        bool starts_run = aim == AIM_SETS && face < FIRST_HONOUR && face % SUIT_SIZE < SUIT_SIZE - 2;
        while (starts_run && loose[face] && loose[face + 1] && loose[face + 2]) {
            loose[face]--;
            loose[face + 1]--;
            loose[face + 2]--;
        }
    }
}

static int worth_apart(const struct plan *plan, tile_t face)
{
    int clashes = 4 * (plan->held[face] - 1) + 2 * neighbours(plan->held, face, 1) + neighbours(plan->held, face, 2);
    int rank = face % SUIT_SIZE;
    int from_edge = rank < SUIT_SIZE / 2 ? rank : SUIT_SIZE - 1 - rank;
    return -10 * clashes - (face < FIRST_HONOUR ? 1 + from_edge % 3 : 0);
}

static int worth_together(const struct plan *plan, tile_t face)
{
    if (!plan->loose[face])
        return WORTH_OF_SET;
    int unseen = COPIES - plan->held[face] - plan->gone[face];
    int worth = 2 * unseen + (plan->loose[face] > 1 ? 40 + 10 * unseen : 0);
    if (plan->bot->style->aim != AIM_SETS || face >= FIRST_HONOUR)
        return worth;
    int rank = face % SUIT_SIZE;
    int centrality = 1 + (rank > 0 && rank < SUIT_SIZE - 1) + (rank > 1 && rank < SUIT_SIZE - 2);
    return worth + 3 * centrality + 50 * neighbours(plan->loose, face, 1) + 30 * neighbours(plan->loose, face, 2) +
           4 * neighbours(plan->held, face, 1);
}

static bool is_wanted(const struct plan *plan, tile_t tile)
{
    return in_colour(plan->bot->style->colour, plan->bot->suit, chow_face(tile, plan->wild));
}

static int worth_of_keeping(const struct plan *plan, tile_t tile)
{
    if (tile == plan->wild)
        return 2 * WORTH_OF_COLOUR;
    tile_t face = chow_face(tile, plan->wild);
    int worth = plan->bot->style->aim == AIM_UNRELATED ? worth_apart(plan, face) : worth_together(plan, face);
    return worth + (is_wanted(plan, tile) ? WORTH_OF_COLOUR : 0);
}

/* A claim must finish a set from loose tiles, without using up the hand's only pair. */
static bool is_worth_claiming(const struct plan *plan, const struct move *move)
{
    const struct style *style = plan->bot->style;
    if (!style->claims || !is_wanted(plan, move->tile))
        return false;
    if (move->act == ACT_CHOW)
        return style->aim == AIM_SETS && plan->loose[chow_face(move->tiles[0], plan->wild)] == 1 &&
               plan->loose[chow_face(move->tiles[1], plan->wild)] == 1;
    int pairs = plan->wildcards;
    for (int face = 0; face < KIND_COUNT; face++)
        pairs += plan->loose[face] == 2;
    return plan->loose[chow_face(move->tile, plan->wild)] == 2 && (pairs > 1 || style->aim == AIM_PUNGS);
}

static bool is_worth_winning(const struct style *style, const struct game *game, int seat)
{
    struct win win;
    struct score score;
    return game_playable_tiles(game) <= style->settles_at ||
           (game_win_claim(game, seat, &win) && hand_score(&win, &game->rules, &score, NULL) &&
            score.points >= style->least_multiple * game->rules.value[RULE_BASE]);
}

/* The keenest move is made. At NOT_KEEN a move is never made. */
enum { NOT_KEEN = INT_MIN, KEEN_TO_CLAIM = INT_MAX - 2, KEEN_TO_KONG, KEEN_TO_WIN };

static int keenness(const struct plan *plan, const struct game *game, const struct move *move, struct chance *chance)
{
    enum { TIE_BREAKS = 8 };
    const struct style *style = plan->bot->style;
    switch (move->act) {
    case ACT_WIN:
        return is_worth_winning(style, game, move->seat) ? KEEN_TO_WIN : NOT_KEEN;
    case ACT_KONG:
        return style->aim != AIM_PAIRS && style->aim != AIM_UNRELATED && is_wanted(plan, move->tile) ? KEEN_TO_KONG
                                                                                                     : NOT_KEEN;
    case ACT_DISCARD:
        return chance_below(chance, TIE_BREAKS) - TIE_BREAKS * worth_of_keeping(plan, move->tile);
    default:
        return is_worth_claiming(plan, move) ? KEEN_TO_CLAIM : NOT_KEEN;
    }
}

bool bot_choose(struct bot *bot, const struct game *game, int seat, struct chance *chance, struct move *move)
{
    struct move legal[LEGAL_MOVES_MAX];
    int count = game_legal_moves(game, seat, legal);
    if (count == 0)
        return false;
    struct plan plan = {.bot = bot, .wild = game->hand.wild};
    count_tiles(&plan, game, seat);
    if (bot->hand != game->hand.number)
        choose_style(bot, &plan, chance);
    bot->hand = game->hand.number;
    set_aside_sets(&plan);

    int keenest = NOT_KEEN;
    for (int i = 0; i < count; i++) {
        int keen = keenness(&plan, game, &legal[i], chance);
        if (keen > keenest)
            *move = legal[i];
        keenest = keen > keenest ? keen : keenest;
    }
    return keenest != NOT_KEEN;
}

tile_t any_held_tile(const struct game *game, int seat, struct chance *chance)
{
    tile_t held[HAND_MAX];
    int count = tiles_list(&game->seats[seat].held, held);
    return held[chance_below(chance, count)];
}
