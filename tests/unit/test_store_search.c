/* Search, held against a plain filter over the same games; and the list of events. */
#include <stdio.h>
#include <stdlib.h>

#include "store/handle.h"
#include "store/search/index_rows.h"
#include "store/search/search.h"
#include "store_support.h"

enum { GAMES = 700, SEARCHES = 400, RULED_EVERY = 3 };

static const char *const events[] = {"cup", "Cup", "春季赛", "", "100%_'"};
static const char *const players[] = {"007", "7", "王芳", "李", "x", "y", "nobody"};
static const char *const hosts[] = {"host", "another host"};

static struct site site;
static struct {
    struct sample sample;
    char id[16];
    struct instant started;
    struct instant_text started_text;
} games[GAMES];

/* Early choices are far likelier, so that long lists meet short ones. */
static const char *pick(uint64_t *state, const char *const *choices, size_t count)
{
    return choices[random_below(state, 1 + random_below(state, (uint32_t)count))];
}

/* Clustered at every scale from a second to decades, and on both sides of the periods' edges. */
static struct instant random_instant(uint64_t *state)
{
    int64_t offset = random_below(state, 1U << random_below(state, 31));
    return (struct instant){(INT64_C(107) << 24) - 86400 + (random_below(state, 2) ? offset : -offset),
                            random_below(state, 2) ? 500000000 : 0};
}

static void store_random_games(uint64_t *state)
{
    struct store_write *write = store_write_new();
    for (int i = 0; i < GAMES; i++) {
        games[i].started = random_instant(state);
        games[i].started_text = instant_format(games[i].started);
        snprintf(games[i].id, sizeof games[i].id, "g%u", random_below(state, GAMES));
        games[i].sample = (struct sample){
            i + 1,
            .id = games[i].id,
            .event = pick(state, events, COUNT_OF(events)),
            .started = games[i].started_text.text,
            .host = pick(state, hosts, COUNT_OF(hosts)),
            .accounts = {pick(state, players, 3), pick(state, players + 3, 3)},
            .names = {pick(state, players, 6), pick(state, players, 6)},
            .is_misjudged = random_below(state, 10) > 0,
        };
        sample_add(write, &games[i].sample);
    }
    ck_assert_msg(site_commit(&site, write) == STORE_OK, "%s", site.error.text);
    write = store_write_new();
    for (int i = 0; i < GAMES; i += RULED_EVERY)
        ruling_add(write, &games[i].sample, "Seen");
    ck_assert_msg(site_commit(&site, write) == STORE_OK, "%s", site.error.text);
}

static bool is_either(const char *wanted, const char *first, const char *second)
{
    return !wanted || strcmp(wanted, first) == 0 || strcmp(wanted, second) == 0;
}

static bool begins_with(const char *name, const char *beginning)
{
    return strncasecmp(name, beginning, strlen(beginning)) == 0;
}

static bool should_find(const struct game_search *search, const char *host, int i)
{
    const struct sample *game = &games[i].sample;
    return is_either(search->event, game->event, game->event) && is_either(search->id, game->id, game->id) &&
           is_either(search->account, game->accounts[0], game->accounts[1]) &&
           is_either(search->name, game->names[0], game->names[1]) && is_either(host, game->host, game->host) &&
           (!search->status || (*search->status == STATUS_VERIFIED) == game->is_misjudged) &&
           is_either(search->other_account, game->accounts[0], game->accounts[1]) &&
           (!search->nickname || begins_with(game->names[0], search->nickname) ||
            begins_with(game->names[1], search->nickname)) &&
           (!search->is_ruled || *search->is_ruled == (i % RULED_EVERY == 0)) &&
           (!search->from || instant_compare(*search->from, games[i].started) <= 0) &&
           (!search->to || instant_compare(games[i].started, *search->to) < 0);
}

static void note_game(void *found, const struct found_game *game)
{
    buffer_printf(found, "%s %s\n", game->id, game->started);
}

static int by_start(const void *a, const void *b)
{
    int first = *(const int *)a;
    int second = *(const int *)b;
    int order = instant_compare(games[first].started, games[second].started);
    return order ? order : first - second;
}

static size_t compare_search(struct game_search search, const char *host)
{
    struct buffer expected = {0};
    struct buffer found = {0};
    size_t count = 0;
    int order[GAMES];
    for (int i = 0; i < GAMES; i++)
        order[i] = i;
    if (search.order == ORDER_STARTED)
        qsort(order, GAMES, sizeof *order, by_start);
    for (int place = GAMES - 1; place >= 0; place--) {
        int i = order[place];
        if (should_find(&search, host, i)) {
            buffer_printf(&expected, "%s %s\n", games[i].id, games[i].started_text.text);
            count++;
        }
    }
    size_t pages = 0;
    do {
        ck_assert_msg(store_search(site.reader, &search, note_game, &found, &search.cursor, &site.error) == STORE_OK,
                      "%s", site.error.text);
        pages++;
    } while (search.cursor);
    ck_assert(strcmp(buffer_text(&found), buffer_text(&expected)) == 0);
    ck_assert_uint_eq(pages, count ? (count + search.limit - 1) / search.limit : 1);
    buffer_free(&expected);
    buffer_free(&found);
    return count;
}

static size_t search_at_random(uint64_t *state)
{
    static const char *const beginnings[] = {"0", "王", "X", "007", "07"};
    bool is_ruled = random_below(state, 2);
    struct instant bounds[2];
    for (int i = 0; i < 2; i++)
        bounds[i] = random_below(state, 2) ? games[random_below(state, GAMES)].started : random_instant(state);
    enum status status = random_below(state, 2) ? STATUS_VERIFIED : STATUS_FLAGGED;
    const char *host = random_below(state, 4) ? NULL : hosts[random_below(state, 2)];
    struct signer *signer = test_signer(host ? host : "");
    struct game_search search = {
        .event = random_below(state, 3) ? NULL : pick(state, events, COUNT_OF(events)),
        .id = random_below(state, 12) ? NULL : games[random_below(state, GAMES)].id,
        .account = random_below(state, 3) ? NULL : pick(state, players, COUNT_OF(players)),
        .name = random_below(state, 4) ? NULL : pick(state, players, COUNT_OF(players)),
        .host = host ? signer_key(signer) : NULL,
        .status = random_below(state, 3) ? NULL : &status,
        .from = random_below(state, 2) ? NULL : &bounds[0],
        .to = random_below(state, 2) ? NULL : &bounds[1],
        .nickname = random_below(state, 6) ? NULL : pick(state, beginnings, COUNT_OF(beginnings)),
        .is_ruled = random_below(state, 5) ? NULL : &is_ruled,
        .order = random_below(state, ORDER_COUNT),
        .limit = 1 + random_below(state, 200),
    };
    if (search.account && random_below(state, 2))
        search.other_account = pick(state, players + 3, 3);
    size_t count = compare_search(search, host);
    signer_free(signer);
    return count;
}

START_TEST(search_finds_exactly_the_matches_newest_first)
{
    uint64_t state = 1;
    store_random_games(&state);
    ck_assert_uint_eq(compare_search((struct game_search){.limit = 100}, NULL), GAMES);
    int with_matches = 0;
    for (int i = 0; i < SEARCHES; i++)
        with_matches += search_at_random(&state) > 0;
    ck_assert_int_gt(with_matches, SEARCHES / 3);
}
END_TEST

START_TEST(the_first_and_last_instants_are_found)
{
    site_put(&site, &(struct sample){1, .started = "1970-01-01T00:00:00+23:59"});
    site_put(&site, &(struct sample){2, .started = "9999-12-31T23:59:59-23:59"});
    struct buffer found = {0};
    int64_t next;
    store_search(site.reader, &(struct game_search){.limit = 5}, note_game, &found, &next, &site.error);
    store_search(site.reader, &(struct game_search){.to = &(struct instant){0}, .limit = 5}, note_game, &found, &next,
                 &site.error);
    ck_assert_str_eq(buffer_text(&found),
                     "g2 9999-12-31T23:59:59-23:59\ng1 1970-01-01T00:00:00+23:59\ng1 1970-01-01T00:00:00+23:59\n");
    buffer_free(&found);
}
END_TEST

static void note_id(void *found, const struct found_game *game)
{
    buffer_printf(found, "%s ", game->id);
}

static const char *found_ids(struct game_search search)
{
    static char ids[256];
    struct buffer found = {0};
    search.limit = 5;
    ck_assert_int_eq(store_search(site.reader, &search, note_id, &found, &search.cursor, &site.error), STORE_OK);
    snprintf(ids, sizeof ids, "%s", buffer_text(&found));
    buffer_free(&found);
    return ids;
}

START_TEST(a_nickname_is_found_as_it_is_typed)
{
    static const struct {
        const char *name, *typed;
        bool is_found;
    } cases[] = {
        {"麻将小王子🀄", "麻将小王子", true},
        {"LuckyCat88", "luckycat", true},
        {"張偉", "张伟", true},
        {"刘东", "劉東", true},
        {"阿强 ", "阿强", true},
        {"🌸Ａｍｙ Li", "amyli", true},
        {"Straße", "STRASSE", true},
        {"乾隆帝", "乾", true},
        {"🐱🐱", "🐱", true},
        {"a name that is longer than its key", "A name that is longer", true},
        {"a name that is longer than that", "a name that is longest", false},
        {"张三", "三", false},
        {"Bo", "Bob", false},
        {"Cy", " ", false},
    };
    for (int i = 0; i < (int)COUNT_OF(cases); i++) {
        char id[16];
        snprintf(id, sizeof id, "g%d", i + 1);
        site_put(&site, &(struct sample){i + 1, .names = {"-", cases[i].name}});
        bool is_found = *found_ids((struct game_search){.id = id, .nickname = cases[i].typed});
        ck_assert_msg(is_found == cases[i].is_found, "%s, typed as %s", cases[i].name, cases[i].typed);
    }
    ck_assert_str_eq(found_ids((struct game_search){.name = "张伟"}), "");
}
END_TEST

START_TEST(a_correction_leaves_only_the_latest_keys)
{
    const enum status flagged = STATUS_FLAGGED;
    const enum status verified = STATUS_VERIFIED;
    const struct sample game = {.number = 1, .accounts = {"x", "y"}, .is_misjudged = true};
    site_put(&site, &game);
    int64_t rows = site_sql(&site, "SELECT count(*) FROM index_keys");

    struct store_write *write = store_write_new();
    correction_add(write, &game, flagged);
    ck_assert_int_eq(site_commit(&site, write), STORE_OK);
    ck_assert_str_eq(found_ids((struct game_search){.event = "cup", .account = "y", .status = &flagged}), "g1 ");
    ck_assert_str_eq(found_ids((struct game_search){.status = &verified}), "");

    /* Each correction in a batch replaces the keys of the one before. */
    write = store_write_new();
    correction_add(write, &game, verified);
    correction_add(write, &game, flagged);
    correction_add(write, &game, verified);
    ck_assert_int_eq(site_commit(&site, write), STORE_OK);
    ck_assert_str_eq(found_ids((struct game_search){.event = "cup", .account = "y", .status = &verified}), "g1 ");
    ck_assert_int_eq(site_sql(&site, "SELECT count(*) FROM index_keys"), rows);
}
END_TEST

START_TEST(the_index_is_filled_from_the_latest_verdicts)
{
    const struct sample corrected = {.number = 1, .is_misjudged = true};
    site_put(&site, &corrected);
    /* More games than one query of index_fill reads. */
    site_fill(&site, 2, 1001);
    struct store_write *write = store_write_new();
    correction_add(write, &corrected, STATUS_FLAGGED);
    ck_assert_int_eq(site_commit(&site, write), STORE_OK);
    int64_t rows = site_sql(&site, "SELECT count(*) FROM index_keys");
    site_close(&site);
    site_sql(&site, "DELETE FROM index_keys");
    site_open(&site);
    sql_begin(site.store->writer, SQL_WRITE);
    index_fill(site.store->writer);
    ck_assert_msg(sql_commit(site.store->writer, &site.error) == STORE_OK, "%s", site.error.text);
    ck_assert_int_eq(site_sql(&site, "SELECT count(*) FROM index_keys"), rows);
    ck_assert_ptr_null(strstr(site_faults(&site), "index_keys"));
}
END_TEST

/* SHA-256 of "abc" begins ba7816bf8f01cf, and that of "" begins e3b0c44298fc1c. */
START_TEST(stored_keys_keep_their_numbers)
{
    ck_assert_int_eq(index_key_of_status(STATUS_FLAGGED), STATUS_FLAGGED);
    ck_assert_int_eq(index_key_of_host((uint8_t[KEY_SIZE]){0}), 0x0166687aadf862bd);
    ck_assert_int_eq(index_key_of_text(INDEX_ID, "abc01"), 0x02ba7816bf8f01cf ^ 0x3031);
    ck_assert_int_eq(index_key_of_text(INDEX_EVENT, "abc"), 0x03ba7816bf8f01cf);
    ck_assert_int_eq(index_key_of_text(INDEX_ACCOUNT, "abc"), 0x04ba7816bf8f01cf);
    ck_assert_int_eq(flagged_twin(index_key_of_text(INDEX_NAME, "abc")), 0x45ba7816bf8f01cf);
    ck_assert_int_eq(index_key_of_period(4, period_of((struct instant){.seconds = 128})), 0x0a00000000000152);
    ck_assert_int_eq(index_key_of_pair(INDEX_EVENT_ACCOUNT, "abc", ""), 0x0bba7816be3b0c44);
    struct key_range lu = index_keys_of_nickname(&(struct nickname){.characters = {'l', 'u'}, .count = 2});
    ck_assert_int_eq(lu.first, 0x0cbf680000000000);
    ck_assert_int_eq(lu.last, 0x0cbf680fffffffff);
}
END_TEST

static void note_event(void *found, const struct found_event *event)
{
    if (event->name[0] != 'e')
        buffer_printf(found, "%s %lld %lld %lld %s %s\n", event->name, (long long)event->games,
                      (long long)event->flagged, (long long)event->results, instant_format(event->first).text,
                      instant_format(event->last).text);
}

START_TEST(events_are_counted_in_byte_order)
{
    struct store_write *write = store_write_new();
    sample_add(write, &(struct sample){1, .started = "2027-03-01T20:00:00+08:00", .is_misjudged = true});
    /* More events than one batch tallies in memory. */
    for (int number = 10; number < 60; number++) {
        char event[16];
        snprintf(event, sizeof event, "e%d", number);
        sample_add(write, &(struct sample){number, .event = event});
    }
    sample_add(write, &(struct sample){2, .started = "2027-02-01T00:00:00Z"});
    sample_add(write, &(struct sample){3, .event = ""});
    result_add(write, "Zonal", "r1", 8);
    result_add(write, "Zonal", "r1", 4);
    ck_assert_int_eq(site_commit(&site, write), STORE_OK);
    struct buffer found = {0};
    ck_assert_int_eq(store_events(site.reader, note_event, &found, &site.error), STORE_OK);
    ck_assert_str_eq(buffer_text(&found), "Zonal 0 0 1 2027-03-02T00:00:00Z 2027-03-02T00:00:00Z\n"
                                          "cup 2 1 0 2027-02-01T00:00:00Z 2027-03-01T12:00:00Z\n");
    buffer_free(&found);
}
END_TEST

static void set_up(void)
{
    site_make(&site);
    site_open(&site);
}

static void tear_down(void)
{
    site_remove(&site);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, search_finds_exactly_the_matches_newest_first);
    tcase_add_test(tests, the_first_and_last_instants_are_found);
    tcase_add_test(tests, a_nickname_is_found_as_it_is_typed);
    tcase_add_test(tests, a_correction_leaves_only_the_latest_keys);
    tcase_add_test(tests, the_index_is_filled_from_the_latest_verdicts);
    tcase_add_test(tests, stored_keys_keep_their_numbers);
    tcase_add_test(tests, events_are_counted_in_byte_order);
}
