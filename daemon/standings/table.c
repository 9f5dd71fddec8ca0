#include "standings/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "standings/accounts.h"
#include "standings/attestations.h"
#include "standings/directing.h"
#include "standings/numbering.h"
#include "standings/ranking.h"

const char *const treatment_names[TREATMENT_COUNT] = {
    [TREATMENT_RULED] = "ruled",     [TREATMENT_ATTESTED] = "attested",     [TREATMENT_REPLACED] = "replaced",
    [TREATMENT_HELD] = "held",       [TREATMENT_RECOMPUTED] = "recomputed", [TREATMENT_VERIFIED] = "verified",
    [TREATMENT_VOUCHED] = "vouched", [TREATMENT_SET_ASIDE] = "set_aside",   [TREATMENT_ERASED] = "erased",
};
const char *const bar_names[BAR_COUNT] = {
    [BAR_CONFLICT] = "conflict",         [BAR_OTHER_RULES] = "other_rules",
    [BAR_OFF_ROSTER] = "off_roster",     [BAR_UNTRUSTED_HOST] = "untrusted_host",
    [BAR_FINDINGS] = "findings",         [BAR_EXCLUDED] = "excluded",
    [BAR_OUTRULED] = "outruled",         [BAR_HOST_SIGNED] = "host_signed",
    [BAR_ID_TAKEN] = "id_taken",         [BAR_DOUBTFUL_ACCOUNT] = "doubtful_account",
    [BAR_RESIGNED] = "resigned",         [BAR_NO_ROUND] = "no_round",
    [BAR_LATER_ROUND] = "later_round",   [BAR_WITHDRAWN] = "withdrawn",
    [BAR_DISQUALIFIED] = "disqualified",
};

struct work {
    const struct evidence *evidence;
    const struct table_options *options;
    const struct trust *trust;
    struct table *table;
    struct candidate *candidates; /* as many as the evidence has games */
    struct attestations attestations;
    bool *has_signed_namesake;  /* for each of the event's results that is the first with its id */
    struct spellings spellings; /* of the results' accounts */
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

/* Lists the accounts of the results in scope, and takes the question off those that a referee has answered. */
static void gather_spellings(struct work *work)
{
    const struct attestation *end = work->attestations.items + work->attestations.count;
    for (const struct attestation *one = work->attestations.items; one < end; one++)
        if (options_cover_time(work->options, attestation_latest(one)->label.started_at))
            spellings_add(&work->spellings, attestation_latest(one)->players);
    spellings_sort(&work->spellings);
    for (const struct attestation *one = work->attestations.items; one < end; one++) {
        const struct result *result = attestation_latest(one);
        bool is_answered = result->has_distinct_accounts && options_cover_time(work->options, result->label.started_at);
        for (int seat = 0; is_answered && seat < SEAT_COUNT; seat++)
            spellings_settle(&work->spellings, result->players[seat].account);
    }
}

static int results_in_order(const struct table_game *a, const struct table_game *b)
{
    int order = a->result->round - b->result->round;
    if (!order)
        order = accounts_compare(a->players, b->players);
    return order ? order : (int)a->treatment - (int)b->treatment;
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
    if (a->result && b->result)
        return results_in_order(a, b);
    return a->summary && b->summary ? memcmp(a->summary->digest, b->summary->digest, HASH_SIZE)
                                    : (a->summary != NULL) - (b->summary != NULL);
}

static struct table_game game_of(const struct candidate *candidate)
{
    const struct summary *summary = &candidate->game->summary;
    return (struct table_game){
        .label = &summary->label, .players = summary->players, .summary = summary, .ruling = candidate->ruling};
}

/* The games that were played under one set of rules. */
struct following {
    size_t count;
    struct table_game first;
};

static bool is_commoner(const struct work *work, const struct following *one, const struct following *other)
{
    if (one->count != other->count && !work->options->counts_as_version_1)
        return one->count > other->count;
    return games_in_order(&one->first, &other->first) < 0;
}

/* Among the games in scope that are trusted and not excluded. Of rules that are as common, the earliest game's win. */
static char *commonest_rules(const struct work *work)
{
    struct numbering sets = {0};
    struct following *followings = NULL;
    size_t capacity = 0;
    for (size_t i = 0; i < work->evidence->game_count; i++) {
        const struct candidate *candidate = &work->candidates[i];
        struct table_game game = game_of(candidate);
        if (!candidate->in_scope || is_excluded(candidate) || !trust_has(work->trust, game.summary->host))
            continue;
        size_t known = sets.count;
        size_t set = number_of(&sets, game.summary->rules);
        followings = grow(followings, &capacity, set + 1, sizeof *followings);
        if (set == known)
            followings[set] = (struct following){.first = game};
        else if (games_in_order(&game, &followings[set].first) < 0)
            followings[set].first = game;
        followings[set].count++;
    }
    const struct following *best = followings;
    for (size_t set = 1; best && set < sets.count; set++)
        if (is_commoner(work, &followings[set], best))
            best = &followings[set];
    char *rules = copy_text(best ? best->first.summary->rules : "");
    free(followings);
    numbering_free(&sets);
    return rules;
}

static char *event_rules(const struct work *work)
{
    if (!work->options->has_rules)
        return commonest_rules(work);
    struct buffer described = {0};
    rules_describe(&described, &work->options->rules);
    buffer_add_text(&described, "");
    return buffer_take(&described);
}

/* A roster cannot know an erased player any more, and the opponent must keep their points. */
static bool is_on_roster(const struct work *work, const struct summary *game, int seat)
{
    return (game->erased_seats >> seat & 1) ||
           roster_admits(&work->options->roster, game->players[seat].account, game->keys[seat]);
}

static uint32_t reasons_to_hold(const struct work *work, const struct candidate *candidate)
{
    const struct summary *game = &candidate->game->summary;
    bool on_roster = is_on_roster(work, game, 0) && is_on_roster(work, game, 1);
    bool is_faulty = game->status < STATUS_FLAGGED || (game->findings & ~(FINDINGS_RECOMPUTED | work->options->accept));
    bool lacks_signatures = work->options->needs_all_signatures && game->signed_by != SIGNED_BY_ALL;
    return candidate->in_conflict << BAR_CONFLICT | (strcmp(game->rules, work->table->rules) != 0) << BAR_OTHER_RULES |
           !on_roster << BAR_OFF_ROSTER | !trust_has(work->trust, game->host) << BAR_UNTRUSTED_HOST |
           is_faulty << BAR_FINDINGS | lacks_signatures << BAR_HOST_SIGNED |
           !accepts_ending(work->options->accept, game->ending) << BAR_RESIGNED;
}

static void treat_as_ruled(const struct candidate *candidate, struct table_game *game)
{
    const struct ruling *ruling = &candidate->ruling->ruling;
    game->treatment = TREATMENT_RULED;
    game->bars = (ruling->decision == DECISION_EXCLUDE) << BAR_EXCLUDED | candidate->outruled << BAR_OUTRULED;
    if (!game->bars)
        game->points = ruling->decision == DECISION_POINTS ? ruling->points : game->summary->points;
}

bool is_erased(const struct table_game *game)
{
    return game->summary ? game->summary->erased_seats != 0 : game->result && game->result->is_erased;
}

bool is_host_signed(const struct table_game *game)
{
    return game->summary && game->summary->signed_by == SIGNED_BY_HOST;
}

bool is_forfeit(const struct table_game *game)
{
    return game->result ? game->result->is_forfeit : game->ruling && game->ruling->ruling.is_forfeit;
}

bool is_bye(const struct table_game *game)
{
    return game->result && result_is_bye(game->result);
}

unsigned stated_forfeiters(const struct table_game *game)
{
    if (!is_forfeit(game))
        return 0;
    unsigned named = game->result ? game->result->forfeiters : game->ruling->ruling.forfeiters;
    const int64_t *points = game->result ? game->result->points : game->ruling->ruling.points;
    return !named && points[0] == points[1] ? BOTH_SEATS : named;
}

static enum treatment treatment_by_verdict(const struct table_game *game)
{
    if (game->bars)
        return TREATMENT_HELD;
    if (is_erased(game))
        return TREATMENT_ERASED;
    if (game->summary->findings)
        return TREATMENT_RECOMPUTED;
    return is_host_signed(game) ? TREATMENT_VOUCHED : TREATMENT_VERIFIED;
}

/* Whether the result with a signed game's id is about that game. */
static bool speaks_of(const struct work *work, const struct attestation *attestation, const struct summary *game)
{
    return work->options->counts_as_version_1 ||
           accounts_compare(attestation_latest(attestation)->players, game->players) == 0;
}

static void note_signed_id(struct work *work, const char *id)
{
    const struct attestations *attestations = &work->attestations;
    size_t first = first_result_with(attestations, id);
    if (first < attestations->all_count && strcmp(attestations->all[first]->result.label.id, id) == 0)
        work->has_signed_namesake[first] = true;
}

static struct table_game treat(struct work *work, const struct candidate *candidate)
{
    struct table_game game = game_of(candidate);
    struct attestation *attestation = attestation_of(&work->attestations, game.summary);
    bool is_attested = attestation && speaks_of(work, attestation, game.summary);
    bool is_overridden = attestation && attestation_overrides(attestation, candidate);
    if (is_excluded(candidate) || (candidate->ruling && !is_overridden)) {
        treat_as_ruled(candidate, &game);
    } else if (is_attested || is_overridden) {
        game.treatment = TREATMENT_REPLACED;
        game.ruling = NULL;
    } else {
        game.bars = reasons_to_hold(work, candidate) | (attestation != NULL) << BAR_ID_TAKEN;
        game.points = game.bars ? NULL : game.summary->points;
        game.treatment = treatment_by_verdict(&game);
    }
    if (attestation)
        attestation->outruled |= is_attested && game.points;
    note_signed_id(work, game.label->id);
    if (work->spellings.count && !is_overridden && !is_excluded(candidate))
        spellings_meet(&work->spellings, game.players);
    game.has_withheld_conflict = candidate->has_withheld_conflict;
    work->table->withheld_conflict_count += game.has_withheld_conflict;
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

static void list_result(struct table *table, const struct result *result, enum treatment treatment, uint32_t bars)
{
    table->games[table->game_count++] = (struct table_game){.label = &result->label,
                                                            .players = result->players,
                                                            .result = result,
                                                            .points = bars ? NULL : result->points,
                                                            .treatment = treatment,
                                                            .bars = bars};
}

static void list_latest_result(struct work *work, const struct attestation *attestation)
{
    const struct result *result = attestation_latest(attestation);
    bool is_doubtful =
        !work->options->counts_as_version_1 && (spellings_doubt(&work->spellings, result->players[0].account) ||
                                                spellings_doubt(&work->spellings, result->players[1].account));
    if (is_doubtful && !attestation->outruled)
        list_result(work->table, result, TREATMENT_HELD, 1 << BAR_DOUBTFUL_ACCOUNT);
    else
        list_result(work->table, result, TREATMENT_ATTESTED, attestation->outruled << BAR_OUTRULED);
}

/* The first release let a result take another game's id unasked. Whether that was a correction is not known. */
static void list_versions(struct work *work, struct attestation *attestation)
{
    for (size_t version = 0; version < attestation->count; version++) {
        const struct result *result = &attestation->versions[version]->result;
        if (!options_cover_time(work->options, result->label.started_at))
            continue;
        if (version + 1 == attestation->count)
            list_latest_result(work, attestation);
        else if (!work->options->counts_as_version_1 && attestation_keeps(attestation, version))
            list_result(work->table, result, TREATMENT_HELD, 1 << BAR_ID_TAKEN);
    }
}

/* A withdrawn result is listed as it last stood, until another takes its id. */
static void list_withdrawn_results(struct work *work)
{
    const struct attestations *attestations = &work->attestations;
    for (size_t i = 0; i < attestations->all_count; i++) {
        const struct result *result = &attestations->all[i]->result;
        const struct result *next = i + 1 < attestations->all_count ? &attestations->all[i + 1]->result : NULL;
        bool is_last = !next || next->round != result->round || strcmp(next->label.id, result->label.id) != 0;
        if (is_last && is_withdrawn(&attestations->directives, attestations->all[i]) &&
            options_cover_time(work->options, result->label.started_at))
            list_result(work->table, result, TREATMENT_SET_ASIDE, 1 << BAR_WITHDRAWN);
    }
}

/* All the results with one id bear on the table if one of them, or a signed game with that id, is in scope. */
static void list_history(struct work *work)
{
    struct table *table = work->table;
    const struct result_evidence **all = work->attestations.all;
    size_t count = work->attestations.all_count;
    table->results = allocate(count, sizeof(void *));
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool bears = work->has_signed_namesake[first];
        for (; end < count && strcmp(all[first]->result.label.id, all[end]->result.label.id) == 0; end++)
            bears |= options_cover_time(work->options, all[end]->result.label.started_at);
        for (size_t i = first; bears && i < end; i++)
            table->results[table->result_count++] = all[i];
    }
    qsort(table->results, table->result_count, sizeof(void *), results_by_index);
}

static void list_attested_games(struct work *work)
{
    for (size_t i = 0; i < work->attestations.count; i++)
        list_versions(work, &work->attestations.items[i]);
    list_withdrawn_results(work);
    list_history(work);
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
    table->games = allocate(evidence->game_count + evidence->result_count, sizeof *table->games);
    table->conflicting = allocate(evidence->game_count, sizeof(void *));
    table->leaves =
        allocate(evidence->game_count + evidence->ruling_count + evidence->result_count + evidence->directive_count,
                 sizeof(uint64_t));
    work->has_signed_namesake = allocate(evidence->result_count, sizeof(bool));
    list_signed_games(work);
    list_attested_games(work);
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
