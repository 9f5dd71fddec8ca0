/* Ending a live game early, pausing between hands, and showing the winning hand, all through the public header. */
#include <stdio.h>
#include <string.h>

#include "rig.h"

enum { TURN_MS = 30000, PAUSE_MS = 5000 };

static bool view_has(const struct rig *rig, int seat, const char *text)
{
    return strstr(jinhua_seat_view(rig->seats[seat]), text) != NULL;
}

static bool send_to_host(struct rig *rig, int seat, const char *message)
{
    ck_assert_msg(message, "%s", rig->error.message);
    bool is_taken = jinhua_host_receive(rig->host, seat, message, rig->now, NULL);
    rig_deliver(rig);
    return is_taken;
}

static bool dissolve(struct rig *rig, int seat)
{
    return send_to_host(rig, seat, jinhua_seat_dissolve(rig->seats[seat], rig->now, &rig->error));
}

static bool resign(struct rig *rig, int seat)
{
    return send_to_host(rig, seat, jinhua_seat_resign(rig->seats[seat], rig->now, &rig->error));
}

static void play(struct rig *rig, int seat, const char *text)
{
    ck_assert(
        send_to_host(rig, seat, rig_sign(rig, seat, text ? rig_find_move(rig, seat, text) : rig_choose(rig, seat))));
}

static void play_any(struct rig *rig)
{
    play(rig, !jinhua_seat_legal_move(rig->seats[0], 0), NULL);
}

static void open_with_pause(struct rig *rig, uint64_t seed, int hands)
{
    rig_open(rig, seed, hands);
    buffer_resize(&rig->terms, rig->terms.length - 1);
    buffer_printf(&rig->terms, ", \"pause_ms\": %d}", PAUSE_MS);
    jinhua_host_free(rig->host);
    rig->host = rig_open_host(rig);
    rig_deliver(rig);
}

START_TEST(two_votes_dissolve_a_game)
{
    struct rig rig;
    rig_open(&rig, 1, 4);
    rig_play_until(&rig, "discard");
    ck_assert(dissolve(&rig, _i));
    ck_assert(view_has(&rig, !_i, "\"dissolve_offered_by\"") && !jinhua_host_record(rig.host));
    rig_restart_host(&rig);
    ck_assert(dissolve(&rig, !_i));
    ck_assert(view_has(&rig, 0, "\"ending\":\"dissolved\"") && view_has(&rig, 0, "\"points\":[0,0]"));
    rig_finish(&rig);
    rig_close(&rig);
}

START_TEST(an_offer_lapses_with_the_next_move)
{
    struct rig rig;
    rig_open(&rig, 2, 2);
    int seat = rig_play_until(&rig, "discard");
    ck_assert(dissolve(&rig, !seat));
    play(&rig, seat, "discard");
    ck_assert(!view_has(&rig, seat, "dissolve_offered_by"));
    ck_assert(dissolve(&rig, seat));
    ck_assert(!jinhua_host_record(rig.host));
    rig_finish(&rig);
    ck_assert(!view_has(&rig, 0, "\"ending\":"));
    rig_close(&rig);
}

START_TEST(an_offer_costs_the_opponent_no_time_and_gains_its_maker_none)
{
    struct rig rig;
    rig_open(&rig, 3, 1);
    int awaited = rig_play_until(&rig, "discard");
    int64_t deadline = jinhua_host_deadline(rig.host);
    rig.now = deadline - 1;
    ck_assert(dissolve(&rig, _i ? awaited : !awaited));
    ck_assert_int_eq(jinhua_host_deadline(rig.host), _i ? deadline : rig.now + TURN_MS);
    rig_close(&rig);
}

START_TEST(offers_are_limited_but_agreeing_is_not)
{
    struct rig rig;
    rig_open(&rig, 4, 1);
    rig_play_until(&rig, "discard");
    for (int i = 0; i < 3; i++) {
        ck_assert(dissolve(&rig, 0));
        ck_assert(!dissolve(&rig, 0));
        play_any(&rig);
    }
    ck_assert(view_has(&rig, 0, "\"endings\":[\"resign\"]"));
    ck_assert(!dissolve(&rig, 0));
    ck_assert(strstr(jinhua_seat_refusal(rig.seats[0]), "too_many_offers"));
    ck_assert(dissolve(&rig, 1));
    ck_assert(dissolve(&rig, 0));
    ck_assert(jinhua_host_record(rig.host));
    rig_close(&rig);
}

START_TEST(resigning_does_not_escape_a_win)
{
    struct rig claimed, resigned;
    rig_open(&claimed, 10 + (uint64_t)_i, 64);
    int winner = rig_play_until(&claimed, "win");
    ck_assert_int_ne(winner, SEAT_NONE);
    play(&claimed, winner, "win");
    rig_open(&resigned, 10 + (uint64_t)_i, 64);
    rig_play_until(&resigned, "win");
    ck_assert(resign(&resigned, !winner));
    ck_assert_str_eq(jinhua_seat_reveal(resigned.seats[!winner]), jinhua_seat_reveal(claimed.seats[!winner]));
    ck_assert(view_has(&resigned, 0, "\"ending\":\"resigned\"") && !view_has(&resigned, 0, "\"points\":[0,0]"));
    rig_finish(&resigned);
    rig_close(&resigned);
    rig_close(&claimed);
}

START_TEST(a_pause_holds_the_next_deal)
{
    struct rig rig;
    open_with_pause(&rig, 5, 3);
    while (!view_has(&rig, 0, "\"paused\""))
        play_any(&rig);
    ck_assert(!view_has(&rig, 0, "waiting_for") && !jinhua_seat_legal_move(rig.seats[0], 0));
    int64_t deadline = rig.now + PAUSE_MS;
    ck_assert_int_eq(jinhua_host_deadline(rig.host), deadline);
    rig_restart_host(&rig);
    rig.now += 100;
    ck_assert(dissolve(&rig, 0));
    ck_assert_int_eq(jinhua_host_deadline(rig.host), deadline);
    if (_i) {
        ck_assert(dissolve(&rig, 1));
        rig_finish(&rig);
    } else {
        jinhua_host_time_out(rig.host, deadline);
        rig_deliver(&rig);
        ck_assert(view_has(&rig, 1, "\"playing\"") && view_has(&rig, 1, "\"hand\":2"));
    }
    rig_close(&rig);
}

/* Each names a place in a reveal, after which one digit is changed. */
static const char *const tamperings[] = {"\"hand\":", "\"winner\":", "\"tile\":\"", "\"tiles\":[\"", "\"salt\":\""};

START_TEST(a_false_reveal_is_refused)
{
    struct rig rig;
    rig_open(&rig, 10, 64);
    int winner = rig_play_until(&rig, "win");
    ck_assert(jinhua_host_receive(rig.host, winner, rig_sign(&rig, winner, rig_find_move(&rig, winner, "win")), rig.now,
                                  NULL));
    struct buffer message = {0};
    buffer_add_text(&message, rig_message(&rig, !winner));
    char *digit = strstr(strstr(message.data, "\"reveal\""), tamperings[_i]) + strlen(tamperings[_i]);
    char honest = *digit;
    *digit = honest == '1' ? '2' : '1';
    ck_assert(!jinhua_seat_receive(rig.seats[!winner], message.data, NULL, &rig.error));
    ck_assert(strstr(rig.error.message, "winning hand") && !jinhua_seat_reveal(rig.seats[!winner]));
    *digit = honest;
    ck_assert(jinhua_seat_receive(rig.seats[!winner], message.data, NULL, &rig.error));
    ck_assert(jinhua_seat_reveal(rig.seats[!winner]));
    buffer_free(&message);
    rig_close(&rig);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, two_votes_dissolve_a_game, 0, SEAT_COUNT);
    tcase_add_test(tests, an_offer_lapses_with_the_next_move);
    tcase_add_loop_test(tests, an_offer_costs_the_opponent_no_time_and_gains_its_maker_none, 0, 2);
    tcase_add_test(tests, offers_are_limited_but_agreeing_is_not);
    tcase_add_loop_test(tests, resigning_does_not_escape_a_win, 0, 3);
    tcase_add_loop_test(tests, a_pause_holds_the_next_deal, 0, 2);
    tcase_add_loop_test(tests, a_false_reveal_is_refused, 0, sizeof tamperings / sizeof *tamperings);
}
