/* POST /v1/directives: penalties, bonuses, disqualifications, the times of rounds, and withdrawals. */
#include <string.h>

#include "certificate/files/files.h"
#include "ledger/entry_json.h"
#include "server/resources.h"
#include "server/resources/refereeing.h"
#include "server/resources/referees.h"
#include "standings/attestations.h"
#include "store/tables.h"

enum { DIRECTIVE_BYTES_MAX = 64 << 10 };

/* One try at a request. */
struct attempt {
    struct directive *directive;
    struct table_options settings;
    struct current_table current; /* only its head and evidence */
    struct attestations attestations;
};

static bool has_account(const struct player players[SEAT_COUNT], const char *account)
{
    return strcmp(players[0].account, account) == 0 || strcmp(players[1].account, account) == 0;
}

/* A mistyped account would otherwise become a player. */
static bool check_account(const struct attempt *attempt, struct error *error)
{
    const struct directive *directive = attempt->directive;
    const struct evidence *evidence = &attempt->current.evidence;
    bool is_known = false;
    for (size_t i = 0; i < attempt->settings.roster.count; i++)
        is_known |= strcmp(attempt->settings.roster.entrants[i].account, directive->account) == 0;
    for (size_t i = 0; i < evidence->result_count; i++)
        is_known |= has_account(evidence->results[i].result.players, directive->account);
    for (const struct game_evidence *game = evidence->games; game < evidence->games + evidence->game_count; game++)
        is_known |= has_account(game->summary.players, directive->account) &&
                    strcmp(game->summary.label.event, directive->event) == 0;
    return is_known || fail(error, "the account \"%s\" has no game in this event, and is not on its roster",
                            printable(directive->account).text);
}

static bool check_times(const struct directives *directives, const struct directive *round, struct error *error)
{
    for (size_t i = 0; i < directives->round_count; i++) {
        const struct directive *other = directives->rounds[i];
        if (other->round != round->round && instant_compare(other->from, round->to) < 0 &&
            instant_compare(round->from, other->to) < 0)
            return fail(error, "these times overlap those of round %d, from %s to %s", other->round,
                        instant_format(other->from).text, instant_format(other->to).text);
    }
    return true;
}

static bool is_withdrawable(const struct attempt *attempt)
{
    const struct directive *directive = attempt->directive;
    if (directive->id)
        return attestation_in(&attempt->attestations, directive->id, directive->round) != NULL;
    const struct listed_directive *target = directive_at(&attempt->attestations.directives, directive->entry);
    return target && target->state == DIRECTIVE_STANDS && target->entry->directive.kind != DIRECTIVE_WITHDRAWAL;
}

/* Whether it was entered before and is still in force, as after a double click or a lost reply. */
static bool stands_already(const struct attempt *attempt)
{
    const struct directives *directives = &attempt->attestations.directives;
    if (attempt->directive->kind == DIRECTIVE_WITHDRAWAL && is_withdrawable(attempt))
        return false;
    struct buffer fresh = {0};
    struct buffer earlier = {0};
    bool is_repeat = false;
    leaf_write_directive(&fresh, attempt->directive);
    for (size_t i = 0; !is_repeat && i < directives->count; i++) {
        buffer_clear(&earlier);
        leaf_write_directive(&earlier, &directives->items[i].entry->directive);
        is_repeat = directives->items[i].state == DIRECTIVE_STANDS &&
                    leaves_differ_only_in_time(&fresh, earlier.data, earlier.length);
    }
    buffer_free(&earlier);
    buffer_free(&fresh);
    return is_repeat;
}

static bool check_directive(const struct attempt *attempt, struct error *error)
{
    const struct directive *directive = attempt->directive;
    if (directive->account)
        return check_account(attempt, error);
    if (directive->kind == DIRECTIVE_ROUND)
        return check_times(&attempt->attestations.directives, directive, error);
    if (is_withdrawable(attempt))
        return true;
    if (directive->id)
        return fail(error,
                    "no result with this id and round stands in the event; a signed game is excluded by a ruling");
    return fail(error, "no penalty, bonus, disqualification or round stands in the event as entry %llu",
                (unsigned long long)directive->entry);
}

static void reply_directive(struct request *request, const struct store_write *write)
{
    struct leaf entered;
    const struct buffer *text = store_write_leaf(write, 0);
    bool is_read = leaf_parse(text->data, text->length, &entered, &request->error);
    struct object_reply object;
    struct json_writer *json = object_reply_begin(&object);
    json_open_object(json, "directive");
    if (is_read)
        files_put_directive(json, &entered.directive, store_write_item(write, 0)->leaf);
    json_close_object(json);
    json_put_stored(json, write, 0);
    json_put_receipt(json, write, 0);
    object_reply_end(request, &object, HTTP_201_CREATED, is_read ? STORE_OK : STORE_DAMAGED);
}

static enum entry_outcome enter_directive(struct request *request, const struct attempt *attempt)
{
    bool is_repeat = stands_already(attempt);
    if (!is_repeat && !check_directive(attempt, &request->error)) {
        reply_error(request, HTTP_422_UNPROCESSABLE);
        return ENTRY_REFUSED;
    }
    struct store_write *write = store_write_new();
    size_t item = store_write_directive(write, attempt->directive);
    if (!is_repeat)
        store_write_anew(write, item);
    enum entry_outcome outcome = request_enter(request, write, attempt->current.head.size);
    if (outcome == ENTRY_STORED)
        reply_directive(request, write);
    store_write_free(write);
    return outcome;
}

static enum entry_outcome try_directive(struct request *request, void *directive)
{
    struct attempt attempt = {.directive = directive};
    const char *event = attempt.directive->event;
    enum entry_outcome outcome = ENTRY_REFUSED;
    attempt.directive->time = instant_now();
    options_set(&attempt.settings, "event", event, &request->error);
    if (request_add_settings(request, &attempt.settings) && request_evidence(request, event, &attempt.current)) {
        attempt.attestations = attestations_gather(&attempt.current.evidence, event);
        outcome = enter_directive(request, &attempt);
    }
    attestations_free(&attempt.attestations);
    current_table_free(&attempt.current);
    options_free(&attempt.settings);
    return outcome;
}

void post_directive(struct request *request)
{
    struct json_value *document = NULL;
    struct directive directive;
    if (request_json(request, DIRECTIVE_BYTES_MAX, &document) && request_sign_off(request, document)) {
        bool is_read = directive_from_json(document, &directive, &request->error);
        directive.token = request_token_id(request);
        if (is_read)
            request_until_current(request, try_directive, &directive);
        else
            reply_error(request, HTTP_422_UNPROCESSABLE);
    }
    json_free(document);
}
