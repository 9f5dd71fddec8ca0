#include "standings/admission.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "ledger/entry_json.h"
#include "standings/accounts.h"
#include "standings/attestations.h"

static int in_order(const void *first, const void *second)
{
    const struct proposal *a = first;
    const struct proposal *b = second;
    int order = strcmp(a->result.label.event, b->result.label.event);
    if (!order)
        order = strcmp(a->result.label.id, b->result.label.id);
    if (!order)
        order = a->result.round - b->result.round;
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

bool admission_read(const struct json_value *document, struct admission *admission, struct error *error)
{
    static const char *const members[] = {"results", "replace", "distinct_accounts", NULL};
    const struct json_value *list = json_member(document, "results");
    *admission = (struct admission){0};
    if (!json_check_members(document, members, error))
        return false;
    if (!switch_from_json(document, "replace", &admission->may_replace, error))
        return false;
    if (!switch_from_json(document, "distinct_accounts", &admission->are_accounts_distinct, error))
        return false;
    if (!list || list->type != JSON_ARRAY || !list->count || list->count > RESULTS_MAX)
        return fail(error, "results must be a list of 1 to %d", RESULTS_MAX);
    admission->proposals = allocate(list->count, sizeof *admission->proposals);
    admission->count = list->count;
    for (size_t i = 0; i < list->count; i++) {
        admission->proposals[i].place = i;
        if (!result_from_json(&list->items[i], &admission->proposals[i].result, error))
            return fail_at(error, "%s[%d]", "results", (int)i);
    }
    qsort(admission->proposals, admission->count, sizeof *admission->proposals, in_order);
    return true;
}

void admission_free(struct admission *admission)
{
    for (size_t i = 0; i < admission->count; i++)
        free(admission->proposals[i].replaced);
    free(admission->proposals);
}

struct judging {
    const struct admission *admission;
    struct proposal *proposals; /* the event's */
    size_t count;
    uint64_t size;
    struct attestations attestations;
    struct spellings spellings; /* of the proposals' accounts */
};

static const char *id_of(const struct proposal *proposal)
{
    return proposal->result.label.id;
}

static int has_id(const void *id, const void *proposal)
{
    return strcmp(id, id_of(proposal));
}

static bool repeats_id(const struct judging *judging, const struct proposal *proposal)
{
    return proposal > judging->proposals && proposal[-1].result.round == proposal->result.round &&
           strcmp(id_of(proposal - 1), id_of(proposal)) == 0;
}

/* The first proposal with the id, or NULL. */
static struct proposal *first_proposal(const struct judging *judging, const char *id)
{
    struct proposal *found = bsearch(id, judging->proposals, judging->count, sizeof *found, has_id);
    while (found && found > judging->proposals && has_id(id, found - 1) == 0)
        found--;
    return found;
}

static struct proposal *next_namesake(const struct judging *judging, struct proposal *proposal)
{
    bool is_last = proposal + 1 == judging->proposals + judging->count;
    return is_last || has_id(id_of(proposal), proposal + 1) != 0 ? NULL : proposal + 1;
}

static struct proposal *proposal_in(const struct judging *judging, const char *id, int round)
{
    struct proposal *found = first_proposal(judging, id);
    while (found && found->result.round != round)
        found = next_namesake(judging, found);
    return found;
}

static struct proposal *proposal_on(const struct judging *judging, const struct summary *game)
{
    struct proposal *found = first_proposal(judging, game->label.id);
    while (found && !result_concerns(&judging->attestations, &found->result, game))
        found = next_namesake(judging, found);
    return found;
}

/* The result that the proposal only corrects or repeats, or NULL. */
static const struct result *corrected_by(const struct judging *judging, const struct proposal *proposal)
{
    const struct attestation *attestation =
        attestation_in(&judging->attestations, id_of(proposal), proposal->result.round);
    const struct result *before = attestation ? attestation_latest(attestation) : NULL;
    if (repeats_id(judging, proposal))
        before = &proposal[-1].result;
    return before && results_are_of_one_game(before, &proposal->result) ? before : NULL;
}

static void add_replaced(struct proposal *proposal, struct namesake other)
{
    proposal->replaced =
        grow(proposal->replaced, &proposal->replaced_capacity, proposal->replaced_count + 1, sizeof other);
    proposal->replaced[proposal->replaced_count++] = other;
}

/* Gives whether the other game is replaced. A correction leaves it as it is, and so is no reason to ask. */
static bool meet_other_game(const struct judging *judging, struct proposal *proposal, struct namesake other)
{
    if (judging->admission->may_replace) {
        proposal->result.replaces_below = judging->size;
        add_replaced(proposal, other);
    } else if (!corrected_by(judging, proposal)) {
        proposal->clash = other;
    }
    return judging->admission->may_replace;
}

static void meet_signed_game(struct judging *judging, const struct candidate *candidate)
{
    const struct summary *game = &candidate->game->summary;
    const struct attestation *attestation = attestation_of(&judging->attestations, game);
    struct proposal *proposal = proposal_on(judging, game);
    if (is_excluded(candidate) || (attestation && attestation_overrides(attestation, candidate)))
        return;
    const struct namesake other = {.game = game};
    bool is_theirs = proposal && accounts_compare(game->players, proposal->result.players) == 0;
    if (is_theirs && !candidate->ruling) {
        if (!corrected_by(judging, proposal))
            add_replaced(proposal, other);
    } else if (is_theirs && !judging->admission->may_replace) {
        proposal->outruled_by = game;
    } else if (proposal && meet_other_game(judging, proposal, other)) {
        return;
    }
    spellings_meet(&judging->spellings, game->players);
}

static void meet_results(struct judging *judging, const struct attestation *attestation)
{
    struct proposal *proposal = proposal_in(judging, attestation->id, attestation->round);
    for (size_t version = 0; version < attestation->count; version++) {
        const struct result *result = &attestation->versions[version]->result;
        if (!attestation_keeps(attestation, version))
            continue;
        bool is_other = proposal && result != corrected_by(judging, proposal);
        if (is_other && meet_other_game(judging, proposal, (struct namesake){.result = result}))
            continue;
        spellings_meet(&judging->spellings, result->players);
    }
}

static void question_accounts(const struct judging *judging, struct proposal *proposal)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        const char *account = proposal->result.players[seat].account;
        if (judging->admission->are_accounts_distinct) {
            proposal->result.has_distinct_accounts |= spellings_lookalike(&judging->spellings, account) != NULL;
        } else if (spellings_doubt(&judging->spellings, account)) {
            proposal->doubted = account;
            proposal->lookalike = spellings_doubt(&judging->spellings, account);
        }
    }
}

static bool have_same_leaf(const struct result *a, const struct result *b)
{
    struct buffer leaves[2] = {0};
    leaf_write_result(&leaves[0], a);
    leaf_write_result(&leaves[1], b);
    bool is_same = leaves_differ_only_in_time(&leaves[0], leaves[1].data, leaves[1].length);
    buffer_free(&leaves[0]);
    buffer_free(&leaves[1]);
    return is_same;
}

/* A correction inherits the marks of the result that it corrects. */
static void follow_predecessor(const struct judging *judging, struct proposal *proposal)
{
    struct result *result = &proposal->result;
    const struct result *before = corrected_by(judging, proposal);
    if (!before) {
        if (repeats_id(judging, proposal))
            proposal->clash = (struct namesake){.result = &proposal[-1].result};
        return;
    }
    result->has_distinct_accounts |= before->has_distinct_accounts;
    if (!result->replaces_below)
        result->replaces_below = before->replaces_below;
    proposal->is_repeat = have_same_leaf(before, result);
    if (!proposal->is_repeat)
        add_replaced(proposal, (struct namesake){.result = before});
}

static void meet_evidence(struct judging *judging, const struct evidence *evidence, const char *event)
{
    struct candidate *candidates = candidates_of_event(evidence, event);
    for (size_t i = 0; i < evidence->game_count; i++)
        if (candidates[i].in_event)
            meet_signed_game(judging, &candidates[i]);
    for (size_t i = 0; i < judging->attestations.count; i++)
        meet_results(judging, &judging->attestations.items[i]);
    free(candidates);
}

size_t admission_judge(struct admission *admission, size_t first, const struct evidence *evidence, uint64_t size)
{
    const char *event = admission->proposals[first].result.label.event;
    struct judging judging = {.admission = admission,
                              .proposals = &admission->proposals[first],
                              .size = size,
                              .attestations = attestations_gather(evidence, event)};
    for (size_t i = first; i < admission->count && strcmp(admission->proposals[i].result.label.event, event) == 0; i++)
        spellings_add(&judging.spellings, judging.proposals[judging.count++].result.players);
    spellings_sort(&judging.spellings);
    meet_evidence(&judging, evidence, event);
    for (size_t i = 0; i < judging.count; i++) {
        question_accounts(&judging, &judging.proposals[i]);
        follow_predecessor(&judging, &judging.proposals[i]);
    }
    spellings_free(&judging.spellings);
    attestations_free(&judging.attestations);
    return first + judging.count;
}

static const struct label *label_of(struct namesake other)
{
    return other.game ? &other.game->label : &other.result->label;
}

static const struct player *players_of(struct namesake other)
{
    return other.game ? other.game->players : other.result->players;
}

static void say_namesake(struct buffer *out, const struct wording *wording, struct namesake other)
{
    const struct player *players = players_of(other);
    say(out, wording,
        other.game ? PHRASE("the signed game of \"%s\" and \"%s\" at %s")
                   : PHRASE("the result of \"%s\" and \"%s\" at %s"),
        printable(players[0].account).text, printable(players[1].account).text, label_of(other)->started);
}

static void describe_clash(const struct proposal *proposal, struct error *error)
{
    struct buffer both[2] = {0};
    say_namesake(&both[0], error->wording, (struct namesake){.result = &proposal->result});
    say_namesake(&both[1], error->wording, proposal->clash);
    error_set(error, "%s would replace %s; give it an id of its own, or confirm with --replace", both[0].data,
              both[1].data);
    buffer_free(&both[0]);
    buffer_free(&both[1]);
}

bool proposal_clashes(const struct proposal *proposal)
{
    return proposal->clash.game || proposal->clash.result;
}

bool proposal_check(const struct proposal *proposal, struct error *error)
{
    if (proposal_clashes(proposal))
        describe_clash(proposal, error);
    else if (proposal->doubted)
        error_set(error,
                  "are the accounts \"%s\" and \"%s\" one player? If so, spell them alike; if not, confirm with "
                  "--distinct-accounts",
                  printable(proposal->doubted).text, printable(proposal->lookalike).text);
    else
        return true;
    return fail_at(error, "game \"%s\"", printable(id_of(proposal)).text);
}

void json_put_namesake(struct json_writer *json, struct namesake other)
{
    json_open_object(json, NULL);
    json_put_text(json, "id", label_of(other)->id);
    json_put_text(json, "started", label_of(other)->started);
    json_put_players(json, players_of(other));
    json_put_points(json, players_of(other), other.game ? other.game->points : other.result->points);
    if (other.game)
        json_put_hex(json, "digest", other.game->digest, HASH_SIZE);
    else
        json_put_text(json, "digest", NULL);
    json_close_object(json);
}
