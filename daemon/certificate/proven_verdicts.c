#include "certificate/proven_verdicts.h"

#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"

/* The hash decides; the rest is to write the leaf again, or to say how it differs. */
struct proven_verdict {
    uint8_t digest[HASH_SIZE];
    uint8_t hash[HASH_SIZE];
    uint64_t index;
    struct instant time;
    uint32_t engine;
    enum status status;
    uint32_t findings;
    int64_t points[SEAT_COUNT];
    char *id;
};

void proven_verdicts_add(struct proven_verdicts *verdicts, const struct receipt *receipt)
{
    const struct summary *verdict = &receipt->leaf.verdict;
    struct proven_verdict proven = {.index = receipt->index,
                                    .time = verdict->time,
                                    .engine = verdict->engine,
                                    .status = verdict->status,
                                    .findings = verdict->findings,
                                    .points = {verdict->points[0], verdict->points[1]},
                                    .id = copy_text(verdict->label.id)};
    memcpy(proven.digest, verdict->digest, HASH_SIZE);
    memcpy(proven.hash, receipt->hash, HASH_SIZE);
    verdicts->items = grow(verdicts->items, &verdicts->capacity, verdicts->count + 1, sizeof proven);
    verdicts->items[verdicts->count++] = proven;
}

static int proven_by_digest(const void *a, const void *b)
{
    return memcmp(((const struct proven_verdict *)a)->digest, ((const struct proven_verdict *)b)->digest, HASH_SIZE);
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

bool is_earlier_engine(uint32_t revision)
{
    if (revision == 0) /* Revisions count from 1. */
        return false;
    return revision < ENGINE_REVISION;
}

static bool verdict_differs(const struct proven_verdict *proven, const struct summary *replayed, struct error *error)
{
    error_set(error, "the ledger has it as %s with points %lld and %lld, but it replays as %s with %lld and %lld",
              status_names[proven->status], (long long)proven->points[0], (long long)proven->points[1],
              status_names[replayed->status], (long long)replayed->points[0], (long long)replayed->points[1]);
    if (proven->engine > ENGINE_REVISION)
        error_prefix(error, "it names engine revision %u, later than this one, %d; only that release can check it",
                     (unsigned)proven->engine, ENGINE_REVISION);
    return at_game(proven->id, proven->digest, error);
}

static bool gives_leaf(const struct summary *game, const struct proven_verdict *proven, struct buffer *leaf)
{
    uint8_t hash[HASH_SIZE];
    buffer_clear(leaf);
    leaf_write_verdict(leaf, game);
    merkle_leaf_hash(leaf->data, leaf->length, hash);
    return memcmp(hash, proven->hash, HASH_SIZE) == 0;
}

static bool match_one(struct proven_verdicts *verdicts, size_t place, struct game_evidence *game, struct buffer *leaf,
                      struct error *error)
{
    const struct proven_verdict *proven = &verdicts->items[place];
    struct summary *summary = &game->summary;
    game->index = proven->index;
    summary->time = proven->time;
    summary->engine = proven->engine;
    if (gives_leaf(summary, proven, leaf))
        return true;

    /* No engine reads another host, id, event or start from a record, so the rest of the leaf must still agree. */
    const struct rejudged_game rejudged = {.place = place, .replayed = *summary};
    summary->status = proven->status;
    summary->findings = proven->findings;
    memcpy(summary->points, proven->points, sizeof summary->points);
    if (!is_earlier_engine(proven->engine) || !gives_leaf(summary, proven, leaf))
        return verdict_differs(proven, &rejudged.replayed, error);
    verdicts->rejudged =
        grow(verdicts->rejudged, &verdicts->rejudged_capacity, verdicts->rejudged_count + 1, sizeof rejudged);
    verdicts->rejudged[verdicts->rejudged_count++] = rejudged;
    return true;
}

/* Both lists are in order of digest, and agree before `at`. */
static bool have_same_game(const struct proven_verdicts *verdicts, const struct evidence *evidence, size_t at,
                           struct error *error)
{
    const struct proven_verdict *proven = at < verdicts->count ? &verdicts->items[at] : NULL;
    const struct summary *game = at < evidence->game_count ? &evidence->games[at].summary : NULL;
    if (game && at && games_by_digest(&evidence->games[at - 1], &evidence->games[at]) == 0) {
        error_set(error, "the bundle has its record twice");
        return at_game(game->label.id, game->digest, error);
    }
    if (proven && (!game || memcmp(proven->digest, game->digest, HASH_SIZE) < 0)) {
        error_set(error, "the bundle has a verdict on it with no record");
        return at_game(proven->id, proven->digest, error);
    }
    if (game && (!proven || memcmp(proven->digest, game->digest, HASH_SIZE) > 0)) {
        error_set(error, "the bundle has its record, but no proof that it is in the ledger");
        return at_game(game->label.id, game->digest, error);
    }
    return proven && game;
}

bool proven_verdicts_match(struct proven_verdicts *verdicts, struct evidence *evidence, struct error *error)
{
    if (verdicts->count)
        qsort(verdicts->items, verdicts->count, sizeof *verdicts->items, proven_by_digest);
    if (evidence->game_count)
        qsort(evidence->games, evidence->game_count, sizeof *evidence->games, games_by_digest);
    struct buffer leaf = {0};
    bool holds = true;
    for (size_t i = 0; holds && (i < verdicts->count || i < evidence->game_count); i++) {
        holds = have_same_game(verdicts, evidence, i, error);
        if (holds)
            holds = match_one(verdicts, i, &evidence->games[i], &leaf, error);
    }
    buffer_free(&leaf);
    return holds;
}

void proven_verdicts_free(struct proven_verdicts *verdicts)
{
    for (size_t i = 0; i < verdicts->count; i++)
        free(verdicts->items[i].id);
    free(verdicts->items);
    free(verdicts->rejudged);
    *verdicts = (struct proven_verdicts){0};
}
