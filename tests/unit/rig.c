#include "rig.h"

#include <openssl/rand.h>
#include <stdio.h>
#include <string.h>

static uint64_t entropy;

static int seeded_bytes(unsigned char *bytes, int size)
{
    for (int i = 0; i < size; i++)
        bytes[i] = random_below(&entropy, UINT8_MAX + 1);
    return 1;
}

static jinhua_host_settings host_settings(const struct rig *rig)
{
    return (jinhua_host_settings){rig->keys[PARTY_HOST], "Test host"};
}

void rig_restart_seat(struct rig *rig, int seat)
{
    jinhua_seat_free(rig->seats[seat]);
    jinhua_seat_settings settings = {rig->keys[seat], seat ? "Lin Wei" : "王芳", seat ? "0002" : "0001",
                                     jinhua_key_public(rig->keys[PARTY_HOST])};
    rig->seats[seat] = jinhua_seat_open(&settings, &rig->error);
    ck_assert_msg(rig->seats[seat], "%s", rig->error.message);
}

jinhua_host *rig_open_host(struct rig *rig)
{
    jinhua_host_settings settings = host_settings(rig);
    jinhua_host *host = jinhua_host_open(&settings, rig->terms.data, rig->now, &rig->error);
    ck_assert_msg(host, "%s", rig->error.message);
    return host;
}

void rig_open(struct rig *rig, uint64_t seed, int hands)
{
    static const RAND_METHOD seeded = {.bytes = seeded_bytes};
    entropy = seed;
    RAND_set_rand_method(&seeded);
    *rig = (struct rig){.now = INT64_C(1800000000123), .random = seed};
    for (int party = 0; party < PARTY_COUNT; party++)
        rig->keys[party] = jinhua_key_generate();
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        rig_restart_seat(rig, seat);
    buffer_printf(&rig->terms, "{\"table\": \"t1\", \"hands\": %d, \"players\": [%s, %s]}", hands,
                  jinhua_seat_offer(rig->seats[0]), jinhua_seat_offer(rig->seats[1]));
    rig->host = rig_open_host(rig);
}

void rig_close(struct rig *rig)
{
    jinhua_host_free(rig->host);
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        jinhua_seat_free(rig->seats[seat]);
    for (int party = 0; party < PARTY_COUNT; party++)
        jinhua_key_free(rig->keys[party]);
    buffer_free(&rig->terms);
    buffer_free(&rig->saved);
}

void rig_restart_host(struct rig *rig)
{
    jinhua_host_free(rig->host);
    jinhua_host_settings settings = host_settings(rig);
    rig->host = jinhua_host_resume(&settings, rig->saved.data, rig->saved.length, rig->now, &rig->error);
    ck_assert_msg(rig->host, "%s", rig->error.message);
    buffer_clear(&rig->saved);
    buffer_add_text(&rig->saved, jinhua_host_save(rig->host));
}

const char *rig_message(struct rig *rig, int seat)
{
    buffer_add_text(&rig->saved, jinhua_host_save(rig->host));
    return jinhua_host_message(rig->host, seat, rig->now);
}

void rig_deliver(struct rig *rig)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        for (const char *message, *reply; (message = rig_message(rig, seat));) {
            ck_assert_msg(jinhua_seat_receive(rig->seats[seat], message, &reply, &rig->error), "%s",
                          rig->error.message);
            ck_assert(!reply || jinhua_host_receive(rig->host, seat, reply, rig->now, NULL));
        }
    }
}

const char *rig_find_move(const struct rig *rig, int seat, const char *text)
{
    const char *move = NULL;
    for (size_t i = 0; (move = jinhua_seat_legal_move(rig->seats[seat], i)) && !strstr(move, text); i++)
        continue;
    return move;
}

static int copies_held(const struct rig *rig, int seat, const char *discard)
{
    struct json_value *view = must_parse(jinhua_seat_view(rig->seats[seat])), *move = must_parse(discard);
    const struct json_value *held = json_member(&json_member(view, "seats")->items[seat], "held");
    int copies = 0;
    for (size_t i = 0; i < held->count; i++)
        copies += strcmp(held->items[i].text, json_member_text(move, "tile")) == 0;
    json_free(view);
    json_free(move);
    return copies;
}

const char *rig_choose(struct rig *rig, int seat)
{
    enum { TRIES = 4 };
    size_t count = 0;
    while (jinhua_seat_legal_move(rig->seats[seat], count))
        count++;
    const char *move = jinhua_seat_legal_move(rig->seats[seat], 0);
    if (!move || strstr(move, "win") || strstr(move, "kong"))
        return move;
    for (int i = 0; i < TRIES; i++) {
        move = jinhua_seat_legal_move(rig->seats[seat], random_below(&rig->random, count));
        if (!strstr(move, "discard") || copies_held(rig, seat, move) == 1)
            break;
    }
    return move;
}

const char *rig_sign(struct rig *rig, int seat, const char *move)
{
    const char *message = jinhua_seat_play(rig->seats[seat], move, rig->now += 700, &rig->error);
    ck_assert_msg(message, "%s", rig->error.message);
    return message;
}

int rig_play_until(struct rig *rig, const char *text)
{
    for (rig_deliver(rig); !jinhua_host_record(rig->host); rig_deliver(rig)) {
        int seat = !jinhua_seat_legal_move(rig->seats[0], 0);
        if (text && rig_find_move(rig, seat, text))
            return seat;
        const char *message = rig_sign(rig, seat, rig_choose(rig, seat));
        ck_assert_msg(jinhua_host_receive(rig->host, seat, message, rig->now, &rig->error), "%s", rig->error.message);
    }
    return SEAT_NONE;
}

void rig_finish(struct rig *rig)
{
    rig_play_until(rig, NULL);
    const char *record = jinhua_host_record(rig->host);
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        ck_assert(jinhua_seat_record(rig->seats[seat]) && strcmp(jinhua_seat_record(rig->seats[seat]), record) == 0);
    bool verified = false;
    char *text = jinhua_verify(record, strlen(record), jinhua_key_public(rig->keys[PARTY_HOST]), NULL, &verified, NULL);
    struct json_value *verdict = must_parse(text);
    const struct json_value *findings = json_member(verdict, "findings");
    ck_assert(verified || findings->count);
    /* A seat that really was silent on a winning hand has that noted, and nobody is blamed. */
    for (size_t i = 0; i < findings->count; i++)
        ck_assert_str_eq(json_member_text(&findings->items[i], "code"), "timed_out_win");
    json_free(verdict);
    jinhua_free(text);
}
