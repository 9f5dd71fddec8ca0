/*
 * Many live games behind the JSON Lines of `jinhua host`. There is no I/O: each call adds to `journal` and `replies`,
 * and the caller makes the journal durable before it sends the replies. Times are milliseconds since 1970.
 */
#ifndef JINHUA_TOOL_HOST_SESSIONS_H
#define JINHUA_TOOL_HOST_SESSIONS_H

#include "host/notices.h"
#include "live/session.h"

enum { REQUEST_LINE_MAX = SEAT_MESSAGE_MAX };

/* A session, and what the tool keeps beside it. */
struct hosted_session {
    struct session session;
    size_t journal_bytes;
    bool is_handed_over; /* its record has been put in `finished` */
    bool is_acknowledged;
};

static inline const char *hosted_id(const struct hosted_session *hosted)
{
    return hosted->session.host.record.header.id;
}

/* Start as `struct sessions sessions = {.venue = {...}};`. It must not move afterwards. */
struct sessions {
    struct venue venue;

    /* Reads the record of a finished game into a zeroed one, if there is one with the id. May be NULL. */
    bool (*find_record)(void *context, const char *id, struct record *record);
    /* Whether a finished game had the id, even if its record is gone. May be NULL. */
    bool (*was_used)(void *context, const char *id);
    void *context;

    struct buffer journal; /* lines that are in no commit yet */
    struct buffer replies;

    /* For the caller to take, once the journal is durable. Each game stays here until sessions_close. */
    struct record *finished;
    size_t finished_count, finished_capacity;

    struct notices notices;

    struct hosted_session **open; /* in the order of their ids */
    size_t open_count, open_capacity;
    int64_t line_number;
    int64_t wake_at;     /* no clock runs out before this */
    size_t closed_bytes; /* in the journal, of games that are gone */
    size_t open_bytes;
};

void sessions_free(struct sessions *sessions);

/* Answers one line, whatever is in it. */
void sessions_handle(struct sessions *sessions, const char *line, size_t length, int64_t now);

/* Times out the seats whose clocks have run out. Call it again at sessions->wake_at. */
void sessions_tick(struct sessions *sessions, int64_t now);

/* Says the host's key and which games are open. */
void sessions_report_status(struct sessions *sessions);

/* Forgets a game, whose record is safe elsewhere. */
void sessions_close(struct sessions *sessions, const char *id);

/* The same for a game whose `finished` line has been said. That line is kept until the server knows. */
void sessions_finish(struct sessions *sessions, const char *id, const char *line);

/* Opens a reply line of this type, about the game unless `id` is NULL, and closes it. */
struct json_writer reply_begin(struct buffer *out, const char *type, const char *id);
void reply_finish(struct json_writer *json, struct buffer *out);

/* For journal.c: the game with this id or NULL; a new one's place; and what follows any change to one. */
struct hosted_session *sessions_find(const struct sessions *sessions, const char *id);
void sessions_add(struct sessions *sessions, struct hosted_session *hosted);
void sessions_publish(struct sessions *sessions, struct hosted_session *hosted, int64_t now);

struct hosted_session *hosted_session_new(const struct sessions *sessions);
void hosted_session_free(struct hosted_session *hosted);

#endif
