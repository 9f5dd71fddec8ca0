/* The open games, and their clocks. */
#include "host/sessions.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "host/journal.h"

/* The clocks are read at most this often, since that looks at every game. */
enum { TICK_MS = 20 };

static const char *id_of(const struct hosted_game *game)
{
    return game->session.host.record.header.id;
}

struct hosted_game *hosted_game_new(const struct sessions *sessions)
{
    struct hosted_game *game = allocate(1, sizeof *game);
    game->session.venue = &sessions->venue;
    return game;
}

void hosted_game_free(struct hosted_game *game)
{
    session_free(&game->session);
    free(game);
}

void sessions_free(struct sessions *sessions)
{
    for (size_t i = 0; i < sessions->game_count; i++)
        hosted_game_free(sessions->games[i]);
    for (size_t i = 0; i < sessions->finished_count; i++)
        record_free(&sessions->finished[i]);
    free(sessions->games);
    free(sessions->finished);
    buffer_free(&sessions->journal);
    buffer_free(&sessions->replies);
}

/* The place of the first game whose id is not before this one. */
static size_t place_of(const struct sessions *sessions, const char *id)
{
    size_t low = 0, high = sessions->game_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(id_of(sessions->games[middle]), id) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct hosted_game *sessions_find(const struct sessions *sessions, const char *id)
{
    size_t place = place_of(sessions, id);
    return place < sessions->game_count && strcmp(id_of(sessions->games[place]), id) == 0 ? sessions->games[place]
                                                                                          : NULL;
}

void sessions_add(struct sessions *sessions, struct hosted_game *game)
{
    size_t place = place_of(sessions, id_of(game)), size = sizeof(struct hosted_game *);
    sessions->games = grow(sessions->games, &sessions->game_capacity, sessions->game_count + 1, size);
    memmove(sessions->games + place + 1, sessions->games + place, (sessions->game_count++ - place) * size);
    sessions->games[place] = game;
}

void sessions_close(struct sessions *sessions, const char *id)
{
    struct hosted_game *game = sessions_find(sessions, id);
    if (!game)
        return;
    size_t place = place_of(sessions, id), size = sizeof(struct hosted_game *);
    memmove(sessions->games + place, sessions->games + place + 1, (--sessions->game_count - place) * size);
    journal_note_closed(sessions, game);
    hosted_game_free(game);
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

static void send_messages(struct sessions *sessions, struct hosted_game *game, int64_t now)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        if (!game->session.outboxes[seat].is_due)
            continue;
        struct json_writer json = reply_begin(&sessions->replies, "message", id_of(game));
        json_put_integer(&json, "seat", seat);
        session_put_message(&game->session, seat, now, &json, "message");
        reply_finish(&json, &sessions->replies);
    }
}

static void hand_over(struct sessions *sessions, struct hosted_game *game)
{
    sessions->finished = grow(sessions->finished, &sessions->finished_capacity, sessions->finished_count + 1,
                              sizeof *sessions->finished);
    struct record *record = &sessions->finished[sessions->finished_count++];
    *record = (struct record){0};
    session_record(&game->session, record);
    game->is_handed_over = true;
}

void sessions_publish(struct sessions *sessions, struct hosted_game *game, int64_t now)
{
    journal_note_game(sessions, game);
    send_messages(sessions, game, now);
    if (game->session.deadline < sessions->wake_at)
        sessions->wake_at = game->session.deadline;
    if (game->session.host.frame.ended && !game->is_handed_over)
        hand_over(sessions, game);
    if (game->session.is_abandoned) {
        struct json_writer json = reply_begin(&sessions->replies, "abandoned", id_of(game));
        reply_finish(&json, &sessions->replies);
        sessions_close(sessions, id_of(game));
    }
}

void sessions_tick(struct sessions *sessions, int64_t now)
{
    if (now < sessions->wake_at)
        return;
    sessions->wake_at = NO_DEADLINE;
    /* Backwards, since a game that is abandoned leaves the list. */
    for (size_t i = sessions->game_count; i-- > 0;) {
        struct hosted_game *game = sessions->games[i];
        if (game->session.deadline <= now) {
            session_time_out(&game->session, now);
            sessions_publish(sessions, game, now);
        } else if (game->session.deadline < sessions->wake_at) {
            sessions->wake_at = game->session.deadline;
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
    for (size_t i = 0; i < sessions->game_count; i++)
        json_put_text(&json, NULL, id_of(sessions->games[i]));
    json_close_array(&json);
    reply_finish(&json, &sessions->replies);
}
