#include "host/folder.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hex.h"
#include "base/memory.h"
#include "host/journal.h"
#include "record/reader.h"

enum { RECORD_FILE_MAX = 16 << 20 };

bool make_folder(const char *path, mode_t mode, struct error *error)
{
    bool is_there = mkdir(path, mode) == 0 ? file_sync_parent(path) : errno == EEXIST;
    return (is_there && access(path, W_OK | X_OK) == 0) || file_failed(path, error);
}

static bool lock_folder(struct host_folder *folder, const char *data, struct error *error)
{
    folder->lock = open(data, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock >= 0 && flock(folder->lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return fail(error, "%s: another host is using this folder", printable(data).text);
    return file_failed(data, error);
}

/* A key is made only for a folder that has no journal yet: a lost key is not quietly replaced. */
static bool load_key(struct host_folder *folder, const char *data, const char *given, struct error *error)
{
    char *path = given ? copy_text(given) : path_join(data, "host.key");
    bool is_new = !given && access(path, F_OK) != 0 && access(folder->journal_path, F_OK) != 0;
    folder->signer = is_new ? signer_generate() : signer_load(path, error);
    bool is_loaded = folder->signer && (!is_new || signer_save(folder->signer, path, error));
    free(path);
    return is_loaded;
}

bool host_folder_open(struct host_folder *folder, struct call *call)
{
    const char *data = call_value(call, "data"), *records = call_value(call, "records");
    struct error *error = &call->error;
    *folder = (struct host_folder){
        .journal_path = path_join(data, "journal"),
        .outbox_path = path_join(data, "outbox"),
        .records_path = records ? copy_text(records) : path_join(data, "records"),
        .lock = -1,
        .journal = -1,
    };
    return make_folder(data, 0700, error) && lock_folder(folder, data, error) &&
           make_folder(folder->outbox_path, 0700, error) && make_folder(folder->records_path, 0777, error) &&
           file_remove_drafts(data, "journal", error) && file_remove_drafts(folder->outbox_path, "*.json", error) &&
           file_remove_drafts(folder->records_path, "*.json", error) &&
           load_key(folder, data, call_value(call, "host-key"), error);
}

void host_folder_close(struct host_folder *folder)
{
    if (folder->journal >= 0)
        close(folder->journal);
    if (folder->lock >= 0)
        close(folder->lock);
    signer_free(folder->signer);
    free(folder->journal_path);
    free(folder->outbox_path);
    free(folder->records_path);
}

bool host_folder_restore(const struct host_folder *folder, struct sessions *sessions, int64_t now, struct error *error)
{
    if (access(folder->journal_path, F_OK) != 0 && errno == ENOENT) {
        sessions_report_status(sessions);
        return true;
    }
    struct buffer text = {0};
    bool is_restored = file_read(folder->journal_path, SIZE_MAX - 1, &text, error) &&
                       (journal_restore(sessions, buffer_text(&text), text.length, now, error) ||
                        fail_at(error, "%s", printable(folder->journal_path).text));
    buffer_free(&text);
    return is_restored;
}

static bool replace_journal(struct host_folder *folder, struct sessions *sessions, struct error *error)
{
    journal_rewrite(sessions);
    bool is_replaced =
        file_replace(folder->journal_path, sessions->journal.data, sessions->journal.length, 0600, error);
    buffer_free(&sessions->journal);
    if (!is_replaced)
        return false;
    if (folder->journal >= 0)
        close(folder->journal);
    folder->journal = open(folder->journal_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return folder->journal >= 0 || file_failed(folder->journal_path, error);
}

static bool append_commit(const struct host_folder *folder, struct sessions *sessions)
{
    journal_commit(sessions);
    bool is_written = file_write_all(folder->journal, sessions->journal.data, sessions->journal.length);
    buffer_clear(&sessions->journal);
    return is_written;
}

bool host_folder_commit(struct host_folder *folder, struct sessions *sessions, struct error *error)
{
    if (folder->journal < 0 || journal_is_wasteful(sessions))
        return replace_journal(folder, sessions, error);
    if (sessions->journal.length == 0)
        return true;
    if (!append_commit(folder, sessions) || fdatasync(folder->journal) != 0)
        return file_failed(folder->journal_path, error);
    /* The empty commit shows that the one before it was synced. Nothing may follow half of one, so then the journal is
     * made anew. */
    if (!append_commit(folder, sessions)) {
        close(folder->journal);
        folder->journal = -1;
    }
    return true;
}

struct hex record_id_hash(const char *id)
{
    enum { HASH_BYTES = 10 };
    uint8_t hash[HASH_SIZE];
    sha256(id, strlen(id), hash);
    return hex_of(hash, HASH_BYTES);
}

/* An id is any text, so the name has its harmless characters for people, and its hash to tell ids apart. */
char *record_path(const char *folder, const char *id)
{
    enum { SHOWN_MAX = 64 };
    struct buffer name = {0};
    for (const char *next = id; *next && name.length < SHOWN_MAX; next++)
        if (isalnum((unsigned char)*next) || (name.length && (*next == '-' || *next == '_')))
            buffer_add(&name, next, 1);
    buffer_printf(&name, "%s%s.json", name.length ? "." : "", record_id_hash(id).text);
    char *path = path_join(folder, name.data);
    buffer_free(&name);
    return path;
}

bool record_file_read(const char *path, struct buffer *text, struct record *record, struct error *error)
{
    size_t start = text->length;
    return file_read(path, RECORD_FILE_MAX, text, error) &&
           (record_parse(text->data + start, text->length - start, record, error) ||
            fail_at(error, "%s", printable(path).text));
}
