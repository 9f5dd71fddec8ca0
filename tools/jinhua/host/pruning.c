#include "host/pruning.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "common/inputs.h"
#include "host/folder.h"
#include "host/used_ids.h"
#include "record/records_file.h"
#include "record/source.h"
#include "record/writer.h"

/*
 * A batch syncs every list of used ids, so it needs thousands of games to share that among. Its copy goes into as many
 * files as it takes for each to fit into one upload.
 */
enum { BATCH_GAMES = 5000, COPY_BYTES = 16 << 20 };

struct batch {
    struct path_list files;
    struct used_ids ids;
    struct buffer lines; /* of the games that are not copied yet */
};

static bool is_worth_reading(const struct host_pruning *pruning, DIR *listing, const char *name)
{
    struct stat file;
    if (fnmatch("*.json", name, 0) != 0 || fstatat(dirfd(listing), name, &file, 0) != 0)
        return false;
    return S_ISREG(file.st_mode) && (!pruning->skips_new_files || file.st_mtime < pruning->before.seconds);
}

static void add_if_old(const struct host_pruning *pruning, struct batch *batch, const char *name)
{
    char *path = path_join(pruning->records, name);
    struct buffer text = {0};
    struct record record = {0};
    if (record_file_read(path, &text, &record, &(struct error){0})) {
        char *own_path = record_path(pruning->records, record.header.id);
        if (strcmp(path, own_path) == 0 && instant_compare(record.header.started_at, pruning->before) < 0) {
            path_list_add(&batch->files, path);
            used_ids_add(&batch->ids, record.header.id);
            if (pruning->to)
                record_write_line(&batch->lines, &record);
        }
        free(own_path);
        record_free(&record);
    }
    buffer_free(&text);
    free(path);
}

static bool save_copy(const struct host_pruning *pruning, struct batch *batch, struct error *error)
{
    bool is_saved = !batch->lines.length || records_file_save(pruning->to, &batch->lines, error);
    buffer_clear(&batch->lines);
    return is_saved;
}

/* A file goes only once its copy and its id are both on disk. */
static bool remove_batch(struct host_pruning *pruning, struct batch *batch, struct error *error)
{
    if (!batch->files.count)
        return true;
    if (!save_copy(pruning, batch, error))
        return false;
    if (!used_ids_save(&batch->ids, pruning->records, error))
        return false;
    for (size_t i = 0; i < batch->files.count; i++)
        if (unlink(batch->files.paths[i]) != 0 && errno != ENOENT)
            return file_failed(batch->files.paths[i], error);
    pruning->count += batch->files.count;
    path_list_free(&batch->files);
    return true;
}

static bool prune_listing(struct host_pruning *pruning, DIR *listing, struct batch *batch, struct error *error)
{
    for (const struct dirent *file; (file = readdir(listing));) {
        if (pruning->should_stop && *pruning->should_stop)
            break;
        if (is_worth_reading(pruning, listing, file->d_name))
            add_if_old(pruning, batch, file->d_name);
        if (batch->lines.length >= COPY_BYTES && !save_copy(pruning, batch, error))
            return false;
        if (batch->files.count == BATCH_GAMES && !remove_batch(pruning, batch, error))
            return false;
    }
    return remove_batch(pruning, batch, error);
}

bool host_prune(struct host_pruning *pruning, struct error *error)
{
    if (pruning->to && !make_folder(pruning->to, 0700, error))
        return false;
    DIR *listing = opendir(pruning->records);
    if (!listing)
        return file_failed(pruning->records, error);
    struct batch batch = {0};
    bool is_done = prune_listing(pruning, listing, &batch, error);
    closedir(listing);
    path_list_free(&batch.files);
    used_ids_free(&batch.ids);
    buffer_free(&batch.lines);
    return is_done;
}
