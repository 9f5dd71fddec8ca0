#include "standings/candidates.h"

#include <stdio.h>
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
                       void (*visit)(struct sort_key *run, size_t count))
{
    order_by(ordering, sameness);
    for (size_t first = 0, end = 1; first < ordering->count; first = end++) {
        while (end < ordering->count && compare_keys(&ordering->keys[first], &ordering->keys[end]) == 0)
            end++;
        if (end - first > 1)
            visit(&ordering->keys[first], end - first);
    }
}

static void mark_conflict_of_any_accounts(struct sort_key *run, size_t count)
{
    bool bears = false;
    for (size_t i = 0; i < count; i++)
        bears |= run[i].candidate->in_scope;
    for (size_t i = 0; i < count; i++) {
        run[i].candidate->in_conflict = true;
        run[i].candidate->bears |= bears;
    }
}

static int by_accounts(const void *a, const void *b)
{
    return accounts_compare(((const struct sort_key *)a)->candidate->game->summary.players,
                            ((const struct sort_key *)b)->candidate->game->summary.players);
}

/* Visits each part of the run whose games are between the same accounts. */
static void visit_pairings(struct sort_key *run, size_t count, void (*visit)(struct sort_key *run, size_t count))
{
    qsort(run, count, sizeof *run, by_accounts);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && by_accounts(&run[first], &run[end]) == 0)
            end++;
        visit(&run[first], end - first);
    }
}

/* All of the run are in conflict, but a game in scope brings in only those between its own accounts. */
static void mark_conflict(struct sort_key *run, size_t count)
{
    visit_pairings(run, count, mark_conflict_of_any_accounts);
}

static void mark_withheld(struct sort_key *run, size_t count)
{
    bool has_withheld = false;
    for (size_t i = 0; i < count; i++)
        has_withheld |= !run[i].candidate->bears;
    for (size_t i = 0; i < count; i++)
        run[i].candidate->has_withheld_conflict |= has_withheld;
}

static void visit_conflicts(struct ordering *ordering, void (*visit)(struct sort_key *run, size_t count))
{
    visit_runs(ordering, SAME_HOST_AND_FINGERPRINT, visit);
    visit_runs(ordering, SAME_HOST_AND_ID, visit);
}

/* The keys are in order of digest. */
static struct candidate *candidate_with(const struct ordering *ordering, const uint8_t *digest)
{
    struct candidate sought = {.game = &(struct game_evidence){.summary.digest = digest}};
    const struct sort_key key = key_of(&sought, SAME_DIGEST);
    const struct sort_key *found = bsearch(&key, ordering->keys, ordering->count, sizeof key, compare_keys);
    return found ? found->candidate : NULL;
}

static void take_withheld(struct ordering *ordering, const struct buffer *digests)
{
    order_by(ordering, SAME_DIGEST);
    for (size_t at = 0; at < digests->length; at += HASH_SIZE) {
        struct candidate *candidate = candidate_with(ordering, (const uint8_t *)digests->data + at);
        if (candidate)
            candidate->in_conflict = candidate->has_withheld_conflict = true;
    }
}

static void find_conflicts(struct ordering *ordering, const struct evidence *evidence,
                           const struct table_options *options)
{
    visit_conflicts(ordering, options->counts_as_version_1 ? mark_conflict_of_any_accounts : mark_conflict);
    if (options->counts_as_version_1)
        return;
    bool may_withhold = false;
    for (size_t i = 0; i < ordering->count; i++)
        may_withhold |= ordering->candidates[i].in_conflict && !ordering->candidates[i].bears;
    if (may_withhold)
        visit_conflicts(ordering, mark_withheld);
    if (evidence->withheld_against.length)
        take_withheld(ordering, &evidence->withheld_against);
}

bool is_ruled_to_count(const struct candidate *candidate)
{
    return candidate->ruling && candidate->ruling->ruling.decision != DECISION_EXCLUDE;
}

bool is_excluded(const struct candidate *candidate)
{
    return candidate->ruling && candidate->ruling->ruling.decision == DECISION_EXCLUDE;
}

static void mark_outruled_of_any_accounts(struct sort_key *run, size_t count)
{
    uint64_t latest = 0;
    for (size_t i = 0; i < count; i++)
        if (is_ruled_to_count(run[i].candidate) && run[i].candidate->ruling->index > latest)
            latest = run[i].candidate->ruling->index;
    for (size_t i = 0; i < count; i++)
        run[i].candidate->outruled = is_ruled_to_count(run[i].candidate) && run[i].candidate->ruling->index != latest;
}

/* Of an event's games with one host, id and accounts, only the one with the latest counting ruling counts. */
static void mark_outruled(struct sort_key *run, size_t count)
{
    visit_pairings(run, count, mark_outruled_of_any_accounts);
}

static void attach_rulings(struct ordering *ordering, const struct evidence *evidence, struct table *table)
{
    order_by(ordering, SAME_DIGEST);
    for (size_t i = 0; i < evidence->ruling_count; i++) {
        const struct ruling_evidence *ruling = &evidence->rulings[i];
        struct candidate *ruled = candidate_with(ordering, ruling->ruling.digest);
        if (!ruled || !ruled->in_event || !ruled->bears)
            continue;
        table->rulings[table->ruling_count++] = ruling;
        if (!ruled->ruling || ruled->ruling->index < ruling->index)
            ruled->ruling = ruling;
    }
    visit_runs(ordering, SAME_HOST_AND_ID,
               table->options->counts_as_version_1 ? mark_outruled_of_any_accounts : mark_outruled);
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
    find_conflicts(&ordering, evidence, table->options);
    table->rulings = allocate(evidence->ruling_count, sizeof(void *));
    if (evidence->ruling_count)
        attach_rulings(&ordering, evidence, table);
    free(ordering.keys);
    return ordering.candidates;
}

struct candidate *candidates_of_event(const struct evidence *evidence, const char *event)
{
    struct table_options options = {0};
    snprintf(options.event, sizeof options.event, "%s", event);
    struct table table = {.options = &options};
    struct candidate *candidates = candidates_gather(evidence, &table);
    free(table.rulings);
    trust_free(&table.hosts);
    return candidates;
}
