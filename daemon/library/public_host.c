/* jinhua.h: the host's side. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "library/public.h"
#include "live/session.h"
#include "record/writer.h"
#include "words/language.h"

struct jinhua_host {
    char name[TEXT_MAX + 1];
    struct venue venue;
    struct session session;
    struct buffer saved, messages[SEAT_COUNT], record;
};

static jinhua_host *host_new(const jinhua_host_settings *settings, struct error *error)
{
    error->wording = wording_find(settings->lang);
    if (!settings->key) {
        error_set(error, "the settings have no %s", "key");
        return NULL;
    }
    if (!check_setting("name", settings->name, error))
        return NULL;
    jinhua_host *host = allocate(1, sizeof *host);
    snprintf(host->name, sizeof host->name, "%s", settings->name);
    host->venue = (struct venue){.signer = settings->key->signer, .name = host->name, .wording = error->wording};
    host->session.venue = &host->venue;
    return host;
}

static jinhua_host *give_up(jinhua_host *host, const struct error *cause, jinhua_error *error)
{
    jinhua_host_free(host);
    pass_error(cause, error);
    return NULL;
}

jinhua_host *jinhua_host_open(const jinhua_host_settings *settings, const char *terms, int64_t now, jinhua_error *error)
{
    struct error cause = {0};
    jinhua_host *host = host_new(settings, &cause);
    struct json_value *value = host ? parse_caller_json(terms, SEAT_MESSAGE_MAX, &cause) : NULL;
    bool is_open = value && session_open(&host->session, value, now, &cause);
    json_free(value);
    return is_open ? host : give_up(host, &cause, error);
}

static bool restore_lines(struct session *session, const char *line, const char *end, struct error *error)
{
    for (const char *feed; line < end && (feed = memchr(line, '\n', (size_t)(end - line))); line = feed + 1)
        if (!session_restore(session, line, (size_t)(feed - line), error))
            return fail_at(error, "line %zu", session->saved_lines);
    return true;
}

jinhua_host *jinhua_host_resume(const jinhua_host_settings *settings, const char *saved, size_t length, int64_t now,
                                jinhua_error *error)
{
    struct error cause = {0};
    jinhua_host *host = host_new(settings, &cause);
    if (!host || !restore_lines(&host->session, saved, saved + length, &cause) ||
        !session_resume(&host->session, now, &cause))
        return give_up(host, &cause, error);
    host->session.saved_lines = 0;
    return host;
}

static bool is_seat(int seat)
{
    return seat >= 0 && seat < SEAT_COUNT;
}

bool jinhua_host_receive(jinhua_host *host, int seat, const char *message, int64_t now, jinhua_error *error)
{
    struct error cause = {.wording = host->venue.wording};
    if (!is_seat(seat)) {
        error_set(&cause, "a seat is 0 or 1, not %d", seat);
        return pass_error(&cause, error);
    }
    struct outbox *outbox = &host->session.outboxes[seat];
    outbox->refusal_code = NULL;
    struct json_value *value = parse_caller_json(message, SEAT_MESSAGE_MAX, &cause);
    if (value)
        session_receive(&host->session, seat, value, now);
    else
        session_refuse(&host->session, seat, finding_table[FINDING_MALFORMED].name, cause.text);
    json_free(value);
    if (!outbox->refusal_code)
        return true;
    error_set(&cause, "%s", buffer_text(&outbox->refusal_reason));
    return pass_error(&cause, error);
}

int64_t jinhua_host_deadline(const jinhua_host *host)
{
    return host->session.deadline;
}

void jinhua_host_time_out(jinhua_host *host, int64_t now)
{
    session_time_out(&host->session, now);
}

void jinhua_host_abort(jinhua_host *host, int64_t now)
{
    session_abort(&host->session, now);
}

const char *jinhua_host_save(jinhua_host *host)
{
    buffer_clear(&host->saved);
    session_save(&host->session, "", &host->saved);
    return buffer_text(&host->saved);
}

const char *jinhua_host_message(jinhua_host *host, int seat, int64_t now)
{
    if (!is_seat(seat) || !host->session.outboxes[seat].is_due || !session_is_saved(&host->session))
        return NULL;
    buffer_clear(&host->messages[seat]);
    struct json_writer json = json_begin(&host->messages[seat]);
    session_put_message(&host->session, seat, now, &json, NULL);
    json_finish(&json);
    return host->messages[seat].data;
}

const char *jinhua_host_record(jinhua_host *host)
{
    if (host->session.host.frame.ended && !host->record.data) {
        struct record record = {0};
        session_record(&host->session, &record);
        record_write_line(&host->record, &record);
        record_free(&record);
    }
    return host->record.data;
}

void jinhua_host_free(jinhua_host *host)
{
    if (!host)
        return;
    session_free(&host->session);
    buffer_free(&host->saved);
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        buffer_free(&host->messages[seat]);
    buffer_free(&host->record);
    free(host);
}
