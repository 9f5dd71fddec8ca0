/* Each batch is read, then judged and written out with no transaction open, and then removed in a short one. */
#include "store/removal/prune.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "record/pack.h"
#include "record/records_file.h"
#include "record/writer.h"
#include "store/folder.h"
#include "store/removal/marker.h"
#include "store/removal/sparing.h"
#include "store/stored_verdict.h"

enum { GAMES_PER_BATCH = 200, LINES_BYTES_MAX = 16 << 20 };

struct old_game {
    struct game_row row;
    char event[TEXT_MAX + 1];
    bool is_held;
};

struct run {
    struct sql *sql;
    struct pruning *pruning;
    struct error *error;
    struct sparing sparing;
    int64_t next_game;
    int64_t end; /* the ledger's size at the start; a later game may be in no standings that were looked at */
    bool has_more;

    struct old_game old[GAMES_PER_BATCH];
    size_t old_count;
    const struct old_game *current;
    struct leaf_set doomed;
    struct record record;
    struct buffer lines;
};

static void skip_damaged(struct run *run, int64_t game)
{
    char description[80];
    snprintf(description, sizeof description, "the game at leaf %lld is damaged", (long long)game);
    run->pruning->damaged++;
    run->pruning->on_damage(description);
}

static void take_game(void *context, struct sql_values row)
{
    struct run *run = context;
    struct old_game *game = &run->old[run->old_count];
    if (!take_game_row(run->sql, &row, &game->row))
        return;
    bool is_new = instant_compare(instant_from_milliseconds(game->row.received), run->pruning->before) >= 0;
    run->next_game = game->row.game + 1;
    run->has_more = !(is_new && run->pruning->spares_new_arrivals);
    struct leaf_row leaf = row_leaf(&row);
    struct summary summary;
    if (!leaf_row_holds(&leaf) || !summary_unpack(leaf.body.bytes, leaf.body.length, &summary, &(struct error){0})) {
        skip_damaged(run, game->row.game);
    } else if (run->has_more && instant_compare(summary.label.started_at, run->pruning->before) < 0) {
        snprintf(game->event, sizeof game->event, "%s", summary.label.event);
        game->is_held = is_held_by_itself(&game->row, &summary);
        run->old_count++;
    }
}

/* Both databases know a value's length without reading it. */
static bool find_old_games(struct run *run)
{
    run->old_count = 0;
    run->has_more = false;
    sql_begin(run->sql, SQL_READ);
    sql_send(run->sql,
             "SELECT " GAME_COLUMNS ", " LEAF_COLUMNS " FROM games_now JOIN records USING (game)"
             " LEFT JOIN leaves ON leaf = verdict WHERE game >= ?1 AND game < ?2 AND length(packed) > ?3"
             " ORDER BY game LIMIT ?4",
             SQL_VALUES(sql_integer(run->next_game), sql_integer(run->end),
                        sql_integer((int64_t)marker_of(STORE_PRUNED).length), sql_integer(GAMES_PER_BATCH)),
             take_game, run);
    return sql_commit(run->sql, run->error) == STORE_OK;
}

static bool learn_what_to_spare(struct run *run)
{
    for (size_t i = 0; !run->pruning->takes_held && i < run->old_count; i++)
        if (!sparing_learn_event(&run->sparing, run->sql, run->old[i].event, run->error))
            return false;
    return run->pruning->takes_certified || sparing_learn_tables(&run->sparing, run->sql, run->error);
}

static bool copy_out(struct run *run, struct sql_value packed, int64_t checksum)
{
    if (!record_holds(&run->current->row, packed, checksum) ||
        !record_unpack(packed.bytes, packed.length, &run->record, &(struct error){0}))
        return false;
    record_write_line(&run->lines, &run->record);
    return true;
}

/* Only the record can mend a damaged verdict, or bring one that is still version 1's JSON up to date. */
static void take_moves(void *context, struct sql_values row)
{
    struct run *run = context;
    const struct game_row *game = &run->current->row;
    struct facts_row verdict = row_facts(&row);
    bool is_sound = facts_row_holds(&verdict, game->verdict);
    struct sql_value packed = row_value(&row);
    if (removal_of(packed) != STORE_OK)
        return;
    if (is_version_1_verdict(verdict.facts.bytes, verdict.facts.length)) {
        run->pruning->outdated++;
        return;
    }
    if (is_sound && run->pruning->to)
        is_sound = copy_out(run, packed, row_integer(&row));
    if (is_sound)
        leaf_set_add(&run->doomed, (uint64_t)game->game);
    else
        skip_damaged(run, game->game);
}

static void consider(struct run *run, const struct old_game *game)
{
    struct pruning *pruning = run->pruning;
    run->current = game;
    if (leaf_set_has(&run->sparing.certified, (uint64_t)game->row.game))
        pruning->certified++;
    else if (!pruning->takes_held && (game->is_held || leaf_set_has(&run->sparing.held, (uint64_t)game->row.verdict)))
        pruning->held++;
    else
        sql_send(run->sql,
                 "SELECT " FACTS_COLUMNS ", " RECORD_COLUMNS " FROM records LEFT JOIN verdicts ON leaf = ?2"
                 " WHERE game = ?1",
                 SQL_VALUES(sql_integer(game->row.game), sql_integer(game->row.verdict)), take_moves, run);
    sql_wait(run->sql);
}

/* A file must fit into one upload, so the games that would make it too long are left for the next batch. */
static bool choose_games(struct run *run)
{
    run->doomed.count = 0;
    buffer_clear(&run->lines);
    sql_begin(run->sql, SQL_READ);
    size_t done = 0;
    while (done < run->old_count && run->lines.length < LINES_BYTES_MAX)
        consider(run, &run->old[done++]);
    if (done < run->old_count) {
        run->next_game = run->old[done].row.game;
        run->has_more = true;
    }
    return sql_commit(run->sql, run->error) == STORE_OK;
}

static bool remove_moves(struct run *run)
{
    if (!run->doomed.count)
        return true;
    if (run->pruning->to && !records_file_save(run->pruning->to, &run->lines, run->error))
        return false;
    struct ledger_row ledger;
    sql_begin(run->sql, SQL_WRITE);
    if (ledger_row_read(run->sql, &ledger))
        ledger_require_live(run->sql, &ledger);
    for (size_t i = 0; i < run->doomed.count; i++)
        remove_record(run->sql, (int64_t)run->doomed.items[i], STORE_PRUNED);
    if (sql_commit(run->sql, run->error) != STORE_OK)
        return false;
    run->pruning->pruned += run->doomed.count;
    return true;
}

static bool require_current(struct sql *sql, const struct ledger_row *ledger, struct error *error)
{
    sql_begin(sql, SQL_READ);
    if (ledger_require_live(sql, ledger) &&
        (ledger->version < SCHEMA_VERSION || sql_ask_integer(sql, "SELECT count(*) FROM conversion", SQL_NO_VALUES, 0)))
        sql_fail(sql, STORE_UNAVAILABLE, "the store is from an earlier release; start the daemon once to upgrade it");
    return sql_commit(sql, error) == STORE_OK;
}

static bool prune_batches(struct run *run)
{
    const atomic_bool *should_stop = run->pruning->should_stop;
    do {
        if (!find_old_games(run) || !learn_what_to_spare(run) || !choose_games(run) || !remove_moves(run))
            return false;
    } while (run->has_more && !(should_stop && *should_stop));
    return true;
}

bool store_prune(const struct store_options *options, struct pruning *pruning, struct error *error)
{
    struct ledger_row ledger;
    struct sql *sql = folder_inspect(options, SQL_WRITE, &ledger, error);
    if (!sql)
        return false;
    struct run *run = allocate(1, sizeof *run);
    run->sql = sql;
    run->pruning = pruning;
    run->error = error;
    run->end = (int64_t)ledger.size;
    bool is_done =
        require_current(sql, &ledger, error) && (!pruning->to || folder_make(pruning->to, error)) && prune_batches(run);
    sparing_free(&run->sparing);
    leaf_set_free(&run->doomed);
    record_free(&run->record);
    buffer_free(&run->lines);
    free(run);
    sql_close(sql);
    return is_done;
}
