/* POST /v1/games/{digest}/rulings: a referee's word on a stored game. */
#include <stdlib.h>
#include <string.h>

#include "ledger/entry_json.h"
#include "server/resources.h"
#include "server/resources/refereeing.h"
#include "server/resources/referees.h"
#include "standings/admission.h"
#include "standings/attestations.h"
#include "store/tables.h"

enum { RULING_BYTES_MAX = 64 << 10 };

/* One try at a request. */
struct attempt {
    struct ruling ruling;
    const char *note;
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
    for (size_t i = 0; attempt->candidates && i < attempt->current.evidence.game_count; i++) {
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

static enum entry_outcome enter_ruling(struct request *request, struct attempt *attempt)
{
    struct ruling *ruling = &attempt->ruling;
    ruling->time = instant_now();
    ruling->token = request_token_id(request);
    ruling->label = attempt->game.summary->label;
    ruling->digest = attempt->game.summary->digest;
    ruling->host = attempt->game.summary->host;
    if (ruling->decision != DECISION_EXCLUDE && !read_rivals(request, attempt))
        return ENTRY_REFUSED;
    bool contends = attempt->candidates && (attempt->game.conflicts.count || attempt->is_displaced);
    struct store_write *write = store_write_new();
    size_t item = store_write_ruling(write, ruling);
    if (attempt->is_displaced)
        store_write_anew(write, item);
    if (attempt->note)
        write_note(write, ruling, attempt->note);
    enum entry_outcome outcome = ENTRY_REFUSED;
    if (contends)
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
    struct attempt attempt = {.note = json_member_text(document, "note"), .game.wants_last_ruling_only = true};
    enum entry_outcome outcome = ENTRY_REFUSED;
    if (request_digest(request, digest) &&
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
    if (request_json(request, RULING_BYTES_MAX, &document) && request_sign_off(request, document))
        request_until_current(request, try_ruling, document);
    json_free(document);
}
