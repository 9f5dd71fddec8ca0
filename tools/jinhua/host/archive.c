#include "host/archive.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/file.h"
#include "base/memory.h"
#include "host/pruning.h"
#include "record/chain.h"
#include "record/writer.h"

enum { STORE_RETRY_MS = 2000, LAST_UPLOAD_SECONDS = 5, PRUNE_PAUSE_MS = 6 * 3600 * 1000 };

void record_archive_reply(struct record_archive *archive, struct json_writer *line, struct buffer *text)
{
    reply_finish(line, text);
    queue_add(&archive->replies, text->data, text->length);
    buffer_free(text);
}

void record_archive_report_failure(struct record_archive *archive, const char *code, const char *id, const char *reason)
{
    struct buffer text = {0};
    struct json_writer line = reply_begin(&text, "error", id);
    json_put_text(&line, "code", code);
    json_put_text(&line, "reason", reason);
    record_archive_reply(archive, &line, &text);
}

static bool write_record(const char *folder, const char *id, const struct buffer *text, struct error *error)
{
    char *path = record_path(folder, id);
    bool is_written = file_replace(path, text->data, text->length, 0666, error);
    free(path);
    return is_written;
}

static void write_finished(const struct record_archive *archive, const struct record *record, struct buffer *text)
{
    uint8_t digest[HASH_SIZE];
    chain_digest(record, digest);
    char *path = record_path(archive->folder->records_path, record->header.id);
    struct json_writer line = reply_begin(text, "finished", record->header.id);
    json_put_hex(&line, "digest", digest, HASH_SIZE);
    json_put_pair(&line, "points", record->entries[record->entry_count - 1].move.points);
    json_put_text(&line, "file", utf8_is_valid(path, strlen(path)) ? path : printable(path).text);
    reply_finish(&line, text);
    free(path);
}

/* The game server hears of a game as soon as its record is safe, even if the outbox's copy then fails. */
static bool write_copies(struct record_archive *archive, const struct record *record, const struct buffer *text,
                         const struct buffer *finished, struct error *error)
{
    if (!write_record(archive->folder->records_path, record->header.id, text, error))
        return false;
    queue_add(&archive->replies, finished->data, finished->length);
    if (!archive->client)
        return true;
    return write_record(archive->folder->outbox_path, record->header.id, text, error);
}

static void report_stored(struct record_archive *archive, const char *id, const struct buffer *finished)
{
    struct buffer both = {0};
    buffer_add(&both, id, strlen(id) + 1);
    buffer_add(&both, finished->data, finished->length + 1);
    queue_add(&archive->stored, both.data, both.length);
    buffer_free(&both);
    /* The uploader finds the game in the folder, and needs only to be woken. */
    queue_add(&archive->outbox, NULL, 0);
}

static bool store(struct record_archive *archive, const struct record *record)
{
    const char *id = record->header.id;
    struct error error = {.wording = archive->wording};
    struct buffer text = {0};
    struct buffer finished = {0};
    record_write_line(&text, record);
    write_finished(archive, record, &finished);
    bool is_stored = write_copies(archive, record, &text, &finished, &error);
    if (is_stored)
        report_stored(archive, id, &finished);
    else
        record_archive_report_failure(archive, "store_failed", id, error.text);
    buffer_free(&finished);
    buffer_free(&text);
    return is_stored;
}

/* Takes records from the front until one cannot be stored; with `gives_up` it then drops the rest, which the journal
 * still has. */
static void store_waiting(struct record_archive *archive, struct buffer *waiting, bool gives_up)
{
    size_t done = 0;
    for (bool is_stored = true; done < waiting->length; done += sizeof(struct record)) {
        struct record record;
        memcpy(&record, waiting->data + done, sizeof record);
        if (is_stored)
            is_stored = store(archive, &record);
        if (!is_stored && !gives_up)
            break;
        record_free(&record);
    }
    buffer_drop_front(waiting, done);
}

static void *write_records(void *context)
{
    struct record_archive *archive = context;
    struct buffer waiting = {0};
    for (bool is_open = true; is_open;) {
        queue_wait(&archive->records, waiting.length ? STORE_RETRY_MS : -1);
        is_open = queue_take(&archive->records, &waiting);
        store_waiting(archive, &waiting, !is_open);
    }
    buffer_free(&waiting);
    return NULL;
}

static void *prune_records(void *context)
{
    struct record_archive *archive = context;
    while (archive->keep_days && !archive->is_stopping) {
        struct host_pruning pruning = {.records = archive->folder->records_path,
                                       .before = {.seconds = time(NULL) - archive->keep_days * SECONDS_PER_DAY},
                                       .to = archive->prune_to,
                                       .skips_new_files = true,
                                       .should_stop = &archive->is_stopping};
        struct error error = {.wording = archive->wording};
        if (!host_prune(&pruning, &error))
            record_archive_report_failure(archive, "prune_failed", NULL, error.text);
        queue_wait(&archive->alarm, PRUNE_PAUSE_MS);
    }
    return NULL;
}

static void stop_writer(struct record_archive *archive)
{
    queue_close(&archive->records);
    pthread_join(archive->writer, NULL);
}

static void stop_pruner(struct record_archive *archive)
{
    archive->is_stopping = true;
    queue_close(&archive->alarm);
    pthread_join(archive->pruner, NULL);
}

static bool start_thread(pthread_t *thread, void *(*work)(void *), struct record_archive *archive, struct error *error)
{
    int cause = pthread_create(thread, NULL, work, archive);
    return cause == 0 || fail(error, "%s: %s", "pthread_create", strerror(cause));
}

bool record_archive_start(struct record_archive *archive, struct error *error)
{
    struct queue *queues[] = {&archive->records, &archive->stored, &archive->replies, &archive->outbox,
                              &archive->alarm};
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        if (!queue_open(queues[i], error))
            return false;
    if (!start_thread(&archive->writer, write_records, archive, error))
        return false;
    if (!start_thread(&archive->pruner, prune_records, archive, error)) {
        stop_writer(archive);
        return false;
    }
    if (archive->client && !start_thread(&archive->uploader, upload_outbox, archive, error)) {
        stop_pruner(archive);
        stop_writer(archive);
        return false;
    }
    return true;
}

bool record_archive_stop(struct record_archive *archive)
{
    stop_pruner(archive);
    stop_writer(archive);
    queue_close(&archive->outbox);
    if (!archive->client)
        return true;
    struct timespec deadline = {.tv_sec = time(NULL) + LAST_UPLOAD_SECONDS};
    return pthread_timedjoin_np(archive->uploader, NULL, &deadline) == 0;
}

void record_archive_free(struct record_archive *archive)
{
    queue_free(&archive->records);
    queue_free(&archive->stored);
    queue_free(&archive->replies);
    queue_free(&archive->outbox);
    queue_free(&archive->alarm);
}
