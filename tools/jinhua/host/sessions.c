/* The open games, and their clocks. */
#include "host/sessions.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "host/journal.h"

/* The clocks are read at most this often, since that looks at every game. */
enum { TICK_MS = 20 };

struct hosted_session *hosted_session_new(const struct sessions *sessions)
{
    struct hosted_session *hosted = allocate(1, sizeof *hosted);
    hosted->session.venue = &sessions->venue;
    return hosted;
}

void hosted_session_free(struct hosted_session *hosted)
{
    session_free(&hosted->session);
    free(hosted);
}

void sessions_free(struct sessions *sessions)
{
    for (size_t i = 0; i < sessions->open_count; i++)
        hosted_session_free(sessions->open[i]);
    for (size_t i = 0; i < sessions->finished_count; i++)
        record_free(&sessions->finished[i]);
    notices_free(&sessions->notices);
    free(sessions->open);
    free(sessions->finished);
    buffer_free(&sessions->journal);
    buffer_free(&sessions->replies);
}

/* The place of the first game whose id is not before this one. */
static size_t place_of(const struct sessions *sessions, const char *id)
{
    size_t low = 0, high = sessions->open_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(hosted_id(sessions->open[middle]), id) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct hosted_session *sessions_find(const struct sessions *sessions, const char *id)
{
    size_t place = place_of(sessions, id);
    if (place == sessions->open_count)
        return NULL;
    struct hosted_session *hosted = sessions->open[place];
    return strcmp(hosted_id(hosted), id) == 0 ? hosted : NULL;
}

void sessions_add(struct sessions *sessions, struct hosted_session *hosted)
{
    size_t place = place_of(sessions, hosted_id(hosted)), size = sizeof(struct hosted_session *);
    sessions->open = grow(sessions->open, &sessions->open_capacity, sessions->open_count + 1, size);
    memmove(sessions->open + place + 1, sessions->open + place, (sessions->open_count - place) * size);
    sessions->open_count++;
    sessions->open[place] = hosted;
}

void sessions_close(struct sessions *sessions, const char *id)
{
    struct hosted_session *hosted = sessions_find(sessions, id);
    if (!hosted)
        return;
    size_t place = place_of(sessions, id), size = sizeof(struct hosted_session *);
    sessions->open_count--;
    memmove(sessions->open + place, sessions->open + place + 1, (sessions->open_count - place) * size);
    journal_note_closed(sessions, hosted);
    hosted_session_free(hosted);
}

void sessions_finish(struct sessions *sessions, const char *id, const char *line)
{
    const struct hosted_session *hosted = sessions_find(sessions, id);
    if (hosted && !hosted->is_acknowledged)
        notices_keep(sessions, id, line, strcspn(line, "\n"));
    sessions_close(sessions, id);
}

struct json_writer reply_begin(struct buffer *out, const char *type, const char *id)
{
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    json_put_text(&json, "type", type);
    if (id)
        json_put_text(&json, "table", id);
    return json;
}

void reply_finish(struct json_writer *json, struct buffer *out)
{
    json_close_object(json);
    json_finish(json);
    buffer_add_text(out, "\n");
}

static void send_messages(struct sessions *sessions, struct hosted_session *hosted, int64_t now)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        if (!hosted->session.outboxes[seat].is_due)
            continue;
        struct json_writer json = reply_begin(&sessions->replies, "message", hosted_id(hosted));
        json_put_integer(&json, "seat", seat);
        session_put_message(&hosted->session, seat, now, &json, "message");
        reply_finish(&json, &sessions->replies);
    }
}

static void hand_over(struct sessions *sessions, struct hosted_session *hosted)
{
    sessions->finished = grow(sessions->finished, &sessions->finished_capacity, sessions->finished_count + 1,
                              sizeof *sessions->finished);
    struct record *record = &sessions->finished[sessions->finished_count++];
    *record = (struct record){0};
    session_record(&hosted->session, record);
    hosted->is_handed_over = true;
}

void sessions_publish(struct sessions *sessions, struct hosted_session *hosted, int64_t now)
{
    journal_note_session(sessions, hosted);
    send_messages(sessions, hosted, now);
    if (hosted->session.deadline < sessions->wake_at)
        sessions->wake_at = hosted->session.deadline;
    if (hosted->session.host.frame.ended && !hosted->is_handed_over)
        hand_over(sessions, hosted);
    if (hosted->session.is_abandoned) {
        struct json_writer json = reply_begin(&sessions->replies, "abandoned", hosted_id(hosted));
        reply_finish(&json, &sessions->replies);
        sessions_close(sessions, hosted_id(hosted));
    }
}

void sessions_tick(struct sessions *sessions, int64_t now)
{
    if (now < sessions->wake_at)
        return;
    sessions->wake_at = NO_DEADLINE;
    /* Backwards, since a game that is abandoned leaves the list. */
    for (size_t i = sessions->open_count; i-- > 0;) {
        struct hosted_session *hosted = sessions->open[i];
        if (hosted->session.deadline <= now) {
            session_time_out(&hosted->session, now);
            sessions_publish(sessions, hosted, now);
        } else if (hosted->session.deadline < sessions->wake_at) {
            sessions->wake_at = hosted->session.deadline;
        }
    }
    if (sessions->wake_at < now + TICK_MS)
        sessions->wake_at = now + TICK_MS;
}

void sessions_report_status(struct sessions *sessions)
{
    struct json_writer json = reply_begin(&sessions->replies, "status", NULL);
    json_put_text(&json, "version", JINHUA_VERSION);
    json_put_hex(&json, "key", signer_key(sessions->venue.signer), KEY_SIZE);
    json_open_array(&json, "tables");
    for (size_t i = 0; i < sessions->open_count; i++)
        json_put_text(&json, NULL, hosted_id(sessions->open[i]));
    json_close_array(&json);
    reply_finish(&json, &sessions->replies);
}
