#include "standings/ranking.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "standings/numbering.h"

const enum statistic hand_statistics[HAND_STAT_COUNT] = {
    STAT_HANDS, STAT_HANDS_WON, STAT_SELF_DRAWS, STAT_DEALT_IN, STAT_TIMEOUTS, STAT_BEST_DOUBLES,
};

bool game_adds_hands(const struct table_game *game)
{
    return game->points && game->summary && (!game->ruling || game->ruling->ruling.decision == DECISION_ACCEPT);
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

int game_outcome(const struct table_game *game, int seat)
{
    if (is_bye(game))
        return 1;
    if (game->forfeiters)
        return game->forfeiters >> seat & 1 ? -1 : 1;
    enum ending ending = game->summary ? game->summary->ending : ENDING_NONE;
    int loser = seat_that_lost(game->points, ending, game->ruling ? &game->ruling->ruling : NULL);
    return (loser == 1 - seat) - (loser == seat);
}

/* False if the points overflow. */
static bool add_game(struct standing *row, const struct table_game *game, int seat)
{
    int outcome = game_outcome(game, seat);
    /* A referee may leave the name out, and that does not erase it. */
    if (game->summary || game->players[seat].name[0])
        row->player.name = game->players[seat].name;
    row->stats[STAT_GAMES]++;
    row->stats[STAT_WON] += outcome > 0;
    row->stats[STAT_LOST] += outcome < 0;
    row->stats[STAT_TIED] += outcome == 0;
    row->byes += is_bye(game);
    if (game_adds_hands(game))
        add_hands(row->stats, game->summary, seat);
    return !__builtin_add_overflow(row->stats[STAT_POINTS], game->points[seat], &row->stats[STAT_POINTS]);
}

static int keys_in_order(const void *a, const void *b)
{
    return memcmp(*(const uint8_t *const *)a, *(const uint8_t *const *)b, KEY_SIZE);
}

/* Most players keep one key, so passing over a repeat of the last leaves little to sort. */
static void add_key(struct standing *row, const uint8_t *key)
{
    if (row->key_count && memcmp(row->keys[row->key_count - 1], key, KEY_SIZE) == 0)
        return;
    row->keys = grow(row->keys, &row->key_capacity, row->key_count + 1, sizeof *row->keys);
    row->keys[row->key_count++] = key;
}

static void sort_keys(struct standing *row)
{
    size_t count = row->key_count;
    if (count)
        qsort(row->keys, count, sizeof *row->keys, keys_in_order);
    row->key_count = 0;
    for (size_t i = 0; i < count; i++)
        add_key(row, row->keys[i]);
}

struct row_index {
    struct numbering accounts;
    size_t capacity;
};

static struct standing *row_of(struct table *table, struct row_index *index, const char *account)
{
    size_t row = number_of(&index->accounts, account);
    if (row == table->standing_count) {
        table->standings = grow(table->standings, &index->capacity, row + 1, sizeof *table->standings);
        table->standings[table->standing_count++] = (struct standing){.player = {.account = account, .name = ""}};
    }
    return &table->standings[row];
}

static bool overflowed(const struct standing *row, struct error *error)
{
    return fail(error, "the points of account \"%s\" overflow: their sum is beyond 2^53",
                printable(row->player.account).text);
}

static bool add_games(struct table *table, struct row_index *index, struct error *error)
{
    for (const struct table_game *game = table->games; game < table->games + table->game_count; game++) {
        for (int seat = 0; game->points && seat < seats_taken(game->players); seat++) {
            struct standing *row = row_of(table, index, game->players[seat].account);
            if (is_host_signed(game))
                row->host_signed++;
            else if (game->summary && !(game->summary->erased_seats >> seat & 1))
                add_key(row, game->summary->keys[seat]);
            if (!add_game(row, game, seat))
                return overflowed(row, error);
        }
    }
    return true;
}

static bool add_directives(struct table *table, struct row_index *index, struct error *error)
{
    for (size_t i = 0; i < table->directives.count; i++) {
        const struct directive *directive = &table->directives.items[i].entry->directive;
        if (!directive->account || table->directives.items[i].state != DIRECTIVE_STANDS ||
            !directive_is_due(table, directive))
            continue;
        struct standing *row = row_of(table, index, directive->account);
        int64_t points = directive->kind == DIRECTIVE_PENALTY ? -directive->points : directive->points;
        row->is_disqualified |= directive->kind == DIRECTIVE_DISQUALIFICATION;
        if (__builtin_add_overflow(row->adjustment, points, &row->adjustment))
            return overflowed(row, error);
        if (__builtin_add_overflow(row->stats[STAT_POINTS], points, &row->stats[STAT_POINTS]))
            return overflowed(row, error);
    }
    return true;
}

/* An account whose games are all set aside has its row from a directive, and its name from those games. */
static void name_idle_rows(struct table *table, struct row_index *index)
{
    for (const struct table_game *game = table->games; game < table->games + table->game_count; game++) {
        for (int seat = 0; game->treatment == TREATMENT_SET_ASIDE && seat < SEAT_COUNT; seat++) {
            size_t row = number_of(&index->accounts, game->players[seat].account);
            if (row < table->standing_count && !table->standings[row].player.name[0])
                table->standings[row].player.name = game->players[seat].name;
        }
    }
}

bool standings_make(struct table *table, struct error *error)
{
    struct row_index index = {0};
    bool fits = add_games(table, &index, error);
    if (fits)
        fits = add_directives(table, &index, error);
    name_idle_rows(table, &index);
    numbering_free(&index.accounts);
    for (size_t i = 0; fits && i < table->standing_count; i++) {
        struct standing *row = &table->standings[i];
        sort_keys(row);
        if (row->stats[STAT_POINTS] > JSON_INTEGER_MAX || row->stats[STAT_POINTS] < -JSON_INTEGER_MAX)
            fits = overflowed(row, error);
    }
    if (fits)
        standings_rank(table);
    return fits;
}
