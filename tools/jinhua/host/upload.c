/* Sends the outbox to the daemon. A file leaves it only when the daemon says that the game is stored. */
#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "host/archive.h"
#include "record/source.h"

enum { BATCH_GAMES = 64, BATCH_BYTES = 4 << 20, ZSTD_LEVEL = 3, FIRST_PAUSE_MS = 1000, LONGEST_PAUSE_MS = 60000 };

struct batch {
    struct buffer text;
    char *paths[BATCH_GAMES], *ids[BATCH_GAMES];
    size_t count;
};

/* How a pass over the outbox went, from best to worst. */
enum progress { ALL_SENT, SOME_LEFT, DAEMON_AWAY };

static enum progress worse(enum progress a, enum progress b)
{
    return a > b ? a : b;
}

static enum progress report(struct record_archive *archive, const char *id, const char *reason, enum progress progress)
{
    record_archive_report_failure(archive, "upload_failed", id, reason);
    return progress;
}

static enum progress add_file(struct record_archive *archive, struct batch *batch, const char *name)
{
    struct error error = {.wording = archive->wording};
    struct record record = {0};
    char *path = path_join(archive->folder->outbox_path, name);
    size_t length = batch->text.length;
    if (!record_file_read(path, &batch->text, &record, &error)) {
        buffer_resize(&batch->text, length);
        free(path);
        return report(archive, NULL, error.text, SOME_LEFT);
    }
    batch->paths[batch->count] = path;
    batch->ids[batch->count++] = copy_text(record.header.id);
    record_free(&record);
    return ALL_SENT;
}

static enum progress take_result(struct record_archive *archive, const char *path, const char *id,
                                 const struct json_value *result)
{
    const struct json_value *verdict = json_member(result, "verdict");
    const char *stored = json_member_text(result, "stored");
    if (!stored || (strcmp(stored, "new") != 0 && strcmp(stored, "duplicate") != 0)) {
        const char *cause = json_member_text(verdict ? verdict : result, verdict ? "status" : "reason");
        struct error error = {.wording = archive->wording};
        error_set(&error, "the daemon did not store the game: %s", printable(cause ? cause : "?").text);
        return report(archive, id, error.text, SOME_LEFT);
    }
    struct buffer text = {0};
    struct json_writer line = reply_begin(&text, "uploaded", id);
    json_put_text(&line, "digest", json_member_text(verdict, "digest"));
    json_put_text(&line, "status", json_member_text(verdict, "status"));
    json_put_text(&line, "receipt", json_member_text(result, "receipt"));
    record_archive_reply(archive, &line, &text);
    unlink(path);
    return ALL_SENT;
}

/* The daemon's answer if it has a result for each game, which a 422 has too. */
static struct json_value *post(struct record_archive *archive, const struct batch *batch, struct error *error)
{
    struct buffer body = {0};
    compress_zstd(&body, batch->text.data, batch->text.length, ZSTD_LEVEL);
    struct client_request request = {"/v1/games", body.data, body.length, .is_repeatable = true};
    struct client_reply reply = {0};
    bool is_accepted = client_send(archive->client, &request, &reply, error);
    struct json_value *answer = json_parse(buffer_text(&reply.body), reply.body.length, &(struct error){0});
    buffer_free(&body);
    buffer_free(&reply.body);
    const struct json_value *results = json_member(answer, "results");
    if (results && results->count == batch->count)
        return answer;
    if (is_accepted)
        error_set(error, "%s did not answer as a daemon does", printable(client_url(archive->client)).text);
    json_free(answer);
    return NULL;
}

static enum progress send_batch(struct record_archive *archive, struct batch *batch)
{
    struct error error = {.wording = archive->wording};
    struct json_value *answer = post(archive, batch, &error);
    enum progress progress = answer ? ALL_SENT : report(archive, NULL, error.text, DAEMON_AWAY);
    for (size_t i = 0; i < batch->count; i++) {
        if (answer)
            progress = worse(progress, take_result(archive, batch->paths[i], batch->ids[i],
                                                   &json_member(answer, "results")->items[i]));
        free(batch->paths[i]);
        free(batch->ids[i]);
    }
    json_free(answer);
    buffer_free(&batch->text);
    batch->count = 0;
    return progress;
}

static enum progress send_all(struct record_archive *archive)
{
    DIR *outbox = opendir(archive->folder->outbox_path);
    if (!outbox) {
        struct error error = {.wording = archive->wording};
        file_failed(archive->folder->outbox_path, &error);
        return report(archive, NULL, error.text, SOME_LEFT);
    }
    struct batch batch = {0};
    enum progress progress = ALL_SENT;
    for (const struct dirent *file; progress != DAEMON_AWAY && (file = readdir(outbox));) {
        if (fnmatch("*.json", file->d_name, 0) == 0)
            progress = worse(progress, add_file(archive, &batch, file->d_name));
        if (batch.count == BATCH_GAMES || batch.text.length > BATCH_BYTES)
            progress = worse(progress, send_batch(archive, &batch));
    }
    closedir(outbox);
    if (batch.count)
        progress = worse(progress, send_batch(archive, &batch));
    buffer_free(&batch.text);
    return progress;
}

/* Waits for a new record, or after a failure for the whole pause. False when the host is stopping. */
static bool wait_for_work(struct queue *outbox, int pause)
{
    struct buffer nothing = {0};
    double until = monotonic_seconds() + pause / 1000.0;
    bool is_open = true;
    do {
        int left = (int)((until - monotonic_seconds()) * 1000);
        queue_wait(outbox, pause == 0 ? -1 : left > 0 ? left + 1 : 0);
        is_open = queue_take(outbox, &nothing);
    } while (is_open && monotonic_seconds() < until);
    buffer_free(&nothing);
    return is_open;
}

void *upload_outbox(void *context)
{
    struct record_archive *archive = context;
    int pause = 0;
    do {
        int longer = pause == 0 ? FIRST_PAUSE_MS : 2 * pause;
        pause = send_all(archive) == ALL_SENT ? 0 : longer < LONGEST_PAUSE_MS ? longer : LONGEST_PAUSE_MS;
    } while (wait_for_work(&archive->outbox, pause));
    send_all(archive);
    return NULL;
}
