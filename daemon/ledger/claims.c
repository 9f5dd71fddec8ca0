#include "ledger/claims.h"

#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"

/* The hash decides; the rest is to write the leaf again, or to say how it differs. */
struct claim {
    uint8_t digest[HASH_SIZE];
    uint8_t hash[HASH_SIZE];
    uint64_t index;
    struct instant time;
    uint32_t engine;
    enum status status;
    int64_t points[SEAT_COUNT];
    char *id;
};

void claims_add(struct claims *claims, const struct receipt *receipt)
{
    const struct summary *verdict = &receipt->leaf.verdict;
    struct claim claim = {.index = receipt->index,
                          .time = verdict->time,
                          .engine = verdict->engine,
                          .status = verdict->status,
                          .points = {verdict->points[0], verdict->points[1]},
                          .id = copy_text(verdict->label.id)};
    memcpy(claim.digest, verdict->digest, HASH_SIZE);
    memcpy(claim.hash, receipt->hash, HASH_SIZE);
    if (claim.engine != ENGINE_REVISION)
        claims->other_engine = claim.engine;
    claims->items = grow(claims->items, &claims->capacity, claims->count + 1, sizeof claim);
    claims->items[claims->count++] = claim;
}

static int claims_by_digest(const void *a, const void *b)
{
    return memcmp(((const struct claim *)a)->digest, ((const struct claim *)b)->digest, HASH_SIZE);
}

static int games_by_digest(const void *a, const void *b)
{
    return memcmp(((const struct game_evidence *)a)->summary.digest, ((const struct game_evidence *)b)->summary.digest,
                  HASH_SIZE);
}

static bool at_game(const char *id, const uint8_t digest[HASH_SIZE], struct error *error)
{
    return fail_at(error, "game \"%s\" (%s)", printable(id).text, hex_of(digest, HASH_SIZE).text);
}

static bool verdict_differs(const struct claim *claim, const struct summary *replayed, struct error *error)
{
    error_set(error, "the ledger has it as %s with points %lld and %lld, but it replays as %s with %lld and %lld",
              status_names[claim->status], (long long)claim->points[0], (long long)claim->points[1],
              status_names[replayed->status], (long long)replayed->points[0], (long long)replayed->points[1]);
    if (claim->engine != ENGINE_REVISION)
        error_prefix(error, "engine revision %llu judged it, and its verdict differs under this one, revision %d",
                     (unsigned long long)claim->engine, ENGINE_REVISION);
    return at_game(claim->id, claim->digest, error);
}

static bool match_one(const struct claim *claim, struct game_evidence *game, struct buffer *leaf, struct error *error)
{
    uint8_t hash[HASH_SIZE];
    game->index = claim->index;
    game->summary.time = claim->time;
    game->summary.engine = claim->engine;
    buffer_clear(leaf);
    leaf_write_verdict(leaf, &game->summary);
    merkle_leaf_hash(leaf->data, leaf->length, hash);
    return memcmp(hash, claim->hash, HASH_SIZE) == 0 || verdict_differs(claim, &game->summary, error);
}

/* Both lists are in order of digest, and agree before `at`. */
static bool have_same_game(const struct claims *claims, const struct evidence *evidence, size_t at, struct error *error)
{
    const struct claim *claim = at < claims->count ? &claims->items[at] : NULL;
    const struct summary *game = at < evidence->game_count ? &evidence->games[at].summary : NULL;
    if (game && at && games_by_digest(&evidence->games[at - 1], &evidence->games[at]) == 0) {
        error_set(error, "the bundle has its record twice");
        return at_game(game->label.id, game->digest, error);
    }
    if (claim && (!game || memcmp(claim->digest, game->digest, HASH_SIZE) < 0)) {
        error_set(error, "the bundle has a verdict on it with no record");
        return at_game(claim->id, claim->digest, error);
    }
    if (game && (!claim || memcmp(claim->digest, game->digest, HASH_SIZE) > 0)) {
        error_set(error, "the bundle has its record, but no proof that it is in the ledger");
        return at_game(game->label.id, game->digest, error);
    }
    return claim && game;
}

bool claims_match(struct claims *claims, struct evidence *evidence, struct error *error)
{
    if (claims->count)
        qsort(claims->items, claims->count, sizeof *claims->items, claims_by_digest);
    if (evidence->game_count)
        qsort(evidence->games, evidence->game_count, sizeof *evidence->games, games_by_digest);
    struct buffer leaf = {0};
    bool holds = true;
    for (size_t i = 0; holds && (i < claims->count || i < evidence->game_count); i++)
        holds = have_same_game(claims, evidence, i, error) &&
                match_one(&claims->items[i], &evidence->games[i], &leaf, error);
    buffer_free(&leaf);
    return holds;
}

void claims_free(struct claims *claims)
{
    for (size_t i = 0; i < claims->count; i++)
        free(claims->items[i].id);
    free(claims->items);
    *claims = (struct claims){0};
}
