/* A table in play: what the seats send, and the clocks. */
#include "library/live_table.h"

#include <string.h>

#include "library/convert.h"
#include "live/common.h"
#include "render/finding.h"

void live_table_free(struct live_table *table)
{
    host_free(&table->host);
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        buffer_free(&table->outboxes[seat].refusal_reason);
}

void live_table_go_on(struct live_table *table, int64_t now)
{
    struct host *host = &table->host;
    host_advance(host, entry_time(&table->host.record.header, now));
    enum table_clock clock = host->frame.joins < SEAT_COUNT ? CLOCK_JOIN
                             : host_may_pass(host)          ? CLOCK_CLAIM
                                                            : CLOCK_TURN;
    table->deadline = live_table_is_over(table) ? NO_DEADLINE : now + table->clocks[clock];
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        table->outboxes[seat].is_due = true;
}

static void send_from(struct live_table *table, int seat, size_t from)
{
    struct outbox *outbox = &table->outboxes[seat];
    outbox->is_due = true;
    if (from < outbox->from)
        outbox->from = from;
}

void live_table_resend(struct live_table *table)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        send_from(table, seat, 0);
}

void live_table_refuse(struct live_table *table, int seat, const char *code, const char *reason)
{
    struct outbox *outbox = &table->outboxes[seat];
    outbox->is_due = true;
    outbox->refusal_code = code;
    buffer_clear(&outbox->refusal_reason);
    buffer_add_text(&outbox->refusal_reason, reason);
}

static void receive_move(struct live_table *table, int seat, size_t at, const struct entry *entry, int64_t now)
{
    struct host *host = &table->host;
    bool is_repeated = at < host->record.entry_count && move_author(&entry->move) == (enum party)seat &&
                       entries_match(entry, &host->record.entries[at]);
    if (is_repeated)
        return;
    struct error error = {.wording = table->venue->wording};
    struct refusal refusal;
    if (host_accept(host, seat, at, entry, &refusal, &error)) {
        live_table_go_on(table, now);
        return;
    }
    live_table_refuse(table, seat, refusal.code, error.text);
    if (refusal.has_finding)
        say_fault(&table->outboxes[seat].refusal_reason, error.wording, &host->record.header, &entry->move,
                  &host->game.hand, &refusal.finding);
}

/* A late pass needs no refusal: the tile has gone by, as the seat wished. */
static void receive_pass(struct live_table *table, int seat, size_t at, int64_t now)
{
    struct host *host = &table->host;
    if (at < host->record.entry_count)
        return;
    if (at == host->record.entry_count && host_may_pass(host) && host_awaited(host) == seat)
        live_table_time_out(table, now);
    else
        live_table_refuse(table, seat, finding_table[FINDING_OUT_OF_TURN].name,
                          translate(table->venue->wording, "no tile is on offer to this seat"));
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
    return message->request != REQUEST_MOVE || entry_from_json(json_member(value, "entry"), &message->entry, error) ||
           fail_at(error, "%s", "entry");
}

void live_table_receive(struct live_table *table, int seat, const struct json_value *message, int64_t now)
{
    struct error error = {.wording = table->venue->wording};
    struct seat_message asked;
    if (!read_message(message, &asked, &error)) {
        live_table_refuse(table, seat, finding_table[FINDING_MALFORMED].name, error.text);
        return;
    }
    /* Whatever becomes of the message, the answer brings the seat up to date from where it says it is. */
    send_from(table, seat, asked.at);
    if (asked.request != REQUEST_SYNC && table->is_abandoned)
        live_table_refuse(table, seat, "stale", translate(error.wording, "the game has moved on"));
    else if (asked.request == REQUEST_MOVE)
        receive_move(table, seat, asked.at, &asked.entry, now);
    else if (asked.request == REQUEST_PASS)
        receive_pass(table, seat, asked.at, now);
}

static void cut_short(struct live_table *table, void (*step)(struct host *, int64_t), int64_t now)
{
    if (live_table_is_over(table))
        return;
    if (table->host.frame.joins < SEAT_COUNT)
        table->is_abandoned = true;
    else
        step(&table->host, entry_time(&table->host.record.header, now));
    live_table_go_on(table, now);
}

void live_table_time_out(struct live_table *table, int64_t now)
{
    cut_short(table, host_skip, now);
}

void live_table_abort(struct live_table *table, int64_t now)
{
    cut_short(table, host_abort, now);
}

void live_table_record(const struct live_table *table, struct record *record)
{
    record_copy(record, &table->host.record);
    record_drop_early_signatures(record);
}
