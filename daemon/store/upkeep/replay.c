#include "store/upkeep/replay.h"

#include "base/hex.h"
#include "ledger/summary.h"
#include "record/pack.h"

/* Packed again as of the stored time, an unchanged verdict from this engine has the very same summary. */
static bool summary_agrees(const struct stored_replay *replay, const struct summary *stored, struct sql_value body)
{
    struct buffer packed = {0};
    summary_pack(&packed, &replay->record, &replay->verdict, stored->time);
    struct summary fresh;
    bool agrees =
        stored->engine == ENGINE_REVISION
            ? packed.length == body.length && memcmp(packed.data, body.bytes, body.length) == 0
            : summary_unpack(packed.data, packed.length, &fresh, &(struct error){0}) && summaries_agree(stored, &fresh);
    buffer_free(&packed);
    return agrees;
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

/* Takes a row of `verdicts`. A verdict has not changed just because a later engine reaches it. */
static bool facts_agree(struct stored_replay *replay, struct sql_values row)
{
    replay->leaf = row_integer(&row);
    int64_t finding_count = row_integer(&row);
    struct sql_value facts = row_value(&row);
    if (!stored_verdict_read(&replay->stored, facts.bytes, facts.length, &(struct error){0}))
        return false;
    struct verdict backdated = replay->verdict;
    backdated.engine = replay->stored_engine;
    return finding_count == (int64_t)backdated.finding_count &&
           stored_verdict_agrees(&replay->stored, &replay->record.header, &backdated);
}

/* Takes the columns `body` and `packed`, and then those of `verdicts`. */
static enum replay_outcome replay_row(struct stored_replay *replay, struct sql_values row)
{
    struct sql_value body = row_value(&row);
    struct summary stored;
    if (!summary_unpack(body.bytes, body.length, &stored, &replay->damage)) {
        error_prefix(&replay->damage, "the verdict of the game at leaf %lld is damaged",
                     (long long)replay->next_game - 1);
        return REPLAY_DAMAGED;
    }
    if (!judge(replay, &stored, row_value(&row))) {
        error_prefix(&replay->damage, "the record of game %s is damaged", hex_of(stored.digest, HASH_SIZE).text);
        return REPLAY_DAMAGED;
    }
    replay->stored_status = stored.status;
    replay->stored_engine = stored.engine;
    if (!facts_agree(replay, row))
        return REPLAY_DIFFERS;
    return summary_agrees(replay, &stored, body) ? REPLAY_AGREES : REPLAY_DIFFERS;
}

static void take_game(void *context, struct sql_values row)
{
    struct stored_replay *replay = context;
    replay->next_game = row_integer(&row) + 1;
    replay->outcome = replay_row(replay, row);
    replay->visit(replay->context, replay);
}

/* fsck also reads stores of schema version 1, where the columns of `verdicts` have the same order but other names. */
bool replay_stored_games(struct sql *sql, struct stored_replay *replay, int64_t count)
{
    int64_t first = replay->next_game;
    sql_send(
        sql,
        "SELECT game, body, packed, verdicts.* FROM games_now LEFT JOIN records USING (game)"
        " LEFT JOIN leaves ON leaf = verdict LEFT JOIN verdicts USING (leaf) WHERE game >= ?1 ORDER BY game LIMIT ?2",
        SQL_VALUES(sql_integer(first), sql_integer(count)), take_game, replay);
    return sql_wait(sql) && replay->next_game > first;
}

void stored_replay_free(struct stored_replay *replay)
{
    record_free(&replay->record);
    verdict_free(&replay->verdict);
    stored_verdict_free(&replay->stored);
}
