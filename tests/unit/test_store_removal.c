/* Erasing and pruning, when other work comes between a read and the write that rests on it. */
#include "store/folder.h"
#include "store/removal/erase.h"
#include "store/removal/prune.h"
#include "store/sql/driver.h"
#include "store/upgrade/conversion.h"
#include "store_support.h"

static struct site site;
static const struct sample game = {.number = 1, .accounts = {"leaver", "b"}};

static enum store_status erase(const char *account)
{
    struct erasing erasing = {.account = account, .reason = "asked", .is_confirmed = true};
    enum store_status status = store_erase(site.reader, &erasing, &site.error);
    erasing_free(&erasing);
    return status;
}

static void open_with_game(void)
{
    site_make(&site);
    site_open(&site);
    site_put(&site, &game);
}

static void assert_erased_and_close(void)
{
    struct stored_game stored = {0};
    ck_assert_int_eq(store_game(site.reader, sample_digest(&game), &stored, &site.error), STORE_ERASED);
    ck_assert_str_eq(site_faults(&site), "");
    stored_game_free(&stored);
    site_remove(&site);
}

START_TEST(a_late_correction_does_not_undo_an_erasure)
{
    open_with_game();
    struct store_write *write = store_write_new();
    correction_add(write, &game, STATUS_FLAGGED);
    ck_assert_int_eq(erase("leaver"), STORE_OK);
    ck_assert_int_eq(site_commit(&site, write), STORE_OK);
    assert_erased_and_close();
}
END_TEST

static const struct sql_driver *real_driver;

/* Just before the write, another daemon finishes the conversion and erases the player. */
static void begin_too_late(struct sql *sql, enum sql_access access)
{
    if (access == SQL_WRITE) {
        site_sql(&site, "DELETE FROM conversion");
        ck_assert_int_eq(erase("leaver"), STORE_OK);
    }
    real_driver->begin(sql, access);
}

START_TEST(a_late_conversion_does_not_undo_an_erasure)
{
    open_with_game();
    site_sql(&site, "INSERT INTO conversion (game) VALUES (0)");
    struct sql *sql = folder_connect(&site.options, SQL_WRITE, &site.error);
    real_driver = sql->driver;
    struct sql_driver slow = *real_driver;
    slow.begin = begin_too_late;
    sql->driver = &slow;
    ck_assert(convert_verdicts(sql, &site.error));
    sql_close(sql);
    assert_erased_and_close();
}
END_TEST

START_TEST(damage_in_an_event_of_the_player_is_reported_as_damage)
{
    open_with_game();
    struct store_write *write = store_write_new();
    result_add(write, "cup", "r1", 8);
    ck_assert_int_eq(site_commit(&site, write), STORE_OK);
    site_sql(&site, "UPDATE games SET received = 0");
    ck_assert_int_eq(erase("a"), STORE_DAMAGED);
    site_remove(&site);
}
END_TEST

static void upload_meanwhile(const char *description)
{
    (void)description;
    site_fill(&site, 3, 1);
}

/* Its event was looked at before it came, so nothing says whether it is held. The damage only gives the moment. */
START_TEST(a_game_that_arrives_during_pruning_is_left_for_the_next_run)
{
    open_with_game();
    site_fill(&site, 2, 1);
    site_sql(&site, "UPDATE verdicts SET checksum = 0 WHERE leaf = 0");
    struct pruning pruning = {.before.seconds = INT32_MAX, .takes_held = true, .on_damage = upload_meanwhile};
    ck_assert(store_prune(&site.options, &pruning, &site.error));
    ck_assert_uint_eq(site_head(&site).size, 3);
    ck_assert_uint_eq(pruning.pruned, 1);
    site_remove(&site);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_late_correction_does_not_undo_an_erasure);
    tcase_add_test(tests, a_late_conversion_does_not_undo_an_erasure);
    tcase_add_test(tests, damage_in_an_event_of_the_player_is_reported_as_damage);
    tcase_add_test(tests, a_game_that_arrives_during_pruning_is_left_for_the_next_run);
}
