/* One stored game: its verdict and its record. */
#include "server/resources/games.h"

#include <string.h>

#include "ledger/entry_json.h"
#include "record/writer.h"
#include "render/verdict.h"
#include "server/resources.h"
#include "server/work/exchange.h"

void json_put_conflicts(struct json_writer *json, const struct digests *conflicts)
{
    json_open_array(json, "conflicts");
    for (size_t i = 0; i < conflicts->count; i++)
        json_put_hex(json, NULL, conflicts->items[i], HASH_SIZE);
    json_close_array(json);
}

void write_verdict(struct buffer *out, const struct record *record, const struct verdict *verdict,
                   const struct wording *wording)
{
    struct json_writer json = json_begin(out);
    json_put_verdict(&json, NULL, record, verdict, wording);
    json_finish(&json);
}

/* The stored verdict stands. If this engine no longer reaches the same one, it stays in English. */
static void reword(struct stored_game *game, struct record *record, const struct wording *wording)
{
    struct trust trust = {0};
    struct verdict verdict = {0};
    struct buffer english = {0};
    trust_add(&trust, game->host);
    record_drop_early_signatures(record);
    verify_record(record, &trust, &verdict);
    write_verdict(&english, record, &verdict, NULL);
    if (strcmp(english.data, game->verdict.data) == 0) {
        buffer_clear(&game->verdict);
        write_verdict(&game->verdict, record, &verdict, wording);
    }
    buffer_free(&english);
    verdict_free(&verdict);
    trust_free(&trust);
}

/* Only findings have words, and only a replay can put them into another language. */
static bool translate_findings(struct request *request, const uint8_t digest[HASH_SIZE], struct stored_game *game)
{
    if (request->wording->language == LANGUAGE_ENGLISH || strstr(game->verdict.data, "\"findings\":[]"))
        return true;
    if (exchange_of(request)->lane == LANE_LOOKUP) {
        exchange_move(exchange_of(request), LANE_SEARCH);
        return false;
    }
    struct record record = {0};
    bool found = request_check_store(request, store_record(request->reader, digest, &record, &request->error));
    if (found)
        reword(game, &record, request->wording);
    record_free(&record);
    return found;
}

/* Adds the members that change with time to the verdict's object, which is not parsed for that. */
static void add_history(struct stored_game *game)
{
    size_t closing_brace = game->verdict.length - 1;
    buffer_resize(&game->verdict, closing_brace);
    struct json_writer json = json_begin(&game->verdict);
    json_open_object(&json, NULL);
    json_put_text(&json, "received", instant_format(game->received).text);
    json_put_conflicts(&json, &game->conflicts);
    json_open_array(&json, "rulings");
    for (size_t i = 0; i < game->ruling_count; i++) {
        json_open_object(&json, NULL);
        json_put_ruling_members(&json, &game->rulings[i]);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    json_finish(&json);
    game->verdict.data[closing_brace] = ',';
    buffer_add_text(&game->verdict, "\n");
}

void get_game(struct request *request)
{
    uint8_t digest[HASH_SIZE];
    struct stored_game game = {0};
    if (request_digest(request, digest) &&
        request_check_store(request, store_game(request->reader, digest, &game, &request->error)) &&
        translate_findings(request, digest, &game)) {
        add_history(&game);
        reply(request, HTTP_200_OK, TYPE_JSON, &game.verdict);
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
