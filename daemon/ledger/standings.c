#include "ledger/standings.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* One seat in one game that counts. */
struct appearance {
    const char *account;
    const struct table_game *game;
    int seat;
};

static int by_account_then_game(const void *first, const void *second)
{
    const struct appearance *a = first;
    const struct appearance *b = second;
    int order = strcmp(a->account, b->account);
    return order ? order : (a->game > b->game) - (a->game < b->game);
}

static void add_hands(int64_t stats[STAT_COUNT], const struct summary *summary, int seat)
{
    const struct seat_counts *counts = &summary->counts[seat];
    stats[STAT_HANDS] += summary->hands;
    stats[STAT_HANDS_WON] += counts->hands_won;
    stats[STAT_SELF_DRAWS] += counts->self_draws;
    stats[STAT_DEALT_IN] += counts->dealt_in;
    stats[STAT_TIMEOUTS] += counts->timeouts;
    if (counts->best_doubles > stats[STAT_BEST_DOUBLES])
        stats[STAT_BEST_DOUBLES] = counts->best_doubles;
}

/* False if the points overflow. */
static bool add_game(struct standing *row, const struct table_game *game, int seat)
{
    int64_t own = game->points[seat];
    int64_t other = game->points[1 - seat];
    /* A referee may leave the name out, and that does not erase it. */
    if (game->summary || game->players[seat].name[0])
        row->player.name = game->players[seat].name;
    row->stats[STAT_GAMES]++;
    row->stats[STAT_WON] += own > other;
    row->stats[STAT_LOST] += own < other;
    row->stats[STAT_TIED] += own == other;
    if (game->summary && (!game->ruling || game->ruling->ruling.decision == DECISION_ACCEPT))
        add_hands(row->stats, game->summary, seat);
    return !__builtin_add_overflow(row->stats[STAT_POINTS], own, &row->stats[STAT_POINTS]);
}

static int keys_in_order(const void *a, const void *b)
{
    return memcmp(*(const uint8_t *const *)a, *(const uint8_t *const *)b, KEY_SIZE);
}

static size_t drop_repeated_keys(const uint8_t **keys, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || keys_in_order(&keys[kept - 1], &keys[i]) != 0)
            keys[kept++] = keys[i];
    return kept;
}

/* `keys` has room for one key an appearance. */
static bool make_row(struct standing *row, const struct appearance *appearances, size_t count, const uint8_t **keys,
                     struct error *error)
{
    *row = (struct standing){.player = {appearances->account, ""}, .keys = keys};
    bool fits = true;
    for (const struct appearance *one = appearances; one < appearances + count; one++) {
        fits &= add_game(row, one->game, one->seat);
        if (one->game->summary)
            keys[row->key_count++] = one->game->summary->keys[one->seat];
    }
    /* Most players keep one key, so the first pass leaves little to sort. */
    row->key_count = drop_repeated_keys(keys, row->key_count);
    qsort(keys, row->key_count, sizeof *keys, keys_in_order);
    row->key_count = drop_repeated_keys(keys, row->key_count);
    if (fits && row->stats[STAT_POINTS] <= JSON_INTEGER_MAX && row->stats[STAT_POINTS] >= -JSON_INTEGER_MAX)
        return true;
    return fail(error, "the points of account \"%s\" overflow: their sum is beyond 2^53",
                printable(row->player.account).text);
}

static int by_merit(const struct standing *a, const struct standing *b)
{
    static const enum statistic deciding[] = {STAT_POINTS, STAT_WON, STAT_HANDS_WON};
    for (size_t i = 0; i < COUNT_OF(deciding); i++)
        if (a->stats[deciding[i]] != b->stats[deciding[i]])
            return a->stats[deciding[i]] > b->stats[deciding[i]] ? -1 : 1;
    return 0;
}

static int by_merit_then_account(const void *first, const void *second)
{
    const struct standing *a = first;
    const struct standing *b = second;
    int order = by_merit(a, b);
    return order ? order : strcmp(a->player.account, b->player.account);
}

static void rank(struct standing *rows, size_t count)
{
    if (count)
        qsort(rows, count, sizeof *rows, by_merit_then_account);
    for (size_t i = 0; i < count; i++)
        rows[i].rank = i && by_merit(&rows[i - 1], &rows[i]) == 0 ? rows[i - 1].rank : (int64_t)i + 1;
}

bool standings_make(struct table *table, struct error *error)
{
    struct appearance *appearances = allocate(SEAT_COUNT * table->game_count, sizeof *appearances);
    size_t count = 0;
    for (const struct table_game *game = table->games; game < table->games + table->game_count; game++)
        for (int seat = 0; game->points && seat < SEAT_COUNT; seat++)
            appearances[count++] = (struct appearance){game->players[seat].account, game, seat};
    qsort(appearances, count, sizeof *appearances, by_account_then_game);
    table->keys = allocate(count, sizeof *table->keys);
    size_t capacity = 0;
    bool fits = true;
    for (size_t first = 0, end = 1; fits && first < count; first = end++) {
        while (end < count && strcmp(appearances[first].account, appearances[end].account) == 0)
            end++;
        table->standings = grow(table->standings, &capacity, table->standing_count + 1, sizeof *table->standings);
        fits = make_row(&table->standings[table->standing_count++], appearances + first, end - first,
                        table->keys + first, error);
    }
    free(appearances);
    rank(table->standings, table->standing_count);
    return fits;
}
