/* fsck finds a change to any table. */
#include "store_support.h"

static struct site site;

static const struct {
    const char *statement, *fault;
} changes[] = {
    {"UPDATE leaves SET body = (SELECT body FROM leaves WHERE leaf = 1) WHERE leaf = 2", "leaf 2 is damaged"},
    {"UPDATE leaves SET body = substr(body, 1, 30) WHERE leaf = 2", "leaf 2 is damaged"},
    {"UPDATE leaves SET body = (SELECT body FROM leaves WHERE leaf = 21) WHERE leaf = 22", "leaf 22 is damaged"},
    {"UPDATE leaves SET kind = 9 WHERE leaf = 3", "leaf 3 is damaged"},
    {"DELETE FROM leaves WHERE leaf = 4", "leaves 4 to 4 are missing"},
    {"DELETE FROM leaves WHERE leaf = 23", "shorter than the checkpoint"},
    {"UPDATE records SET packed = (SELECT packed FROM records WHERE game = 1) WHERE game = 2", "another digest"},
    {"UPDATE records SET packed = substr(packed, 1, 50) WHERE game = 2", "the record of game"},
    {"DELETE FROM records WHERE game = 2", "has no record"},
    {"INSERT INTO records SELECT 99, packed, checksum FROM records WHERE game = 1", "records has a row for leaf 99"},
    {"UPDATE verdicts SET facts = (SELECT facts FROM verdicts WHERE leaf = 1) WHERE leaf = 2", "the verdict of game"},
    {"UPDATE verdicts SET findings = 0 WHERE leaf = 2", "the verdict of game"},
    {"DELETE FROM verdicts WHERE leaf = 2", "the verdict of game"},
    {"UPDATE tiles SET hashes = (SELECT digest FROM games WHERE game = 1) WHERE tile > 9", "tiles should not have"},
    {"UPDATE games SET digest = substr(digest, 2) WHERE game = 2", "games lacks the row (2,"},
    {"DELETE FROM games WHERE game = 2", "games lacks the row (2,"},
    {"INSERT INTO corrections VALUES (1, 2)", "corrections should not have the row (1, 2)"},
    {"DELETE FROM rulings WHERE leaf = 22", "rulings lacks the row (0, 22)"},
    {"UPDATE results SET event = 'other'", "results should not have the row (\"other\", \"r1\", 23)"},
    {"UPDATE conflict_keys SET game = 5 WHERE game = 2", "conflict_keys lacks"},
    {"DELETE FROM conflicts", "conflicts lacks"},
    {"DELETE FROM index_keys WHERE game = 7 AND key < 99", "index_keys lacks"},
    {"UPDATE ledger SET name = 'jinhua/0'", "the ledger's name"},
    {"UPDATE leaves SET checksum = 0 WHERE leaf = 22", "leaf 22 does not match"},
    {"UPDATE events SET games = games + 1", "events should not have"},
};

START_TEST(a_changed_row_is_found)
{
    site_make(&site);
    site_open(&site);
    site_fill(&site, 1, 20);
    site_put(&site, &(struct sample){21, .id = "g1"});
    struct store_write *write = store_write_new();
    ruling_add(write, &(struct sample){1}, "first");
    ruling_add(write, &(struct sample){1}, "second");
    result_add(write, "cup", "r1", 8);
    ck_assert_int_eq(site_commit(&site, write), STORE_OK);
    site_close(&site);
    ck_assert_str_eq(site_faults(&site), "");
    site_sql(&site, changes[_i].statement);
    const char *faults = site_faults(&site);
    assert_contains(faults, changes[_i].fault);
    site_remove(&site);
}
END_TEST

static void check_damage(const char *description)
{
    assert_contains(description, "the record of game");
}

START_TEST(reverify_gives_no_verdict_on_a_damaged_record)
{
    site_make(&site);
    site_open(&site);
    site_fill(&site, 1, 3);
    site_close(&site);
    site_sql(&site, "UPDATE records SET packed = (SELECT packed FROM records WHERE game = 1) WHERE game = 2");
    struct reverify_report report = {.on_damage = check_damage};
    ck_assert(store_reverify(&site.options, &report, &site.error));
    ck_assert(report.games == 3 && report.damaged == 1 && report.changed == 0);
    site_remove(&site);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_changed_row_is_found, 0, COUNT_OF(changes));
    tcase_add_test(tests, reverify_gives_no_verdict_on_a_damaged_record);
}
