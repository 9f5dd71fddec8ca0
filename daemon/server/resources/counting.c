/* How one game counts in its event's standings. Anyone with its digest may ask, so nothing is said of another game. */
#include <stdio.h>
#include <string.h>

#include "certificate/layout.h"
#include "server/resources.h"
#include "server/resources/public_tables.h"
#include "store/tables.h"

static const struct table_game *find_game(const struct table *table, const uint8_t digest[HASH_SIZE])
{
    for (const struct table_game *game = table->games; game < table->games + table->game_count; game++)
        if (game->summary && memcmp(game->summary->digest, digest, HASH_SIZE) == 0)
            return game;
    return NULL;
}

static void reply_counting(struct request *request, const struct current_table *current, const uint8_t *digest,
                           const char *why_not)
{
    const struct table_game *game = why_not ? NULL : find_game(&current->table, digest);
    struct object_reply object;
    struct json_writer *json = object_reply_begin(&object);
    json_put_integer(json, "size", (int64_t)current->head.size);
    if (game) {
        const struct vocabulary *words = layout_latest()->words;
        json_put_text(json, "treatment", term_of(words->treatments, game->treatment)->name);
        json_put_terms(json, "causes", words->bars, game->bars);
    } else {
        json_put_text(json, "treatment", why_not ? why_not : "out_of_scope");
    }
    json_put_bool(json, "counts", game && game->points);
    if (game && game->points)
        json_put_pair(json, "points", game->points);
    object_reply_end(request, &object, HTTP_200_OK, STORE_OK);
}

static void reply_from_table(struct request *request, const struct current_table *current, bool is_made,
                             const void *digest)
{
    reply_counting(request, current, digest, is_made ? NULL : "no_table");
}

static void count_game(struct request *request, const struct summary *game)
{
    if (!*game->label.event) {
        struct current_table none = {0};
        if (request_check_store(request, store_checkpoint(request->reader, &none.head, NULL, &request->error)))
            reply_counting(request, &none, game->digest, "no_event");
        return;
    }
    struct table_options options = {0};
    snprintf(options.event, sizeof options.event, "%s", game->label.event);
    reply_from_public_table(
        request, &options,
        (struct public_table_use){.digest = game->digest, .reply = reply_from_table, .context = game->digest});
    options_free(&options);
}

void get_counting(struct request *request)
{
    uint8_t digest[HASH_SIZE];
    struct stored_game game = {.wants_last_ruling_only = true};
    if (request_digest(request, digest) &&
        request_check_store(request, store_game(request->reader, digest, &game, &request->error)))
        count_game(request, game.summary);
    stored_game_free(&game);
}
