#include "standings/attestations.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static int by_id_round_and_index(const void *first, const void *second)
{
    const struct result_evidence *a = *(const struct result_evidence *const *)first;
    const struct result_evidence *b = *(const struct result_evidence *const *)second;
    int order = strcmp(a->result.label.id, b->result.label.id);
    if (!order)
        order = a->result.round - b->result.round;
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/*
 * A sheet that gains or loses its round column must not count twice, so of two results of one game, with a round and
 * without, only the later stands. Takes the results with one id, of which those with no round come first.
 */
static void mark_moved(const struct result_evidence **namesakes, size_t count, bool *is_moved)
{
    size_t roundless = 0;
    while (roundless < count && !namesakes[roundless]->result.round)
        roundless++;
    for (size_t with = roundless; with < count; with++)
        for (size_t without = 0; without < roundless; without++)
            if (results_are_of_one_game(&namesakes[with]->result, &namesakes[without]->result))
                is_moved[namesakes[with]->index < namesakes[without]->index ? with : without] = true;
}

static bool *find_moved(const struct result_evidence **results, size_t count)
{
    bool *is_moved = allocate(count, sizeof *is_moved);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && strcmp(results[first]->result.label.id, results[end]->result.label.id) == 0)
            end++;
        mark_moved(&results[first], end - first, &is_moved[first]);
    }
    return is_moved;
}

static void group_versions(struct attestations *gathered)
{
    bool *is_moved = find_moved(gathered->all, gathered->all_count);
    const struct result_evidence **next = gathered->results;
    struct attestation *last = NULL;
    for (size_t i = 0; i < gathered->all_count; i++) {
        const struct result *result = &gathered->all[i]->result;
        if (is_moved[i] || is_withdrawn(&gathered->directives, gathered->all[i]))
            continue;
        if (!last || last->round != result->round || strcmp(last->id, result->label.id) != 0) {
            last = &gathered->items[gathered->count++];
            *last = (struct attestation){.id = result->label.id, .round = result->round, .versions = next};
        }
        *next++ = gathered->all[i];
        last->count++;
        if (result->replaces_below > last->replaces_below)
            last->replaces_below = result->replaces_below;
    }
    free(is_moved);
}

struct attestations attestations_gather(const struct evidence *evidence, const char *event)
{
    struct attestations gathered = {.items = allocate(evidence->result_count, sizeof *gathered.items),
                                    .results = allocate(evidence->result_count, sizeof(void *)),
                                    .all = allocate(evidence->result_count, sizeof(void *)),
                                    .directives = directives_gather(evidence, event)};
    for (size_t i = 0; i < evidence->result_count; i++)
        if (strcmp(evidence->results[i].result.label.event, event) == 0)
            gathered.all[gathered.all_count++] = &evidence->results[i];
    qsort(gathered.all, gathered.all_count, sizeof(void *), by_id_round_and_index);
    group_versions(&gathered);
    return gathered;
}

void attestations_free(struct attestations *attestations)
{
    free(attestations->items);
    free(attestations->results);
    free(attestations->all);
    directives_free(&attestations->directives);
}

static int by_id(const void *a, const void *b)
{
    return strcmp(((const struct attestation *)a)->id, ((const struct attestation *)b)->id);
}

static int by_id_and_round(const void *a, const void *b)
{
    int order = by_id(a, b);
    return order ? order : ((const struct attestation *)a)->round - ((const struct attestation *)b)->round;
}

struct attestation *attestation_in(const struct attestations *attestations, const char *id, int round)
{
    const struct attestation sought = {.id = id, .round = round};
    return bsearch(&sought, attestations->items, attestations->count, sizeof sought, by_id_and_round);
}

bool result_concerns(const struct attestations *attestations, const struct result *result, const struct summary *game)
{
    if (!result->round)
        return true;
    int round = round_at(&attestations->directives, game->label.started_at);
    return round ? round == result->round : accounts_compare(result->players, game->players) == 0;
}

struct attestation *attestation_of(const struct attestations *attestations, const struct summary *game)
{
    const struct attestation sought = {.id = game->label.id};
    struct attestation *one = bsearch(&sought, attestations->items, attestations->count, sizeof sought, by_id);
    if (!one)
        return NULL;
    while (one > attestations->items && by_id(one - 1, &sought) == 0)
        one--;
    struct attestation *found = NULL;
    for (; one < attestations->items + attestations->count && by_id(one, &sought) == 0; one++) {
        if (!result_concerns(attestations, attestation_latest(one), game))
            continue;
        if (accounts_compare(attestation_latest(one)->players, game->players) == 0)
            return one;
        found = one;
    }
    return found;
}

size_t first_result_with(const struct attestations *attestations, const char *id)
{
    size_t low = 0;
    for (size_t high = attestations->all_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(attestations->all[middle]->result.label.id, id) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct result *attestation_latest(const struct attestation *attestation)
{
    return &attestation->versions[attestation->count - 1]->result;
}

bool results_are_of_one_game(const struct result *a, const struct result *b)
{
    return accounts_compare(a->players, b->players) == 0 &&
           instant_compare(a->label.started_at, b->label.started_at) == 0;
}

bool attestation_keeps(const struct attestation *attestation, size_t version)
{
    const struct result_evidence *earlier = attestation->versions[version];
    if (earlier->index < attestation->replaces_below)
        return false;
    for (size_t later = version + 1; later < attestation->count; later++)
        if (results_are_of_one_game(&earlier->result, &attestation->versions[later]->result))
            return false;
    return true;
}

bool attestation_overrides(const struct attestation *attestation, const struct candidate *candidate)
{
    return candidate->game->index < attestation->replaces_below &&
           (!candidate->ruling || candidate->ruling->index < attestation->replaces_below);
}
