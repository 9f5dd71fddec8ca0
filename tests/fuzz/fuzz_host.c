/*
 * `jinhua host`, with one session and two honest seats. Each line of the input goes to the host, unless it starts with
 * one of the marks in `steps`.
 */
#include <ctype.h>
#include <string.h>

#include "fuzz.h"
#include "host/journal.h"
#include "library/public.h"
#include "simulate/bot.h"

#define MESSAGE_START(seat) "{\"type\":\"message\",\"table\":\"t\",\"seat\":" seat ",\"message\":"

enum { STEPS_MAX = 24 };

static const int64_t opening_time = INT64_C(1800000000000);
static jinhua_key keys[PARTY_COUNT];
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
    int steps;                 /* each costs a message to both seats, so an input gets only so many */
    bool is_honest;            /* no seat has been sent a message of the input's own */
    struct buffer *transcript; /* for seeds: gets the steps that would have the same effect, spelt out */
};

/* Gives a seat its message, and says whether the seat took it. */
static bool deliver(struct fixture *fixture, char *line, char *end)
{
    static const char *const starts[SEAT_COUNT] = {MESSAGE_START("0"), MESSAGE_START("1")};
    size_t length = strlen(starts[0]);
    int seat = strncmp(line, starts[0], length) != 0;
    if (strncmp(line, starts[seat], length) != 0)
        return false;
    INVARIANT(end[-1] == '}');
    end[-1] = '\0';
    if (fixture->transcript)
        buffer_printf(fixture->transcript, "%c%s\n", "<>"[seat], line + length);
    bool is_taken = jinhua_seat_receive(fixture->seats[seat], line + length, NULL, NULL);
    INVARIANT(is_taken || !fixture->is_honest);
    end[-1] = '}';
    return is_taken;
}

/* Every reply is JSON. What a seat takes, it has parsed already. */
static void take_replies(struct fixture *fixture)
{
    struct buffer *replies = &fixture->sessions.replies;
    for (char *line = replies->data, *end; line && (end = strchr(line, '\n')); line = end + 1)
        if (!deliver(fixture, line, end))
            require_json(&(struct buffer){.data = line, .length = (size_t)(end - line)});
    buffer_clear(replies);
}

static void send_line(struct fixture *fixture, const char *line)
{
    if (fixture->transcript)
        buffer_printf(fixture->transcript, "%s\n", line);
    sessions_handle(&fixture->sessions, line, strlen(line), fixture->now);
}

static void send_message(struct fixture *fixture, int seat, const char *message)
{
    struct buffer line = {0};
    buffer_printf(&line, MESSAGE_START("%d") "%s}", seat, message);
    send_line(fixture, line.data);
    take_replies(fixture);
    buffer_free(&line);
}

/* The letters d, D, r and R dissolve or resign for a seat. Any other picks a legal move of the seat that has any. */
static const char *sign_choice(struct fixture *fixture, uint8_t choice, int *seat)
{
    *seat = isupper(choice) != 0;
    if (tolower(choice) == 'd')
        return jinhua_seat_dissolve(fixture->seats[*seat], fixture->now, NULL);
    if (tolower(choice) == 'r')
        return jinhua_seat_resign(fixture->seats[*seat], fixture->now, NULL);
    *seat = jinhua_seat_legal_move(fixture->seats[0], 0) ? 0 : 1;
    const char *move = jinhua_seat_legal_move(fixture->seats[*seat], choice % 16);
    move = move ? move : jinhua_seat_legal_move(fixture->seats[*seat], 0);
    return move ? jinhua_seat_play(fixture->seats[*seat], move, fixture->now, NULL) : NULL;
}

static void play_moves(struct fixture *fixture, const char *choices)
{
    for (size_t i = 0; choices[i] && fixture->steps++ < STEPS_MAX; i++) {
        int seat = 0;
        const char *message = sign_choice(fixture, (uint8_t)choices[i], &seat);
        if (!message)
            return;
        send_message(fixture, seat, message);
    }
}

/*
 * Bots play for the seats, inside the host, until one can win or make a kong; the text seeds their choices. The seats
 * hear of it in one message, so an input reaches the end of a hand for the cost of a few moves.
 */
static void skip_ahead(struct fixture *fixture, const char *text)
{
    struct hosted_session *hosted = sessions_find(&fixture->sessions, "t");
    if (!hosted || !hosted->session.host.frame.in_hand)
        return;
    struct host *host = &hosted->session.host;
    struct chance chance = {.state = (uint8_t)text[0]};
    struct bot bots[SEAT_COUNT] = {0};
    for (int hand = host->frame.hands; host->frame.in_hand && host->frame.hands == hand;) {
        int seat = host_awaited(host);
        struct move legal[LEGAL_MOVES_MAX];
        struct entry entry = {0};
        if (game_legal_moves(&host->game, seat, legal) && (legal[0].act == ACT_WIN || legal[0].act == ACT_KONG))
            break;
        if (bot_choose(&bots[seat], &host->game, seat, &chance, &entry.move))
            host_append(host, &entry, keys[seat].signer);
        else
            host_skip(host, 0);
    }
    session_go_on(&hosted->session, fixture->now);
    sessions_publish(&fixture->sessions, hosted, fixture->now);
}

static void let_time_pass(struct fixture *fixture, const char *text)
{
    fixture->now += 1000 * (uint8_t)text[0];
    sessions_tick(&fixture->sessions, fixture->now);
}

/* As when the first finished game is on disk: the host forgets its table, and answers from the record. */
static void store_game(struct fixture *fixture, const char *text)
{
    if (fixture->sessions.finished_count)
        sessions_finish(&fixture->sessions, fixture->sessions.finished[0].header.id, "{\"type\":\"finished\"}");
    if (text[0])
        notices_heard_from_server(&fixture->sessions, fixture->now);
}

static bool find_record(void *context, const char *id, struct record *record)
{
    const struct sessions *sessions = context;
    if (!sessions->finished_count || strcmp(id, sessions->finished[0].header.id) != 0)
        return false;
    record_copy(record, &sessions->finished[0]);
    return true;
}

static bool was_used(void *context, const char *id)
{
    const struct sessions *sessions = context;
    return sessions->finished_count && strcmp(id, sessions->finished[0].header.id) == 0;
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
} steps[] = {{'!', play_moves},      {'*', skip_ahead}, {'+', let_time_pass}, {'<', forge_for_seat0},
             {'>', forge_for_seat1}, {'=', store_game}, {'#', restart}};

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
    for (int party = 0; party < PARTY_COUNT && !keys[party].signer; party++)
        keys[party].signer = test_signer(party_names[party]);
    fixture->sessions.venue.signer = keys[PARTY_HOST].signer;
    fixture->sessions.venue.name = "Host";
    fixture->sessions.find_record = find_record;
    fixture->sessions.was_used = was_used;
    fixture->sessions.context = &fixture->sessions;
    bytes_drawn = 0;
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        fixture->seats[seat] = must_exist(
            jinhua_seat_open(&(jinhua_seat_settings){&keys[seat], party_names[seat], party_names[seat]}, NULL));
    struct buffer line = {0};
    buffer_printf(&line, "{\"type\":\"open\",\"table\":\"t\",\"hands\":2,\"pause_ms\":5000,");
    buffer_printf(&line, "\"rules\":{\"dead_tiles\":70},");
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
        "!00\n*a\n!0\n#\n+z\n*b\n!0\n#",
        "!00\n*c\n!1\n*d\n!d0dD",
        "!00r\n=1\n#\n+z\n=1\n!d",
        "!00\n*e\n!r\n=\n" MESSAGE_START("0") "{\"type\":\"sync\",\"at\":3}}\n{\"type\":\"ack\",\"table\":\"t\"}",
    };
    add_text_seeds(texts, COUNT_OF(texts));

    struct buffer transcript = {0};
    play("!0000", strlen("!0000"), &transcript);
    add_seed(transcript.data, transcript.length);
    for (char *rest = transcript.data, *line; (line = strsep(&rest, "\n"));)
        add_seed(line, strlen(line));
    buffer_free(&transcript);
}
