/* Walls and verdicts against the vectors, and what findings say. */
#include <string.h>

#include "base/hex.h"
#include "record/shuffle.h"
#include "render/finding.h"
#include "render/verdict.h"
#include "support.h"

/* Everything expected must be there. Where readings tie, any one's patterns will do. */
static bool holds(const struct json_value *found, const struct json_value *expected)
{
    if (!found || found->type != expected->type || found->truth != expected->truth)
        return false;
    if (expected->type == JSON_ARRAY && found->count != expected->count)
        return false;
    for (size_t i = 0; i < expected->count; i++) {
        const struct json_value *item = &expected->items[i];
        bool is_free = item->name && strcmp(item->name, "patterns") == 0;
        if (!is_free && !holds(item->name ? json_member(found, item->name) : &found->items[i], item))
            return false;
    }
    static const char *const only_when_expected[] = {"claimed", "digest", "blame", "hand", "winner"};
    for (size_t i = 0; i < COUNT_OF(only_when_expected); i++)
        if (json_member(found, only_when_expected[i]) && !json_member(expected, only_when_expected[i]))
            return false;
    return !expected->text || strcmp(found->text, expected->text) == 0;
}

static struct json_value *verdict_of(const char *text)
{
    struct error error = {0};
    struct record record;
    struct trust trust = {0};
    struct verdict verdict = {0};
    struct buffer out = {0};
    trust_test_host(&trust);
    ck_assert_msg(record_parse(text, strlen(text), &record, &error), "%s", error.text);
    verify_record(&record, &trust, &verdict);
    struct json_writer json = json_begin(&out);
    json_put_verdict(&json, NULL, &record, &verdict, NULL);
    json_finish(&json);
    struct json_value *value = must_parse(out.data);
    buffer_free(&out);
    verdict_free(&verdict);
    trust_free(&trust);
    record_free(&record);
    return value;
}

START_TEST(gives_every_vector_its_verdict)
{
    struct rows games;
    struct rows verdicts;
    rows_load(&games, "games");
    rows_load(&verdicts, "verdicts");
    ck_assert_uint_eq(games.count, verdicts.count);
    for (size_t i = 0; i < games.count; i++) {
        struct json_value *found = verdict_of(games.lines[i]);
        struct json_value *expected = must_parse(verdicts.lines[i]);
        ck_assert_msg(holds(found, expected), "%s", json_member_text(expected, "id"));
        json_free(found);
        json_free(expected);
    }
    rows_free(&games);
    rows_free(&verdicts);
}

static void check_tiles(const struct json_value *row, const char *name, const tile_t *tiles, int count)
{
    struct buffer text = {0};
    for (int i = 0; i < count; i++)
        buffer_printf(&text, "%s%s", i ? " " : "", tile_names[tiles[i]]);
    ck_assert_str_eq(text.data, json_member_text(row, name));
    buffer_free(&text);
}

static void check_wall(const struct json_value *row)
{
    struct error error = {0};
    uint8_t secrets[PARTY_COUNT][SECRET_SIZE];
    for (int i = 0; i < PARTY_COUNT; i++)
        ck_assert(hex_parse(json_member(row, "secrets")->items[i].text, 2 * SECRET_SIZE, secrets[i], SECRET_SIZE));
    int64_t hand = 0;
    int64_t first_dealer = 0;
    int64_t dice[2] = {0};
    ck_assert(json_get_integer(row, "hand", 1, HANDS_MAX, &hand, &error) && json_get_pair(row, "dice", dice, &error) &&
              json_get_integer(row, "first_dealer", 0, 1, &first_dealer, &error));
    struct seed seed = seed_from_secrets(secrets[0], secrets[1], secrets[2]);
    struct wall wall;
    tile_t dealt[HAND_MAX];
    seed_wall(&seed, (int)hand, &wall);
    ck_assert(strcmp(hex_of(seed.bytes, HASH_SIZE).text, json_member_text(row, "seed")) == 0);
    ck_assert(seed_first_dealer(&seed) == first_dealer && wall.dice[0] == dice[0] && wall.dice[1] == dice[1]);
    check_tiles(row, "wild", &wall.indicator, 1);
    check_tiles(row, "dealer", dealt, wall_deal(&wall, true, dealt));
    check_tiles(row, "other", dealt, wall_deal(&wall, false, dealt));
    check_tiles(row, "rest", wall.tiles + DEALT_TILES, DRAWABLE_TILES);
}

START_TEST(builds_every_vector_wall)
{
    struct rows rows;
    rows_load(&rows, "walls");
    for (size_t i = 0; i < rows.count; i++) {
        struct json_value *row = must_parse(rows.lines[i]);
        check_wall(row);
        json_free(row);
    }
    rows_free(&rows);
}

/* Seat 0 deals and holds 123456m789p234s1z with the wildcard 9s; seat 1 holds nothing of use. */
#define DEALT                                                                                                  \
    "{'act':'start','seat':0,'tile':'9s'},"                                                                    \
    "{'act':'deal','seat':0,'tiles':['1m','2m','3m','4m','5m','6m','7p','8p','9p','2s','3s','4s','9s','1z']}," \
    "{'act':'deal','seat':1,'tiles':['1m','1m','4m','8m','1p','1p','5p','2s','6s','2z','3z','4z','9s']},"
#define ROUND "{'act':'discard','seat':0,'tile':'1z'},{'act':'draw','seat':1,'tile':'7z'},"
#define KNOCK \
    DEALT ROUND "{'act':'discard','seat':1,'tile':'7z'},{'act':'draw','seat':0,'tile':'6z'},{'act':'win','seat':0},"
#define PAY(points) "{'act':'settle','points':[" #points ",-" #points "]}"
#define HINT(rule) ". It would be right under the house rule “" rule "”, which the record does not declare"

static const struct {
    const char *rules, *log, *message;
} messages[] = {
    {"", KNOCK PAY(8), "Hand 1: 王芳 was paid 8, but knock (爆頭) on a self-draw is 16"},
    {"", KNOCK PAY(32), "Hand 1: 王芳 was paid 32, but knock (爆頭) on a self-draw is 16"},
    {"", KNOCK PAY(10),
     "Hand 1: 王芳 was paid 10, but knock (爆頭) on a self-draw is 16" HINT(
         "most points for a hand (0 for no limit): 10")},
    {"", KNOCK PAY(20), "Hand 1: 王芳 was paid 20, but knock (爆頭) on a self-draw is 16" HINT("base points: 5")},
    {"'dealer_keeps':1", KNOCK PAY(16) "," KNOCK PAY(8),
     "Hand 2: 王芳 was paid 8, but knock (爆頭) on a self-draw is 16"},
    {"", KNOCK PAY(16) ",{'act':'start','seat':0,'tile':'1m'}",
     "Hand 2: 王芳 was made dealer, but it was the deal of 張偉" HINT("the dealer keeps the deal until beaten")},
    {"", DEALT ROUND "{'act':'discard','seat':1,'tile':'9s'},{'act':'win','seat':0}",
     "Hand 1: 王芳 claimed a win on the discarded wildcard 9s, but a wildcard cannot be claimed" HINT(
         "a discarded wildcard may be won on")},
    {"",
     DEALT "{'act':'discard','seat':0,'tile':'9s'},{'act':'draw','seat':1,'tile':'7z'},"
           "{'act':'discard','seat':1,'tile':'7z'},{'act':'win','seat':0}",
     "Hand 1: 王芳 claimed a win on 7z, but 123456m789p234s17z is no winning hand; it needed one of 1z"},
    {"'dead_tiles':100", DEALT "{'act':'discard','seat':0,'tile':'1z'}," PAY(0),
     "Hand 1: The host settled a hand that nobody had won; tiles left to draw: 8"},
    {"", DEALT "{'act':'discard','seat':0,'tile':'2m'},{'act':'pong','seat':1,'tile':'2m'}",
     "Hand 1: 張偉 claimed a pong of 2m, but needed 2 in the hand and held 0"},
    {"", DEALT "{'act':'discard','seat':1,'tile':'1m'}",
     "Hand 1: 張偉 made a discard out of turn: it was for 王芳 to discard, make a kong or win"},
};

START_TEST(says_what_was_expected_and_found)
{
    struct buffer text = {0};
    buffer_printf(&text,
                  "{'format':'jinhua/1','id':'t','started':'2027-03-01T20:00:00Z','hands':2,'host':{'name':'h'},"
                  "'players':[{'name':'王芳','account':'1'},{'name':'張偉','account':'2'}],'rules':{%s},'log':[%s]}",
                  messages[_i].rules, messages[_i].log);
    for (char *quote = text.data; (quote = strchr(quote, '\''));)
        *quote = '"';
    struct json_value *verdict = verdict_of(text.data);
    const struct json_value *findings = json_member(verdict, "findings");
    ck_assert_uint_eq(findings->count, 1);
    static const char condition[] = "No trusted host signed this record, which only alleges: ";
    const char *message = json_member_text(&findings->items[0], "message");
    ck_assert_mem_eq(message, condition, strlen(condition));
    ck_assert_str_eq(message + strlen(condition), messages[_i].message);
    json_free(verdict);
    buffer_free(&text);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, gives_every_vector_its_verdict);
    tcase_add_test(tests, builds_every_vector_wall);
    tcase_add_loop_test(tests, says_what_was_expected_and_found, 0, COUNT_OF(messages));
}
