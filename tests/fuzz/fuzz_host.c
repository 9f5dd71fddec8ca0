/*
 * `jinhua host`, with one session and two honest seats. Each line of the input goes to the host, unless it starts with
 * one of the marks in `steps`.
 */
#include <string.h>

#include "fuzz.h"
#include "host/journal.h"
#include "library/public.h"
#include "live/convert.h"

enum { STEPS_MAX = 64 };

static const int64_t opening_time = INT64_C(1800000000000);
static uint8_t bytes_drawn;

/* Linked in place of random_bytes, so that an input plays the same game each time. */
void predictable_bytes(void *bytes, size_t size) __asm__("__wrap_random_bytes");
void predictable_bytes(void *bytes, size_t size)
{
    memset(bytes, ++bytes_drawn, size);
}

struct fixture {
    struct sessions sessions;
    jinhua_seat *seats[SEAT_COUNT];
    int64_t now;
    int steps;                 /* each costs signatures, so an input gets only so many */
    bool is_honest;            /* no seat has been sent a message of the input's own */
    struct buffer *transcript; /* for seeds: gets the steps that would have the same effect, spelt out */
};

static void deliver(struct fixture *fixture, const struct json_value *reply)
{
    const struct json_value *message = json_member(reply, "message");
    const char *id = json_member_text(reply, "table");
    struct error error = {0};
    int64_t seat = 0;
    if (!message || !id || strcmp(id, "t") != 0 || !json_get_integer(reply, "seat", 0, 1, &seat, &error))
        return;
    char *text = json_text_of(message);
    if (fixture->transcript)
        buffer_printf(fixture->transcript, "%c%s\n", "<>"[seat], text);
    INVARIANT(jinhua_seat_receive(fixture->seats[seat], text, NULL, NULL) || !fixture->is_honest);
    free(text);
}

static void take_replies(struct fixture *fixture)
{
    struct buffer *replies = &fixture->sessions.replies;
    for (const char *line = buffer_text(replies), *end; (end = strchr(line, '\n')); line = end + 1) {
        struct error error = {0};
        struct json_value *reply = json_parse(line, (size_t)(end - line), &error);
        INVARIANT(reply);
        deliver(fixture, reply);
        json_free(reply);
    }
    buffer_clear(replies);
}

static void send_line(struct fixture *fixture, const char *line)
{
    if (fixture->transcript)
        buffer_printf(fixture->transcript, "%s\n", line);
    sessions_handle(&fixture->sessions, line, strlen(line), fixture->now);
}

/* Each character is one legal move by the seat that has any. */
static void play_moves(struct fixture *fixture, const char *choices)
{
    for (size_t i = 0; choices[i] && fixture->steps++ < STEPS_MAX; i++) {
        int seat = jinhua_seat_legal_move(fixture->seats[0], 0) ? 0 : 1;
        const char *move = jinhua_seat_legal_move(fixture->seats[seat], (uint8_t)choices[i] % 16);
        move = move ? move : jinhua_seat_legal_move(fixture->seats[seat], 0);
        const char *message = move ? jinhua_seat_play(fixture->seats[seat], move, fixture->now, NULL) : NULL;
        if (!message)
            return;
        struct buffer line = {0};
        buffer_printf(&line, "{\"type\":\"message\",\"table\":\"t\",\"seat\":%d,\"message\":%s}", seat, message);
        send_line(fixture, line.data);
        take_replies(fixture);
        buffer_free(&line);
    }
}

static void let_time_pass(struct fixture *fixture, const char *text)
{
    fixture->now += 1000 * (uint8_t)text[0];
    sessions_tick(&fixture->sessions, fixture->now);
}

static void forge_for_seat0(struct fixture *fixture, const char *message)
{
    fixture->is_honest &= !jinhua_seat_receive(fixture->seats[0], message, NULL, NULL);
}

static void forge_for_seat1(struct fixture *fixture, const char *message)
{
    fixture->is_honest &= !jinhua_seat_receive(fixture->seats[1], message, NULL, NULL);
}

/* A restart from the journal, with the text as one more line in it. Without one, it must succeed. */
static void restart(struct fixture *fixture, const char *text)
{
    journal_rewrite(&fixture->sessions);
    struct buffer journal = {0};
    buffer_add(&journal, fixture->sessions.journal.data, fixture->sessions.journal.length);
    struct sessions next = {.venue = fixture->sessions.venue};
    if (text[0]) {
        buffer_printf(&next.journal, "%s\n", text);
        journal_commit(&next);
        buffer_add(&journal, next.journal.data, next.journal.length);
    }
    struct error error = {0};
    INVARIANT(journal_restore(&next, journal.data, journal.length, fixture->now, &error) || text[0]);
    sessions_free(&next);
    buffer_free(&journal);
}

static const struct {
    char mark;
    void (*take)(struct fixture *fixture, const char *rest);
} steps[] = {{'!', play_moves}, {'+', let_time_pass}, {'<', forge_for_seat0}, {'>', forge_for_seat1}, {'#', restart}};

static void take_step(struct fixture *fixture, const char *line)
{
    size_t i = 0;
    while (i < COUNT_OF(steps) && steps[i].mark != line[0])
        i++;
    if (i < COUNT_OF(steps))
        steps[i].take(fixture, line + 1);
    else
        send_line(fixture, line);
    take_replies(fixture);
}

static void open_room(struct fixture *fixture)
{
    static jinhua_key keys[PARTY_COUNT];
    for (int party = 0; party < PARTY_COUNT && !keys[party].signer; party++)
        keys[party].signer = test_signer(party_names[party]);
    fixture->sessions.venue.signer = keys[PARTY_HOST].signer;
    fixture->sessions.venue.name = "Host";
    bytes_drawn = 0;
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        fixture->seats[seat] = must_exist(
            jinhua_seat_open(&(jinhua_seat_settings){&keys[seat], party_names[seat], party_names[seat]}, NULL));
    struct buffer line = {0};
    buffer_printf(&line, "{\"type\":\"open\",\"table\":\"t\",\"hands\":2,\"rules\":{\"dead_tiles\":40},");
    buffer_printf(&line, "\"players\":[%s,%s]}", jinhua_seat_offer(fixture->seats[0]),
                  jinhua_seat_offer(fixture->seats[1]));
    take_step(fixture, line.data);
    INVARIANT(fixture->sessions.open_count == 1);
    buffer_free(&line);
}

/* Whatever it was sent, the host logs no illegal move, and no seat is blamed. */
static void close_room(struct fixture *fixture)
{
    for (size_t i = 0; i < fixture->sessions.finished_count; i++) {
        struct verdict verdict;
        verify_and_render(&fixture->sessions.finished[i], NULL, &verdict);
        INVARIANT(verdict.status >= STATUS_FLAGGED);
        for (const struct finding *at = verdict.findings; verdict.finding_count--; at++)
            INVARIANT(at->code == FINDING_ABORTED || at->code == FINDING_WRONG_LENGTH ||
                      at->code == FINDING_TIMED_OUT_WIN);
        verdict_free(&verdict);
    }
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        jinhua_seat_free(fixture->seats[seat]);
    sessions_free(&fixture->sessions);
}

static void play(const char *data, size_t size, struct buffer *transcript)
{
    struct fixture fixture = {.sessions.venue.wording = wording_for(size), .now = opening_time, .is_honest = true};
    fixture.transcript = transcript;
    open_room(&fixture);
    char *text = copy_bytes(data, size), *rest = text;
    while (rest && fixture.steps++ < STEPS_MAX)
        take_step(&fixture, strsep(&rest, "\n"));
    free(text);
    close_room(&fixture);
}

void fuzz_one(const char *data, size_t size)
{
    play(data, size, NULL);
}

void fuzz_seeds(void)
{
    static const char *const texts[] = {
        "!0000\n+z\n#\n{\"type\":\"status\"}\n{\"type\":\"abort\",\"table\":\"t\"}",
        "!00\n{\"type\":\"timeout\",\"table\":\"t\",\"at\":5}\n#t\t{\"act\":\"abort\",\"t\":9}\n#t\t",
        "+z\n{\"type\":\"message\",\"table\":\"t\",\"seat\":0,\"message\":{\"type\":\"sync\",\"at\":0}}",
        "!000000000000000000000000000000000000000000000000\n#",
    };
    add_text_seeds(texts, COUNT_OF(texts));

    struct buffer transcript = {0};
    play("!0000", strlen("!0000"), &transcript);
    add_seed(transcript.data, transcript.length);
    for (char *rest = transcript.data, *line; (line = strsep(&rest, "\n"));)
        add_seed(line, strlen(line));
    buffer_free(&transcript);
}
