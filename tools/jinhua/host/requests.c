/* The lines that a game server writes to `jinhua host`. */
#include <string.h>

#include "base/memory.h"
#include "host/sessions.h"

struct request {
    struct sessions *sessions;
    const struct json_value *line;
    int64_t now;
    const char *id;                /* of the game, if the line names one */
    struct hosted_session *hosted; /* if that is open */
    const char *code;              /* of the error, should there be one */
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

static bool refuse_unknown_id(struct request *request)
{
    request->code = "no_table";
    return fail(&request->error, "no table with this id is open");
}

/* The same request again is answered again. Any other use of an id would put two games in conflict. */
static bool open_again(struct request *request, const struct hosted_session *asked)
{
    if (!session_has_same_terms(&request->hosted->session, &asked->session))
        return refuse_id(request);
    session_resend(&request->hosted->session);
    return true;
}

static bool require_unused_id(struct request *request)
{
    const struct sessions *sessions = request->sessions;
    bool was_played = sessions->was_used && sessions->was_used(sessions->context, request->id);
    return !was_played || refuse_id(request);
}

static bool open_session(struct request *request)
{
    struct hosted_session *hosted = hosted_session_new(request->sessions);
    bool is_open = session_open(&hosted->session, request->line, request->now, &request->error);
    if (is_open)
        is_open = request->hosted ? open_again(request, hosted) : require_unused_id(request);
    if (is_open && !request->hosted) {
        sessions_add(request->sessions, hosted);
        request->hosted = hosted;
    } else {
        hosted_session_free(hosted);
    }
    return is_open;
}

/* A seat that missed the end of its game may still ask, so the session is made again for this one answer. */
static bool answer_from_record(struct request *request, int seat, const struct json_value *message)
{
    struct record record = {0};
    struct hosted_session *hosted = hosted_session_new(request->sessions);
    hosted->is_handed_over = true;
    bool is_reopened = find_record(request, &record) && session_reopen(&hosted->session, &record, &request->error);
    if (is_reopened) {
        session_receive(&hosted->session, seat, message, request->now);
        sessions_publish(request->sessions, hosted, request->now);
    }
    hosted_session_free(hosted);
    record_free(&record);
    return is_reopened || refuse_unknown_id(request);
}

static bool relay_message(struct request *request)
{
    int64_t seat = 0;
    if (!json_get_integer(request->line, "seat", 0, SEAT_COUNT - 1, &seat, &request->error))
        return false;
    const struct json_value *message = json_member(request->line, "message");
    if (!request->hosted)
        return answer_from_record(request, (int)seat, message);
    session_receive(&request->hosted->session, (int)seat, message, request->now);
    return true;
}

/* `at` keeps a timeout that has lost its race from striking the next turn. */
static bool time_out(struct request *request)
{
    int64_t at = 0;
    if (!json_get_integer(request->line, "at", 0, ENTRIES_MAX, &at, &request->error))
        return false;
    if (!request->hosted)
        return refuse_unknown_id(request);
    if ((size_t)at != request->hosted->session.host.record.entry_count) {
        request->code = "stale";
        return fail(&request->error, "the game has moved on");
    }
    session_time_out(&request->hosted->session, request->now);
    return true;
}

static bool abort_session(struct request *request)
{
    if (!request->hosted)
        return refuse_unknown_id(request);
    session_abort(&request->hosted->session, request->now);
    return true;
}

/* It has no answer, and may be repeated. */
static bool acknowledge(struct request *request)
{
    notices_acknowledge(request->sessions, request->id);
    request->hosted = NULL;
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
    bool names_session;
    const char *members[5]; /* none listed: the answer checks them */
} request_types[] = {
    {.name = "message",
     .answer = relay_message,
     .names_session = true,
     .members = {"type", "table", "seat", "message"}},
    {.name = "open", .answer = open_session, .names_session = true},
    {.name = "timeout", .answer = time_out, .names_session = true, .members = {"type", "table", "at"}},
    {.name = "abort", .answer = abort_session, .names_session = true, .members = {"type", "table"}},
    {.name = "ack", .answer = acknowledge, .names_session = true, .members = {"type", "table"}},
    {.name = "status", .answer = report_status, .members = {"type"}},
};

static bool answer_as(const struct request_type *type, struct request *request)
{
    if (type->names_session) {
        const char *id = NULL;
        if (!json_get_text(request->line, "table", &id, &request->error))
            return false;
        request->id = id;
        request->hosted = sessions_find(request->sessions, id);
    }
    if (type->members[0] && !json_check_members(request->line, type->members, &request->error))
        return false;
    if (!type->answer(request))
        return false;
    if (request->hosted)
        sessions_publish(request->sessions, request->hosted, request->now);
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
    return fail(&request->error, "type: expected open, message, timeout, abort, ack or status, found \"%s\"",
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
