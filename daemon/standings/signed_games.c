/* The step of table_make that gives each signed game in scope its treatment. */
#include <string.h>

#include "standings/making.h"

/* A roster cannot know an erased player any more, so what it said at the erasure stands. */
static bool is_on_roster(const struct work *work, const struct summary *game, int seat)
{
    const struct roster *roster = &work->options->roster;
    if (game->erased_seats >> seat & 1)
        return !roster->count || !game->was_off_roster;
    return roster_admits(roster, game->players[seat].account, game->keys[seat]);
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

void list_signed_games(struct work *work)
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
