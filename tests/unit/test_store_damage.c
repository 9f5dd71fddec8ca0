/* A seeded sweep changes one bit in each column of each table. Every look-up must then be right, or say "damaged". */
#include <stdlib.h>

#include "record/writer.h"
#include "store/folder.h"
#include "store/search/search.h"
#include "store/tables.h"
#include "store_support.h"

enum { GAMES = 20, CHANGES_PER_COLUMN = 12, ROWS_MAX = 512, COLUMNS_MAX = 12 };

static struct site site;
static struct sample samples[GAMES];
static uint8_t digests[GAMES][HASH_SIZE];
static const uint8_t table_id[HASH_SIZE] = {7};

/* It has a conflict within an event and one across two, a correction, rulings, results and a table. */
static void fill_store(void)
{
    site_make(&site);
    site_open(&site);
    struct store_write *write = store_write_new();
    for (int i = 0; i < GAMES; i++)
        samples[i] = (struct sample){.number = i + 1, .event = i % 4 ? "cup" : "league", .is_misjudged = i == 5};
    samples[2].id = "g2";
    samples[4].secret = 4;
    for (int i = 0; i < GAMES; i++) {
        memcpy(digests[i], sample_digest(&samples[i]), HASH_SIZE);
        sample_add(write, &samples[i]);
    }
    ck_assert_int_eq(site_commit(&site, write), STORE_OK);
    write = store_write_new();
    correction_add(write, &samples[5], STATUS_FLAGGED);
    ruling_add(write, &samples[6], "first");
    ruling_add(write, &samples[6], "second");
    result_add(write, "cup", "r1", 8);
    result_add(write, "cup", "r2", 16);
    struct certified certified = {0};
    for (int part = 0; part < PART_COUNT; part++)
        buffer_printf(&certified.parts[part], "part %d", part);
    store_write_table(write, &(struct table_entry){.time = instant_now(), .id = table_id, .event = "cup"}, &certified);
    certified_free(&certified);
    ck_assert_int_eq(site_commit(&site, write), STORE_OK);
}

static void describe_summary(struct buffer *out, const struct summary *summary)
{
    leaf_write_verdict(out, summary);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        buffer_printf(out, "%s %s", summary->players[seat].account, summary->players[seat].name);
        buffer_add(out, &summary->counts[seat], sizeof summary->counts[seat]);
        buffer_add(out, summary->keys[seat], KEY_SIZE);
    }
    buffer_add(out, summary->fingerprint, HASH_SIZE);
}

static enum store_status ask_game(int number, struct buffer *out)
{
    struct stored_game game = {0};
    enum store_status status = store_game(site.reader, digests[number], &game, &site.error);
    if (status == STORE_OK) {
        struct json_writer json = json_begin(out);
        json_open_object(&json, NULL);
        json_put_stored_verdict_members(&json, &game.latest, NULL);
        json_close_object(&json);
        json_finish(&json);
        describe_summary(out, game.summary);
        buffer_add_text(out, instant_format(game.received).text);
        buffer_add(out, game.conflicts.items, game.conflicts.count * HASH_SIZE);
        for (size_t i = 0; i < game.ruling_count; i++)
            leaf_write_ruling(out, &game.rulings[i]);
    }
    stored_game_free(&game);
    return status;
}

static enum store_status ask_record(int number, struct buffer *out)
{
    struct record record = {0};
    enum store_status status = store_record(site.reader, digests[number], &record, &site.error);
    if (status == STORE_OK)
        record_write_line(out, &record);
    record_free(&record);
    return status;
}

static enum store_status ask_receipt(int number, struct buffer *out)
{
    return store_receipt(site.reader, digests[number], out, &site.error);
}

static enum store_status ask_evidence(int number, struct buffer *out)
{
    struct evidence evidence = {0};
    enum store_status status =
        store_evidence(site.reader, number ? "cup" : "league", INT64_MAX, &evidence, &site.error);
    for (size_t i = 0; i < evidence.game_count; i++)
        describe_summary(out, &evidence.games[i].summary);
    for (size_t i = 0; i < evidence.ruling_count; i++)
        leaf_write_ruling(out, &evidence.rulings[i].ruling);
    /* Results come in the order of their ids in the index, which a table does not depend on. */
    for (uint64_t leaf = 0; leaf < 2 * GAMES; leaf++)
        for (size_t i = 0; i < evidence.result_count; i++)
            if (evidence.results[i].index == leaf)
                leaf_write_result(out, &evidence.results[i].result);
    evidence_free(&evidence);
    return status;
}

static enum store_status ask_part(int part, struct buffer *out)
{
    return store_table_part(site.reader, table_id, part, out, NULL, &site.error);
}

static void describe_table(void *out, const struct table_entry *table)
{
    leaf_write_table(out, table);
}

static enum store_status ask_tables(int number, struct buffer *out)
{
    return store_tables(site.reader, number ? "cup" : NULL, describe_table, out, &site.error);
}

static void describe_event(void *out, const struct found_event *event)
{
    buffer_printf(out, "%s %lld %lld %lld %lld %lld", event->name, (long long)event->games, (long long)event->flagged,
                  (long long)event->results, (long long)event->first.seconds, (long long)event->last.seconds);
}

static enum store_status ask_events(int number, struct buffer *out)
{
    (void)number;
    return store_events(site.reader, describe_event, out, &site.error);
}

static void describe_found(void *out, const struct found_game *game)
{
    buffer_printf(out, "%s %s %s %d %lld %d %d %s", game->id, game->accounts[0], game->names[1], game->status,
                  (long long)game->finding_count, game->in_conflict, game->ruling != NULL,
                  instant_format(game->received).text);
}

static enum store_status ask_search(int number, struct buffer *out)
{
    int64_t next;
    struct game_search search = {.event = number ? "cup" : "league", .limit = GAMES};
    return store_search(site.reader, &search, describe_found, out, &next, &site.error);
}

/* Nothing leads to a row whose own way in was changed. It is then not found, and only fsck can tell. */
static const struct question {
    enum store_status (*ask)(int number, struct buffer *out);
    int count;
    const char *way_in;
} questions[] = {
    {.ask = ask_game, .count = GAMES, .way_in = "games"},
    {.ask = ask_record, .count = GAMES, .way_in = "games"},
    {.ask = ask_receipt, .count = GAMES, .way_in = "games"},
    {.ask = ask_part, .count = PART_COUNT, .way_in = "certified"},
    {.ask = ask_search, .count = 2, .way_in = "index_keys"},
    {.ask = ask_evidence, .count = 2},
    {.ask = ask_tables, .count = 2},
    {.ask = ask_events, .count = 1},
};

static struct buffer right_answers[COUNT_OF(questions)][GAMES];

static bool are_equal(const struct buffer *a, const struct buffer *b)
{
    return a->length == b->length && memcmp(buffer_text(a), buffer_text(b), a->length) == 0;
}

static int count_refusals(const char *table, size_t column)
{
    int refusals = 0;
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        for (int number = 0; number < questions[i].count; number++) {
            struct buffer answer = {0};
            enum store_status status = questions[i].ask(number, &answer);
            bool is_right = status == STORE_OK && are_equal(&answer, &right_answers[i][number]);
            bool is_absent = status == STORE_NOT_FOUND ||
                             (questions[i].ask == ask_search && answer.length < right_answers[i][number].length);
            bool may_be_absent = questions[i].way_in && strcmp(questions[i].way_in, table) == 0;
            if (!is_right && status != STORE_DAMAGED && !(is_absent && may_be_absent))
                ck_abort_msg("%s, column %zu: question %zu, %d has status %d: %s", table, column, i, number, status,
                             site.error.text);
            refusals += status == STORE_DAMAGED;
            buffer_free(&answer);
        }
    }
    return refusals;
}

struct kept_rows {
    struct sql_value values[ROWS_MAX][COLUMNS_MAX];
    size_t count;
};

static void keep_row(void *context, struct sql_values row)
{
    struct kept_rows *rows = context;
    ck_assert(rows->count < ROWS_MAX && row.count <= COLUMNS_MAX);
    for (size_t i = 0; i < row.count; i++) {
        struct sql_value *value = &rows->values[rows->count][i];
        *value = row.items[i];
        value->bytes = value->type == SQL_INTEGER ? NULL : copy_bytes(value->bytes, value->length);
    }
    rows->count++;
}

/* False if the database refuses the change, as when another row has that key. */
static bool replace_row(struct sql *sql, const struct schema_table *table, const struct sql_value *before,
                        const struct sql_value *after)
{
    sql_begin(sql, SQL_WRITE);
    sql_send(sql, table->remove, (struct sql_values){.items = before, .count = table->column_count}, NULL, NULL);
    sql_send(sql, table->insert, (struct sql_values){.items = after, .count = table->column_count}, NULL, NULL);
    return sql_commit(sql, &site.error) == STORE_OK;
}

static int try_a_change(struct sql *sql, const struct schema_table *table, const struct sql_value *row, size_t column,
                        unsigned *seed)
{
    struct sql_value changed[COLUMNS_MAX];
    memcpy(changed, row, sizeof changed);
    struct sql_value *value = &changed[column];
    char *bytes = value->length ? copy_bytes(value->bytes, value->length) : NULL;
    value->bytes = bytes;
    if (bytes)
        bytes[(size_t)rand_r(seed) % value->length] ^= (char)(1 << rand_r(seed) % 5);
    else
        value->integer ^= INT64_C(1) << rand_r(seed) % (rand_r(seed) % 2 ? 6 : 40);
    int refusals = 0;
    if (replace_row(sql, table, row, changed)) {
        refusals = count_refusals(table->name, column);
        ck_assert(replace_row(sql, table, changed, row));
    }
    free(bytes);
    return refusals;
}

static void sweep_table(struct sql *sql, const struct schema_table *table, unsigned *seed)
{
    struct kept_rows *rows = allocate(1, sizeof *rows);
    sql_begin(sql, SQL_READ);
    sql_send(sql, table->select, SQL_NO_VALUES, keep_row, rows);
    ck_assert_int_eq(sql_commit(sql, &site.error), STORE_OK);
    /* On PostgreSQL each refusal costs a new connection. */
    int changes = getenv("JINHUA_TEST_DATABASE") ? 2 : CHANGES_PER_COLUMN;
    int refusals = 0;
    for (size_t column = 0; rows->count && column < table->column_count; column++)
        for (int i = 0; i < changes; i++)
            refusals += try_a_change(sql, table, rows->values[(size_t)rand_r(seed) % rows->count], column, seed);
    ck_assert_msg(refusals || table->is_derived || !rows->count, "no change to %s was noticed", table->name);
    for (size_t row = 0; row < rows->count; row++)
        for (size_t column = 0; column < table->column_count; column++)
            free((void *)rows->values[row][column].bytes);
    free(rows);
}

START_TEST(a_changed_bit_gives_the_right_answer_or_none)
{
    fill_store();
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        for (int number = 0; number < questions[i].count; number++)
            ck_assert_msg(questions[i].ask(number, &right_answers[i][number]) == STORE_OK, "%s", site.error.text);
    unsigned seed = getenv("SEED") ? (unsigned)strtoul(getenv("SEED"), NULL, 10) : 1;
    struct sql *sql = folder_connect(&site.options, SQL_WRITE, &site.error);
    for (const struct schema_table *table = schema_tables(SCHEMA_VERSION); table->name; table++)
        sweep_table(sql, table, &seed);
    sql_close(sql);
    ck_assert_int_eq(count_refusals("", 0), 0);
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        for (int number = 0; number < GAMES; number++)
            buffer_free(&right_answers[i][number]);
    site_remove(&site);
}
END_TEST

static const char *const repairable[] = {
    "UPDATE records SET packed = substr(packed, 1, 50) WHERE game = 1",
    "DELETE FROM records WHERE game = 1",
    "UPDATE verdicts SET findings = 9 WHERE leaf = 1",
    "DELETE FROM verdicts WHERE leaf = 1",
    "UPDATE leaves SET body = substr(body, 1, 190) WHERE leaf = 1",
    "UPDATE leaves SET kind = 2 WHERE leaf = 1",
};

START_TEST(uploading_the_game_again_repairs_it)
{
    site_make(&site);
    site_open(&site);
    site_fill(&site, 1, 3);
    site_sql(&site, repairable[_i]);
    ck_assert_str_ne(site_faults(&site), "");
    site_fill(&site, 1, 3);
    ck_assert_str_eq(site_faults(&site), "");
    ck_assert_uint_eq(site_head(&site).size, 3);
    site_remove(&site);
}
END_TEST

static const char *const beyond_repair[] = {
    "UPDATE leaves SET body = substr(body, 1, 30) WHERE leaf = 1",
    "UPDATE games SET digest = substr(digest, 2) WHERE game = 1",
    "UPDATE games SET received = 1 WHERE game = 1",
};

START_TEST(other_damage_fails_only_the_write_that_meets_it)
{
    site_make(&site);
    site_open(&site);
    site_fill(&site, 1, 3);
    site_sql(&site, beyond_repair[_i]);
    struct store_write *writes[] = {store_write_new(), store_write_new()};
    sample_add(writes[0], &(struct sample){.number = 2});
    sample_add(writes[1], &(struct sample){.number = 4});
    store_commit(site.store, writes, COUNT_OF(writes));
    ck_assert_int_eq(store_write_status(writes[0], &site.error), STORE_DAMAGED);
    ck_assert_int_eq(store_write_status(writes[1], &site.error), STORE_OK);
    ck_assert_uint_eq(store_write_item(writes[1], 0)->leaf, 3);
    ck_assert_uint_eq(site_head(&site).size, 4);
    store_write_free(writes[0]);
    store_write_free(writes[1]);
    site_remove(&site);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_changed_bit_gives_the_right_answer_or_none);
    tcase_add_loop_test(tests, uploading_the_game_again_repairs_it, 0, COUNT_OF(repairable));
    tcase_add_loop_test(tests, other_damage_fails_only_the_write_that_meets_it, 0, COUNT_OF(beyond_repair));
}
