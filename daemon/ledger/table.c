#include "ledger/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "ledger/standings.h"

const char *const treatment_names[TREATMENT_COUNT] = {"ruled", "attested",   "replaced",
                                                      "held",  "recomputed", "verified"};
const char *const bar_names[BAR_COUNT] = {"conflict", "other_rules", "off_roster", "untrusted_host",
                                          "findings", "excluded",    "outruled"};

/* A signed game, with what the others say about it. */
struct candidate {
    const struct game_evidence *game;
    const struct ruling_evidence *ruling;
    bool in_event, in_scope, in_conflict, outruled;
    bool bears; /* it is in scope, or conflicts with a game that is */
};

/* Every result that was attested under one id. */
struct attestation {
    const char *id;
    const struct result_evidence **versions; /* oldest first */
    size_t count;
    bool bears, outruled;
};

struct work {
    const struct evidence *evidence;
    const struct table_options *options;
    const struct trust *trust;
    struct table *table;
    struct candidate *candidates; /* as many as the evidence has games */
    struct attestation *attestations;
    size_t attestation_count;
};

typedef int comparison(const void *first, const void *second);

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static const struct summary *summary_of(const void *candidate)
{
    return &((const struct candidate *)candidate)->game->summary;
}

static int by_digest(const void *a, const void *b)
{
    return memcmp(summary_of(a)->digest, summary_of(b)->digest, HASH_SIZE);
}

static int by_host(const void *a, const void *b)
{
    return memcmp(summary_of(a)->host, summary_of(b)->host, KEY_SIZE);
}

static int by_id_and_host(const void *a, const void *b)
{
    int order = strcmp(summary_of(a)->label.id, summary_of(b)->label.id);
    return order ? order : by_host(a, b);
}

static int by_commit_and_host(const void *a, const void *b)
{
    int order = memcmp(summary_of(a)->commit, summary_of(b)->commit, HASH_SIZE);
    return order ? order : by_host(a, b);
}

static bool gather_candidates(struct work *work, struct error *error)
{
    struct trust *hosts = &work->table->hosts;
    work->candidates = allocate(work->evidence->game_count, sizeof *work->candidates);
    for (size_t i = 0; i < work->evidence->game_count; i++) {
        const struct game_evidence *game = &work->evidence->games[i];
        bool in_event = strcmp(game->summary.label.event, work->options->event) == 0;
        bool in_scope = options_cover(work->options, &game->summary.label, game->summary.host);
        work->candidates[i] = (struct candidate){game, .in_event = in_event, .in_scope = in_scope, .bears = in_scope};
        if (in_event && !trust_has(hosts, game->summary.host))
            trust_add(hosts, game->summary.host);
    }
    if (hosts->count < 2 || work->options->hosts.count)
        return true;
    return fail(error, "the event has games from %zu hosts, among them %s and %s; say with the host option which count",
                hosts->count, hex_of(hosts->keys[0], KEY_SIZE).text, hex_of(hosts->keys[1], KEY_SIZE).text);
}

/* Sorts the candidates, and visits each run of two or more that are equal. */
static void visit_runs(struct work *work, comparison *compare, void (*visit)(struct candidate *run, size_t count))
{
    size_t count = work->evidence->game_count;
    qsort(work->candidates, count, sizeof *work->candidates, compare);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && compare(&work->candidates[first], &work->candidates[end]) == 0)
            end++;
        if (end - first > 1)
            visit(&work->candidates[first], end - first);
    }
}

static void mark_conflict(struct candidate *run, size_t count)
{
    bool bears = false;
    for (size_t i = 0; i < count; i++)
        bears |= run[i].in_scope;
    for (size_t i = 0; i < count; i++) {
        run[i].in_conflict = true;
        run[i].bears |= bears;
    }
}

static bool is_ruled_to_count(const struct candidate *candidate)
{
    return candidate->ruling && candidate->ruling->ruling.decision != DECISION_EXCLUDE;
}

/* Of an event's games with one host and id, only the one with the latest counting ruling counts. */
static void mark_outruled(struct candidate *run, size_t count)
{
    uint64_t latest = 0;
    for (size_t i = 0; i < count; i++)
        if (is_ruled_to_count(&run[i]) && run[i].ruling->index > latest)
            latest = run[i].ruling->index;
    for (size_t i = 0; i < count; i++)
        run[i].outruled = is_ruled_to_count(&run[i]) && run[i].ruling->index != latest;
}

static int rulings_by_index(const void *a, const void *b)
{
    return compare_numbers((*(const struct ruling_evidence *const *)a)->index,
                           (*(const struct ruling_evidence *const *)b)->index);
}

static void attach_rulings(struct work *work)
{
    const struct evidence *evidence = work->evidence;
    struct table *table = work->table;
    table->rulings = allocate(evidence->ruling_count, sizeof(void *));
    if (!evidence->ruling_count)
        return;
    qsort(work->candidates, evidence->game_count, sizeof *work->candidates, by_digest);
    for (size_t i = 0; i < evidence->ruling_count; i++) {
        const struct ruling_evidence *ruling = &evidence->rulings[i];
        const struct candidate wanted = {&(struct game_evidence){.summary.digest = ruling->ruling.digest}};
        struct candidate *found = bsearch(&wanted, work->candidates, evidence->game_count, sizeof wanted, by_digest);
        if (!found || !found->in_event || !found->bears)
            continue;
        table->rulings[table->ruling_count++] = ruling;
        if (!found->ruling || found->ruling->index < ruling->index)
            found->ruling = ruling;
    }
    qsort(table->rulings, table->ruling_count, sizeof(void *), rulings_by_index);
    visit_runs(work, by_id_and_host, mark_outruled);
}

static const struct result_evidence *result_at(const void *item)
{
    return *(const struct result_evidence *const *)item;
}

static int results_by_index(const void *a, const void *b)
{
    return compare_numbers(result_at(a)->index, result_at(b)->index);
}

static int results_by_id(const void *a, const void *b)
{
    int order = strcmp(result_at(a)->result.label.id, result_at(b)->result.label.id);
    return order ? order : results_by_index(a, b);
}

static void gather_attestations(struct work *work)
{
    const struct evidence *evidence = work->evidence;
    const struct result_evidence **results = work->table->results = allocate(evidence->result_count, sizeof(void *));
    size_t count = 0;
    for (size_t i = 0; i < evidence->result_count; i++)
        if (strcmp(evidence->results[i].result.label.event, work->options->event) == 0)
            results[count++] = &evidence->results[i];
    qsort(results, count, sizeof(void *), results_by_id);
    work->attestations = allocate(count, sizeof *work->attestations);
    struct attestation *last = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct label *label = &results[i]->result.label;
        if (!last || strcmp(last->id, label->id) != 0) {
            last = &work->attestations[work->attestation_count++];
            *last = (struct attestation){label->id, &results[i]};
        }
        last->count++;
        last->bears |= options_cover_time(work->options, label->started_at);
    }
}

static int attestation_has_id(const void *id, const void *attestation)
{
    return strcmp(id, ((const struct attestation *)attestation)->id);
}

static int games_in_order(const void *first, const void *second)
{
    const struct table_game *a = first;
    const struct table_game *b = second;
    int order = instant_compare(a->label->started_at, b->label->started_at);
    if (!order)
        order = strcmp(a->label->id, b->label->id);
    if (order)
        return order;
    return a->summary && b->summary ? memcmp(a->summary->digest, b->summary->digest, HASH_SIZE)
                                    : (a->summary != NULL) - (b->summary != NULL);
}

static struct table_game game_of(const struct candidate *candidate)
{
    const struct summary *summary = &candidate->game->summary;
    return (struct table_game){&summary->label, summary->players, summary, .ruling = candidate->ruling};
}

static char *event_rules(const struct work *work)
{
    struct buffer described = {0};
    if (work->options->has_rules) {
        rules_describe(&described, &work->options->rules);
        buffer_add_text(&described, "");
        return buffer_take(&described);
    }
    struct table_game first = {0};
    for (size_t i = 0; i < work->evidence->game_count; i++) {
        const struct candidate *candidate = &work->candidates[i];
        struct table_game game = game_of(candidate);
        bool is_excluded = candidate->ruling && !is_ruled_to_count(candidate);
        if (candidate->in_scope && !is_excluded && trust_has(work->trust, game.summary->host) &&
            (!first.summary || games_in_order(&game, &first) < 0))
            first = game;
    }
    return copy_text(first.summary ? first.summary->rules : "");
}

static uint32_t reasons_to_hold(const struct work *work, const struct candidate *candidate)
{
    const struct summary *game = &candidate->game->summary;
    const struct roster *roster = &work->options->roster;
    bool on_roster = roster_admits(roster, game->players[0].account, game->keys[0]) &&
                     roster_admits(roster, game->players[1].account, game->keys[1]);
    bool is_faulty = game->status < STATUS_FLAGGED || (game->findings & ~(FINDINGS_RECOMPUTED | work->options->accept));
    return candidate->in_conflict << BAR_CONFLICT | (strcmp(game->rules, work->table->rules) != 0) << BAR_OTHER_RULES |
           !on_roster << BAR_OFF_ROSTER | !trust_has(work->trust, game->host) << BAR_UNTRUSTED_HOST |
           is_faulty << BAR_FINDINGS;
}

static void treat_as_ruled(const struct candidate *candidate, struct table_game *game)
{
    const struct ruling *ruling = &candidate->ruling->ruling;
    game->treatment = TREATMENT_RULED;
    game->bars = (ruling->decision == DECISION_EXCLUDE) << BAR_EXCLUDED | candidate->outruled << BAR_OUTRULED;
    if (!game->bars)
        game->points = ruling->decision == DECISION_POINTS ? ruling->points : game->summary->points;
}

static struct table_game treat(struct work *work, const struct candidate *candidate)
{
    struct table_game game = game_of(candidate);
    struct attestation *attestation =
        bsearch(game.label->id, work->attestations, work->attestation_count, sizeof *attestation, attestation_has_id);
    if (candidate->ruling) {
        treat_as_ruled(candidate, &game);
    } else if (attestation) {
        game.treatment = TREATMENT_REPLACED;
    } else {
        game.bars = reasons_to_hold(work, candidate);
        game.points = game.bars ? NULL : game.summary->points;
        game.treatment = game.summary->findings ? TREATMENT_RECOMPUTED : TREATMENT_VERIFIED;
        if (game.bars)
            game.treatment = TREATMENT_HELD;
    }
    if (attestation) {
        attestation->bears = true;
        attestation->outruled |= game.points != NULL;
    }
    return game;
}

static void list_signed_games(struct work *work)
{
    struct table *table = work->table;
    for (size_t i = 0; i < work->evidence->game_count; i++) {
        const struct candidate *candidate = &work->candidates[i];
        if (candidate->in_scope)
            table->games[table->game_count++] = treat(work, candidate);
        else if (candidate->bears)
            table->conflicting[table->conflicting_count++] = &candidate->game->summary;
        if (candidate->bears)
            table->leaves[table->leaf_count++] = candidate->game->index;
    }
}

/* Also closes up table->results, to those that bear on the table. */
static void list_attested_games(struct work *work)
{
    struct table *table = work->table;
    for (size_t i = 0; i < work->attestation_count; i++) {
        const struct attestation *attestation = &work->attestations[i];
        const struct result *result = &attestation->versions[attestation->count - 1]->result;
        if (options_cover_time(work->options, result->label.started_at))
            table->games[table->game_count++] = (struct table_game){
                &result->label,
                result->players,
                .result = result,
                .points = attestation->outruled ? NULL : result->points,
                .treatment = TREATMENT_ATTESTED,
                .bars = attestation->outruled << BAR_OUTRULED,
            };
        for (size_t version = 0; attestation->bears && version < attestation->count; version++)
            table->results[table->result_count++] = attestation->versions[version];
    }
    qsort(table->results, table->result_count, sizeof(void *), results_by_index);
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

static void list_games(struct work *work)
{
    const struct evidence *evidence = work->evidence;
    struct table *table = work->table;
    table->games = allocate(evidence->game_count + work->attestation_count, sizeof *table->games);
    table->conflicting = allocate(evidence->game_count, sizeof(void *));
    table->leaves = allocate(evidence->game_count + evidence->ruling_count + evidence->result_count, sizeof(uint64_t));
    list_signed_games(work);
    list_attested_games(work);
    for (size_t i = 0; i < table->ruling_count; i++)
        table->leaves[table->leaf_count++] = table->rulings[i]->index;
    for (size_t i = 0; i < table->result_count; i++)
        table->leaves[table->leaf_count++] = table->results[i]->index;
    for (size_t i = 0; i < table->game_count; i++)
        table->treated[table->games[i].treatment]++;
    qsort(table->games, table->game_count, sizeof *table->games, games_in_order);
    qsort(table->conflicting, table->conflicting_count, sizeof(void *), summaries_by_digest);
    leaves_sort(table->leaves, table->leaf_count);
}

bool table_make(const struct evidence *evidence, const struct table_options *options, const struct trust *trust,
                struct table *table, struct error *error)
{
    *table = (struct table){.options = options};
    struct work work = {evidence, options, trust, table};
    bool has_scope = gather_candidates(&work, error);
    if (has_scope) {
        visit_runs(&work, by_commit_and_host, mark_conflict);
        visit_runs(&work, by_id_and_host, mark_conflict);
        attach_rulings(&work);
        gather_attestations(&work);
        table->rules = event_rules(&work);
        list_games(&work);
    }
    free(work.candidates);
    free(work.attestations);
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
    free(table->standings);
    free(table->keys);
    free(table->conflicting);
    free(table->rulings);
    free(table->results);
    free(table->leaves);
    trust_free(&table->hosts);
    *table = (struct table){0};
}
