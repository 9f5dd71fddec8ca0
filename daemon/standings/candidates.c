#include "standings/candidates.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum sameness { SAME_DIGEST, SAME_HOST_AND_ID, SAME_HOST_AND_FINGERPRINT };

/* Sorting is mostly waiting for memory, so each entry carries a number that nearly always decides the order. */
struct sort_key {
    uint64_t number;
    enum sameness sameness;
    struct candidate *candidate;
};

static struct sort_key key_of(struct candidate *candidate, enum sameness sameness)
{
    const struct summary *game = &candidate->game->summary;
    struct sort_key key = {.number = 0, .sameness = sameness, .candidate = candidate};
    if (sameness != SAME_HOST_AND_ID)
        memcpy(&key.number, sameness == SAME_DIGEST ? game->digest : game->fingerprint, sizeof key.number);
    else
        for (const char *at = game->label.id; *at; at++)
            key.number = key.number * 257 + (uint8_t)*at;
    return key;
}

static int compare_keys(const void *first, const void *second)
{
    const struct sort_key *one = first;
    const struct sort_key *other = second;
    if (one->number != other->number)
        return one->number < other->number ? -1 : 1;
    const struct summary *a = &one->candidate->game->summary;
    const struct summary *b = &other->candidate->game->summary;
    if (one->sameness == SAME_DIGEST)
        return memcmp(a->digest, b->digest, HASH_SIZE);
    int order = one->sameness == SAME_HOST_AND_ID ? strcmp(a->label.id, b->label.id)
                                                  : memcmp(a->fingerprint, b->fingerprint, HASH_SIZE);
    return order ? order : memcmp(a->host, b->host, KEY_SIZE);
}

struct ordering {
    struct candidate *candidates;
    struct sort_key *keys;
    size_t count;
};

static void order_by(struct ordering *ordering, enum sameness sameness)
{
    for (size_t i = 0; i < ordering->count; i++)
        ordering->keys[i] = key_of(&ordering->candidates[i], sameness);
    qsort(ordering->keys, ordering->count, sizeof *ordering->keys, compare_keys);
}

/* Visits each run of two or more candidates that are the same. */
static void visit_runs(struct ordering *ordering, enum sameness sameness,
                       void (*visit)(const struct sort_key *run, size_t count))
{
    order_by(ordering, sameness);
    for (size_t first = 0, end = 1; first < ordering->count; first = end++) {
        while (end < ordering->count && compare_keys(&ordering->keys[first], &ordering->keys[end]) == 0)
            end++;
        if (end - first > 1)
            visit(&ordering->keys[first], end - first);
    }
}

static void mark_conflict(const struct sort_key *run, size_t count)
{
    bool bears = false;
    for (size_t i = 0; i < count; i++)
        bears |= run[i].candidate->in_scope;
    for (size_t i = 0; i < count; i++) {
        run[i].candidate->in_conflict = true;
        run[i].candidate->bears |= bears;
    }
}

bool is_ruled_to_count(const struct candidate *candidate)
{
    return candidate->ruling && candidate->ruling->ruling.decision != DECISION_EXCLUDE;
}

/* Of an event's games with one host and id, only the one with the latest counting ruling counts. */
static void mark_outruled(const struct sort_key *run, size_t count)
{
    uint64_t latest = 0;
    for (size_t i = 0; i < count; i++)
        if (is_ruled_to_count(run[i].candidate) && run[i].candidate->ruling->index > latest)
            latest = run[i].candidate->ruling->index;
    for (size_t i = 0; i < count; i++)
        run[i].candidate->outruled = is_ruled_to_count(run[i].candidate) && run[i].candidate->ruling->index != latest;
}

static void attach_rulings(struct ordering *ordering, const struct evidence *evidence, struct table *table)
{
    order_by(ordering, SAME_DIGEST);
    for (size_t i = 0; i < evidence->ruling_count; i++) {
        const struct ruling_evidence *ruling = &evidence->rulings[i];
        struct candidate sought = {.game = &(struct game_evidence){.summary.digest = ruling->ruling.digest}};
        const struct sort_key key = key_of(&sought, SAME_DIGEST);
        const struct sort_key *found = bsearch(&key, ordering->keys, ordering->count, sizeof key, compare_keys);
        struct candidate *ruled = found ? found->candidate : NULL;
        if (!ruled || !ruled->in_event || !ruled->bears)
            continue;
        table->rulings[table->ruling_count++] = ruling;
        if (!ruled->ruling || ruled->ruling->index < ruling->index)
            ruled->ruling = ruling;
    }
    visit_runs(ordering, SAME_HOST_AND_ID, mark_outruled);
}

struct candidate *candidates_gather(const struct evidence *evidence, struct table *table)
{
    size_t count = evidence->game_count;
    struct ordering ordering = {.candidates = allocate(count, sizeof(struct candidate)),
                                .keys = allocate(count, sizeof(struct sort_key)),
                                .count = count};
    for (size_t i = 0; i < count; i++) {
        const struct game_evidence *game = &evidence->games[i];
        bool in_event = strcmp(game->summary.label.event, table->options->event) == 0;
        bool in_scope = options_cover(table->options, &game->summary.label, game->summary.host);
        ordering.candidates[i] =
            (struct candidate){.game = game, .in_event = in_event, .in_scope = in_scope, .bears = in_scope};
        if (in_event)
            trust_add(&table->hosts, game->summary.host);
    }
    visit_runs(&ordering, SAME_HOST_AND_FINGERPRINT, mark_conflict);
    visit_runs(&ordering, SAME_HOST_AND_ID, mark_conflict);
    table->rulings = allocate(evidence->ruling_count, sizeof(void *));
    if (evidence->ruling_count)
        attach_rulings(&ordering, evidence, table);
    free(ordering.keys);
    return ordering.candidates;
}
