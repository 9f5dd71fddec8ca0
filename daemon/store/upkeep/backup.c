/* A backup is a folder like a data folder, whose store is marked so that no daemon serves it under its old name. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hex.h"
#include "base/memory.h"
#include "store/folder.h"
#include "store/signing.h"
#include "store/upkeep/check.h"
#include "store/upkeep/copy.h"

static const char *const backup_files[] = {
    DATABASE_FILE, DATABASE_FILE "-wal", DATABASE_FILE "-shm", DATABASE_FILE "-journal", KEY_FILE, TOKEN_FILE,
};

bool store_remove_backup(const char *backup, struct error *error)
{
    bool is_removed = true;
    for (size_t i = 0; is_removed && i < COUNT_OF(backup_files); i++) {
        char *path = path_join(backup, backup_files[i]);
        is_removed = unlink(path) == 0 || errno == ENOENT || file_failed(path, error);
        free(path);
    }
    for (size_t i = 0; is_removed && i < COUNT_OF(backup_files); i++)
        is_removed = file_remove_drafts(backup, backup_files[i], error);
    return is_removed && (rmdir(backup) == 0 || errno == ENOTEMPTY || file_failed(backup, error));
}

static bool fill_backup(struct sql *source, const char *folder, const char *draft, struct ledger_report *report,
                        struct error *error)
{
    struct store_options options = {.folder = draft};
    struct sql *target = folder_connect(&options, SQL_WRITE, error);
    struct ledger_row ledger;
    bool is_filled = folder_make(draft, error) && folder_make_database(&options, error) &&
                     copy_store(source, target, &ledger, report, error) &&
                     ledger_change_state(target, &ledger, LEDGER_BACKUP, error) && sql_sqlite_seal(target, error) &&
                     folder_copy_secrets(folder, draft, error);
    sql_close(target);
    return is_filled;
}

/* The copy is what gets checked, against the checkpoint that the original had signed before it was read. */
static bool check_backup(const char *draft, const struct checkpoint *checkpoint, struct check_report *check,
                         struct error *error)
{
    if (!check)
        return true;
    bool has_run = check_store(&(struct store_options){.folder = draft}, checkpoint, check, error);
    buffer_free(&check->ledger.verifier_key);
    if (check->faults)
        return fail(error, "the copy is damaged, so it was not kept and no backup was removed; run `jinhuad fsck`");
    return has_run;
}

/* It is made beside its place and then renamed, so a folder with the backup's name is always a whole backup. */
static bool make_backup(struct sql *source, const char *folder, const char *backup, const struct checkpoint *checkpoint,
                        struct check_report *check, struct ledger_report *report, struct error *error)
{
    uint8_t unique[4];
    random_bytes(unique, sizeof unique);
    struct buffer draft = {0};
    buffer_add_text(&draft, backup);
    while (draft.length > 1 && draft.data[draft.length - 1] == '/')
        buffer_resize(&draft, draft.length - 1);
    buffer_printf(&draft, ".%s" UNFINISHED_SUFFIX, hex_of(unique, sizeof unique).text);

    bool is_made = fill_backup(source, folder, draft.data, report, error) &&
                   check_backup(draft.data, checkpoint, check, error) &&
                   ((rename(draft.data, backup) == 0 && file_sync_parent(backup)) || file_failed(backup, error));
    if (!is_made)
        store_remove_backup(draft.data, &(struct error){0});
    buffer_free(&draft);
    return is_made;
}

bool store_backup(const struct store_options *options, const char *backup, struct check_report *check,
                  struct ledger_report *report, struct error *error)
{
    if (access(backup, F_OK) == 0 && !folder_is_empty(backup))
        return fail(error, "%s exists already; name a new folder", printable(backup).text);
    struct ledger_row ledger;
    struct sql *source = folder_inspect(options, SQL_READ, &ledger, error);
    if (!source)
        return false;
    struct checkpoint checkpoint = checkpoint_recall(options->folder, &ledger);
    bool is_made = ledger.state == LEDGER_RETIRED
                       ? fail(error, "%s", ledger_refusal(&ledger))
                       : make_backup(source, options->folder, backup, &checkpoint, check, report, error);
    sql_close(source);
    return is_made;
}

/* The folder may have kept its key when the store was lost. */
static bool check_kept_key(const char *folder, const struct ledger_row *ledger, struct error *error)
{
    if (!folder_has(folder, KEY_FILE))
        return true;
    struct signer *signer = folder_load_key(folder, KEY_FILE, error);
    if (!signer)
        return false;
    bool is_same = memcmp(signer_key(signer), ledger->key, KEY_SIZE) == 0;
    signer_free(signer);
    return is_same || fail(error, "%s has the key of another store; use an empty folder", printable(folder).text);
}

/* Leaves may have been signed for after the backup was made, so the restored tree must grow under another name. */
static bool restore_into(struct sql *source, const char *backup, const struct store_options *options,
                         struct ledger_report *report, struct error *error)
{
    struct sql *target = folder_connect(options, SQL_WRITE, error);
    struct ledger_row ledger;
    bool is_restored = target && folder_make_database(options, error) &&
                       copy_store(source, target, &ledger, report, error) &&
                       folder_copy_secrets(backup, options->folder, error);
    if (is_restored) {
        ledger_choose_name(&ledger);
        buffer_clear(&report->verifier_key);
        verifier_write(&report->verifier_key, ledger.name, ledger.key);
        is_restored = ledger_change_state(target, &ledger, LEDGER_LIVE, error);
    }
    sql_close(target);
    return is_restored;
}

bool store_restore(const char *backup, const struct store_options *options, struct ledger_report *report,
                   struct error *error)
{
    struct ledger_row ledger;
    struct sql *source = folder_inspect(&(struct store_options){.folder = backup}, SQL_READ, &ledger, error);
    int lock = source && folder_make(options->folder, error) ? folder_lock(options, error) : -1;
    bool is_restored = lock >= 0 && check_kept_key(options->folder, &ledger, error) &&
                       restore_into(source, backup, options, report, error);
    if (lock >= 0)
        close(lock);
    sql_close(source);
    return is_restored;
}
