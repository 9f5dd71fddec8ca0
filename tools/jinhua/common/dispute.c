#include "common/dispute.h"

#include <string.h>
#include <unistd.h>

#include "base/hex.h"
#include "client/replies.h"
#include "record/chain.h"
#include "record/reader.h"

static bool fetch_record(struct client *client, const char *target, const uint8_t digest[HASH_SIZE],
                         struct record *record, struct error *error)
{
    struct client_reply reply = {0};
    uint8_t found[HASH_SIZE];
    bool is_read = client_send(client, &(struct client_request){.target = target}, &reply, error) &&
                   record_parse(buffer_text(&reply.body), reply.body.length, record, error);
    buffer_free(&reply.body);
    if (!is_read)
        return false;
    chain_digest(record, found);
    if (record->header.form == FORM_TRANSCRIPT || memcmp(found, digest, HASH_SIZE) != 0)
        return fail(error, "the daemon sent a record with another digest");
    return true;
}

static bool fetch_game(struct call *call, const uint8_t digest[HASH_SIZE], struct dispute *dispute)
{
    struct client *client = client_open(call);
    if (!client)
        return false;
    /* What is fetched goes to a player, so it must hold no more than the game's link opens. */
    client_drop_token(client);
    struct buffer target = {0};
    buffer_printf(&dispute->link, "%s/games/%s", client_url(client), hex_of(digest, HASH_SIZE).text);
    buffer_printf(&target, "/v1/games/%s", hex_of(digest, HASH_SIZE).text);
    dispute->stored = client_get_json(client, buffer_text(&target), &call->error);
    buffer_add_text(&target, "/record");
    bool is_fetched =
        dispute->stored && fetch_record(client, buffer_text(&target), digest, &dispute->record, &call->error);
    buffer_free(&target);
    client_close(client);
    return is_fetched;
}

/* A caller who names no host takes the daemon's word on whom to trust, and on nothing else. */
static void follow_daemon(const struct dispute *dispute, struct trust *trust)
{
    if (trust->count == 0 && is_true(dispute->stored, "trusted"))
        trust_add(trust, dispute->record.header.parties[PARTY_HOST].key);
}

/* An operand that could be either is the file, if there is one. */
static int read_game(struct call *call, struct dispute *dispute)
{
    const char *operand = call->operands[0];
    uint8_t digest[HASH_SIZE];
    if (!hex_parse(operand, strlen(operand), digest, sizeof digest) || access(operand, F_OK) == 0)
        return read_one_record(call, &dispute->record);
    return fetch_game(call, digest, dispute) ? EXIT_PASSED : call_refuse(call);
}

int dispute_run(struct call *call, bool (*use)(struct call *call, const struct dispute *dispute))
{
    struct dispute dispute = {0};
    struct trust trust = {0};
    int status = call_trust(call, &trust) ? read_game(call, &dispute) : call_refuse(call);
    if (status == EXIT_PASSED) {
        follow_daemon(&dispute, &trust);
        verify_record(&dispute.record, &trust, &dispute.verdict);
        if (!use(call, &dispute))
            status = call_refuse(call);
        else if (!status_passes(call, dispute.verdict.status))
            status = EXIT_NOT_PASSED;
    }
    trust_free(&trust);
    record_free(&dispute.record);
    verdict_free(&dispute.verdict);
    json_free(dispute.stored);
    buffer_free(&dispute.link);
    return status;
}
