/* The table function, on made-up verdicts. Games start a minute apart, in the order in which a test adds them. */
#include <stdio.h>
#include <string.h>

#include "base/hex.h"
#include "certificate/layout.h"
#include "support.h"

struct sketch {
    const char *id, *first, *second;
    int64_t points;
    uint32_t findings;
    const char *event;
    int host, commit, base, minute;
    const struct hand_result *hands;
    size_t hand_count;
};

static struct evidence evidence;
static struct table_options options;
static struct trust trust;
static struct table table;
static struct buffer shown;
static struct error error;
static uint64_t next_index;

static void begin(void)
{
    options = (struct table_options){"cup"};
    trust_add(&trust, (uint8_t[KEY_SIZE]){0});
    next_index = 0;
}

static void end(void)
{
    table_free(&table);
    evidence_free(&evidence);
    options_free(&options);
    trust_free(&trust);
    buffer_free(&shown);
}

static struct instant at_minute(int minute)
{
    return (struct instant){60 * (minute ? minute : (int64_t)next_index + 1)};
}

static void sketch_header(const struct sketch *game, struct header *header)
{
    snprintf(header->id, sizeof header->id, "%s", game->id);
    snprintf(header->event, sizeof header->event, "%s", game->event ? game->event : "cup");
    header->started_at = at_minute(game->minute);
    snprintf(header->started, sizeof header->started, "%s", instant_format(header->started_at).text);
    house_rules_init(&header->rules);
    if (game->base)
        header->rules.value[RULE_BASE] = game->base;
    header->parties[PARTY_HOST].key[0] = (uint8_t)game->host;
    header->parties[PARTY_HOST].commit[0] = (uint8_t)(game->commit ? 100 + game->commit : (int)next_index);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        struct participant *player = &header->parties[seat];
        snprintf(player->account, sizeof player->account, "%s", seat ? game->second : game->first);
        snprintf(player->name, sizeof player->name, "in %s", game->id);
        player->key[0] = (uint8_t)player->account[0];
    }
}

/* Returns its place in the evidence. */
static size_t add_game(struct sketch game)
{
    struct record record = {0};
    struct finding findings[FINDING_CODE_COUNT];
    struct verdict verdict = {.status = game.findings ? STATUS_FLAGGED : STATUS_VERIFIED,
                              .digest = {(uint8_t)next_index},
                              .points = {game.points, -game.points},
                              .hands = (void *)game.hands,
                              .hand_count = game.hand_count,
                              .findings = findings};
    for (int code = 0; code < FINDING_CODE_COUNT; code++)
        if (game.findings >> code & 1)
            findings[verdict.finding_count++].code = code;
    sketch_header(&game, &record.header);
    struct buffer blob = {0};
    summary_pack(&blob, &record, &verdict, (struct instant){0});
    ck_assert(evidence_add_summary(&evidence, next_index++, blob.data, blob.length, &error));
    buffer_free(&blob);
    return evidence.game_count - 1;
}

static void add_leaf(struct buffer *text)
{
    ck_assert_msg(evidence_add_leaf(&evidence, next_index++, text->data, text->length, &error), "%s", error.text);
    buffer_free(text);
}

static void add_ruling(size_t place, enum decision decision, int64_t points)
{
    const struct summary *game = &evidence.games[place].summary;
    struct buffer text = {0};
    leaf_write_ruling(
        &text,
        &(struct ruling){{0}, game->label, game->digest, game->host, decision, {points, -points}, "referee", "reason"});
    add_leaf(&text);
}

static void add_result(struct sketch game)
{
    struct instant_text started = instant_format(at_minute(game.minute));
    struct buffer text = {0};
    leaf_write_result(&text, &(struct result){{0},
                                              {game.event ? game.event : "cup", game.id, started.text},
                                              {{game.first, ""}, {game.second, ""}},
                                              {game.points, -game.points},
                                              "referee",
                                              "reason"});
    add_leaf(&text);
}

static void set(const char *name, const char *value)
{
    ck_assert_msg(options_set(&options, name, value, &error), "%s", error.text);
}

static bool make(void)
{
    table_free(&table);
    buffer_clear(&shown);
    return table_make(&evidence, &options, &trust, &table, &error);
}

/* Each game as "id treatment", then the first seat's points if it counts, or else what bars it. */
static const char *games(void)
{
    ck_assert_msg(make(), "%s", error.text);
    for (size_t i = 0; i < table.game_count; i++) {
        const struct table_game *game = &table.games[i];
        buffer_printf(&shown, "%s%s %s", i ? ", " : "", game->label->id, treatment_names[game->treatment]);
        if (game->points)
            buffer_printf(&shown, " %lld", (long long)game->points[0]);
        for (int bar = 0; bar < BAR_COUNT; bar++)
            if (game->bars >> bar & 1)
                buffer_printf(&shown, " %s", bar_names[bar]);
    }
    return buffer_text(&shown);
}

static const char *ranks(void)
{
    ck_assert_msg(make(), "%s", error.text);
    for (size_t i = 0; i < table.standing_count; i++)
        buffer_printf(&shown, "%s%lld %s %lld", i ? ", " : "", (long long)table.standings[i].rank,
                      table.standings[i].player.account, (long long)table.standings[i].stats[STAT_POINTS]);
    return buffer_text(&shown);
}

START_TEST(only_three_findings_and_the_accepted_ones_let_a_game_count)
{
    bool is_tolerated = _i == FINDING_WRONG_POINTS || _i == FINDING_WRONG_TOTAL || _i == FINDING_TIMED_OUT_WIN;
    add_game((struct sketch){"g", "a", "b", 8, 1U << _i});
    ck_assert_str_eq(games(), is_tolerated ? "g recomputed 8" : "g held findings");
    ck_assert(table_is_certifiable(&table, &error) == is_tolerated);
    set("accept", finding_table[_i].name);
    ck_assert_str_eq(games(), "g recomputed 8");
}

START_TEST(a_conflict_holds_both_games_until_one_is_ruled)
{
    size_t first = add_game((struct sketch){"g", "a", "b", 8});
    size_t second = add_game((struct sketch){"g", "a", "b", -4});
    ck_assert_str_eq(games(), "g held conflict, g held conflict");
    ck_assert_str_eq(ranks(), "");
    add_ruling(first, DECISION_ACCEPT, 0);
    ck_assert_str_eq(games(), "g ruled 8, g held conflict");
    add_ruling(second, DECISION_POINTS, 2);
    ck_assert_str_eq(games(), "g ruled outruled, g ruled 2");
    add_ruling(second, DECISION_EXCLUDE, 0);
    ck_assert_str_eq(games(), "g ruled 8, g ruled excluded");
    ck_assert_uint_eq(table.ruling_count, 3);
}

START_TEST(a_secret_used_twice_is_a_conflict_even_across_events)
{
    size_t first = add_game((struct sketch){"g", "a", "b", 8, .commit = 1});
    add_game((struct sketch){"h", "a", "b", 4, .commit = 1, .event = "other"});
    add_game((struct sketch){"i", "a", "b", 2, .event = "other"});
    ck_assert_str_eq(games(), "g held conflict");
    ck_assert_uint_eq(table.conflicting_count, 1);
    ck_assert_uint_eq(table.leaf_count, 2);
    add_ruling(first, DECISION_ACCEPT, 0);
    add_ruling(add_game((struct sketch){"j", "a", "b", 1, .commit = 1}), DECISION_ACCEPT, 0);
    ck_assert_str_eq(games(), "g ruled 8, j ruled 1");
}

START_TEST(a_result_replaces_a_game_and_a_ruling_brings_it_back)
{
    size_t game = add_game((struct sketch){"g", "a", "b", 8});
    add_result((struct sketch){"g", "a", "b", 1, .minute = 5});
    add_result((struct sketch){"g", "a", "b", 2, .minute = 5});
    add_result((struct sketch){"g", "a", "b", 3, .event = "other"});
    ck_assert_str_eq(games(), "g replaced, g attested 2");
    ck_assert_uint_eq(table.result_count, 2);
    add_ruling(game, DECISION_ACCEPT, 0);
    ck_assert_str_eq(games(), "g ruled 8, g attested outruled");
    add_ruling(game, DECISION_EXCLUDE, 0);
    ck_assert_str_eq(games(), "g ruled excluded, g attested 2");
}

START_TEST(what_the_first_release_let_a_result_displace_is_held)
{
    add_game((struct sketch){.id = "g", .first = "a", .second = "b", .points = 8});
    add_result((struct sketch){.id = "g", .first = "c", .second = "d", .points = 1});
    add_result((struct sketch){.id = "g", .first = "e", .second = "f", .points = 2});
    ck_assert_str_eq(games(), "g held id_taken, g held id_taken, g attested 2");
    options.counts_as_version_1 = true;
    ck_assert_str_eq(games(), "g replaced, g attested 2");
}

START_TEST(no_game_counts_in_two_windows)
{
    add_game((struct sketch){"g", "a", "b", 8, .minute = 10});
    add_result((struct sketch){"g", "a", "b", 1, .minute = 30});
    add_ruling(add_game((struct sketch){"h", "a", "b", 4, .minute = 11}), DECISION_ACCEPT, 0);
    add_ruling(add_game((struct sketch){"h", "a", "b", 2, .minute = 31}), DECISION_ACCEPT, 0);
    set("to", "1970-01-01T00:30:00Z");
    ck_assert_str_eq(games(), "g replaced, h ruled outruled");
    options.has_to = false;
    set("from", "1970-01-01T08:30:00+08:00");
    ck_assert_str_eq(games(), "g attested 1, h ruled 2");
}

START_TEST(the_rules_are_the_first_trusted_game_s_that_is_not_excluded)
{
    size_t first = add_game((struct sketch){"g", "a", "b", 1, .base = 7});
    add_game((struct sketch){"h", "a", "b", 2});
    ck_assert_str_eq(games(), "g verified 1, h held other_rules");
    ck_assert_str_eq(table.rules, "base=7");
    add_ruling(first, DECISION_EXCLUDE, 0);
    ck_assert_str_eq(games(), "g ruled excluded, h verified 2");
    set("rules", "base=7");
    ck_assert_str_eq(games(), "g ruled excluded, h held other_rules");
}

START_TEST(several_hosts_must_be_named_and_an_untrusted_one_is_held)
{
    add_game((struct sketch){"g", "a", "b", 1, .host = 9, .base = 7});
    add_game((struct sketch){"g", "a", "b", 2});
    add_result((struct sketch){"r", "a", "b", 4});
    ck_assert(!make());
    ck_assert_uint_eq(table.hosts.count, 2);
    trust_add(&options.hosts, (uint8_t[KEY_SIZE]){0});
    ck_assert_str_eq(games(), "g verified 2, r attested 4");
    trust_add(&options.hosts, (uint8_t[KEY_SIZE]){9});
    ck_assert_str_eq(games(), "g held other_rules untrusted_host, g verified 2, r attested 4");
}

START_TEST(a_roster_holds_other_accounts_and_other_keys)
{
    add_game((struct sketch){"g", "a", "b", 1});
    add_game((struct sketch){"h", "a", "c", 2});
    add_game((struct sketch){"i", "d", "b", 4});
    add_result((struct sketch){"r", "x", "y", 8});
    roster_add(&options.roster, "a", NULL);
    roster_add(&options.roster, "b", (uint8_t[KEY_SIZE]){'b'});
    roster_add(&options.roster, "c", NULL);
    roster_add(&options.roster, "c", (uint8_t[KEY_SIZE]){'z'});
    roster_finish(&options.roster);
    ck_assert_str_eq(games(), "g verified 1, h held off_roster, i held off_roster, r attested 8");
}

static const struct hand_result hands[] = {
    {.outcome = OUTCOME_WIN, .winner = 0, .win.by = BY_SELF_DRAW, .score.doubles = 3},
    {.outcome = OUTCOME_WIN, .winner = 0, .win.by = BY_ROBBED_KONG, .score.doubles = 1},
    {.outcome = OUTCOME_WIN, .winner = 1, .win.by = BY_DISCARD},
    {.outcome = OUTCOME_DRAW},
    {.outcome = OUTCOME_VOID},
    {.outcome = OUTCOME_ABORT},
};

START_TEST(ties_share_a_rank_only_when_all_three_are_equal)
{
    add_game((struct sketch){"1", "z", "e", 9});
    add_game((struct sketch){"2", "c", "e", 4});
    add_game((struct sketch){"3", "b", "e", 4});
    add_game((struct sketch){"4", "a", "f", 0});
    ck_assert_str_eq(ranks(), "1 z 9, 2 b 4, 2 c 4, 4 a 0, 4 f 0, 6 e -17");
    add_game((struct sketch){"5", "c", "f", 0, .hands = hands, .hand_count = 1});
    ck_assert_str_eq(ranks(), "1 z 9, 2 c 4, 3 b 4, 4 a 0, 4 f 0, 6 e -17");
    add_game((struct sketch){"6", "b", "f", 1});
    add_game((struct sketch){"7", "b", "f", -1});
    ck_assert_str_eq(ranks(), "1 z 9, 2 b 4, 3 c 4, 4 f 0, 5 a 0, 6 e -17");
}

START_TEST(hands_are_counted_only_where_the_computed_points_count)
{
    add_game((struct sketch){"later", "a", "b", 8, .hands = hands, .hand_count = COUNT_OF(hands), .minute = 50});
    add_ruling(add_game((struct sketch){"h", "a", "b", -1, .hands = hands, .hand_count = 1}), DECISION_ACCEPT, 0);
    add_ruling(add_game((struct sketch){"i", "a", "b", 8, .hands = hands, .hand_count = 4}), DECISION_POINTS, 0);
    add_result((struct sketch){"r", "a", "b", 2, .minute = 60});
    ck_assert_str_eq(ranks(), "1 a 9, 2 b -9");
    static const int64_t expected[SEAT_COUNT][STAT_COUNT] = {{9, 4, 2, 1, 1, 5, 3, 2, 1, 0, 3},
                                                             {-9, 4, 1, 2, 1, 5, 1, 0, 1, 0, 0}};
    for (int row = 0; row < SEAT_COUNT; row++) {
        ck_assert_mem_eq(table.standings[row].stats, expected[row], sizeof expected[row]);
        ck_assert_str_eq(table.standings[row].player.name, "in later");
        ck_assert_uint_eq(table.standings[row].key_count, 1);
    }
}

START_TEST(a_sum_that_overflows_gives_no_table)
{
    add_result((struct sketch){"r", "a", "b", JSON_INTEGER_MAX});
    ck_assert_str_eq(ranks(), "1 a 9007199254740991, 2 b -9007199254740991");
    /* 2,048 of them come round to a small number in 64 bits. */
    for (int i = 1; i < (_i ? 2048 : 2); i++)
        add_result((struct sketch){hex_of((uint8_t *)&i, sizeof i).text, "a", "b", JSON_INTEGER_MAX});
    ck_assert(!make());
    ck_assert_ptr_nonnull(strstr(error.text, "account \"a\" overflow"));
}

START_TEST(names_stay_text_in_a_spreadsheet_and_a_page)
{
    add_result((struct sketch){"<script>", "=1+1", "-2;@x \"<b>\"", 4});
    ck_assert(make());
    struct outlet out = {0};
    const struct certificate certificate = {.layout = layout_latest()};
    layout_write(&out, TABLE_CSV, &table, &certificate);
    ck_assert_str_eq(strchr(out.text.data, '\n') + 1, "1,\"'=1+1\",\"\",4,1,1,0,0,0,0,0,0,0,0,\r\n"
                                                      "2,\"'-2;'@x \"\"<b>\"\"\",\"\",-4,1,0,1,0,0,0,0,0,0,0,\r\n");
    buffer_clear(&out.text);
    layout_write(&out, TABLE_HTML, &table, &certificate);
    ck_assert(!strstr(out.text.data, "<script") && !strstr(out.text.data, "<b>"));
    ck_assert_ptr_nonnull(strstr(out.text.data, "<code>-2;@x &quot;&lt;b&gt;&quot;</code>"));
    buffer_free(&out.text);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_loop_test(tests, only_three_findings_and_the_accepted_ones_let_a_game_count, FINDING_OUT_OF_TURN,
                        FINDING_CODE_COUNT);
    tcase_add_test(tests, a_conflict_holds_both_games_until_one_is_ruled);
    tcase_add_test(tests, a_secret_used_twice_is_a_conflict_even_across_events);
    tcase_add_test(tests, a_result_replaces_a_game_and_a_ruling_brings_it_back);
    tcase_add_test(tests, what_the_first_release_let_a_result_displace_is_held);
    tcase_add_test(tests, no_game_counts_in_two_windows);
    tcase_add_test(tests, the_rules_are_the_first_trusted_game_s_that_is_not_excluded);
    tcase_add_test(tests, several_hosts_must_be_named_and_an_untrusted_one_is_held);
    tcase_add_test(tests, a_roster_holds_other_accounts_and_other_keys);
    tcase_add_test(tests, ties_share_a_rank_only_when_all_three_are_equal);
    tcase_add_test(tests, hands_are_counted_only_where_the_computed_points_count);
    tcase_add_loop_test(tests, a_sum_that_overflows_gives_no_table, 0, 2);
    tcase_add_test(tests, names_stay_text_in_a_spreadsheet_and_a_page);
}
