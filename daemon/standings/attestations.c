#include "standings/attestations.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static int by_id_and_index(const void *first, const void *second)
{
    const struct result_evidence *a = *(const struct result_evidence *const *)first;
    const struct result_evidence *b = *(const struct result_evidence *const *)second;
    int order = strcmp(a->result.label.id, b->result.label.id);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

struct attestations attestations_gather(const struct evidence *evidence, const char *event)
{
    const struct result_evidence **results = allocate(evidence->result_count, sizeof(void *));
    size_t count = 0;
    for (size_t i = 0; i < evidence->result_count; i++)
        if (strcmp(evidence->results[i].result.label.event, event) == 0)
            results[count++] = &evidence->results[i];
    qsort(results, count, sizeof(void *), by_id_and_index);
    struct attestations all = {.items = allocate(count, sizeof *all.items), .results = results};
    struct attestation *last = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct result *result = &results[i]->result;
        if (!last || strcmp(last->id, result->label.id) != 0) {
            last = &all.items[all.count++];
            *last = (struct attestation){.id = result->label.id, .versions = &results[i]};
        }
        last->count++;
        if (result->replaces_below > last->replaces_below)
            last->replaces_below = result->replaces_below;
    }
    return all;
}

void attestations_free(struct attestations *attestations)
{
    free(attestations->items);
    free(attestations->results);
}

static int has_id(const void *id, const void *attestation)
{
    return strcmp(id, ((const struct attestation *)attestation)->id);
}

struct attestation *attestation_of(const struct attestations *attestations, const char *id)
{
    return bsearch(id, attestations->items, attestations->count, sizeof *attestations->items, has_id);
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
