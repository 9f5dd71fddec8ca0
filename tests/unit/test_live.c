/* What goes wrong at a real table. Each time an honest party refuses or recovers, and the record blames nobody. */
#include <stdlib.h>
#include <string.h>

#include "library/public.h"
#include "record/chain.h"
#include "record/reader.h"
#include "record/writer.h"
#include "rig.h"

#define assert_has(text, part) ck_assert_msg(strstr(text, part), "no %s in %s", part, text)

static void assert_refused(struct rig *rig, int seat, const char *message, const char *code, const char *reason)
{
    size_t saved = rig->saved.length;
    ck_assert(!jinhua_host_receive(rig->host, seat, message, rig->now, &rig->error));
    assert_has(rig->error.message, reason);
    rig_deliver(rig);
    ck_assert_uint_eq(rig->saved.length, saved);
    ck_assert_ptr_nonnull(jinhua_seat_refusal(rig->seats[seat]));
    assert_has(jinhua_seat_refusal(rig->seats[seat]), code);
    assert_has(jinhua_seat_refusal(rig->seats[seat]), reason);
}

static void assert_seat_refuses(struct rig *rig, int seat, const char *message, const char *reason)
{
    char *before = jinhua_seat_copy(rig->seats[seat]);
    ck_assert(!jinhua_seat_receive(rig->seats[seat], message, NULL, &rig->error));
    assert_has(rig->error.message, reason);
    char *after = jinhua_seat_copy(rig->seats[seat]);
    ck_assert(before ? strcmp(before, after) == 0 : !after);
    jinhua_free(before);
    jinhua_free(after);
}

/* What a dishonest party works from: a seat's copy of the log, to which it adds entries as it pleases. */
struct forgery {
    struct record record;
    size_t honest_count;
    struct buffer message;
};

static struct forgery forge_from(const struct rig *rig, int seat)
{
    struct forgery forgery = {0};
    char *copy = jinhua_seat_copy(rig->seats[seat]);
    ck_assert(record_parse(copy, strlen(copy), &forgery.record, &(struct error){0}));
    jinhua_free(copy);
    forgery.honest_count = forgery.record.entry_count;
    return forgery;
}

static void forgery_free(struct forgery *forgery)
{
    record_free(&forgery->record);
    buffer_free(&forgery->message);
}

static void forge_entry(struct forgery *forgery, struct entry entry, const jinhua_key *key)
{
    uint8_t link[HASH_SIZE];
    record_append(&forgery->record, &entry);
    chain_digest(&forgery->record, link);
    if (key)
        entry_sign(&forgery->record.entries[forgery->record.entry_count - 1], link, key->signer);
}

/* One entry as a seat's move. */
static const char *forge_move(struct forgery *forgery, struct entry entry, const jinhua_key *key)
{
    forge_entry(forgery, entry, key);
    buffer_clear(&forgery->message);
    buffer_printf(&forgery->message, "{\"type\":\"move\",\"at\":%zu,\"entry\":", forgery->honest_count);
    struct json_writer json = json_begin(&forgery->message);
    json_put_entry(&json, NULL, &forgery->record.entries[--forgery->record.entry_count], FORM_FULL);
    json_finish(&json);
    buffer_add_text(&forgery->message, "}");
    return forgery->message.data;
}

/* The log from an index as a host's message. The forged entries are then forgotten. */
static const char *forge_message(struct forgery *forgery, size_t from)
{
    buffer_clear(&forgery->message);
    struct json_writer json = json_begin(&forgery->message);
    json_open_object(&json, NULL);
    json_put_integer(&json, "from", (int64_t)from);
    json_put_header(&json, "header", &forgery->record.header);
    json_open_array(&json, "entries");
    for (size_t i = from; i < forgery->record.entry_count; i++)
        json_put_entry(&json, NULL, &forgery->record.entries[i], FORM_FULL);
    json_close_array(&json);
    json_put_raw(&json, "legal", "[]", 2);
    json_close_object(&json);
    json_finish(&json);
    forgery->record.entry_count = forgery->honest_count;
    return forgery->message.data;
}

static struct entry entry_of(const char *message)
{
    struct entry entry;
    const char *text = strstr(message, "{\"act\"");
    ck_assert(entry_parse(text, strlen(text) - 1, &entry, &(struct error){0}));
    return entry;
}

START_TEST(a_discard_loses_to_a_timeout)
{
    struct rig rig;
    rig_open(&rig, 1, 1);
    int seat = rig_play_until(&rig, "discard");
    char *move = copy_text(rig_find_move(&rig, seat, "discard"));
    const char *late = rig_sign(&rig, seat, move);
    ck_assert_int_eq(jinhua_host_deadline(rig.host), rig.now - 700 + 30000);
    jinhua_host_time_out(rig.host, rig.now += 30000);
    ck_assert_int_eq(jinhua_host_deadline(rig.host), rig.now + 10000);
    buffer_add_text(&rig.saved, jinhua_host_save(rig.host));
    assert_refused(&rig, seat, late, "stale", "the game has moved on");
    /* Signed again on the new head, it would be out of turn, and a dishonest host could log it. */
    ck_assert_ptr_null(jinhua_seat_play(rig.seats[seat], move, rig.now, &rig.error));
    assert_has(rig.error.message, "not one that the host lists");
    rig_finish(&rig);
    assert_has(jinhua_host_record(rig.host), "\"timeout\"");
    free(move);
    rig_close(&rig);
}

START_TEST(a_claim_loses_to_the_next_draw)
{
    struct rig rig;
    rig_open(&rig, 2, 2);
    int seat = rig_play_until(&rig, "pong");
    char *pass = copy_text(rig_sign(&rig, seat, rig_find_move(&rig, seat, "pass")));
    const char *claim = rig_sign(&rig, seat, rig_find_move(&rig, seat, "pong"));
    jinhua_host_time_out(rig.host, rig.now += 10000);
    buffer_add_text(&rig.saved, jinhua_host_save(rig.host));
    assert_refused(&rig, seat, claim, "stale", "the game has moved on");
    ck_assert_ptr_nonnull(rig_find_move(&rig, seat, "discard"));

    /* Nor does a late pass give up a later claim. */
    while (rig_play_until(&rig, "pass") != seat)
        jinhua_host_time_out(rig.host, rig.now);
    ck_assert(jinhua_host_receive(rig.host, seat, pass, rig.now, NULL));
    ck_assert_str_eq(jinhua_host_save(rig.host), "");
    rig_finish(&rig);
    free(pass);
    rig_close(&rig);
}

START_TEST(a_repeated_move_is_logged_once)
{
    struct rig rig;
    rig_open(&rig, 3, 1);
    int seat = rig_play_until(&rig, "discard");
    const char *move = rig_sign(&rig, seat, rig_choose(&rig, seat));
    ck_assert(jinhua_host_receive(rig.host, seat, move, rig.now, NULL));
    ck_assert_ptr_null(jinhua_host_message(rig.host, seat, rig.now));
    char *lost = copy_text(rig_message(&rig, seat));
    ck_assert(jinhua_host_receive(rig.host, seat, move, rig.now, NULL));
    ck_assert_str_eq(jinhua_host_save(rig.host), "");
    ck_assert_str_eq(rig_message(&rig, seat), lost);
    rig_finish(&rig);
    free(lost);
    rig_close(&rig);
}

START_TEST(a_forged_entry_in_a_seats_name_is_refused)
{
    struct rig rig;
    rig_open(&rig, 4, 1);
    int seat = rig_play_until(&rig, "discard");
    const jinhua_key *host = rig.keys[PARTY_HOST];
    struct entry discard = entry_of(rig_sign(&rig, seat, rig_find_move(&rig, seat, "discard")));
    discard.is_signed = false;
    for (int victim = 0; victim < SEAT_COUNT; victim++) {
        struct forgery forgery = forge_from(&rig, victim);
        forge_entry(&forgery, discard, host);
        assert_seat_refuses(&rig, victim, forge_message(&forgery, forgery.honest_count), "not its author's");
        /* Unsigned, it would be vouched for by the seat's next signature: whether it is live or has restarted. */
        for (int restarts = 0; restarts < 2; restarts++) {
            forge_entry(&forgery, discard, NULL);
            forge_entry(&forgery, (struct entry){.move = {.act = ACT_ABORT}}, host);
            assert_seat_refuses(&rig, victim, forge_message(&forgery, 0), "is not signed");
            rig_restart_seat(&rig, victim);
        }
        ck_assert(jinhua_host_receive(rig.host, victim, jinhua_seat_sync(rig.seats[victim]), rig.now, NULL));
        forgery_free(&forgery);
    }
    rig_finish(&rig);
    rig_close(&rig);
}

START_TEST(a_changed_or_sealed_log_is_refused)
{
    enum { FIRST_DEAL = 3 };
    struct rig rig;
    rig_open(&rig, 5, 1);
    int dealer = rig_play_until(&rig, "discard");
    struct forgery forgery = forge_from(&rig, dealer);
    forgery.record.entries[FIRST_DEAL].time++;
    assert_seat_refuses(&rig, dealer, forge_message(&forgery, 0), "two different entries as entry 3");
    forgery.record.entries[FIRST_DEAL].time--;
    entry_seal(&forgery.record.entries[FIRST_DEAL]);
    rig_restart_seat(&rig, dealer);
    assert_seat_refuses(&rig, dealer, forge_message(&forgery, 0), "own tiles are sealed");
    forgery_free(&forgery);
    rig_close(&rig);
}

START_TEST(a_second_header_is_refused)
{
    struct rig rig;
    rig_open(&rig, 6, 1);
    rig_deliver(&rig);
    char *join = copy_text(rig_sign(&rig, 0, rig_find_move(&rig, 0, "join")));
    jinhua_host *second = rig_open_host(&rig);
    jinhua_host_save(second);
    char *header = copy_text(jinhua_host_message(second, 0, rig.now));
    assert_seat_refuses(&rig, 0, header, "second, different header");
    ck_assert(jinhua_host_receive(rig.host, 0, join, rig.now, NULL));
    rig_finish(&rig);

    /* A restart does not help the host, since the secret is gone with it. */
    rig_restart_seat(&rig, 0);
    assert_seat_refuses(&rig, 0, header, "a secret that this seat does not have");
    jinhua_host_free(second);
    free(header);
    free(join);
    rig_close(&rig);
}

START_TEST(a_header_without_the_seats_own_part_is_refused)
{
    static const char *const reasons[] = {"expected host", "no seat with", "no seat with", "does not have"};
    struct rig rig;
    rig_open(&rig, 7, 1);
    char *message = copy_text(rig_message(&rig, 0));
    const char *markers[] = {jinhua_key_public(rig.keys[PARTY_HOST]), jinhua_key_public(rig.keys[0]), "0001\"",
                             strstr(strstr(message, "players"), "commit") + strlen("commit\":\"")};
    char *digit = strstr(message, markers[_i]);
    *digit = *digit == '7' ? '8' : '7';
    assert_seat_refuses(&rig, 0, message, reasons[_i]);
    free(message);
    rig_close(&rig);
}

START_TEST(a_wrong_secret_is_refused)
{
    struct rig rig;
    rig_open(&rig, 8, 1);
    rig_deliver(&rig);
    struct forgery forgery = forge_from(&rig, 0);
    assert_refused(&rig, 0, forge_move(&forgery, (struct entry){.move = {.act = ACT_JOIN}}, rig.keys[0]), "bad_commit",
                   "does not match the commit");
    assert_refused(&rig, 1, forge_move(&forgery, (struct entry){.move = {.act = ACT_JOIN, .seat = 1}}, rig.keys[1]),
                   "out_of_turn", "expected the join of seat 0");
    forgery_free(&forgery);
    rig_finish(&rig);
    rig_close(&rig);
}

START_TEST(a_sealed_kong_is_refused)
{
    struct rig rig;
    rig_open(&rig, 9, 12);
    int seat = rig_play_until(&rig, "concealed");
    ck_assert_int_ne(seat, SEAT_NONE);
    struct entry kong = entry_of(rig_sign(&rig, seat, rig_find_move(&rig, seat, "concealed")));
    ck_assert_int_eq(kong.move.cover, COVER_SALTED);
    entry_seal(&kong);
    struct forgery forgery = forge_from(&rig, seat);
    assert_refused(&rig, seat, forge_move(&forgery, kong, rig.keys[seat]), "sealed", "not their seal");
    forgery_free(&forgery);
    rig_finish(&rig);
    rig_close(&rig);
}

START_TEST(other_bad_moves_are_refused_with_their_reasons)
{
    struct rig rig;
    rig_open(&rig, 10, 1);
    int seat = rig_play_until(&rig, "discard");
    const jinhua_key *key = rig.keys[seat], *other = rig.keys[!seat];
    struct forgery forgery = forge_from(&rig, seat);
    struct entry win = {.move = {.act = ACT_WIN, .seat = seat}}, abort = {.move = {.act = ACT_ABORT}};
    assert_refused(&rig, seat, forge_move(&forgery, win, key), "false_win", "is no winning hand");
    assert_refused(&rig, seat, forge_move(&forgery, win, other), "bad_signature", "signature");
    assert_refused(&rig, seat, forge_move(&forgery, win, NULL), "bad_signature", "signature");
    assert_refused(&rig, seat, forge_move(&forgery, abort, key), "wrong_author", "only its own moves");
    assert_refused(&rig, seat, "{\"type\": \"pass\", \"at\": 5}", "out_of_turn", "no tile is on offer");
    assert_refused(&rig, seat, "{\"type\": \"move\", \"at\": 5, \"entry\": {\"act\": \"win\"}}", "malformed", "seat");
    assert_refused(&rig, seat, "\xff{", "malformed", "JSON");
    assert_refused(&rig, !seat, forge_move(&forgery, win, key), "wrong_author", "only its own moves");
    forgery_free(&forgery);
    rig_finish(&rig);
    rig_close(&rig);
}

START_TEST(both_sides_restart_in_mid_hand)
{
    struct rig rig;
    rig_open(&rig, 11, 2);
    int seat = rig_play_until(&rig, "chow");
    /* The host takes a move and dies while saving it, before it has said anything. */
    ck_assert(jinhua_host_receive(rig.host, seat, rig_sign(&rig, seat, rig_choose(&rig, seat)), rig.now, NULL));
    buffer_add(&rig.saved, jinhua_host_save(rig.host), 20);
    rig_restart_host(&rig);
    rig_restart_seat(&rig, seat);
    rig_deliver(&rig);
    ck_assert_ptr_nonnull(rig_find_move(&rig, seat, "chow"));
    rig_finish(&rig);
    rig_close(&rig);
}

START_TEST(a_damaged_or_foreign_saved_game_is_refused)
{
    struct rig rig;
    rig_open(&rig, 12, 1);
    rig_play_until(&rig, "pass");
    jinhua_host_settings settings = {rig.keys[0], "Test host"};
    ck_assert_ptr_null(jinhua_host_resume(&settings, rig.saved.data, rig.saved.length, rig.now, &rig.error));
    assert_has(rig.error.message, "another host key");
    settings.key = rig.keys[PARTY_HOST];
    strstr(rig.saved.data, "\"t\":")[4] ^= 1;
    ck_assert_ptr_null(jinhua_host_resume(&settings, rig.saved.data, rig.saved.length, rig.now, &rig.error));
    assert_has(rig.error.message, "do not match their signatures");
    ck_assert_ptr_null(jinhua_host_resume(&settings, "", 0, rig.now, &rig.error));
    assert_has(rig.error.message, "not a saved table");
    rig_close(&rig);
}

START_TEST(a_game_can_always_be_ended)
{
    struct rig rig;
    rig_open(&rig, 13, 2);
    rig_play_until(&rig, _i ? "pass" : "discard");
    jinhua_host_abort(rig.host, rig.now);
    rig_deliver(&rig);
    const char *record = jinhua_seat_record(rig.seats[1]);
    char *verdict = jinhua_verify(record, strlen(record), NULL, NULL, NULL, NULL);
    assert_has(verdict, "\"aborted\"");
    assert_has(verdict, "\"wrong_length\"");
    ck_assert_ptr_null(strstr(verdict, "\"blame\":\"seat"));
    ck_assert_int_eq(jinhua_host_deadline(rig.host), INT64_MAX);
    jinhua_free(verdict);
    rig_close(&rig);
}

START_TEST(a_table_that_is_not_joined_is_abandoned)
{
    struct rig rig;
    rig_open(&rig, 14, 1);
    rig_deliver(&rig);
    const char *join = rig_sign(&rig, 0, rig_find_move(&rig, 0, "join"));
    jinhua_host_time_out(rig.host, jinhua_host_deadline(rig.host));
    assert_refused(&rig, 0, join, "stale", "the game has moved on");
    assert_has(jinhua_seat_view(rig.seats[0]), "abandoned");
    ck_assert_ptr_null(jinhua_seat_legal_move(rig.seats[0], 0));
    ck_assert_ptr_null(jinhua_host_record(rig.host));
    rig_close(&rig);
}

/* Messages in flight, each of which may be lost, repeated or overtaken. */
struct network {
    struct {
        char *text;
        int seat;
        bool is_for_host;
    } slots[4];
};

static void post(struct rig *rig, struct network *network, int seat, bool is_for_host, const char *text)
{
    size_t slot = random_below(&rig->random, COUNT_OF(network->slots));
    if (!text)
        return;
    char *copy = copy_text(text);
    free(network->slots[slot].text);
    network->slots[slot].text = copy;
    network->slots[slot].seat = seat;
    network->slots[slot].is_for_host = is_for_host;
}

static void deliver_one(struct rig *rig, struct network *network)
{
    size_t slot = random_below(&rig->random, COUNT_OF(network->slots));
    const char *text = network->slots[slot].text, *reply = NULL;
    int seat = network->slots[slot].seat;
    if (text && network->slots[slot].is_for_host && !jinhua_host_receive(rig->host, seat, text, rig->now, &rig->error))
        ck_assert_str_eq(rig->error.message, "the game has moved on");
    if (text && !network->slots[slot].is_for_host)
        ck_assert_msg(jinhua_seat_receive(rig->seats[seat], text, &reply, &rig->error), "%s", rig->error.message);
    post(rig, network, seat, true, reply);
}

static void do_something(struct rig *rig, struct network *network)
{
    int seat = (int)random_below(&rig->random, SEAT_COUNT);
    uint32_t roll = random_below(&rig->random, 1000);
    const char *move = roll < 300 ? rig_choose(rig, seat) : NULL;
    if (move)
        post(rig, network, seat, true, rig_sign(rig, seat, move));
    else if (roll < 600)
        post(rig, network, seat, false, rig_message(rig, seat));
    else if (roll < 960)
        deliver_one(rig, network);
    else if (roll < 985)
        post(rig, network, seat, true, jinhua_seat_sync(rig->seats[seat]));
    else if (roll < 996)
        jinhua_host_time_out(rig->host, rig->now);
    else if (roll < 998)
        rig_restart_host(rig);
    else
        rig_restart_seat(rig, seat);
}

START_TEST(a_game_survives_a_bad_network_and_restarts)
{
    struct rig rig;
    struct network network = {0};
    rig_open(&rig, 100 + _i, 1);
    rig_play_until(&rig, "discard");
    while (!jinhua_seat_record(rig.seats[0]) || !jinhua_seat_record(rig.seats[1]))
        do_something(&rig, &network);
    for (size_t slot = 0; slot < COUNT_OF(network.slots); slot++)
        free(network.slots[slot].text);
    rig_finish(&rig);
    rig_close(&rig);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_discard_loses_to_a_timeout);
    tcase_add_test(tests, a_claim_loses_to_the_next_draw);
    tcase_add_test(tests, a_repeated_move_is_logged_once);
    tcase_add_test(tests, a_forged_entry_in_a_seats_name_is_refused);
    tcase_add_test(tests, a_changed_or_sealed_log_is_refused);
    tcase_add_test(tests, a_second_header_is_refused);
    tcase_add_loop_test(tests, a_header_without_the_seats_own_part_is_refused, 0, 4);
    tcase_add_test(tests, a_wrong_secret_is_refused);
    tcase_add_test(tests, a_sealed_kong_is_refused);
    tcase_add_test(tests, other_bad_moves_are_refused_with_their_reasons);
    tcase_add_test(tests, both_sides_restart_in_mid_hand);
    tcase_add_test(tests, a_damaged_or_foreign_saved_game_is_refused);
    tcase_add_loop_test(tests, a_game_can_always_be_ended, 0, 2);
    tcase_add_test(tests, a_table_that_is_not_joined_is_abandoned);
    tcase_add_loop_test(tests, a_game_survives_a_bad_network_and_restarts, 0, 5);
}
