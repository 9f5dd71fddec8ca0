/* Sends the outbox to the daemon. A file leaves it only when the daemon says that the game is stored. */
#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "client/replies.h"
#include "client/uploader.h"
#include "common/inputs.h"
#include "host/archive.h"

static const double first_pause = 1, longest_pause = 60;

/*
 * What could not be sent waits for the next retry, and the pauses between retries double. If the daemon is away, all
 * games wait. If it only refused some, just those are set aside, and a game that ends meanwhile is sent at once.
 */
struct outbox_sender {
    struct record_archive *archive;
    struct path_list set_aside;
    size_t sorted_count; /* those that were set aside before this pass come first, in order */
    bool is_daemon_away;
    double pause, retry_at; /* in seconds; 0 while nothing waits */
    struct path_list sent;  /* the paths and ids that the uploader points to */
};

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool is_set_aside(const struct outbox_sender *sender, const char *path)
{
    return sender->sorted_count &&
           bsearch(&path, sender->set_aside.paths, sender->sorted_count, sizeof path, compare_paths);
}

static void set_aside(struct outbox_sender *sender, const char *path, const char *id, const char *reason)
{
    path_list_add(&sender->set_aside, path);
    record_archive_report_failure(sender->archive, "upload_failed", id, reason);
}

static void take_refusal(struct outbox_sender *sender, const struct upload_result *result)
{
    const struct json_value *verdict = json_member(result->json, "verdict");
    const char *cause = verdict ? text_of(verdict, "status") : text_of(result->json, "reason");
    const char *detail = json_member_text(result->json, "detail");
    struct error error = {.wording = sender->archive->wording};
    if (detail)
        error_set(&error, "the daemon did not store the game: %s (%s)", printable(cause).text, printable(detail).text);
    else
        error_set(&error, "the daemon did not store the game: %s", printable(cause).text);
    set_aside(sender, result->piece->path, result->piece->id, error.text);
}

static void take_result(void *context, const struct upload_result *result)
{
    struct outbox_sender *sender = context;
    /* The daemon had an erased game once, and will never take it again. */
    if (stored_of(result->json) == STORED_NO && strcmp(text_of(result->json, "reason"), "erased") != 0) {
        take_refusal(sender, result);
        return;
    }
    const struct json_value *verdict = json_member(result->json, "verdict");
    struct buffer text = {0};
    struct json_writer line = reply_begin(&text, "uploaded", result->piece->id);
    json_put_text(&line, "digest", json_member_text(verdict, "digest"));
    json_put_text(&line, "status", json_member_text(verdict, "status"));
    json_put_text(&line, "receipt", json_member_text(result->json, "receipt"));
    record_archive_reply(sender->archive, &line, &text);
    unlink(result->piece->path);
}

/* The file is parsed here, so that a damaged one is never sent and each result is known to belong to one file. */
static void add_file(struct outbox_sender *sender, struct uploader *uploader, const char *path)
{
    struct error error = {.wording = sender->archive->wording};
    struct record record = {0};
    struct buffer text = {0};
    if (record_file_read(path, &text, &record, &error)) {
        const struct piece piece = {.path = path_list_add(&sender->sent, path),
                                    .id = path_list_add(&sender->sent, record.header.id),
                                    .line = 1,
                                    .is_first = true,
                                    .is_last = true,
                                    .length = text.length};
        uploader_add_text(uploader, &piece, text.data);
        record_free(&record);
    } else {
        set_aside(sender, path, NULL, error.text);
    }
    buffer_free(&text);
}

static void add_files(struct outbox_sender *sender, struct uploader *uploader)
{
    const char *folder = sender->archive->folder->outbox_path;
    DIR *outbox = opendir(folder);
    if (!outbox) {
        struct error error = {.wording = sender->archive->wording};
        file_failed(folder, &error);
        set_aside(sender, folder, NULL, error.text);
        return;
    }
    for (const struct dirent *file = readdir(outbox); file && !uploader->has_failed; file = readdir(outbox)) {
        char *path = path_join(folder, file->d_name);
        if (fnmatch("*.json", file->d_name, 0) == 0 && !is_set_aside(sender, path))
            add_file(sender, uploader, path);
        free(path);
    }
    closedir(outbox);
}

/* Sends every game that is not set aside. */
static void send_games(struct outbox_sender *sender)
{
    struct record_archive *archive = sender->archive;
    struct uploader uploader = uploader_begin(archive->client, archive->wording,
                                              (struct upload_listener){.on_result = take_result, .context = sender});
    sender->sorted_count = sender->set_aside.count;
    if (sender->sorted_count)
        qsort(sender->set_aside.paths, sender->sorted_count, sizeof(char *), compare_paths);
    add_files(sender, &uploader);
    uploader_finish(&uploader);
    path_list_free(&sender->sent);
    sender->is_daemon_away = uploader.has_failed;
    if (uploader.has_failed)
        record_archive_report_failure(archive, "upload_failed", NULL, uploader.error.text);
}

static void send_what_is_due(struct outbox_sender *sender)
{
    bool is_retry_due = monotonic_seconds() >= sender->retry_at;
    if (is_retry_due)
        path_list_free(&sender->set_aside);
    else if (sender->is_daemon_away)
        return;
    send_games(sender);
    if (!is_retry_due)
        return;
    bool is_any_left = sender->is_daemon_away || sender->set_aside.count;
    sender->pause = is_any_left ? MIN(MAX(first_pause, 2 * sender->pause), longest_pause) : 0;
    sender->retry_at = is_any_left ? monotonic_seconds() + sender->pause : 0;
}

/* Waits for a new game, or for the next retry. False when the host is stopping. */
static bool wait_for_work(const struct outbox_sender *sender)
{
    struct buffer nothing = {0};
    double seconds = MAX(0, sender->retry_at - monotonic_seconds());
    queue_wait(&sender->archive->outbox, sender->retry_at ? (int)(seconds * 1000) + 1 : -1);
    bool is_open = queue_take(&sender->archive->outbox, &nothing);
    buffer_free(&nothing);
    return is_open;
}

void *upload_outbox(void *context)
{
    struct outbox_sender sender = {.archive = context};
    do
        send_what_is_due(&sender);
    while (wait_for_work(&sender));
    /* The host is stopping, so every game gets a last try. */
    path_list_free(&sender.set_aside);
    send_games(&sender);
    path_list_free(&sender.set_aside);
    return NULL;
}
