#include "store/upgrade/conversion.h"

#include "store/damage.h"
#include "store/facts.h"
#include "store/schema.h"
#include "store/upkeep/replay.h"

enum { GAMES_PER_BATCH = 256, BYTES_PER_BATCH = 4 << 20, NO_GAME = -1 };

struct converted {
    int64_t leaf, checksum;
    size_t length;
    bool is_summary_sound;
};

struct batch {
    struct converted verdicts[GAMES_PER_BATCH];
    size_t count;
    struct buffer facts; /* of each verdict in turn */
    int64_t first_game, next_game;
};

/* Only an earlier engine can have reached another verdict; or none can be reached, and the stored one has to stand. */
static bool are_facts_sound(const struct stored_replay *replay)
{
    return replay->are_facts_same || replay->outcome == REPLAY_DAMAGED || replay->stored_engine != ENGINE_REVISION;
}

/* The games that come after the batch is full are left for the next one. */
static void note_game(void *context, const struct stored_replay *replay)
{
    struct batch *batch = context;
    size_t start = batch->facts.length;
    if (start >= BYTES_PER_BATCH)
        return;
    batch->next_game = replay->next_game;
    if (replay->outcome == REPLAY_AGREES) {
        struct verdict as_reached = replay->verdict;
        as_reached.engine = replay->stored_engine;
        facts_pack(&batch->facts, &replay->record.header, &as_reached);
    } else {
        buffer_add(&batch->facts, replay->facts.bytes, replay->facts.length);
    }
    struct sql_value facts = sql_blob(buffer_text(&batch->facts) + start, batch->facts.length - start);
    batch->verdicts[batch->count++] = (struct converted){
        .leaf = replay->leaf,
        .checksum =
            are_facts_sound(replay) ? checksum_of_facts(replay->leaf, replay->finding_count, facts) : NO_CHECKSUM,
        .length = facts.length,
        .is_summary_sound = replay->is_summary_sound,
    };
}

/* A leaf's hash does not cover the whole summary, so one that its record belies loses its checksum. */
static void write_verdict(struct sql *sql, const struct converted *verdict, const char *facts)
{
    struct sql_value leaf = sql_integer(verdict->leaf);
    sql_send(sql, "UPDATE verdicts SET facts = ?2, checksum = ?3 WHERE leaf = ?1",
             SQL_VALUES(leaf, sql_blob(facts, verdict->length), sql_integer(verdict->checksum)), NULL, NULL);
    if (!verdict->is_summary_sound)
        sql_send(sql, "UPDATE leaves SET checksum = ?2 WHERE leaf = ?1", SQL_VALUES(leaf, sql_integer(NO_CHECKSUM)),
                 NULL, NULL);
}

static void write_verdicts(struct sql *sql, const struct batch *batch, bool is_last)
{
    const char *facts = batch->facts.data;
    for (size_t i = 0; i < batch->count; facts += batch->verdicts[i++].length)
        write_verdict(sql, &batch->verdicts[i], facts);
    if (is_last)
        sql_send(sql, "DELETE FROM conversion", SQL_NO_VALUES, NULL, NULL);
    else
        sql_send(sql, "UPDATE conversion SET game = ?1", SQL_VALUES(sql_integer(batch->next_game)), NULL, NULL);
}

static int64_t next_to_convert(struct sql *sql)
{
    return sql_ask_integer(sql, "SELECT game FROM conversion", SQL_NO_VALUES, NO_GAME);
}

/* Another daemon may have been quicker, and may have erased a player since. Its rows must then stay as they are. */
static bool write_batch(struct sql *sql, const struct batch *batch, bool is_last, struct error *error)
{
    struct ledger_row ledger;
    sql_begin(sql, SQL_WRITE);
    /* This fails the transaction if a newer daemon has upgraded the store meanwhile. */
    ledger_row_read(sql, &ledger);
    if (next_to_convert(sql) == batch->first_game)
        write_verdicts(sql, batch, is_last);
    return sql_commit(sql, error) == STORE_OK;
}

/* The replays happen outside the write lock. */
static bool convert_batch(struct sql *sql, bool *is_done, struct error *error)
{
    struct batch batch = {0};
    struct stored_replay replay = {.visit = note_game, .context = &batch, .skips_early_signatures = true};
    sql_begin(sql, SQL_READ);
    batch.first_game = replay.next_game = next_to_convert(sql);
    bool is_under_way = replay.next_game != NO_GAME;
    *is_done = true;
    if (is_under_way)
        *is_done = !replay_stored_games(sql, &replay, GAMES_PER_BATCH);
    bool is_sound = sql_commit(sql, error) == STORE_OK;
    if (is_sound && is_under_way)
        is_sound = write_batch(sql, &batch, *is_done, error);
    stored_replay_free(&replay);
    buffer_free(&batch.facts);
    return is_sound;
}

bool convert_verdicts(struct sql *sql, struct error *error)
{
    for (bool is_done = false; !is_done;)
        if (!convert_batch(sql, &is_done, error))
            return false;
    return true;
}
