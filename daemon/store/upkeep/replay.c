#include "store/upkeep/replay.h"

#include "base/hex.h"
#include "ledger/summary.h"
#include "record/pack.h"
#include "render/verdict.h"
#include "json/value.h"

/* A later release may reword a message or add a member without changing any verdict. */
static bool states_same_facts(const struct json_value *stored, const struct json_value *fresh)
{
    if (!fresh)
        return stored->type == JSON_NULL;
    if (stored->type != fresh->type || stored->truth != fresh->truth ||
        (stored->type == JSON_ARRAY && stored->count != fresh->count))
        return false;
    if (stored->type == JSON_TEXT || stored->type == JSON_NUMBER)
        return strcmp(stored->text, fresh->text) == 0;
    for (size_t i = 0; i < stored->count; i++) {
        const struct json_value *item = &stored->items[i];
        bool is_member = stored->type == JSON_OBJECT;
        if (is_member && strcmp(item->name, "message") == 0)
            continue;
        if (!states_same_facts(item, is_member ? json_member(fresh, item->name) : &fresh->items[i]))
            return false;
    }
    return true;
}

static bool json_agrees(struct sql_value stored, const struct buffer *fresh)
{
    if (stored.length == fresh->length && memcmp(stored.bytes, fresh->data, fresh->length) == 0)
        return true;
    struct error ignored = {0};
    struct json_value *before = json_parse(stored.bytes, stored.length, &ignored);
    struct json_value *now = json_parse(fresh->data, fresh->length, &ignored);
    bool agrees = before && now && json_member(before, "status") && states_same_facts(before, now);
    json_free(before);
    json_free(now);
    return agrees;
}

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
    buffer_clear(&replay->json);
    struct json_writer json = json_begin(&replay->json);
    json_put_verdict(&json, NULL, &replay->record, &replay->verdict, NULL);
    json_finish(&json);
    return true;
}

/* Takes the columns `body`, `packed`, `findings` and `json`. */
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
    row_integer(&row);
    replay->stored_status = stored.status;
    replay->stored_engine = stored.engine;
    bool agrees = summary_agrees(replay, &stored, body) &&
                  row_integer(&row) == (int64_t)replay->verdict.finding_count &&
                  json_agrees(row_value(&row), &replay->json);
    return agrees ? REPLAY_AGREES : REPLAY_DIFFERS;
}

static void take_game(void *context, struct sql_values row)
{
    struct stored_replay *replay = context;
    replay->next_game = row_integer(&row) + 1;
    replay->outcome = replay_row(replay, row);
    replay->visit(replay->context, replay);
}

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
    buffer_free(&replay->json);
}
