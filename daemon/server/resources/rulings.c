/* What referees enter: rulings on stored games, and results with no signed record. */
#include "ledger/entry_json.h"
#include "server/resources.h"
#include "server/resources/refereeing.h"

enum { RULING_BYTES_MAX = 64 << 10, RESULTS_BYTES_MAX = 8 << 20 };

static void enter_ruling(struct request *request, struct ruling *ruling, const struct summary *game)
{
    ruling->time = instant_now();
    ruling->label = game->label;
    ruling->digest = game->digest;
    ruling->host = game->host;
    struct store_write *write = store_write_new();
    size_t index = store_write_ruling(write, ruling);
    if (request_write(request, write)) {
        struct object_reply object;
        struct json_writer *json = object_reply_begin(&object);
        json_open_object(json, "ruling");
        json_put_ruling_members(json, ruling);
        json_close_object(json);
        json_put_receipt(json, write, index);
        object_reply_end(request, &object, HTTP_201_CREATED, STORE_OK);
    }
    store_write_free(write);
}

void post_ruling(struct request *request)
{
    uint8_t digest[HASH_SIZE];
    struct stored_game game = {0};
    struct json_value *document = NULL;
    struct ruling ruling;
    if (request_digest(request, digest) &&
        request_check_store(request, store_game(request->reader, digest, &game, &request->error)) &&
        request_json(request, RULING_BYTES_MAX, &document)) {
        if (ruling_from_json(document, &ruling, &request->error))
            enter_ruling(request, &ruling, game.summary);
        else
            reply_error(request, HTTP_422_UNPROCESSABLE);
    }
    json_free(document);
    stored_game_free(&game);
}

static bool add_results(const struct json_value *document, struct store_write *write, struct error *error)
{
    static const char *const members[] = {"results", NULL};
    const struct json_value *list = json_member(document, "results");
    if (!json_check_members(document, members, error))
        return false;
    if (!list || list->type != JSON_ARRAY || !list->count || list->count > RESULTS_MAX)
        return fail(error, "results must be a list of 1 to %d", RESULTS_MAX);
    struct instant now = instant_now();
    for (size_t i = 0; i < list->count; i++) {
        struct result result;
        if (!result_from_json(&list->items[i], &result, error))
            return fail_at(error, "%s[%d]", "results", (int)i);
        result.time = now;
        store_write_result(write, &result);
    }
    return true;
}

static void reply_results(struct request *request, const struct json_value *list, const struct store_write *write)
{
    struct object_reply object;
    struct json_writer *json = object_reply_begin(&object);
    json_open_array(json, "results");
    for (size_t i = 0; i < list->count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "id", json_member_text(&list->items[i], "id"));
        json_put_text(json, "event", json_member_text(&list->items[i], "event"));
        json_put_text(json, "stored", store_write_item(write, i)->is_duplicate ? "duplicate" : "new");
        json_put_receipt(json, write, i);
        json_close_object(json);
    }
    json_close_array(json);
    object_reply_end(request, &object, HTTP_201_CREATED, STORE_OK);
}

void post_results(struct request *request)
{
    struct json_value *document = NULL;
    if (!request_json(request, RESULTS_BYTES_MAX, &document))
        return;
    struct store_write *write = store_write_new();
    if (!add_results(document, write, &request->error))
        reply_error(request, HTTP_422_UNPROCESSABLE);
    else if (request_write(request, write))
        reply_results(request, json_member(document, "results"), write);
    store_write_free(write);
    json_free(document);
}
