#include "server/resources/selection.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "standings/numbering.h"

struct sieve {
    const struct selection *selection;
    uint64_t first_result;     /* its index in the ledger */
    struct numbering held_ids; /* the first `held_count` of them */
    size_t held_count;
};

static bool has_account(const struct sieve *sieve, const struct player *players)
{
    const char *account = sieve->selection->account;
    return !account || strcmp(players[0].account, account) == 0 || strcmp(players[1].account, account) == 0;
}

static bool takes_result(struct sieve *sieve, const struct result_evidence *entry)
{
    if (!has_account(sieve, entry->result.players))
        return false;
    if (entry->index >= sieve->first_result)
        return true;
    return sieve->held_count && number_of(&sieve->held_ids, entry->result.label.id) < sieve->held_count;
}

static bool takes_game(struct sieve *sieve, const struct table_game *game)
{
    if (game->result)
        return takes_result(sieve,
                            (const void *)((const char *)game->result - offsetof(struct result_evidence, result)));
    return has_account(sieve, game->players) &&
           (!sieve->selection->only_refereed || game->treatment == TREATMENT_HELD || game->ruling);
}

static struct sieve sieve_for(const struct table *table, const struct selection *selection)
{
    struct sieve sieve = {.selection = selection};
    if (!selection->latest_results || selection->latest_results >= table->result_count)
        return sieve;
    sieve.first_result = table->results[table->result_count - selection->latest_results]->index;
    for (size_t i = 0; i < table->game_count; i++)
        if (table->games[i].treatment == TREATMENT_HELD)
            number_of(&sieve.held_ids, table->games[i].label->id);
    sieve.held_count = sieve.held_ids.count;
    return sieve;
}

struct table table_select(const struct table *table, const struct selection *selection)
{
    struct sieve sieve = sieve_for(table, selection);
    struct table part = *table;
    part.games = allocate(table->game_count, sizeof *part.games);
    part.results = allocate(table->result_count, sizeof(void *));
    part.game_count = part.result_count = 0;
    for (size_t i = 0; i < table->game_count; i++)
        if (takes_game(&sieve, &table->games[i]))
            part.games[part.game_count++] = table->games[i];
    for (size_t i = 0; i < table->result_count; i++)
        if (takes_result(&sieve, table->results[i]))
            part.results[part.result_count++] = table->results[i];
    numbering_free(&sieve.held_ids);
    return part;
}

void selected_table_free(struct table *part)
{
    free(part->games);
    free(part->results);
}
