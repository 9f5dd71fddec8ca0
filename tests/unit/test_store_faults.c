/*
 * The SQLite store on a disk that fails. This program's own write and sync functions stand in front of the C library's,
 * for SQLite too. Each test fails the Nth call, checks the store, and raises N until nothing fails.
 */
#include <errno.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "store/folder.h"
#include "store/handle.h"
#include "store_support.h"

enum fault { FAIL_ONCE, FAIL_FROM_THEN_ON, FILL_DISK, CRASH };
enum { CRASHED = 77, DESCRIPTORS_MAX = 256 };

static struct {
    enum fault fault;
    int countdown; /* 0 for a sound disk */
    bool has_struck;
    char unsynced[DESCRIPTORS_MAX][400]; /* the path of each file that was written since its last sync */
} disk;

static struct site site;

static bool strikes(bool is_write)
{
    if (!disk.countdown || (disk.fault == FILL_DISK && !is_write))
        return false;
    if (disk.countdown > 1) {
        disk.countdown--;
        return false;
    }
    if (disk.fault == CRASH)
        _exit(CRASHED);
    disk.has_struck = true;
    disk.countdown = disk.fault != FAIL_ONCE;
    errno = disk.fault == FILL_DISK ? ENOSPC : EIO;
    return true;
}

static void note_unsynced(int descriptor, bool is_unsynced)
{
    char link[64];
    char *path = disk.unsynced[descriptor % DESCRIPTORS_MAX];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    ssize_t length = is_unsynced ? readlink(link, path, sizeof disk.unsynced[0] - 1) : 0;
    path[length > 0 ? length : 0] = '\0';
}

static bool is_unsynced(const char *ending)
{
    for (int i = 0; i < DESCRIPTORS_MAX; i++) {
        size_t length = strlen(disk.unsynced[i]);
        if (length >= strlen(ending) && strcmp(disk.unsynced[i] + length - strlen(ending), ending) == 0)
            return true;
    }
    return false;
}

#define STAND_IN(symbol) __asm__(symbol) __attribute__((visibility("default")))
ssize_t faulty_write(int descriptor, const void *bytes, size_t length, off_t offset) STAND_IN("pwrite64");
int faulty_sync(int descriptor) STAND_IN("fsync");
int faulty_data_sync(int descriptor) STAND_IN("fdatasync");

ssize_t faulty_write(int descriptor, const void *bytes, size_t length, off_t offset)
{
    if (strikes(true))
        return -1;
    note_unsynced(descriptor, true);
    return syscall(SYS_pwrite64, descriptor, bytes, length, offset);
}

/* No test cuts the power, so the real sync would only take time. */
int faulty_sync(int descriptor)
{
    if (strikes(false))
        return -1;
    note_unsynced(descriptor, false);
    return 0;
}

int faulty_data_sync(int descriptor)
{
    return faulty_sync(descriptor);
}

static void arm(enum fault fault, int call)
{
    disk.fault = fault;
    disk.countdown = call;
    disk.has_struck = false;
}

/* Runs `work` in a child that dies at the given call. False if it got to its end instead. */
static bool crashes(void (*work)(void), int call)
{
    pid_t child = fork();
    if (!child) {
        arm(CRASH, call);
        work();
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFEXITED(status) && (WEXITSTATUS(status) == CRASHED || WEXITSTATUS(status) == EXIT_SUCCESS));
    return WEXITSTATUS(status) == CRASHED;
}

static void start_with_games(int count)
{
    site_make(&site);
    site_open(&site);
    site_fill(&site, 1, count);
}

static bool has_game(int number)
{
    struct stored_game game = {0};
    enum store_status status = store_game(site.reader, sample_digest(&(struct sample){number}), &game, &site.error);
    stored_game_free(&game);
    ck_assert_msg(status == STORE_OK || status == STORE_NOT_FOUND, "%s", site.error.text);
    return status == STORE_OK;
}

/* Two requests in one transaction: games 15 to 17, and a ruling with a result. */
static enum store_status commit_batch(void)
{
    struct store_write *writes[] = {store_write_new(), store_write_new()};
    for (int number = 15; number <= 17; number++)
        sample_add(writes[0], &(struct sample){number});
    ruling_add(writes[1], &(struct sample){1}, "reason");
    result_add(writes[1], "cup", "r1", 8);
    store_commit(site.store, writes, 2);
    enum store_status status = store_write_status(writes[0], &site.error);
    ck_assert_int_eq(store_write_status(writes[1], &site.error), status);
    store_write_free(writes[0]);
    store_write_free(writes[1]);
    return status;
}

START_TEST(a_failed_commit_stores_nothing_and_the_next_one_succeeds)
{
    int call = 0;
    do {
        start_with_games(14);
        /* So that the commit goes on to copy the log into the database file. */
        sql_send(site.store->writer, "PRAGMA wal_autocheckpoint = 1", SQL_NO_VALUES, NULL, NULL);
        arm(_i, ++call);
        enum store_status status = commit_batch();
        ck_assert(status == STORE_OK ||
                  (disk.has_struck && status == (_i == FILL_DISK ? STORE_FULL : STORE_UNAVAILABLE)));
        ck_assert_uint_eq(site_head(&site).size, status == STORE_OK ? 19 : 14);
        ck_assert(has_game(14) && has_game(15) == (status == STORE_OK));
        disk.countdown = 0;
        ck_assert_int_eq(commit_batch(), STORE_OK);
        site_close(&site);
        ck_assert_str_eq(site_faults(&site), "");
        site_remove(&site);
    } while (disk.has_struck);
    ck_assert_int_gt(call, 30);
}
END_TEST

/* A large write spills to the log before its commit, where SQLite answers a full disk by rolling back by itself. */
START_TEST(a_full_disk_in_mid_transaction_takes_the_earlier_rows_too)
{
    start_with_games(1);
    sql_send(site.store->writer, "PRAGMA cache_size = 1", SQL_NO_VALUES, NULL, NULL);
    struct store_write *write = store_write_new();
    for (int number = 2; number < 200; number++)
        sample_add(write, &(struct sample){number});
    arm(FILL_DISK, 20);
    ck_assert_int_eq(site_commit(&site, write), STORE_FULL);
    disk.countdown = 0;
    site_fill(&site, 300, 1);
    ck_assert_uint_eq(site_head(&site).size, 2);
    ck_assert_str_eq(site_faults(&site), "");
    site_remove(&site);
}
END_TEST

static void open_and_commit(void)
{
    site_open(&site);
    commit_batch();
}

/* Among these crashes are "failed, not written" and "failed, but written". */
START_TEST(a_crash_leaves_all_of_a_batch_or_none)
{
    bool was_seen[2] = {false, false};
    for (int call = 1, has_crashed = true; has_crashed; call++) {
        start_with_games(14);
        site_close(&site);
        has_crashed = crashes(open_and_commit, call);
        site_open(&site);
        bool is_written = has_game(15);
        was_seen[is_written] |= has_crashed;
        ck_assert_uint_eq(site_head(&site).size, is_written ? 19 : 14);
        ck_assert_str_eq(site_faults(&site), "");
        site_remove(&site);
    }
    ck_assert(was_seen[false] && was_seen[true]);
}
END_TEST

static void first_start(void)
{
    store_close(store_open(&site.options, &site.error));
}

START_TEST(a_first_start_that_was_cut_off_is_taken_up_again)
{
    int call = 0;
    for (bool was_cut = true; was_cut;) {
        site_make(&site);
        if (_i == CRASH) {
            was_cut = crashes(first_start, ++call);
        } else {
            arm(_i, ++call);
            first_start();
            was_cut = disk.has_struck;
            disk.countdown = 0;
        }
        site_open(&site);
        site_fill(&site, 1, 1);
        site_remove(&site);
    }
    ck_assert_int_gt(call, 30);
}
END_TEST

static char backup[400];

static bool back_up(void)
{
    snprintf(backup, sizeof backup, "%s/backup", site.root);
    struct ledger_report report = {0};
    bool is_made = store_backup(&site.options, backup, NULL, &report, &site.error);
    buffer_free(&report.verifier_key);
    return is_made;
}

static int64_t count_leaves(const char *path)
{
    struct sql *sql = sql_sqlite(path, SQL_READ);
    sql_begin(sql, SQL_READ);
    int64_t count = sql_ask_integer(sql, "SELECT count(*) FROM leaves", SQL_NO_VALUES, 0);
    sql_commit(sql, &site.error);
    sql_close(sql);
    return count;
}

START_TEST(a_backup_is_whole_and_synced_or_absent)
{
    start_with_games(3);
    int call = 0;
    do {
        arm(FAIL_FROM_THEN_ON, ++call);
        bool is_made = back_up();
        disk.countdown = 0;
        ck_assert(is_made ? access(backup, F_OK) == 0 : disk.has_struck);
        if (access(backup, F_OK) != 0)
            continue;
        struct site copy = {.options = {backup}};
        ck_assert_str_eq(site_faults(&copy), "");
        ck_assert(store_remove_backup(backup, &site.error));
    } while (disk.has_struck);
    memset(disk.unsynced, 0, sizeof disk.unsynced);
    ck_assert(back_up() && !is_unsynced(DATABASE_FILE));
    site_remove(&site);
}
END_TEST

START_TEST(a_backup_has_what_a_copy_of_the_file_lacks)
{
    start_with_games(3);
    char *paths[] = {path_join(site.folder, DATABASE_FILE), path_join(site.root, "copy.db"),
                     path_join(site.root, "backup/" DATABASE_FILE)};
    ck_assert(back_up());
    ck_assert_int_eq(count_leaves(paths[2]), 3);
    struct buffer bytes = {0};
    ck_assert(file_read(paths[0], 1 << 24, &bytes, &site.error) &&
              file_create(paths[1], bytes.data, bytes.length, 0600, &site.error));
    ck_assert_int_eq(count_leaves(paths[1]), 0);
    buffer_free(&bytes);
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        free(paths[i]);
    site_remove(&site);
}
END_TEST

START_TEST(a_commit_is_in_the_log_and_synced_when_it_returns)
{
    start_with_games(1);
    memset(disk.unsynced, 0, sizeof disk.unsynced);
    arm(FAIL_ONCE, 1000000);
    site_fill(&site, 2, 1);
    ck_assert_int_lt(disk.countdown, 1000000 - 2);
    ck_assert(folder_has(site.folder, DATABASE_FILE "-wal") && !is_unsynced("-wal") && !is_unsynced(DATABASE_FILE));
    ck_assert_int_eq(sql_ask_integer(site.store->writer, "PRAGMA synchronous", SQL_NO_VALUES, 0), 2);
    site_remove(&site);
}
END_TEST

START_TEST(the_writer_locks_at_once_and_readers_cannot_write)
{
    start_with_games(1);
    sqlite3 *other = NULL;
    char *path = path_join(site.folder, DATABASE_FILE);
    ck_assert_int_eq(sqlite3_open(path, &other), SQLITE_OK);
    sql_begin(site.store->writer, SQL_WRITE);
    ck_assert_int_eq(sqlite3_exec(other, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_BUSY);
    ck_assert(has_game(1));
    ck_assert_int_eq(sql_commit(site.store->writer, &site.error), STORE_OK);
    sqlite3_close(other);
    free(path);

    sql_begin(site.reader->sql, SQL_READ);
    sql_send(site.reader->sql, "DELETE FROM leaves", SQL_NO_VALUES, NULL, NULL);
    ck_assert_int_eq(sql_commit(site.reader->sql, &site.error), STORE_UNAVAILABLE);
    assert_contains(site.error.text, "readonly");
    site_remove(&site);
}
END_TEST

void add_tests(TCase *tests)
{
    unsetenv("JINHUA_TEST_DATABASE");
    tcase_add_loop_test(tests, a_failed_commit_stores_nothing_and_the_next_one_succeeds, FAIL_ONCE, CRASH);
    tcase_add_test(tests, a_full_disk_in_mid_transaction_takes_the_earlier_rows_too);
    tcase_add_test(tests, a_crash_leaves_all_of_a_batch_or_none);
    tcase_add_loop_test(tests, a_first_start_that_was_cut_off_is_taken_up_again, FAIL_ONCE, CRASH + 1);
    tcase_add_test(tests, a_backup_is_whole_and_synced_or_absent);
    tcase_add_test(tests, a_backup_has_what_a_copy_of_the_file_lacks);
    tcase_add_test(tests, a_commit_is_in_the_log_and_synced_when_it_returns);
    tcase_add_test(tests, the_writer_locks_at_once_and_readers_cannot_write);
}
