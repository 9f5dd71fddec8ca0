#include "certificate/recount.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "certificate/proven_verdicts.h"
#include "standings/ranking.h"

struct taking {
    struct table *table; /* with its rows in order of account */
    bool *is_unproven;   /* for each row */
    struct recounts *recounts;
};

static int by_account(const void *a, const void *b)
{
    return strcmp(((const struct standing *)a)->player.account, ((const struct standing *)b)->player.account);
}

static struct standing *row_of(const struct table *table, const char *account)
{
    const struct standing sought = {.player.account = account};
    return bsearch(&sought, table->standings, table->standing_count, sizeof sought, by_account);
}

static void mark_unproven_rows(struct taking *taking)
{
    const struct table *table = taking->table;
    for (const struct table_game *game = table->games; game < table->games + table->game_count; game++) {
        if (!game_adds_hands(game) || !is_earlier_engine(game->summary->engine))
            continue;
        for (int seat = 0; seat < SEAT_COUNT; seat++)
            taking->is_unproven[row_of(table, game->players[seat].account) - table->standings] = true;
    }
}

static void take_row(void *context, const struct standing *certified)
{
    struct taking *taking = context;
    struct recounts *recounts = taking->recounts;
    struct standing *row = row_of(taking->table, certified->player.account);
    if (!row || !taking->is_unproven[row - taking->table->standings])
        return;
    for (int i = 0; i < HAND_STAT_COUNT; i++) {
        enum statistic statistic = hand_statistics[i];
        if (row->stats[statistic] == certified->stats[statistic])
            continue;
        recounts->items = grow(recounts->items, &recounts->capacity, recounts->count + 1, sizeof *recounts->items);
        recounts->items[recounts->count++] = (struct recount){.account = row->player.account,
                                                              .statistic = statistic,
                                                              .certified = certified->stats[statistic],
                                                              .replayed = row->stats[statistic]};
        row->stats[statistic] = certified->stats[statistic];
    }
}

void take_certified_counts(struct table *table, const struct layout *layout, const struct buffer *table_json,
                           struct recounts *recounts)
{
    if (!table->standing_count)
        return;
    struct taking taking = {
        .table = table, .is_unproven = allocate(table->standing_count, sizeof(bool)), .recounts = recounts};
    qsort(table->standings, table->standing_count, sizeof *table->standings, by_account);
    mark_unproven_rows(&taking);
    files_read_standings(layout->words, (struct span){.text = buffer_text(table_json), .length = table_json->length},
                         take_row, &taking);
    standings_rank(table);
    free(taking.is_unproven);
}
