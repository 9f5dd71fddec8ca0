#include "store/audited.h"

#include <string.h>

#include "store/search/search.h"

enum { GAMES_AT_ONCE = 64 };

struct batch {
    uint8_t digests[GAMES_AT_ONCE][HASH_SIZE];
    size_t count;
};

static void note_game(void *context, const struct found_game *game)
{
    struct batch *batch = context;
    memcpy(batch->digests[batch->count++], game->digest, HASH_SIZE);
}

/* Such a verdict is JSON, with no facts to group. Today's replay gives the findings, and the ledger the points. */
static void replay_version_1(const struct record *record, struct past_game *game)
{
    struct verdict *verdict = &game->stored.verdict;
    verify_moves(record, verdict);
    memcpy(verdict->digest, game->summary->digest, HASH_SIZE);
    memcpy(verdict->points, game->summary->points, sizeof verdict->points);
    verdict->trusted = true;
}

static enum store_status add_game(struct store_reader *reader, const struct audit_walk *walk, struct past_game *game,
                                  struct record *record, struct error *error)
{
    enum store_status status = store_record(reader, game->summary->digest, record, error);
    if (status == STORE_PRUNED && !game->stored.version_1) {
        audit_count_pruned(walk->audit);
        audit_add(walk->audit, &(struct record){.header = game->stored.header}, &game->stored.verdict, game->standing);
        return STORE_OK;
    }
    if (status == STORE_ERASED) {
        audit_count_erased(walk->audit);
        return STORE_OK;
    }
    if (status != STORE_OK)
        return status;
    if (game->stored.version_1)
        replay_version_1(record, game);
    audit_add(walk->audit, record, &game->stored.verdict, game->standing);
    return STORE_OK;
}

enum store_status store_audit_more(struct store_reader *reader, struct audit_walk *walk, struct error *error)
{
    const struct audit_options *options = walk->options;
    const struct game_search search = {.event = options->event,
                                       .account = options->account,
                                       .other_account = options->opponent,
                                       .from = options->from,
                                       .to = options->to,
                                       .cursor = walk->cursor,
                                       .limit = GAMES_AT_ONCE};
    struct batch batch = {0};
    struct past_game game = {0};
    struct record record = {0};
    enum store_status status = store_search(reader, &search, note_game, &batch, &walk->cursor, error);
    for (size_t i = 0; i < batch.count && status == STORE_OK; i++) {
        status = store_past_game(reader, batch.digests[i], walk->size, &game, error);
        if (status == STORE_OK)
            status = add_game(reader, walk, &game, &record, error);
    }
    record_free(&record);
    past_game_free(&game);
    return status;
}
