/* POST /v1/games/{digest}/rulings: a referee's word on a stored game. */
#include <stdlib.h>
#include <string.h>

#include "ledger/entry_json.h"
#include "server/resources.h"
#include "server/resources/refereeing.h"
#include "server/resources/referees.h"
#include "server/resources/shown.h"
#include "standings/admission.h"
#include "standings/attestations.h"
#include "store/tables.h"

enum { RULING_BYTES_MAX = 64 << 10 };

/* One try at a request. */
struct attempt {
    struct ruling ruling;
    const char *note;
    struct shown shown;
    struct stored_game game;
    struct current_table current; /* only its head, and the game's rivals as its evidence */
    struct candidate *candidates;
    bool is_displaced; /* the game's latest ruling says that it counts, but a later entry has taken its place */
};

static bool read_rivals(struct request *request, struct attempt *attempt)
{
    const struct label *label = &attempt->ruling.label;
    struct evidence *evidence = &attempt->current.evidence;
    struct checkpoint *head = &attempt->current.head;
    if (!request_check_store(request, store_checkpoint(request->reader, head, NULL, &request->error)))
        return false;
    if (!request_check_store(
            request, store_rivals(request->reader, attempt->game.summary, head->size, evidence, &request->error)))
        return false;
    attempt->candidates = candidates_of_event(evidence, label->event);
    struct attestations attestations = attestations_gather(evidence, label->event);
    const struct attestation *attestation = attestation_of(&attestations, attempt->game.summary);
    for (const struct candidate *one = attempt->candidates; one < attempt->candidates + evidence->game_count; one++)
        if (memcmp(one->game->summary.digest, attempt->ruling.digest, HASH_SIZE) == 0)
            attempt->is_displaced = one->outruled || (attestation && attestation_overrides(attestation, one));
    attestations_free(&attestations);
    return true;
}

/* Of the games with one host, id and accounts, only the one with the latest counting ruling counts. */
static void put_replaced(struct json_writer *json, const struct attempt *attempt)
{
    const struct ruling *ruling = &attempt->ruling;
    json_open_array(json, "replaced");
    bool may_replace = attempt->candidates && ruling->decision != DECISION_EXCLUDE;
    for (size_t i = 0; may_replace && i < attempt->current.evidence.game_count; i++) {
        const struct candidate *other = &attempt->candidates[i];
        const struct summary *game = &other->game->summary;
        bool is_namesake = strcmp(game->label.id, ruling->label.id) == 0 &&
                           memcmp(game->host, ruling->host, KEY_SIZE) == 0 &&
                           accounts_compare(game->players, attempt->game.summary->players) == 0 &&
                           memcmp(game->digest, ruling->digest, HASH_SIZE) != 0;
        if (is_namesake && is_ruled_to_count(other) && !other->outruled)
            json_put_namesake(json, (struct namesake){.game = game});
    }
    json_close_array(json);
}

static void reply_ruling(struct request *request, const struct attempt *attempt, const struct store_write *write)
{
    struct ruling ruling = attempt->ruling;
    struct leaf entered;
    const struct buffer *text = store_write_leaf(write, 0);
    if (leaf_parse(text->data, text->length, &entered, &request->error))
        ruling.time = entered.ruling.time;
    struct object_reply object;
    struct json_writer *json = object_reply_begin(&object);
    json_open_object(json, "ruling");
    json_put_ruling_members(json, &ruling);
    json_close_object(json);
    json_put_stored(json, write, 0);
    put_replaced(json, attempt);
    json_put_receipt(json, write, 0);
    object_reply_end(request, &object, HTTP_201_CREATED, STORE_OK);
}

static bool decide_alike(const struct ruling *a, const struct ruling *b)
{
    return a->decision == b->decision && a->is_forfeit == b->is_forfeit && a->forfeiters == b->forfeiters &&
           (a->decision != DECISION_POINTS || memcmp(a->points, b->points, sizeof a->points) == 0) &&
           strcmp(a->referee, b->referee) == 0 && strcmp(a->reason, b->reason) == 0;
}

/* Another ruling on the game is replaced, unless this repeats it. One on a rival matters if both would count. */
static bool is_overridden(const struct ruling *other, const struct ruling *ruling)
{
    if (memcmp(other->digest, ruling->digest, HASH_SIZE) == 0)
        return !decide_alike(other, ruling);
    return other->decision != DECISION_EXCLUDE && ruling->decision != DECISION_EXCLUDE;
}

/* Either `ruling` or `result` is what the referee has not seen. */
static bool refuse_stale(struct request *request, uint64_t size, const struct ruling *ruling,
                         const struct result *result)
{
    struct buffer since = {0};
    struct json_writer json = json_begin(&since);
    json_open_object(&json, NULL);
    json_put_integer(&json, "size", (int64_t)size);
    json_open_object(&json, "entry");
    if (ruling) {
        json_put_ruling_members(&json, ruling);
    } else {
        json_put_result_members(&json, result);
        json_put_text(&json, "time", instant_format(result->time).text);
    }
    json_close_object(&json);
    json_close_object(&json);
    json_finish(&json);
    error_set(&request->error, "%s has decided this game since it was shown, so nothing was entered: %s",
              printable(ruling ? ruling->referee : result->referee).text,
              printable(ruling ? ruling->reason : result->reason).text);
    reply_error_with(request, HTTP_409_CONFLICT, "since", &since);
    buffer_free(&since);
    return false;
}

static bool check_nothing_since(struct request *request, const struct attempt *attempt)
{
    const struct evidence *evidence = &attempt->current.evidence;
    uint64_t size = attempt->current.head.size;
    for (size_t i = 0; i < evidence->ruling_count; i++) {
        const struct ruling_evidence *other = &evidence->rulings[i];
        if (other->index >= attempt->shown.size && is_overridden(&other->ruling, &attempt->ruling))
            return refuse_stale(request, size, &other->ruling, NULL);
    }
    for (size_t i = 0; i < evidence->result_count; i++)
        if (evidence->results[i].index >= attempt->shown.size && attempt->ruling.decision != DECISION_EXCLUDE)
            return refuse_stale(request, size, NULL, &evidence->results[i].result);
    return true;
}

static enum entry_outcome enter_ruling(struct request *request, struct attempt *attempt)
{
    struct ruling *ruling = &attempt->ruling;
    ruling->time = instant_now();
    ruling->token = request_token_id(request);
    ruling->label = attempt->game.summary->label;
    ruling->digest = attempt->game.summary->digest;
    ruling->host = attempt->game.summary->host;
    bool is_guarded = attempt->shown.text != NULL;
    if ((is_guarded || ruling->decision != DECISION_EXCLUDE) && !read_rivals(request, attempt))
        return ENTRY_REFUSED;
    if (is_guarded && !check_nothing_since(request, attempt))
        return ENTRY_REFUSED;
    bool contends = attempt->candidates && (attempt->game.conflicts.count || attempt->is_displaced);
    struct store_write *write = store_write_new();
    size_t item = store_write_ruling(write, ruling);
    if (attempt->is_displaced)
        store_write_anew(write, item);
    if (attempt->note)
        write_note(write, ruling, attempt->note);
    enum entry_outcome outcome = ENTRY_REFUSED;
    if (contends || is_guarded)
        outcome = request_enter(request, write, attempt->current.head.size);
    else if (request_write(request, write))
        outcome = ENTRY_STORED;
    if (outcome == ENTRY_STORED)
        reply_ruling(request, attempt, write);
    store_write_free(write);
    return outcome;
}

static enum entry_outcome try_ruling(struct request *request, void *document)
{
    uint8_t digest[HASH_SIZE];
    struct attempt attempt = {.note = json_member_text(document, "note"),
                              .game = {.wants_last_ruling_only = true, .takes_erased = true}};
    enum entry_outcome outcome = ENTRY_REFUSED;
    if (request_digest(request, digest) && request_shown(request, &attempt.shown) &&
        request_check_store(request, store_game(request->reader, digest, &attempt.game, &request->error))) {
        if (ruling_from_json(document, &attempt.ruling, &request->error))
            outcome = enter_ruling(request, &attempt);
        else
            reply_error(request, HTTP_422_UNPROCESSABLE);
    }
    free(attempt.candidates);
    current_table_free(&attempt.current);
    stored_game_free(&attempt.game);
    return outcome;
}

void post_ruling(struct request *request)
{
    struct json_value *document = NULL;
    if (request_allow(request, (const char *const[]){"shown", NULL}) &&
        request_json(request, RULING_BYTES_MAX, &document) && request_sign_off(request, document))
        request_until_current(request, try_ruling, document);
    json_free(document);
}
