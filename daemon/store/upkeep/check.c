#include "store/upkeep/check.h"

#include "base/hex.h"
#include "ledger/erasure.h"
#include "store/annex.h"
#include "store/damage.h"
#include "store/folder.h"
#include "store/removal/marker.h"
#include "store/signing.h"
#include "store/upkeep/raw_table.h"
#include "store/upkeep/replay.h"

enum { GAMES_PER_QUERY = 1000 };

void check_fault(struct check *check, const char *format, ...)
{
    struct buffer description = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&description, format, arguments);
    va_end(arguments);
    check->report->faults++;
    check->report->on_fault(buffer_text(&description));
    buffer_free(&description);
}

static void report_damage(void *check, struct sql_values row)
{
    check_fault(check, "the database file is damaged: %s", printable(row_text(&row)).text);
}

static void judge_game(void *context, const struct stored_replay *replay)
{
    struct check *check = context;
    check->report->games++;
    check->report->pruned += replay->outcome == REPLAY_PRUNED;
    check->report->erased += replay->outcome == REPLAY_ERASED;
    if (replay->outcome == REPLAY_DAMAGED)
        check_fault(check, "%s", replay->damage.text);
    else if (replay->outcome == REPLAY_DIFFERS && replay->stored_engine == ENGINE_REVISION)
        check_fault(check, "the verdict of game %s is not the one that its record gives",
                    hex_of(replay->verdict.digest, HASH_SIZE).text);
    else if (replay->outcome == REPLAY_DIFFERS && replay->stored_engine < ENGINE_REVISION)
        check->report->outdated++;
}

/* An upgrade that is under way has not given every verdict its checksum yet. */
static bool has_checksums(struct check *check)
{
    return check->ledger.version > 1 &&
           !sql_ask_integer(check->sql, "SELECT count(*) FROM conversion", SQL_NO_VALUES, 0);
}

static void check_games(struct check *check)
{
    struct stored_replay replay = {.visit = judge_game, .context = check, .has_checksums = has_checksums(check)};
    while (replay_stored_games(check->sql, &replay, GAMES_PER_QUERY))
        continue;
    stored_replay_free(&replay);
}

static bool parts_match_checksums(struct check *check, int64_t leaf, const struct raw_table *table)
{
    for (int part = 0; check->ledger.version > 1 && part < PART_COUNT; part++) {
        const struct buffer *bytes = &table->certified.parts[part];
        int64_t stored = sql_ask_integer(check->sql, "SELECT checksum FROM table_parts WHERE leaf = ?1 AND part = ?2",
                                         SQL_VALUES(sql_integer(leaf), sql_integer(part)), NO_CHECKSUM);
        if (stored != checksum_of_part(leaf, part, table->id, sql_buffer(bytes)))
            return false;
    }
    return true;
}

static bool has_lost_files(const struct raw_table *table)
{
    const struct buffer *contents = &table->certified.parts[PART_CONTENTS];
    return removal_of(sql_buffer(contents)) == STORE_ERASED;
}

static void check_table(struct check *check, int64_t leaf)
{
    struct raw_table table = {0};
    struct error error = {.text = "a part does not match its checksum"};
    if (raw_table_read(check->sql, leaf, &table) &&
        !((has_lost_files(&table) || certified_check(&table.certified, check->ledger.key, table.id, &error)) &&
          parts_match_checksums(check, leaf, &table)))
        check_fault(check, "table %s is damaged: %s", hex_of(table.id, HASH_SIZE).text, error.text);
    certified_free(&table.certified);
}

static void check_tables(struct check *check)
{
    for (int64_t leaf = raw_table_after(check->sql, -1); leaf >= 0; leaf = raw_table_after(check->sql, leaf))
        check_table(check, leaf);
}

static void check_leaf(void *check, struct sql_values row)
{
    struct leaf_row leaf = row_leaf(&row);
    if (!leaf_row_holds(&leaf))
        check_fault(check, "leaf %lld does not match its checksum", (long long)leaf.index);
}

static void report_stray(void *check, struct sql_values row)
{
    const char *table = row_text(&row);
    check_fault(check, "the table %s has a row for leaf %lld, which is no verdict", table,
                (long long)row_integer(&row));
}

static void check_for_strays(struct check *check)
{
    sql_send(check->sql,
             "SELECT 'records', game FROM records"
             " WHERE NOT EXISTS (SELECT 1 FROM leaves WHERE leaves.leaf = game AND kind = ?1)"
             " UNION ALL SELECT 'verdicts', leaf FROM verdicts"
             " WHERE NOT EXISTS (SELECT 1 FROM leaves WHERE leaves.leaf = verdicts.leaf AND kind = ?1)",
             SQL_VALUES(sql_integer(LEAF_VERDICT)), report_stray, check);
}

static void report_undeclared(void *check, struct sql_values row)
{
    check_fault(check, "leaf %lld is marked as erased, but no erasure lists it", (long long)row_integer(&row));
}

static void check_kept_leaf(void *check, struct sql_values row)
{
    struct leaf_row copy = row_leaf(&row);
    if (!leaf_row_holds(&copy))
        check_fault(check, "a table's copy of leaf %lld does not match its checksum", (long long)copy.index);
}

/* A kept leaf's checksum has its table where a leaf's has its kind. */
static void check_erasures(struct check *check)
{
    struct sql_value opening = sql_blob(STAND_IN_OPENING, strlen(STAND_IN_OPENING));
    sql_send(check->sql,
             "SELECT leaf FROM verdicts WHERE facts = ?1 UNION SELECT leaf FROM table_parts WHERE bytes = ?1"
             " UNION SELECT leaf FROM leaves WHERE substr(body, 1, length(?2)) = ?2 EXCEPT SELECT leaf FROM erased",
             SQL_VALUES(marker_of(STORE_ERASED), opening), report_undeclared, check);
    sql_send(check->sql, "SELECT leaf, table_leaf, body, checksum FROM kept_leaves", SQL_NO_VALUES, check_kept_leaf,
             check);
}

static void check_snapshot(struct check *check, const struct checkpoint *checkpoint)
{
    if (!ledger_row_read(check->sql, &check->ledger))
        return;
    /* A retired store is stale, and calling it sound would pass for a word on the database that took its place. */
    if (check->ledger.state == LEDGER_ARRIVING || check->ledger.state == LEDGER_RETIRED)
        ledger_require_live(check->sql, &check->ledger);
    verifier_write(&check->report->ledger.verifier_key, check->ledger.name, check->ledger.key);
    check->report->ledger.size = check->ledger.size;
    sql_find_damage(check->sql, report_damage, check);
    if (!sql_wait(check->sql) || check->report->faults)
        return;
    check_by_rebuilding(check, checkpoint);
    if (check->ledger.version > 1)
        sql_send(check->sql, "SELECT " LEAF_COLUMNS " FROM leaves ORDER BY leaf", SQL_NO_VALUES, check_leaf, check);
    check_for_strays(check);
    check_games(check);
    check_tables(check);
    if (check->ledger.version > 1) {
        check_erasures(check);
        require_sound_name(check->sql, check->ledger.name);
        annex_require_sound(check->sql);
    }
}

/* Damage that stops the check is a fault that it has found, and no failure to run. */
static bool conclude(struct check *check, enum store_status status, const struct error *error)
{
    if (status == STORE_DAMAGED)
        check_fault(check, "the database is damaged: %s", error->text);
    return status == STORE_OK || status == STORE_DAMAGED;
}

bool check_store(const struct store_options *options, const struct checkpoint *known, struct check_report *report,
                 struct error *error)
{
    struct check check = {.report = report};
    enum store_status status = folder_inspect_status(options, SQL_READ, &check.sql, &check.ledger, error);
    if (status != STORE_OK)
        return conclude(&check, status, error);
    /* Before the snapshot, since a running daemon goes on signing. */
    struct checkpoint checkpoint = known ? *known : checkpoint_recall(options->folder, &check.ledger);
    sql_begin(check.sql, SQL_READ);
    check_snapshot(&check, &checkpoint);
    status = sql_commit(check.sql, error);
    sql_close(check.sql);
    return conclude(&check, status, error);
}

bool store_check(const struct store_options *options, struct check_report *report, struct error *error)
{
    return check_store(options, NULL, report, error);
}
