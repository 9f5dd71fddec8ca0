#include "standings/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "standings/directing.h"
#include "standings/making.h"
#include "standings/ranking.h"

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static bool check_hosts(const struct table *table, struct error *error)
{
    const struct trust *hosts = &table->hosts;
    return hosts->count < 2 || table->options->hosts.count ||
           fail(error, "the event has games from %zu hosts, among them %s and %s; say with the host option which count",
                hosts->count, hex_of(hosts->keys[0], KEY_SIZE).text, hex_of(hosts->keys[1], KEY_SIZE).text);
}

static int rulings_by_index(const void *a, const void *b)
{
    return compare_numbers((*(const struct ruling_evidence *const *)a)->index,
                           (*(const struct ruling_evidence *const *)b)->index);
}

static const struct result_evidence *result_at(const void *item)
{
    return *(const struct result_evidence *const *)item;
}

static int results_by_index(const void *a, const void *b)
{
    return compare_numbers(result_at(a)->index, result_at(b)->index);
}

static int summaries_by_digest(const void *a, const void *b)
{
    return memcmp((*(const struct summary *const *)a)->digest, (*(const struct summary *const *)b)->digest, HASH_SIZE);
}

static int indices_in_order(const void *a, const void *b)
{
    return compare_numbers(*(const uint64_t *)a, *(const uint64_t *)b);
}

void leaves_sort(uint64_t *indices, size_t count)
{
    if (count)
        qsort(indices, count, sizeof *indices, indices_in_order);
}

bool leaves_have(const uint64_t *indices, size_t count, uint64_t index)
{
    return count && bsearch(&index, indices, count, sizeof index, indices_in_order);
}

static void list_games(struct work *work)
{
    const struct evidence *evidence = work->evidence;
    struct table *table = work->table;
    table->games = allocate(evidence->game_count + evidence->result_count, sizeof *table->games);
    table->conflicting = allocate(evidence->game_count, sizeof(void *));
    table->leaves =
        allocate(evidence->game_count + evidence->ruling_count + evidence->result_count + evidence->directive_count,
                 sizeof(uint64_t));
    work->has_signed_namesake = allocate(evidence->result_count, sizeof(bool));
    list_signed_games(work);
    list_attested_games(work);
    qsort(table->results, table->result_count, sizeof(void *), results_by_index);
    for (size_t i = 0; i < table->ruling_count; i++)
        table->leaves[table->leaf_count++] = table->rulings[i]->index;
    for (size_t i = 0; i < table->result_count; i++)
        table->leaves[table->leaf_count++] = table->results[i]->index;
    table->directives = directives_gather(evidence, work->options->event);
    for (size_t i = 0; i < table->directives.count; i++)
        table->leaves[table->leaf_count++] = table->directives.items[i].entry->index;
    qsort(table->games, table->game_count, sizeof *table->games, games_in_order);
    direct_games(table);
    for (size_t i = 0; i < table->game_count; i++) {
        table->treated[table->games[i].treatment]++;
        table->host_signed += table->games[i].points && is_host_signed(&table->games[i]);
    }
    qsort(table->conflicting, table->conflicting_count, sizeof(void *), summaries_by_digest);
    leaves_sort(table->leaves, table->leaf_count);
}

bool table_make(const struct evidence *evidence, const struct table_options *options, const struct trust *trust,
                struct table *table, struct error *error)
{
    *table = (struct table){.options = options};
    struct work work = {.evidence = evidence,
                        .options = options,
                        .trust = trust,
                        .table = table,
                        .candidates = candidates_gather(evidence, table)};
    bool has_scope = check_hosts(table, error);
    if (has_scope) {
        qsort(table->rulings, table->ruling_count, sizeof(void *), rulings_by_index);
        work.attestations = attestations_gather(evidence, options->event);
        gather_spellings(&work);
        table->rules = event_rules(&work);
        list_games(&work);
    }
    free(work.candidates);
    free(work.has_signed_namesake);
    attestations_free(&work.attestations);
    spellings_free(&work.spellings);
    return has_scope && standings_make(table, error);
}

bool table_is_certifiable(const struct table *table, struct error *error)
{
    return table->options->allow_held || !table->treated[TREATMENT_HELD] ||
           fail(error, "games are held (%zu); rule on each, or certify with allow_held to leave them uncounted",
                table->treated[TREATMENT_HELD]);
}

void table_free(struct table *table)
{
    free(table->rules);
    free(table->games);
    for (size_t i = 0; i < table->standing_count; i++)
        free(table->standings[i].keys);
    free(table->standings);
    free(table->conflicting);
    free(table->rulings);
    free(table->results);
    directives_free(&table->directives);
    free(table->leaves);
    trust_free(&table->hosts);
    *table = (struct table){0};
}
