/* One stored game: its verdict and its record. */
#include "server/resources/games.h"

#include <sys/param.h>

#include "ledger/entry_json.h"
#include "record/writer.h"
#include "render/verdict.h"
#include "server/access.h"
#include "server/resources.h"
#include "server/resources/upload_scan.h"
#include "server/work/exchange.h"

/* Putting more than these into words would hold up the other look-ups. */
enum { QUICK_FINDINGS_MAX = 100 };

enum { USUAL_REPLY_SIZE = 4096 };

size_t json_put_conflicts(struct json_writer *json, const struct request *request, const struct conflicts *conflicts,
                          size_t most)
{
    bool may_see_all = conflicts->count && access_has_read_token(request);
    size_t named = 0;
    json_open_array(json, "conflicts");
    for (size_t i = 0; i < conflicts->count && named < most; i++) {
        if (!may_see_all && !conflicts->has_same_accounts[i])
            continue;
        json_put_hex(json, NULL, conflicts->items[i], HASH_SIZE);
        named++;
    }
    json_close_array(json);
    int64_t others = MIN(conflicts->total, CONFLICTS_COUNTED_MAX) - (int64_t)named;
    if (others > 0)
        json_put_integer(json, "other_conflicts", others);
    return named;
}

void write_verdict(struct buffer *out, const struct record *record, const struct verdict *verdict,
                   const struct wording *wording)
{
    struct json_writer json = json_begin(out);
    json_put_verdict(&json, NULL, record, verdict, wording);
    json_finish(&json);
}

static void reply_game(struct request *request, const struct stored_game *game)
{
    size_t findings = game->latest.verdict.finding_count;
    if (findings > QUICK_FINDINGS_MAX && !request_hold(request, findings_reply_bytes(&game->latest.header, findings)))
        return;
    struct object_reply object;
    struct json_writer *json = object_reply_begin(&object);
    buffer_room(&object.body, USUAL_REPLY_SIZE);
    json_put_stored_verdict_members(json, &game->latest, request->wording);
    json_put_text(json, "received", instant_format(game->received).text);
    json_put_conflicts(json, request, &game->conflicts, CONFLICTS_MAX);
    json_open_array(json, "rulings");
    for (size_t i = 0; i < game->ruling_count; i++) {
        json_open_object(json, NULL);
        json_put_ruling_members(json, &game->rulings[i]);
        json_close_object(json);
    }
    json_close_array(json);
    object_reply_end(request, &object, HTTP_200_OK, STORE_OK);
}

void get_game(struct request *request)
{
    uint8_t digest[HASH_SIZE];
    struct stored_game game = {0};
    if (!request_digest(request, digest))
        return;
    if (request_check_store(request, store_game(request->reader, digest, &game, &request->error))) {
        struct exchange *exchange = exchange_of(request);
        if (exchange->lane == LANE_LOOKUP && game.latest.verdict.finding_count > QUICK_FINDINGS_MAX)
            exchange_move(exchange, LANE_SEARCH);
        else
            reply_game(request, &game);
    }
    stored_game_free(&game);
}

void get_record(struct request *request)
{
    uint8_t digest[HASH_SIZE];
    struct record record = {0};
    if (request_digest(request, digest) &&
        request_check_store(request, store_record(request->reader, digest, &record, &request->error))) {
        struct buffer body = {0};
        record_write_line(&body, &record);
        reply(request, HTTP_200_OK, TYPE_JSON, &body);
    }
    record_free(&record);
}
