/* The steps of table_make that list attested results: those that stand, are questioned or were withdrawn. */
#include <string.h>

#include "base/memory.h"
#include "standings/making.h"

/* Lists the accounts of the results in scope, and takes the question off those that a referee has answered. */
void gather_spellings(struct work *work)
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

static bool share_id(const struct result *a, const struct result *b)
{
    return a->round == b->round && strcmp(a->label.id, b->label.id) == 0;
}

/* A withdrawn result is listed as it last stood, until another takes its id. */
static void list_withdrawn_results(struct work *work)
{
    const struct attestations *attestations = &work->attestations;
    for (size_t i = 0; i < attestations->all_count; i++) {
        const struct result *result = &attestations->all[i]->result;
        bool is_last = i + 1 == attestations->all_count || !share_id(result, &attestations->all[i + 1]->result);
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
}

void list_attested_games(struct work *work)
{
    for (size_t i = 0; i < work->attestations.count; i++)
        list_versions(work, &work->attestations.items[i]);
    list_withdrawn_results(work);
    list_history(work);
}
