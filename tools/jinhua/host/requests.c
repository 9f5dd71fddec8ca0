/* The lines that a game server writes to `jinhua host`. */
#include <string.h>

#include "base/memory.h"
#include "host/sessions.h"

struct request {
    struct sessions *sessions;
    const struct json_value *line;
    int64_t now;
    const char *id;           /* of the game, if the line names one */
    struct hosted_game *game; /* if that is open */
    const char *code;         /* of the error, should there be one */
    struct error error;
};

static bool find_record(const struct request *request, struct record *record)
{
    const struct sessions *sessions = request->sessions;
    return sessions->find_record && sessions->find_record(sessions->context, request->id, record);
}

static bool refuse_id(struct request *request)
{
    request->code = "id_in_use";
    return fail(&request->error, "another game has this id");
}

static bool refuse_unknown_table(struct request *request)
{
    request->code = "no_table";
    return fail(&request->error, "no table with this id is open");
}

/* The same request again is answered again. Any other use of an id would put two games in conflict. */
static bool open_again(struct request *request, const struct hosted_game *asked)
{
    if (!session_has_same_terms(&request->game->session, &asked->session))
        return refuse_id(request);
    session_resend(&request->game->session);
    return true;
}

static bool is_id_free(struct request *request)
{
    struct record record = {0};
    bool was_played = find_record(request, &record);
    record_free(&record);
    return !was_played || refuse_id(request);
}

static bool open_table(struct request *request)
{
    struct hosted_game *game = hosted_game_new(request->sessions);
    bool is_open = session_open(&game->session, request->line, request->now, &request->error) &&
                   (request->game ? open_again(request, game) : is_id_free(request));
    if (is_open && !request->game)
        sessions_add(request->sessions, request->game = game);
    else
        hosted_game_free(game);
    return is_open;
}

static bool answer_from_record(struct request *request, int seat, const struct json_value *message)
{
    struct record record = {0};
    struct hosted_game *game = hosted_game_new(request->sessions);
    game->is_handed_over = true;
    bool is_reopened = find_record(request, &record) && session_reopen(&game->session, &record, &request->error);
    if (is_reopened) {
        session_receive(&game->session, seat, message, request->now);
        sessions_publish(request->sessions, game, request->now);
    }
    hosted_game_free(game);
    record_free(&record);
    return is_reopened || refuse_unknown_table(request);
}

static bool relay_message(struct request *request)
{
    int64_t seat = 0;
    if (!json_get_integer(request->line, "seat", 0, SEAT_COUNT - 1, &seat, &request->error))
        return false;
    const struct json_value *message = json_member(request->line, "message");
    if (!request->game)
        return answer_from_record(request, (int)seat, message);
    session_receive(&request->game->session, (int)seat, message, request->now);
    return true;
}

/* `at` keeps a timeout that has lost its race from striking the next turn. */
static bool time_out(struct request *request)
{
    int64_t at = 0;
    if (!json_get_integer(request->line, "at", 0, ENTRIES_MAX, &at, &request->error))
        return false;
    if (!request->game)
        return refuse_unknown_table(request);
    if ((size_t)at != request->game->session.host.record.entry_count) {
        request->code = "stale";
        return fail(&request->error, "the game has moved on");
    }
    session_time_out(&request->game->session, request->now);
    return true;
}

static bool abort_game(struct request *request)
{
    if (!request->game)
        return refuse_unknown_table(request);
    session_abort(&request->game->session, request->now);
    return true;
}

static bool report_status(struct request *request)
{
    sessions_report_status(request->sessions);
    return true;
}

static const struct request_type {
    const char *name;
    bool (*answer)(struct request *request);
    bool names_table;
    const char *members[5]; /* none listed: the answer checks them */
} request_types[] = {
    {"message", relay_message, true, {"type", "table", "seat", "message"}},
    {"open", open_table, true, {0}},
    {"timeout", time_out, true, {"type", "table", "at"}},
    {"abort", abort_game, true, {"type", "table"}},
    {"status", report_status, false, {"type"}},
};

static bool answer_as(const struct request_type *type, struct request *request)
{
    if (type->names_table) {
        const char *id = NULL;
        if (!json_get_text(request->line, "table", &id, &request->error))
            return false;
        request->id = id;
        request->game = sessions_find(request->sessions, id);
    }
    if ((type->members[0] && !json_check_members(request->line, type->members, &request->error)) ||
        !type->answer(request))
        return false;
    if (request->game)
        sessions_publish(request->sessions, request->game, request->now);
    return true;
}

static bool answer(struct request *request)
{
    const char *name = NULL;
    if (!json_expect(request->line, JSON_OBJECT, &request->error) ||
        !json_get_text(request->line, "type", &name, &request->error))
        return false;
    for (size_t i = 0; i < COUNT_OF(request_types); i++)
        if (strcmp(name, request_types[i].name) == 0)
            return answer_as(&request_types[i], request);
    return fail(&request->error, "type: expected open, message, timeout, abort or status, found \"%s\"",
                printable(name).text);
}

static void report_error(const struct request *request)
{
    struct buffer *out = &request->sessions->replies;
    struct json_writer json = reply_begin(out, "error", request->id);
    json_put_integer(&json, "line", request->sessions->line_number);
    json_put_text(&json, "code", request->code);
    json_put_text(&json, "reason", request->error.text);
    reply_finish(&json, out);
}

static bool is_blank(const char *line, size_t length)
{
    while (length && (line[length - 1] == ' ' || line[length - 1] == '\t' || line[length - 1] == '\r'))
        length--;
    return length == 0;
}

void sessions_handle(struct sessions *sessions, const char *line, size_t length, int64_t now)
{
    sessions->line_number++;
    if (is_blank(line, length))
        return;
    struct request request = {
        .sessions = sessions, .now = now, .code = "malformed", .error.wording = sessions->venue.wording};
    struct json_value *value = NULL;
    if (length > REQUEST_LINE_MAX)
        error_set(&request.error, "the message is longer than the limit of %d bytes", REQUEST_LINE_MAX);
    else
        request.line = value = json_parse(line, length, &request.error);
    if (!value || !answer(&request))
        report_error(&request);
    json_free(value);
}
