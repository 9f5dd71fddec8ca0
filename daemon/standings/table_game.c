/* What a listed game is, and its place among the others. */
#include <string.h>

#include "standings/making.h"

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

struct table_game game_of(const struct candidate *candidate)
{
    const struct summary *summary = &candidate->game->summary;
    return (struct table_game){
        .label = &summary->label, .players = summary->players, .summary = summary, .ruling = candidate->ruling};
}

static int results_in_order(const struct table_game *a, const struct table_game *b)
{
    int order = a->result->round - b->result->round;
    if (!order)
        order = accounts_compare(a->players, b->players);
    return order ? order : (int)a->treatment - (int)b->treatment;
}

int games_in_order(const void *first, const void *second)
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
