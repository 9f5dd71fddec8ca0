/* Starting a store, and the states in which it refuses to start or to sign. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "store/folder.h"
#include "store_support.h"

static struct site site;

static const char *path_of(const struct site *place, const char *name)
{
    static char paths[2][512];
    static int turn;
    turn = !turn;
    snprintf(paths[turn], sizeof paths[turn], "%s/%s", place->folder, name);
    return paths[turn];
}

static mode_t mode_of(const char *name)
{
    struct stat status;
    ck_assert_int_eq(stat(path_of(&site, name), &status), 0);
    return status.st_mode & 0777;
}

static void expect_refusal(const char *reason)
{
    site_close(&site);
    ck_assert_ptr_null(store_open(&site.options, &site.error));
    assert_contains(site.error.text, reason);
}

static void write_token(const char *text)
{
    ck_assert(file_replace(path_of(&site, TOKEN_FILE), text, strlen(text), 0600, &site.error));
}

START_TEST(a_first_start_keeps_everything_private)
{
    umask(0);
    if (_i)
        ck_assert_int_eq(mkdir(site.folder, 0777), 0);
    site_open(&site);
    site_fill(&site, 1, 1);
    ck_assert_uint_eq(mode_of("."), 0700);
    ck_assert_uint_eq(mode_of(KEY_FILE), 0600);
    ck_assert_uint_eq(mode_of(TOKEN_FILE), 0600);
    if (!uses_postgres(&site.options))
        ck_assert_uint_eq(mode_of(DATABASE_FILE) | mode_of(DATABASE_FILE "-wal"), 0600);
    ck_assert_uint_eq(strlen(store_admin_token(site.store)), 64);
}
END_TEST

START_TEST(a_restart_keeps_the_name_the_key_and_the_token)
{
    site_open(&site);
    struct checkpoint head = site_head(&site);
    char *token = copy_text(store_admin_token(site.store));
    site_close(&site);
    site_open(&site);
    ck_assert_str_eq(store_ledger_name(site.store), head.name);
    ck_assert_str_eq(store_admin_token(site.store), token);
    site_close(&site);
    ck_assert_int_eq(unlink(path_of(&site, TOKEN_FILE)), 0);
    site_open(&site);
    ck_assert_str_ne(store_admin_token(site.store), token);
    free(token);
}
END_TEST

START_TEST(a_token_is_read_as_an_editor_saves_it)
{
    site_open(&site);
    site_close(&site);
    write_token("\xEF\xBB\xBF my-own-token \r\n\r\n");
    site_open(&site);
    ck_assert_str_eq(store_admin_token(site.store), "my-own-token");
    write_token("\n");
    expect_refusal("expected one token");
    write_token("two\ntokens\n");
    expect_refusal("expected one token");
}
END_TEST

START_TEST(a_store_needs_its_own_key)
{
    site_open(&site);
    ck_assert_int_eq(unlink(path_of(&site, KEY_FILE)), 0);
    expect_refusal("has no daemon.key");
    expect_refusal("has no daemon.key");
    struct signer *other = signer_generate();
    ck_assert(signer_save(other, path_of(&site, KEY_FILE), &site.error));
    signer_free(other);
    expect_refusal("is not this store's key");
}
END_TEST

START_TEST(a_key_needs_its_store)
{
    struct signer *signer = signer_generate();
    ck_assert(folder_make(site.folder, &site.error) && signer_save(signer, path_of(&site, KEY_FILE), &site.error));
    signer_free(signer);
    expect_refusal("no store");
    ck_assert(!folder_has(site.folder, DATABASE_FILE));
    ck_assert(folder_make_database(&site.options, &site.error));
    expect_refusal("no store");
}
END_TEST

START_TEST(only_postgres_takes_two_daemons)
{
    site_open(&site);
    struct store *second = store_open(&site.options, &site.error);
    ck_assert_int_eq(second != NULL, uses_postgres(&site.options));
    if (!second)
        assert_contains(site.error.text, "in use by another jinhuad");
    store_close(second);
}
END_TEST

START_TEST(a_newer_store_is_neither_opened_nor_written)
{
    site_open(&site);
    site_sql(&site, "UPDATE ledger SET version = version + 1");
    struct store_write *write = store_write_new();
    sample_add(write, &(struct sample){1});
    ck_assert_int_eq(site_commit(&site, write), STORE_UNAVAILABLE);
    expect_refusal("from a newer jinhuad");
}
END_TEST

START_TEST(a_ledger_that_lost_leaves_is_never_signed)
{
    site_open(&site);
    site_fill(&site, 1, 5);
    site_sql(&site, _i ? "UPDATE tiles SET hashes = (SELECT body FROM leaves WHERE leaf = 0)"
                       : "DELETE FROM leaves WHERE leaf = 4");
    const char *reason = _i ? "does not match its checksum" : "shorter than the checkpoint";
    enum store_status refusal = _i ? STORE_DAMAGED : STORE_UNAVAILABLE;
    struct buffer note = {0};
    ck_assert_int_eq(store_checkpoint(site.reader, NULL, &note, &site.error), refusal);
    assert_contains(site.error.text, reason);
    ck_assert_int_eq(store_receipt(site.reader, sample_digest(&(struct sample){1}), &note, &site.error), refusal);
    ck_assert_uint_eq(note.length, 0);
    struct store_write *write = store_write_new();
    sample_add(write, &(struct sample){6});
    ck_assert_int_eq(site_commit(&site, write), refusal);

    struct stored_game game = {0};
    ck_assert_int_eq(store_game(site.reader, sample_digest(&(struct sample){1}), &game, &site.error), STORE_OK);
    stored_game_free(&game);
    expect_refusal(reason);
}
END_TEST

static const char *const bad_urls[] = {
    "postgresql://user:hunter2%zz@127.0.0.1:1/db", "postgresql://user:x@hunter2@127.0.0.1:1/db",
    "postgresql://user:hunter2/x@127.0.0.1:1/db",  "postgresql://user:hunter2@[::1/db",
    "mysql://user:hunter2@127.0.0.1:1/db",         "postgresql://127.0.0.1:1/db?password=x&hunter2",
};

START_TEST(a_bad_url_is_refused_without_its_password)
{
    site.options.database = bad_urls[_i];
    expect_refusal("must be a URL");
    ck_assert_ptr_null(strstr(site.error.text, "hunter2"));
    ck_assert_int_ne(access(site.folder, F_OK), 0);
}
END_TEST

static void set_up(void)
{
    site_make(&site);
}

static void tear_down(void)
{
    site_remove(&site);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_first_start_keeps_everything_private, 0, 2);
    tcase_add_test(tests, a_restart_keeps_the_name_the_key_and_the_token);
    tcase_add_test(tests, a_token_is_read_as_an_editor_saves_it);
    tcase_add_test(tests, a_store_needs_its_own_key);
    tcase_add_test(tests, a_key_needs_its_store);
    tcase_add_test(tests, only_postgres_takes_two_daemons);
    tcase_add_test(tests, a_newer_store_is_neither_opened_nor_written);
    tcase_add_loop_test(tests, a_ledger_that_lost_leaves_is_never_signed, 0, 2);
    tcase_add_loop_test(tests, a_bad_url_is_refused_without_its_password, 0, COUNT_OF(bad_urls));
}
