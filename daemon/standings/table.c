#include "standings/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "standings/candidates.h"
#include "standings/ranking.h"

const char *const treatment_names[TREATMENT_COUNT] = {
    [TREATMENT_RULED] = "ruled",     [TREATMENT_ATTESTED] = "attested",     [TREATMENT_REPLACED] = "replaced",
    [TREATMENT_HELD] = "held",       [TREATMENT_RECOMPUTED] = "recomputed", [TREATMENT_VERIFIED] = "verified",
    [TREATMENT_VOUCHED] = "vouched",
};
const char *const bar_names[BAR_COUNT] = {
    [BAR_CONFLICT] = "conflict",     [BAR_OTHER_RULES] = "other_rules",
    [BAR_OFF_ROSTER] = "off_roster", [BAR_UNTRUSTED_HOST] = "untrusted_host",
    [BAR_FINDINGS] = "findings",     [BAR_EXCLUDED] = "excluded",
    [BAR_OUTRULED] = "outruled",     [BAR_HOST_SIGNED] = "host_signed",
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

static int results_by_id(const void *a, const void *b)
{
    int order = strcmp(result_at(a)->result.label.id, result_at(b)->result.label.id);
    return order ? order : results_by_index(a, b);
}

/* Groups the event's results by id. The groups point into table->results, which list_attested_games closes up. */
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
            *last = (struct attestation){.id = label->id, .versions = &results[i]};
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
    return (struct table_game){
        .label = &summary->label, .players = summary->players, .summary = summary, .ruling = candidate->ruling};
}

/* Without the option, those of the first game in scope that is trusted and not excluded. */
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
    bool lacks_signatures = work->options->needs_all_signatures && game->signed_by != SIGNED_BY_ALL;
    return candidate->in_conflict << BAR_CONFLICT | (strcmp(game->rules, work->table->rules) != 0) << BAR_OTHER_RULES |
           !on_roster << BAR_OFF_ROSTER | !trust_has(work->trust, game->host) << BAR_UNTRUSTED_HOST |
           is_faulty << BAR_FINDINGS | lacks_signatures << BAR_HOST_SIGNED;
}

static void treat_as_ruled(const struct candidate *candidate, struct table_game *game)
{
    const struct ruling *ruling = &candidate->ruling->ruling;
    game->treatment = TREATMENT_RULED;
    game->bars = (ruling->decision == DECISION_EXCLUDE) << BAR_EXCLUDED | candidate->outruled << BAR_OUTRULED;
    if (!game->bars)
        game->points = ruling->decision == DECISION_POINTS ? ruling->points : game->summary->points;
}

bool is_host_signed(const struct table_game *game)
{
    return game->summary && game->summary->signed_by == SIGNED_BY_HOST;
}

static enum treatment treatment_by_verdict(const struct table_game *game)
{
    if (game->bars)
        return TREATMENT_HELD;
    if (game->summary->findings)
        return TREATMENT_RECOMPUTED;
    return is_host_signed(game) ? TREATMENT_VOUCHED : TREATMENT_VERIFIED;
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
        game.treatment = treatment_by_verdict(&game);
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
                .label = &result->label,
                .players = result->players,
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
    for (size_t i = 0; i < table->game_count; i++) {
        table->treated[table->games[i].treatment]++;
        table->host_signed += table->games[i].points && is_host_signed(&table->games[i]);
    }
    qsort(table->games, table->game_count, sizeof *table->games, games_in_order);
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
    for (size_t i = 0; i < table->standing_count; i++)
        free(table->standings[i].keys);
    free(table->standings);
    free(table->conflicting);
    free(table->rulings);
    free(table->results);
    free(table->leaves);
    trust_free(&table->hosts);
    *table = (struct table){0};
}
