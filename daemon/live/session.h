/*
 * One live game as its seats and its keeper see it: JSON messages in and out, clocks, and lines to save. There is no
 * I/O, and the caller gives the time, in milliseconds since 1970. What is to be saved must be durable before any
 * message leaves, or a host that restarts could sign two histories.
 */
#ifndef JINHUA_LIVE_SESSION_H
#define JINHUA_LIVE_SESSION_H

#include "json/value.h"
#include "live/host.h"

#define NO_DEADLINE INT64_MAX

enum { SEAT_MESSAGE_MAX = 64 << 10 };

/* Who hosts. It must outlive its sessions. */
struct venue {
    const struct signer *signer;
    const char *name;
    const struct wording *wording;
};

enum session_clock { CLOCK_JOIN, CLOCK_TURN, CLOCK_CLAIM, CLOCK_PAUSE, CLOCK_COUNT };

/* What a seat is still to be told. */
struct outbox {
    bool is_due;
    size_t from;
    const char *refusal_code;
    struct buffer refusal_reason;
};

/* Start as `struct session session = {.venue = venue};`, then open, restore or reopen it. */
struct session {
    const struct venue *venue;
    struct host host;
    int64_t clocks[CLOCK_COUNT];
    int64_t deadline;
    bool is_open;
    bool is_abandoned; /* given up before both seats joined, so it has no record */
    size_t saved_lines;
    struct outbox outboxes[SEAT_COUNT];
};

void session_free(struct session *session);

/* Terms are the header's members, but for `format`, `started` and `host`, and the clocks. The id is in `table`. */
bool session_open(struct session *session, const struct json_value *terms, int64_t now, struct error *error);

/* Whether two sessions were opened on the same terms. */
bool session_has_same_terms(const struct session *session, const struct session *other);

/* Appends the lines that are not yet saved, each after the prefix. The first has the host's secret. */
void session_save(struct session *session, const char *prefix, struct buffer *out);
bool session_is_saved(const struct session *session);

/* Takes the saved lines one by one; session_resume then goes on with the game, with a full clock. */
bool session_restore(struct session *session, const char *line, size_t length, struct error *error);
bool session_resume(struct session *session, int64_t now, struct error *error);

/* A finished game again, from its record, to answer a seat that missed the end. */
bool session_reopen(struct session *session, const struct record *record, struct error *error);

/* Whatever a seat sent. A refusal goes back to the seat as a message. */
void session_receive(struct session *session, int seat, const struct json_value *message, int64_t now);
void session_refuse(struct session *session, int seat, const char *code, const char *reason);

/*
 * A timeout ends a pause, or passes or discards for the awaited seat; an abort ends the game early. Before both seats
 * have joined, either abandons the session; once it is over, neither does anything.
 */
void session_time_out(struct session *session, int64_t now);
void session_abort(struct session *session, int64_t now);

/* Makes the host's own moves, starts the next clock, and has both seats told. */
void session_go_on(struct session *session, int64_t now);

/* Has each seat told all that there is. */
void session_resend(struct session *session);

static inline bool session_is_over(const struct session *session)
{
    return session->is_abandoned || session->host.frame.ended;
}

/* The finished record, with only the last signatures, into a zeroed one. */
void session_record(const struct session *session, struct record *record);

/* Writes the message that is due to the seat, and empties its outbox. */
void session_put_message(struct session *session, int seat, int64_t now, struct json_writer *json, const char *name);

#endif
