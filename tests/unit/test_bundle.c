/* Bundles from an organiser who has the certifying key, and lies. tests/e2e/check.test.mjs has those who lack it. */
#include <string.h>

#include "certificate/bundle_check.h"
#include "certificate/omission.h"
#include "ledger_support.h"
#include "simulate/simulation.h"
#include "support.h"

enum { GAME_COUNT = 3, LEAVES_MAX = 8 };

static struct {
    struct signer *signer;
    struct record records[GAME_COUNT];
    struct buffer leaves[LEAVES_MAX];
    struct buffer pruned; /* the summary that stands for the first record, if there is one */
    uint64_t size;
    struct memory_tiles tiles;
    struct evidence evidence;
    struct certificate certificate;
    struct table table;
    struct certified certified;
    struct bundle_check check;
} world;

static struct error error;

static struct buffer *next_leaf(void)
{
    return &world.leaves[world.size];
}

static uint64_t append_leaf(void)
{
    struct merkle *tree = memory_tree(&world.tiles, world.size);
    uint8_t hash[HASH_SIZE];
    merkle_leaf_hash(next_leaf()->data, next_leaf()->length, hash);
    ck_assert(merkle_append(tree, hash, &error) && merkle_flush(tree, &error));
    merkle_free(tree);
    return world.size++;
}

static void play_games(void)
{
    struct simulation_settings settings = {.seed = "bundle", .event = "cup", .hands = 2, .players = 4};
    house_rules_init(&settings.rules);
    struct simulation *simulation = simulation_new(&settings);
    struct host host = {0};
    for (int i = 0; i < GAME_COUNT; i++) {
        simulation_play(simulation, i + 1, &host);
        record_copy(&world.records[i], &host.record);
    }
    host_free(&host);
    simulation_free(simulation);
}

static void begin(void)
{
    memset(&world, 0, sizeof world);
    world.signer = test_signer("player 9");
    world.certificate = (struct certificate){.head.name = "ledger", .time.seconds = 1000000, .options.event = "cup"};
    trust_test_host(&world.certificate.trusted);
    play_games();
    for (int i = 0; i < GAME_COUNT; i++) {
        struct verdict verdict = {0};
        struct buffer blob = {0};
        verify_record(&world.records[i], NULL, &verdict);
        summary_pack(&blob, &world.records[i], &verdict, (struct instant){1000});
        ck_assert(evidence_add_summary(&world.evidence, (uint64_t)i, blob.data, blob.length, &error));
        buffer_free(&blob);
        verdict_free(&verdict);
    }
}

static void end(void)
{
    bundle_check_free(&world.check);
    certified_free(&world.certified);
    table_free(&world.table);
    certificate_free(&world.certificate);
    evidence_free(&world.evidence);
    memory_tiles_free(&world.tiles);
    buffer_free(&world.pruned);
    for (int i = 0; i < LEAVES_MAX; i++)
        buffer_free(&world.leaves[i]);
    for (int i = 0; i < GAME_COUNT; i++)
        record_free(&world.records[i]);
    signer_free(world.signer);
}

static void enter_verdicts(size_t count)
{
    while (world.size < count) {
        leaf_write_verdict(next_leaf(), &world.evidence.games[world.size].summary);
        append_leaf();
    }
}

static void take_head(struct checkpoint *head)
{
    struct merkle *tree = memory_tree(&world.tiles, world.size);
    head->size = world.size;
    ck_assert(merkle_root(tree, head->root, &error));
    merkle_free(tree);
}

static void make_table(void)
{
    struct certificate *certificate = &world.certificate;
    enter_verdicts(world.evidence.game_count);
    take_head(&certificate->head);
    ck_assert(table_make(&world.evidence, &certificate->options, &certificate->trusted, &world.table, &error));
}

static struct merkle *open_tree(void *context, uint64_t size)
{
    return memory_tree(context, size);
}

static bool read_leaf(void *context, uint64_t index, struct buffer *text, struct error *unused)
{
    (void)context;
    (void)unused;
    buffer_add_text(text, world.leaves[index].data);
    return true;
}

static bool read_record(void *context, const uint8_t digest[HASH_SIZE], struct record *record, struct error *unused)
{
    (void)context;
    (void)unused;
    record_free(record);
    for (int i = 0; i < GAME_COUNT; i++)
        if (memcmp(world.evidence.games[i].summary.digest, digest, HASH_SIZE) == 0)
            record_copy(record, &world.records[i]);
    return !world.pruned.length || memcmp(world.evidence.games[0].summary.digest, digest, HASH_SIZE) != 0;
}

static bool read_remains(void *context, uint64_t index, struct buffer *body, int64_t *erasure, struct error *unused)
{
    (void)context;
    (void)index;
    (void)unused;
    *erasure = -1;
    buffer_add(body, world.pruned.data, world.pruned.length);
    return true;
}

static bool collect(void *bundle, const void *bytes, size_t length)
{
    buffer_add(bundle, bytes, length);
    return true;
}

/* Certifies the table as it now is, and checks its bundle. Gives the complaint, or "". */
static const char *check(const uint8_t *entered_id)
{
    struct certificate *certificate = &world.certificate;
    ck_assert(certify(&world.table, certificate, world.signer, &world.certified, &error));
    ck_assert(certified_check(&world.certified, signer_key(world.signer), certificate->id, &error));
    leaf_write_table(next_leaf(), &(struct table_entry){{0}, entered_id ? entered_id : certificate->id, "cup"});
    struct buffer bundle = {0};
    const struct bundle_store store = {
        .context = &world.tiles, .tree = open_tree, .leaf = read_leaf, .record = read_record, .remains = read_remains};
    const struct bundle_order order = {.certified = &world.certified,
                                       .index = append_leaf(),
                                       .signer = world.signer,
                                       .store = store,
                                       .sink = collect,
                                       .sink_context = &bundle};
    ck_assert_msg(bundle_write(&order, &error), "%s", error.text);
    struct source *source = source_new();
    source_open_memory(source, bundle.data, bundle.length);
    world.check = (struct bundle_check){signer_key(world.signer)};
    bool holds = bundle_check_run(&world.check, source, &error);
    source_free(source);
    buffer_free(&bundle);
    return holds ? "" : error.text;
}

static void assert_has(const char *complaint, const char *words)
{
    ck_assert_msg(strstr(complaint, words), "expected \"%s\" in \"%s\"", words, complaint);
}

START_TEST(an_honest_bundle_passes_even_from_another_engine)
{
    world.evidence.games[1].summary.engine += (uint32_t)_i;
    make_table();
    ck_assert_str_eq(check(NULL), "");
    ck_assert_uint_eq(world.check.table.treated[TREATMENT_VERIFIED], GAME_COUNT);
}

START_TEST(a_false_verdict_in_the_ledger_is_named)
{
    world.evidence.games[1].summary.points[0]++;
    world.evidence.games[1].summary.engine += (uint32_t)_i;
    make_table();
    const char *complaint = check(NULL);
    assert_has(complaint, world.records[1].header.id);
    assert_has(complaint, "but it replays as verified");
    ck_assert_int_eq(strstr(complaint, "engine revision") != NULL, _i);
    ck_assert(!world.check.is_rejudged);
}

/* Only an earlier engine's counts are taken on trust, and those are reported: tests/upgrade/bundles.test.mjs. */
START_TEST(naming_an_engine_that_never_was_excuses_no_count)
{
    static const uint32_t engines[] = {0, ENGINE_REVISION, ENGINE_REVISION + 1};
    world.evidence.games[1].summary.engine = engines[_i];
    world.evidence.games[1].summary.counts[0].hands_won++;
    make_table();
    assert_has(check(NULL), "but the games give");
    ck_assert(!world.check.is_rejudged);
}

START_TEST(a_version_cannot_show_what_came_after_it)
{
    make_table();
    struct span first_line = {.text = "jinhua-certificate/1\n", .length = 21};
    world.certificate.layout = layout_take(&first_line, &error);
    ck_assert(layout_admits(&world.certificate, &world.table, &error));
    if (_i == 0)
        world.table.games[0].treatment = TREATMENT_COUNT;
    else if (_i == 1)
        world.table.games[0].bars = 1 << BAR_COUNT;
    else if (_i == 2)
        world.evidence.games[0].summary.findings = 1 << FINDING_CODE_COUNT;
    else
        world.table.leaf_count++;
    ck_assert(!layout_admits(&world.certificate, &world.table, &error));
}

START_TEST(a_false_row_is_quoted)
{
    make_table();
    world.table.standings[1].stats[STAT_POINTS] = 123456;
    const char *complaint = check(NULL);
    assert_has(complaint, "table.json: line 4 is");
    assert_has(complaint, "\"points\":123456");
}

START_TEST(a_ruling_that_is_not_in_the_ledger_changes_nothing)
{
    const struct summary *game = &world.evidence.games[0].summary;
    struct buffer text = {0};
    leaf_write_ruling(&text,
                      &(struct ruling){{0}, game->label, game->digest, game->host, DECISION_EXCLUDE, {0}, "a", "b"});
    ck_assert(evidence_add_leaf(&world.evidence, GAME_COUNT, text.data, text.length, &error));
    buffer_free(&text);
    make_table();
    world.table.leaf_count--;
    assert_has(check(NULL), "table.json: line 1 is");
}

START_TEST(dropping_a_signature_does_not_hold_a_game)
{
    world.records[2].entries[world.records[2].entry_count - 1].is_signed = false;
    world.evidence.games[2].summary.status = STATUS_UNAUTHENTIC;
    world.certificate.options.allow_held = true;
    make_table();
    assert_has(check(NULL), "records/000001.jsonl, line 3: game");
}

START_TEST(a_game_cannot_stand_twice)
{
    make_table();
    world.table.leaves[1] = 0;
    assert_has(check(NULL), "its record twice");
}

START_TEST(a_leaf_with_no_bearing_is_refused)
{
    world.certificate.options.has_to = true;
    world.certificate.options.to = world.evidence.games[2].summary.label.started_at;
    make_table();
    world.table.leaves[world.table.leaf_count++] = 2;
    world.table.conflicting[world.table.conflicting_count++] = &world.evidence.games[2].summary;
    assert_has(check(NULL), "leaf 2 is in the bundle, but has no bearing");
}

START_TEST(held_games_need_the_option_that_admits_to_them)
{
    trust_free(&world.certificate.trusted);
    make_table();
    assert_has(check(NULL), "games are held (3)");
}

START_TEST(a_table_must_itself_be_in_the_ledger)
{
    make_table();
    assert_has(check((uint8_t[HASH_SIZE]){1}), "receipt: it is not the receipt for this table");
}

/* Calls the first game pruned, and gives its second seat to this account. */
static void prune_first_game(const char *account)
{
    struct record *record = &world.records[0];
    struct verdict verdict = {0};
    verify_record(record, NULL, &verdict);
    memcpy(record->header.parties[1].account, account, strlen(account) + 1);
    summary_pack(&world.pruned, record, &verdict, (struct instant){.seconds = 1000});
    ck_assert(summary_unpack(world.pruned.data, world.pruned.length, &world.evidence.games[0].summary, &error));
    verdict_free(&verdict);
}

/* No leaf names the players, which is why `jinhua check` does not pass a bundle with such a game. */
START_TEST(a_game_that_is_called_pruned_can_be_given_to_another_account)
{
    prune_first_game("a friend");
    make_table();
    ck_assert_str_eq(check(NULL), "");
    ck_assert_uint_eq(world.check.scan.unreplayed.game_count, 1);
}

START_TEST(a_summary_needs_two_accounts_as_a_record_does)
{
    prune_first_game(_i ? world.records[0].header.parties[0].account : "");
    make_table();
    assert_has(check(NULL), "summaries/000001.txt: a stored verdict is damaged");
}

/* Asks the checked table about a verdict. */
static enum coverage coverage_of(const struct summary *game, uint64_t index, const char *ledger)
{
    struct inquiry inquiry = {{.leaf = {LEAF_VERDICT, .verdict = *game}, .index = index}};
    memcpy(inquiry.receipt.checkpoint.name, ledger, strlen(ledger) + 1);
    ck_assert(inquire(&world.check.certificate, &world.check.scan.kept[TABLE_JSON], &inquiry, 1, &error));
    return inquiry.coverage;
}

START_TEST(only_a_receipt_shows_an_omission)
{
    enter_verdicts(GAME_COUNT);
    struct summary game = world.evidence.games[--world.evidence.game_count].summary;
    make_table();
    ck_assert_str_eq(check(NULL), "");
    ck_assert_int_eq(coverage_of(&world.evidence.games[0].summary, 0, "ledger"), COVERAGE_LISTED);
    ck_assert_int_eq(coverage_of(&game, 2, "ledger"), COVERAGE_OMITTED);
    ck_assert_int_eq(coverage_of(&game, 3, "ledger"), COVERAGE_STALE);
    game.time.seconds = world.certificate.time.seconds - 1;
    ck_assert_int_eq(coverage_of(&game, 3, "ledger"), COVERAGE_LATER);
    ck_assert_int_eq(coverage_of(&game, 3, "restored"), COVERAGE_STALE);
    game.time.seconds += 2;
    ck_assert_int_eq(coverage_of(&game, 2, "restored"), COVERAGE_LATER);
    game.label.event = "other";
    ck_assert_int_eq(coverage_of(&game, 2, "ledger"), COVERAGE_OUT_OF_SCOPE);
    game.label.id = world.records[0].header.id;
    ck_assert_int_eq(coverage_of(&game, 2, "ledger"), COVERAGE_OMITTED);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_loop_test(tests, an_honest_bundle_passes_even_from_another_engine, 0, 2);
    tcase_add_loop_test(tests, a_false_verdict_in_the_ledger_is_named, 0, 2);
    tcase_add_loop_test(tests, naming_an_engine_that_never_was_excuses_no_count, 0, 3);
    tcase_add_loop_test(tests, a_version_cannot_show_what_came_after_it, 0, 4);
    tcase_add_test(tests, a_false_row_is_quoted);
    tcase_add_test(tests, a_ruling_that_is_not_in_the_ledger_changes_nothing);
    tcase_add_test(tests, dropping_a_signature_does_not_hold_a_game);
    tcase_add_test(tests, a_game_cannot_stand_twice);
    tcase_add_test(tests, a_leaf_with_no_bearing_is_refused);
    tcase_add_test(tests, held_games_need_the_option_that_admits_to_them);
    tcase_add_test(tests, a_table_must_itself_be_in_the_ledger);
    tcase_add_test(tests, a_game_that_is_called_pruned_can_be_given_to_another_account);
    tcase_add_loop_test(tests, a_summary_needs_two_accounts_as_a_record_does, 0, 2);
    tcase_add_test(tests, only_a_receipt_shows_an_omission);
}
