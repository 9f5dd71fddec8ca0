/* Writing to the store, and reading it back. */
#include <stdio.h>

#include "ledger/receipt.h"
#include "record/chain.h"
#include "store/tables.h"
#include "store_support.h"

static struct site site;
static struct stored_game game;

static void set_up(void)
{
    site_make(&site);
    site_open(&site);
}

static void tear_down(void)
{
    stored_game_free(&game);
    ck_assert_str_eq(site_faults(&site), "");
    site_remove(&site);
}

static void look_up(const struct sample *sample)
{
    ck_assert_int_eq(store_game(site.reader, sample_digest(sample), &game, &site.error), STORE_OK);
}

/* Checks a receipt as an outsider would, frees it, and gives its leaf's index. */
static uint64_t open_receipt(struct buffer *text, const struct sample *sample)
{
    struct receipt receipt = {0};
    ck_assert_msg(receipt_open(text->data, text->length, signer_key(store_signer(site.store)), &receipt, &site.error),
                  "%s", site.error.text);
    ck_assert_str_eq(receipt.checkpoint.name, store_ledger_name(site.store));
    if (sample)
        ck_assert_mem_eq(receipt.leaf.verdict.digest, sample_digest(sample), HASH_SIZE);
    uint64_t index = receipt.index;
    receipt_free(&receipt);
    buffer_free(text);
    return index;
}

static void expect_item(const struct store_write *write, size_t index, uint64_t leaf, bool is_duplicate)
{
    ck_assert_msg(store_write_status(write, &site.error) == STORE_OK, "%s", site.error.text);
    ck_assert_int_eq(store_write_item(write, index)->is_duplicate, is_duplicate);
    ck_assert_uint_eq(store_write_item(write, index)->leaf, leaf);
    struct buffer receipt = {0};
    store_write_receipt(write, index, &receipt);
    ck_assert_uint_eq(open_receipt(&receipt, NULL), leaf);
}

START_TEST(a_game_is_read_back_after_a_restart)
{
    struct sample sample = {1};
    site_put(&site, &sample);
    site_close(&site);
    site_open(&site);
    look_up(&sample);
    ck_assert_int_eq(game.latest.verdict.status, STATUS_FLAGGED);
    ck_assert_str_eq(game.summary->label.id, "g1");
    ck_assert_int_le(instant_compare(game.received, instant_now()), 0);
    ck_assert_uint_eq(game.conflicts.count + game.ruling_count, 0);

    struct record record = {0};
    uint8_t digest[HASH_SIZE];
    ck_assert_int_eq(store_record(site.reader, sample_digest(&sample), &record, &site.error), STORE_OK);
    chain_digest(&record, digest);
    ck_assert_mem_eq(digest, sample_digest(&sample), HASH_SIZE);
    record_free(&record);
}
END_TEST

START_TEST(what_is_not_stored_is_not_found)
{
    site_fill(&site, 1, 2);
    const uint8_t *digest = sample_digest(&(struct sample){3});
    struct buffer bytes = {0};
    ck_assert_int_eq(store_game(site.reader, digest, &game, &site.error), STORE_NOT_FOUND);
    ck_assert_int_eq(store_record(site.reader, digest, &(struct record){0}, &site.error), STORE_NOT_FOUND);
    ck_assert_int_eq(store_receipt(site.reader, digest, &bytes, &site.error), STORE_NOT_FOUND);
    ck_assert_int_eq(store_leaf(site.reader, 2, &bytes, &site.error), STORE_NOT_FOUND);
    ck_assert_int_eq(store_table_part(site.reader, digest, PART_CERTIFICATE, &bytes, NULL, &site.error),
                     STORE_NOT_FOUND);
    ck_assert_uint_eq(bytes.length, 0);
    buffer_free(&bytes);
}
END_TEST

START_TEST(duplicates_are_found_in_the_store_the_batch_and_the_write)
{
    site_put(&site, &(struct sample){1});
    struct store_write *writes[] = {store_write_new(), store_write_new()};
    const int numbers[][3] = {{1, 2, 2}, {3, 2, 1}};
    for (int i = 0; i < 6; i++)
        sample_add(writes[i / 3], &(struct sample){numbers[i / 3][i % 3]});
    store_commit(site.store, writes, 2);
    expect_item(writes[0], 0, 0, true);
    expect_item(writes[0], 1, 1, false);
    expect_item(writes[0], 2, 1, true);
    expect_item(writes[1], 0, 2, false);
    expect_item(writes[1], 1, 1, true);
    expect_item(writes[1], 2, 0, true);
    ck_assert_uint_eq(site_head(&site).size, 3);
    store_write_free(writes[0]);
    store_write_free(writes[1]);
}
END_TEST

static const struct {
    struct sample rival;
    size_t conflicts;
} rivals[] = {
    {{2, .id = "g1"}, 1},
    {{2, .secret = 1}, 1},
    {{2, .id = "g1", .secret = 1}, 1},
    {{2, .id = "g1", .secret = 1, .host = "another host"}, 0},
    {{2, .id = "g10"}, 0},
};

START_TEST(conflicting_games_name_each_other)
{
    const struct sample pair[] = {{1}, rivals[_i / 2].rival};
    size_t expected = rivals[_i / 2].conflicts;
    if (_i % 2)
        site_put(&site, &pair[0]);
    struct store_write *write = store_write_new();
    sample_add(write, &pair[0]);
    sample_add(write, &pair[1]);
    store_commit(site.store, &write, 1);
    for (size_t i = 0; i < 2; i++) {
        look_up(&pair[i]);
        ck_assert_uint_eq(game.conflicts.count, expected);
        ck_assert_uint_eq(store_write_item(write, i)->conflicts.count, expected);
        if (expected)
            ck_assert_mem_eq(game.conflicts.items[0], sample_digest(&pair[1 - i]), HASH_SIZE);
    }
    store_write_free(write);
}
END_TEST

START_TEST(a_secret_used_for_every_game_takes_one_row_a_game)
{
    enum { GAMES = CONFLICTS_MAX + 20 };
    struct store_write *write = store_write_new();
    for (int number = 1; number <= GAMES; number++)
        sample_add(write, &(struct sample){number, .secret = 1});
    ck_assert_int_eq(site_commit(&site, write), STORE_OK);
    look_up(&(struct sample){GAMES, .secret = 1});
    ck_assert_uint_eq(game.conflicts.count, CONFLICTS_MAX);
    ck_assert_mem_eq(game.conflicts.items[0], sample_digest(&(struct sample){1}), HASH_SIZE);
    ck_assert_int_eq(site_sql(&site, "SELECT count(*) FROM conflicts"), GAMES);
}
END_TEST

START_TEST(a_refused_write_stores_nothing_and_spares_the_others)
{
    struct store_write *writes[] = {store_write_new(), store_write_new()};
    sample_add(writes[0], &(struct sample){1});
    ruling_add(writes[0], &(struct sample){9}, "there is no such game");
    sample_add(writes[1], &(struct sample){1});
    store_commit(site.store, writes, 2);
    ck_assert_int_eq(store_write_status(writes[0], &site.error), STORE_NOT_FOUND);
    expect_item(writes[1], 0, 0, false);
    ck_assert_uint_eq(site_head(&site).size, 1);
    store_write_free(writes[0]);
    store_write_free(writes[1]);
}
END_TEST

START_TEST(a_result_that_cannot_be_read_back_is_refused)
{
    struct store_write *write = store_write_new();
    result_add(write, "cup", "two\nlines", 8);
    ck_assert_int_eq(site_commit(&site, write), STORE_UNAVAILABLE);
    ck_assert_uint_eq(site_head(&site).size, 0);
}
END_TEST

START_TEST(rulings_keep_their_history)
{
    struct sample sample = {1};
    site_fill(&site, 1, 2);
    for (int i = 0; i < 3; i++) {
        struct store_write *write = store_write_new();
        ruling_add(write, &sample, i == 1 ? "second" : "odd");
        ck_assert_int_eq(site_commit(&site, write), STORE_OK);
    }
    look_up(&sample);
    ck_assert_uint_eq(game.ruling_count, 3);
    ck_assert_str_eq(game.rulings[1].reason, "second");
    look_up(&(struct sample){2});
    ck_assert_uint_eq(game.ruling_count, 0);
}
END_TEST

START_TEST(only_the_standing_result_makes_a_duplicate)
{
    const struct {
        int64_t points;
        uint64_t leaf;
        bool is_duplicate;
    } steps[] = {{8, 0, false}, {8, 0, true}, {4, 1, false}, {8, 2, false}, {8, 2, true}};
    /* The first run commits each alone, and the second all together. */
    struct store_write *writes[COUNT_OF(steps)];
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        writes[i] = store_write_new();
        result_add(writes[i], "cup", "r1", steps[i].points);
        if (!_i)
            store_commit(site.store, &writes[i], 1);
    }
    if (_i)
        store_commit(site.store, writes, COUNT_OF(steps));
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        expect_item(writes[i], 0, steps[i].leaf, steps[i].is_duplicate);
        store_write_free(writes[i]);
    }
}
END_TEST

START_TEST(every_head_is_consistent_and_every_receipt_holds)
{
    struct checkpoint heads[25] = {site_head(&site)};
    for (size_t i = 1; i < COUNT_OF(heads); i++) {
        site_fill(&site, (int)heads[i - 1].size + 1, (int)i);
        heads[i] = site_head(&site);
    }
    for (size_t i = 0; i < COUNT_OF(heads); i++) {
        for (size_t j = i; j < COUNT_OF(heads); j++) {
            struct merkle_proof proof;
            struct merkle *tree = store_tree(site.reader, heads[j].size);
            ck_assert(merkle_prove_consistency(tree, heads[i].size, &proof, &site.error));
            merkle_free(tree);
            ck_assert(merkle_check_consistency(&proof, heads[i].size, heads[i].root, heads[j].size, heads[j].root));
        }
    }
    for (int number = 1; number <= 300; number += 13) {
        struct buffer receipt = {0};
        struct sample sample = {number};
        ck_assert_int_eq(store_receipt(site.reader, sample_digest(&sample), &receipt, &site.error), STORE_OK);
        ck_assert_uint_eq(open_receipt(&receipt, &sample), number - 1);
    }
}
END_TEST

static void check_change(const struct record *record, const struct verdict *verdict, enum status before)
{
    ck_assert_str_eq(record->header.id, "g1");
    ck_assert(before == STATUS_VERIFIED && verdict->status == STATUS_FLAGGED);
}

static uint64_t reverify(void)
{
    struct reverify_report report = {.on_change = check_change};
    site_close(&site);
    ck_assert_msg(store_reverify(&site.options, &report, &site.error), "%s", site.error.text);
    site_open(&site);
    return report.changed;
}

START_TEST(reverify_appends_only_what_changed)
{
    struct sample wrong = {1, .is_misjudged = true};
    site_put(&site, &wrong);
    site_fill(&site, 2, 2);
    assert_contains(site_faults(&site), "is not the one that its record gives");
    ck_assert_uint_eq(reverify(), 1);
    ck_assert_uint_eq(reverify(), 0);
    look_up(&wrong);
    ck_assert_int_eq(game.latest.verdict.status, STATUS_FLAGGED);

    struct buffer text = {0};
    ck_assert_int_eq(store_receipt(site.reader, sample_digest(&wrong), &text, &site.error), STORE_OK);
    ck_assert_uint_eq(open_receipt(&text, &wrong), 3);
    ck_assert_int_eq(store_leaf(site.reader, 0, &text, &site.error), STORE_OK);
    assert_contains(text.data, "verified");
    buffer_free(&text);
    ck_assert_int_eq(site_sql(&site, "SELECT flagged FROM events"), 3);
}
END_TEST

/* One letter for each leaf: a game, a ruling or an attested result in the evidence, or "." for none of it. */
static void expect_evidence(uint64_t size, const char *expected)
{
    struct evidence evidence = {0};
    ck_assert_msg(store_evidence(site.reader, "cup", size, &evidence, &site.error) == STORE_OK, "%s", site.error.text);
    char kinds[] = "..........";
    for (size_t i = 0; i < evidence.game_count; i++)
        kinds[evidence.games[i].index] = kinds[evidence.games[i].index] == '.' ? 'g' : '2';
    for (size_t i = 0; i < evidence.ruling_count; i++)
        kinds[evidence.rulings[i].index] = 'r';
    for (size_t i = 0; i < evidence.result_count; i++)
        kinds[evidence.results[i].index] = 'a';
    ck_assert_str_eq(kinds, expected);
    evidence_free(&evidence);
}

START_TEST(evidence_is_as_of_a_size)
{
    const struct sample games[] = {
        {1, .is_misjudged = true}, {2, .event = "other"}, {3}, {4, .event = "other", .id = "g3", .secret = 3},
        {5, .id = "g3"},
    };
    for (size_t i = 0; i < COUNT_OF(games); i++)
        site_put(&site, &games[i]);
    struct store_write *write = store_write_new();
    ruling_add(write, &games[2], "in this event");
    ruling_add(write, &games[1], "in another");
    result_add(write, "cup", "r1", 8);
    result_add(write, "other", "r1", 8);
    ck_assert_int_eq(site_commit(&site, write), STORE_OK);
    reverify();
    expect_evidence(0, "..........");
    expect_evidence(3, "g.g.......");
    expect_evidence(4, "g.gg......");
    expect_evidence(7, "g.gggr....");
    expect_evidence(9, "g.gggr.a..");
    expect_evidence(10, "..gggr.a.g");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_game_is_read_back_after_a_restart);
    tcase_add_test(tests, what_is_not_stored_is_not_found);
    tcase_add_test(tests, duplicates_are_found_in_the_store_the_batch_and_the_write);
    tcase_add_loop_test(tests, conflicting_games_name_each_other, 0, 2 * COUNT_OF(rivals));
    tcase_add_test(tests, a_secret_used_for_every_game_takes_one_row_a_game);
    tcase_add_test(tests, a_refused_write_stores_nothing_and_spares_the_others);
    tcase_add_test(tests, a_result_that_cannot_be_read_back_is_refused);
    tcase_add_test(tests, rulings_keep_their_history);
    tcase_add_loop_test(tests, only_the_standing_result_makes_a_duplicate, 0, 2);
    tcase_add_test(tests, every_head_is_consistent_and_every_receipt_holds);
    tcase_add_test(tests, reverify_appends_only_what_changed);
    tcase_add_test(tests, evidence_is_as_of_a_size);
}
