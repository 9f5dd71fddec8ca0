#include "host_depot.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/file.h"
#include "record/chain.h"
#include "record/writer.h"

enum { STORE_RETRY_MS = 2000, LAST_UPLOAD_SECONDS = 5 };

void depot_reply(struct depot *depot, struct json_writer *line, struct buffer *text)
{
    reply_finish(line, text);
    queue_add(&depot->replies, text->data, text->length);
    buffer_free(text);
}

void depot_report_failure(struct depot *depot, const char *code, const char *id, const char *reason)
{
    struct buffer text = {0};
    struct json_writer line = reply_begin(&text, "error", id);
    json_put_text(&line, "code", code);
    json_put_text(&line, "reason", reason);
    depot_reply(depot, &line, &text);
}

static bool write_record(const char *folder, const char *id, const struct buffer *text, struct error *error)
{
    char *path = record_path(folder, id);
    bool is_written = file_replace(path, text->data, text->length, 0666, error);
    free(path);
    return is_written;
}

static void report_finished(struct depot *depot, const struct record *record)
{
    uint8_t digest[HASH_SIZE];
    chain_digest(record, digest);
    char *path = record_path(depot->folder->records_path, record->header.id);
    struct buffer text = {0};
    struct json_writer line = reply_begin(&text, "finished", record->header.id);
    json_put_hex(&line, "digest", digest, HASH_SIZE);
    json_put_pair(&line, "points", record->entries[record->entry_count - 1].move.points);
    json_put_text(&line, "file", utf8_is_valid(path, strlen(path)) ? path : printable(path).text);
    depot_reply(depot, &line, &text);
    free(path);
}

static bool store(struct depot *depot, const struct record *record)
{
    const char *id = record->header.id;
    struct error error = {.wording = depot->wording};
    struct buffer text = {0};
    record_write_line(&text, record);
    bool is_stored = write_record(depot->folder->records_path, id, &text, &error);
    if (is_stored)
        report_finished(depot, record);
    is_stored = is_stored && (!depot->client || write_record(depot->folder->outbox_path, id, &text, &error));
    buffer_free(&text);
    if (!is_stored) {
        depot_report_failure(depot, "store_failed", id, error.text);
        return false;
    }
    queue_add(&depot->stored, id, strlen(id) + 1);
    queue_add(&depot->outbox, NULL, 0);
    return true;
}

/* Takes records from the front until one cannot be stored; with `gives_up` it then drops the rest. */
static void store_waiting(struct depot *depot, struct buffer *waiting, bool gives_up)
{
    size_t done = 0;
    for (bool is_stored = true; done < waiting->length; done += sizeof(struct record)) {
        struct record record;
        memcpy(&record, waiting->data + done, sizeof record);
        is_stored = is_stored && store(depot, &record);
        if (!is_stored && !gives_up)
            break;
        record_free(&record);
    }
    buffer_drop_front(waiting, done);
}

static void *write_records(void *context)
{
    struct depot *depot = context;
    struct buffer waiting = {0};
    for (bool is_open = true; is_open;) {
        queue_wait(&depot->records, waiting.length ? STORE_RETRY_MS : -1);
        is_open = queue_take(&depot->records, &waiting);
        store_waiting(depot, &waiting, !is_open);
    }
    buffer_free(&waiting);
    return NULL;
}

static bool start_thread(pthread_t *thread, void *(*work)(void *), struct depot *depot, struct error *error)
{
    int cause = pthread_create(thread, NULL, work, depot);
    return cause == 0 || fail(error, "%s: %s", "pthread_create", strerror(cause));
}

bool depot_start(struct depot *depot, struct error *error)
{
    if (!queue_open(&depot->records, error) || !queue_open(&depot->stored, error) ||
        !queue_open(&depot->replies, error) || !queue_open(&depot->outbox, error) ||
        !start_thread(&depot->writer, write_records, depot, error))
        return false;
    if (!depot->client || start_thread(&depot->uploader, upload_outbox, depot, error))
        return true;
    queue_close(&depot->records);
    pthread_join(depot->writer, NULL);
    return false;
}

bool depot_stop(struct depot *depot)
{
    queue_close(&depot->records);
    pthread_join(depot->writer, NULL);
    queue_close(&depot->outbox);
    struct timespec deadline = {.tv_sec = time(NULL) + LAST_UPLOAD_SECONDS};
    return !depot->client || pthread_timedjoin_np(depot->uploader, NULL, &deadline) == 0;
}

void depot_free(struct depot *depot)
{
    queue_free(&depot->records);
    queue_free(&depot->stored);
    queue_free(&depot->replies);
    queue_free(&depot->outbox);
}
