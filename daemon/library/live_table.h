/*
 * One live game as its seats and its keeper see it: JSON messages in and out, clocks, and lines to save. There is no
 * I/O, and the caller gives the time, in milliseconds since 1970. What is to be saved must be durable before any
 * message leaves, or a host that restarts could sign two histories.
 */
#ifndef JINHUA_LIBRARY_LIVE_TABLE_H
#define JINHUA_LIBRARY_LIVE_TABLE_H

#include "base/json_value.h"
#include "live/host.h"

#define NO_DEADLINE INT64_MAX

enum { SEAT_MESSAGE_MAX = 64 << 10 };

/* Who hosts. It must outlive its tables. */
struct venue {
    const struct signer *signer;
    const char *name;
    const struct wording *wording;
};

enum table_clock { CLOCK_JOIN, CLOCK_TURN, CLOCK_CLAIM, CLOCK_COUNT };

/* What a seat is still to be told. */
struct outbox {
    bool is_due;
    size_t from;
    const char *refusal_code;
    struct buffer refusal_reason;
};

/* Start as `struct live_table table = {.venue = venue};`, then open, restore or reopen it. */
struct live_table {
    const struct venue *venue;
    struct host host;
    int64_t clocks[CLOCK_COUNT];
    int64_t deadline;
    bool is_open;
    bool is_abandoned; /* given up before both seats joined, so it has no record */
    size_t saved_lines;
    struct outbox outboxes[SEAT_COUNT];
};

void live_table_free(struct live_table *table);

/* Terms are the header's members, but for `format`, `started` and `host`, and the clocks. `table` is the id. */
bool live_table_open(struct live_table *table, const struct json_value *terms, int64_t now, struct error *error);

/* Whether two tables were opened on the same terms. */
bool live_table_has_same_terms(const struct live_table *table, const struct live_table *other);

/* Appends the lines that are not yet saved, each after the prefix. The first has the host's secret. */
void live_table_save(struct live_table *table, const char *prefix, struct buffer *out);
bool live_table_is_saved(const struct live_table *table);

/* Takes the saved lines one by one; live_table_resume then goes on with the game, with a full clock. */
bool live_table_restore(struct live_table *table, const char *line, size_t length, struct error *error);
bool live_table_resume(struct live_table *table, int64_t now, struct error *error);

/* A finished game again, from its record, to answer a seat that missed the end. */
bool live_table_reopen(struct live_table *table, const struct record *record, struct error *error);

/* Whatever a seat sent. A refusal goes back to the seat as a message. */
void live_table_receive(struct live_table *table, int seat, const struct json_value *message, int64_t now);
void live_table_refuse(struct live_table *table, int seat, const char *code, const char *reason);

/* Both do nothing to a table that is over. A timeout passes or discards for the awaited seat, or abandons the table. */
void live_table_time_out(struct live_table *table, int64_t now);
void live_table_abort(struct live_table *table, int64_t now);

/* Makes the host's own moves, starts the next clock, and has both seats told. */
void live_table_go_on(struct live_table *table, int64_t now);

/* Has each seat told all that there is. */
void live_table_resend(struct live_table *table);

static inline bool live_table_is_over(const struct live_table *table)
{
    return table->is_abandoned || table->host.frame.ended;
}

/* The finished record, with only the last signatures, into a zeroed one. */
void live_table_record(const struct live_table *table, struct record *record);

/* Writes the message that is due to the seat, and empties its outbox. */
void live_table_put_message(struct live_table *table, int seat, int64_t now, struct json_writer *json,
                            const char *name);

#endif
