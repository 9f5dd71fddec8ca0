#include "store/upkeep/replay.h"

#include "base/hex.h"
#include "ledger/leaf.h"
#include "record/pack.h"
#include "store/damage.h"
#include "store/removal/marker.h"

static bool same_text(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* These are copied from the record, so no engine gives others. */
static bool names_same_game(const struct summary *a, const struct summary *b)
{
    bool is_same = same_text(a->label.event, b->label.event) && same_text(a->label.id, b->label.id) &&
                   instant_compare(a->label.started_at, b->label.started_at) == 0 && same_text(a->rules, b->rules) &&
                   memcmp(a->fingerprint, b->fingerprint, HASH_SIZE) == 0;
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        is_same = is_same && same_text(a->players[seat].account, b->players[seat].account) &&
                  same_text(a->players[seat].name, b->players[seat].name) &&
                  memcmp(a->keys[seat], b->keys[seat], KEY_SIZE) == 0;
    return is_same;
}

/* Packed again as of the stored time, an unchanged verdict from this engine has the very same summary. */
static enum replay_outcome compare_summary(struct stored_replay *replay, const struct summary *stored,
                                           struct sql_value body)
{
    struct buffer packed = {0};
    summary_pack(&packed, &replay->record, &replay->verdict, stored->time);
    struct summary fresh;
    bool is_same_game =
        summary_unpack(packed.data, packed.length, &fresh, &(struct error){0}) && names_same_game(stored, &fresh);
    bool agrees = stored->engine == ENGINE_REVISION
                      ? packed.length == body.length && memcmp(packed.data, body.bytes, body.length) == 0
                      : is_same_game && summaries_agree(stored, &fresh);
    buffer_free(&packed);
    replay->is_summary_sound = agrees || (is_same_game && stored->engine != ENGINE_REVISION);
    if (!is_same_game)
        return REPLAY_DAMAGED;
    return agrees ? REPLAY_AGREES : REPLAY_DIFFERS;
}

/* The host was trusted when its game was stored; whether it still is, is for each table to say. */
static bool judge(struct stored_replay *replay, const struct summary *stored, struct sql_value packed)
{
    if (!record_unpack(packed.bytes, packed.length, &replay->record, &replay->damage))
        return false;
    if (replay->skips_early_signatures)
        record_drop_early_signatures(&replay->record);
    struct trust trust = {0};
    trust_add(&trust, stored->host);
    verify_record(&replay->record, &trust, &replay->verdict);
    trust_free(&trust);
    if (memcmp(replay->verdict.digest, stored->digest, HASH_SIZE) != 0)
        return fail(&replay->damage, "it has another digest");
    if (replay->verdict.status == STATUS_UNAUTHENTIC)
        return fail(&replay->damage, "its signatures do not hold");
    if (replay->verdict.status == STATUS_INCOMPLETE)
        return fail(&replay->damage, "it is incomplete");
    return true;
}

/* A verdict has not changed just because a later engine reaches it. */
static bool facts_agree(struct stored_replay *replay)
{
    struct sql_value facts = replay->facts;
    if (!stored_verdict_read(&replay->stored, facts.bytes, facts.length, &(struct error){0}))
        return false;
    struct verdict backdated = replay->verdict;
    backdated.engine = replay->stored_engine;
    return replay->finding_count == (int64_t)backdated.finding_count &&
           stored_verdict_agrees(&replay->stored, &replay->record.header, &backdated);
}

/* Takes the checksums of the verdict, the leaf and the record, and gives the name of a row that differs, or NULL. */
static const char *find_mismatch(const struct stored_replay *replay, struct sql_value body, struct sql_value packed,
                                 struct sql_values row)
{
    int64_t of_facts = row_integer(&row);
    int64_t of_leaf = row_integer(&row);
    int64_t of_record = row_integer(&row);
    if (of_facts != checksum_of_facts(replay->leaf, replay->finding_count, replay->facts) ||
        of_leaf != checksum_of_leaf(replay->leaf, LEAF_VERDICT, body))
        return "verdict";
    return of_record == NO_CHECKSUM || of_record == checksum_of_record(replay->next_game - 1, packed) ? NULL : "record";
}

/* Takes the checksums. An erasure leaves its mark in all three rows, and pruning only in the record's. */
static enum replay_outcome check_remains(struct stored_replay *replay, const struct summary *stored,
                                         struct sql_value body, struct sql_value packed, struct sql_values row)
{
    bool is_erased = removal_of(packed) == STORE_ERASED;
    bool is_whole =
        is_erased == (stored->erased_seats != 0) && is_erased == (removal_of(replay->facts) == STORE_ERASED);
    if (is_whole && replay->has_checksums && !find_mismatch(replay, body, packed, row))
        return is_erased ? REPLAY_ERASED : REPLAY_PRUNED;
    error_set(&replay->damage, "what is left of game %s is not what was stored",
              hex_of(stored->digest, HASH_SIZE).text);
    return REPLAY_DAMAGED;
}

/* Takes the columns after `game`. */
static enum replay_outcome replay_row(struct stored_replay *replay, struct sql_values row)
{
    replay->leaf = row_integer(&row);
    struct sql_value body = row_value(&row);
    struct sql_value packed = row_value(&row);
    row_value(&row); /* the leaf again */
    replay->finding_count = row_integer(&row);
    replay->facts = row_value(&row);
    replay->is_summary_sound = true;
    struct summary stored;
    if (!summary_unpack(body.bytes, body.length, &stored, &replay->damage)) {
        error_prefix(&replay->damage, "the verdict of the game at leaf %lld is damaged",
                     (long long)replay->next_game - 1);
        return REPLAY_DAMAGED;
    }
    if (removal_of(packed) != STORE_OK)
        return check_remains(replay, &stored, body, packed, row);
    if (!judge(replay, &stored, packed)) {
        error_prefix(&replay->damage, "the record of game %s is damaged", hex_of(stored.digest, HASH_SIZE).text);
        return REPLAY_DAMAGED;
    }
    replay->stored_status = stored.status;
    replay->stored_engine = stored.engine;
    const char *mismatch = replay->has_checksums ? find_mismatch(replay, body, packed, row) : NULL;
    enum replay_outcome outcome = mismatch ? REPLAY_DAMAGED : compare_summary(replay, &stored, body);
    if (outcome == REPLAY_DAMAGED) {
        error_set(&replay->damage, "the %s of game %s is not the one that was stored", mismatch ? mismatch : "verdict",
                  hex_of(stored.digest, HASH_SIZE).text);
        return outcome;
    }
    replay->are_facts_same = facts_agree(replay);
    return replay->are_facts_same ? outcome : REPLAY_DIFFERS;
}

static void take_game(void *context, struct sql_values row)
{
    struct stored_replay *replay = context;
    replay->next_game = row_integer(&row) + 1;
    replay->are_facts_same = false;
    replay->outcome = replay_row(replay, row);
    replay->visit(replay->context, replay);
}

/* fsck also reads stores of schema version 1, where the columns of `verdicts` have the same order but other names. */
#define GAMES_WITH(checksums)                                                                                   \
    "SELECT game, verdict, body, packed, verdicts.*" checksums " FROM games_now LEFT JOIN records USING (game)" \
    " LEFT JOIN leaves ON leaf = verdict LEFT JOIN verdicts USING (leaf) WHERE game >= ?1 ORDER BY game LIMIT ?2"

bool replay_stored_games(struct sql *sql, struct stored_replay *replay, int64_t count)
{
    int64_t first = replay->next_game;
    sql_send(sql, replay->has_checksums ? GAMES_WITH(", leaves.checksum, records.checksum") : GAMES_WITH(""),
             SQL_VALUES(sql_integer(first), sql_integer(count)), take_game, replay);
    return sql_wait(sql) && replay->next_game > first;
}

void stored_replay_free(struct stored_replay *replay)
{
    record_free(&replay->record);
    verdict_free(&replay->verdict);
    stored_verdict_free(&replay->stored);
}
