/* A session in play: what the seats send, and the clocks. */
#include "live/session.h"

#include <string.h>

#include "live/common.h"
#include "record/reader.h"
#include "render/finding.h"

void session_free(struct session *session)
{
    host_free(&session->host);
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        buffer_free(&session->outboxes[seat].refusal_reason);
}

static enum session_clock running_clock(const struct host *host)
{
    if (host->frame.joins < SEAT_COUNT)
        return CLOCK_JOIN;
    if (host_is_paused(host))
        return CLOCK_PAUSE;
    return host_may_pass(host) ? CLOCK_CLAIM : CLOCK_TURN;
}

void session_go_on(struct session *session, int64_t now)
{
    struct host *host = &session->host;
    host_advance(host, entry_time(&session->host.record.header, now));
    session->deadline = session_is_over(session) ? NO_DEADLINE : now + session->clocks[running_clock(host)];
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        session->outboxes[seat].is_due = true;
}

static void send_from(struct session *session, int seat, size_t from)
{
    struct outbox *outbox = &session->outboxes[seat];
    outbox->is_due = true;
    if (from < outbox->from)
        outbox->from = from;
}

void session_resend(struct session *session)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        send_from(session, seat, 0);
}

void session_refuse(struct session *session, int seat, const char *code, const char *reason)
{
    struct outbox *outbox = &session->outboxes[seat];
    outbox->is_due = true;
    outbox->refusal_code = code;
    buffer_clear(&outbox->refusal_reason);
    buffer_add_text(&outbox->refusal_reason, reason);
}

/*
 * An offer to dissolve gains its maker no time. But it makes a move that the opponent has just signed stale, so an
 * awaited opponent gets a full clock: otherwise an offer at the last moment could cost it a win.
 */
static void go_on_after_move(struct session *session, int seat, int64_t now)
{
    int64_t deadline = session->deadline;
    session_go_on(session, now);
    if (session->host.game.dissolver == seat && host_awaited(&session->host) != !seat)
        session->deadline = deadline;
}

static void receive_move(struct session *session, int seat, size_t at, const struct entry *entry, int64_t now)
{
    struct host *host = &session->host;
    bool is_repeated = at < host->record.entry_count && move_author(&entry->move) == (enum party)seat &&
                       entries_match(entry, &host->record.entries[at]);
    if (is_repeated)
        return;
    struct error error = {.wording = session->venue->wording};
    struct refusal refusal;
    if (host_accept(host, seat, at, entry, &refusal, &error)) {
        go_on_after_move(session, seat, now);
        return;
    }
    session_refuse(session, seat, refusal.code, error.text);
    if (refusal.has_finding)
        say_fault(&session->outboxes[seat].refusal_reason, error.wording, &host->record.header, &entry->move,
                  &host->game.hand, &refusal.finding);
}

/* A late pass needs no refusal: the tile has gone by, as the seat wished. */
static void receive_pass(struct session *session, int seat, size_t at, int64_t now)
{
    struct host *host = &session->host;
    if (at < host->record.entry_count)
        return;
    if (at == host->record.entry_count && host_may_pass(host) && host_awaited(host) == seat)
        session_time_out(session, now);
    else
        session_refuse(session, seat, finding_table[FINDING_OUT_OF_TURN].name,
                       translate(session->venue->wording, "no tile is on offer to this seat"));
}

enum request { REQUEST_MOVE, REQUEST_PASS, REQUEST_SYNC, REQUEST_COUNT };

struct seat_message {
    enum request request;
    size_t at;
    struct entry entry;
};

static bool read_message(const struct json_value *value, struct seat_message *message, struct error *error)
{
    static const char *const types[REQUEST_COUNT] = {"move", "pass", "sync"};
    const char *type = NULL;
    int64_t at = 0;
    if (!json_check_members(value, (const char *const[]){"type", "at", "entry", NULL}, error) ||
        !json_get_text(value, "type", &type, error) || !json_get_integer(value, "at", 0, ENTRIES_MAX, &at, error))
        return false;
    *message = (struct seat_message){.at = (size_t)at};
    while (message->request < REQUEST_COUNT && strcmp(type, types[message->request]) != 0)
        message->request++;
    if (message->request == REQUEST_COUNT)
        return fail(error, "type: expected move, pass or sync, found \"%s\"", printable(type).text);
    if (message->request == REQUEST_MOVE && !entry_from_json(json_member(value, "entry"), &message->entry, error))
        return fail_at(error, "%s", "entry");
    return true;
}

void session_receive(struct session *session, int seat, const struct json_value *message, int64_t now)
{
    struct error error = {.wording = session->venue->wording};
    struct seat_message asked;
    if (!read_message(message, &asked, &error)) {
        session_refuse(session, seat, finding_table[FINDING_MALFORMED].name, error.text);
        return;
    }
    /* Whatever becomes of the message, the answer brings the seat up to date from where it says it is. */
    send_from(session, seat, asked.at);
    if (asked.request != REQUEST_SYNC && session->is_abandoned)
        session_refuse(session, seat, "stale", translate(error.wording, "the game has moved on"));
    else if (asked.request == REQUEST_MOVE)
        receive_move(session, seat, asked.at, &asked.entry, now);
    else if (asked.request == REQUEST_PASS)
        receive_pass(session, seat, asked.at, now);
}

static void cut_short(struct session *session, void (*step)(struct host *, int64_t), int64_t now)
{
    if (session_is_over(session))
        return;
    if (session->host.frame.joins < SEAT_COUNT)
        session->is_abandoned = true;
    else
        step(&session->host, entry_time(&session->host.record.header, now));
    session_go_on(session, now);
}

void session_time_out(struct session *session, int64_t now)
{
    cut_short(session, host_skip, now);
}

void session_abort(struct session *session, int64_t now)
{
    cut_short(session, host_abort, now);
}

void session_record(const struct session *session, struct record *record)
{
    record_copy(record, &session->host.record);
    record_drop_early_signatures(record);
}
