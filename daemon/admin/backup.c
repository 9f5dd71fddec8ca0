#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "admin/upkeep.h"
#include "base/file.h"
#include "base/memory.h"
#include "store/folder.h"

#define DATED_NAME "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]T[0-9][0-9][0-9][0-9][0-9][0-9].[0-9][0-9][0-9]Z"

enum { KEEP_MAX = 100000 };

/* The names sort by time. */
static char *dated_path(const char *folder)
{
    struct instant now = instant_now();
    struct tm parts;
    char seconds[sizeof "2027-03-03T103000"] = "";
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H%M%S", gmtime_r(&(time_t){now.seconds}, &parts));
    struct buffer name = {0};
    buffer_printf(&name, "%s.%03dZ", seconds, now.nanoseconds / 1000000);
    char *path = path_join(folder, name.data);
    buffer_free(&name);
    return path;
}

static int is_dated(const struct dirent *entry)
{
    return fnmatch(DATED_NAME, entry->d_name, 0) == 0 ||
           fnmatch(DATED_NAME ".*" UNFINISHED_SUFFIX, entry->d_name, 0) == 0;
}

/* Removes the oldest backups, and what killed runs left. One dated after the newest is not touched. */
static bool prune(const char *folder, const char *newest, int64_t keep, struct error *error)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_dated, alphasort);
    bool is_pruned = count >= 0 || file_failed(folder, error);
    while (count-- > 0) {
        char *path = path_join(folder, entries[count]->d_name);
        bool is_whole = fnmatch(DATED_NAME, entries[count]->d_name, 0) == 0 && folder_has(path, DATABASE_FILE);
        if (is_pruned && strcmp(path, newest) < 0 && (!is_whole || --keep < 1))
            is_pruned = store_remove_backup(path, error);
        free(path);
        free(entries[count]);
    }
    free(entries);
    return is_pruned;
}

static int back_up(struct call *call, const struct store_options *options)
{
    int64_t keep = 0;
    if (!call_integer(call, "keep", 1, KEEP_MAX, &keep))
        return call_refuse(call);
    const char *folder = call->operands[0];
    char *backup = keep ? dated_path(folder) : copy_text(folder);
    struct ledger_report report = {0};
    struct check_report check = {.on_fault = print_fault};
    bool is_done = store_backup(options, backup, keep ? &check : NULL, &report, &call->error);
    if (is_done && keep)
        is_done = prune(folder, backup, keep, &call->error);
    struct buffer heading = {0};
    buffer_printf(&heading, "Backed up to %s", printable(backup).text);
    int status = finish_with_ledger(call, is_done, heading.data, &report);
    buffer_free(&heading);
    free(backup);
    return check.faults ? EXIT_NOT_PASSED : status;
}

static int run(struct call *call)
{
    return run_on_store(call, back_up);
}

const struct command backup_command = {
    .name = "backup",
    .operands = "FOLDER",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "copy the store and its secrets into a new folder",
    .description = "The daemon may be running. The backup is one snapshot, and is on disk when the command ends.\n"
                   "It holds the certifying key and the admin token, so keep it as secret as the data folder.",
    .example = "jinhuad backup --data /var/lib/jinhua --keep 7 /var/backups/jinhua",
    .options =
        (const struct option_spec[]){
            STORE_OPTIONS,
            {"keep", "N", "make a dated backup inside FOLDER, check it, and only then remove all but the newest N"},
            {0},
        },
    .run = run,
};
