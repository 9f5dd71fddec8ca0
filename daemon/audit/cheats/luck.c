#include "audit/cheats/luck.h"

enum { WILDCARDS = COPIES - 1 };

static void count_chance(struct luck_count *count, int observed, double expected, double variance)
{
    count->chances++;
    count->observed += observed;
    count->expected += (int64_t)(expected * LUCK_UNIT + 0.5);
    count->variance += (int64_t)(variance * LUCK_UNIT + 0.5);
}

static void add_count(struct luck_count *sum, const struct luck_count *more)
{
    sum->chances += more->chances;
    sum->observed += more->observed;
    sum->expected += more->expected;
    sum->variance += more->variance;
}

void luck_add(struct luck *sum, const struct luck *more)
{
    add_count(&sum->wildcards, &more->wildcards);
    add_count(&sum->useful, &more->useful);
}

static int pairs_among(int count)
{
    return count * (count - 1) / 2;
}

/* How many pairs of these tiles are alike, or could be in one run. */
static int count_neighbours(const int counts[KIND_COUNT])
{
    int pairs = 0;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        pairs += pairs_among(counts[kind]);
        for (int step = 1; step <= 2 && kind < FIRST_HONOUR && kind % SUIT_SIZE + step < SUIT_SIZE; step++)
            pairs += counts[kind] * counts[kind + step];
    }
    return pairs;
}

static int deal_size(const struct game *game, int seat)
{
    return HAND_MAX - (seat != game->hand.dealer);
}

/* A seat's neighbours, over their mean. Any two of its tiles are as likely to be neighbours as any two of the wall. */
static double neighbours_return(const struct game *game, int seat)
{
    int held[KIND_COUNT], wall[KIND_COUNT];
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        held[kind] = tiles_count(&game->seats[seat].held, (tile_t)kind);
        wall[kind] = COPIES - (kind == game->hand.wild);
    }
    double chance = (double)count_neighbours(wall) / pairs_among(WALL_SIZE);
    return count_neighbours(held) / (chance * pairs_among(deal_size(game, seat)));
}

/* The other seat's deal is not taken into account, so the count is hypergeometric over the whole wall. */
void luck_of_deal(const struct game *game, int seat, struct luck *luck, struct returns *returns)
{
    int size = deal_size(game, seat);
    int wildcards = tiles_count(&game->seats[seat].held, game->hand.wild);
    double chance = (double)WILDCARDS / WALL_SIZE;
    double expected = size * chance;
    count_chance(&luck->wildcards, wildcards, expected, expected * (1 - chance) * (WALL_SIZE - size) / (WALL_SIZE - 1));
    returns->of[BET_DEALT_WILDCARDS] = wildcards / expected;
    returns->of[BET_DEALT_NEIGHBOURS] = neighbours_return(game, seat);
}

void luck_of_both_deals(const struct game *game, struct returns *returns)
{
    int wildcards = tiles_count(&game->seen, game->hand.wild) - 1;
    double chance_of_none = 1;
    for (int i = 0; i < WILDCARDS; i++)
        chance_of_none *= (double)(DRAWABLE_TILES - i) / (WALL_SIZE - i);
    returns->of[BET_HOST_MANY_WILDCARDS] = wildcards / ((double)DEALT_TILES * WILDCARDS / WALL_SIZE);
    returns->of[BET_HOST_FEW_WILDCARDS] = wildcards ? 0 : 1 / chance_of_none;
    returns->of[BET_HOST_NEIGHBOURS] = (neighbours_return(game, 0) + neighbours_return(game, 1)) / SEAT_COUNT;
}

/* What is returned for risking `share` on something of this chance. It is how much likelier a host makes the outcome
 * if it forces the thing in that share of draws. */
static double draw_return(double share, double chance, bool happened)
{
    if (chance == 0)
        return 1;
    return 1 - share + (happened ? share / chance : 0);
}

void luck_of_draw(const struct unseen *unseen, struct prospect prospect, tile_t wild, tile_t tile, struct luck *luck,
                  struct returns *returns)
{
    double chance = (double)unseen_among(unseen, prospect.useful) / unseen->total;
    bool is_useful = prospect.useful & kind_bit(tile);
    count_chance(&luck->useful, is_useful, chance, chance * (1 - chance));
    returns->of[BET_USEFUL_AT_TIMES] *= draw_return(0.08, chance, is_useful);
    returns->of[BET_USEFUL_OFTEN] *= draw_return(0.35, chance, is_useful);
    returns->of[BET_DRAWN_WILDCARDS] *= draw_return(0.05, (double)unseen->copies[wild] / unseen->total, tile == wild);
    if (prospect.missing == 1)
        returns->of[BET_WINNING_TILES] *= draw_return(0.25, chance, is_useful);
}
