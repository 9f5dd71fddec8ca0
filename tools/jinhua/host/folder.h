/* The files of `jinhua host`: its data folder, with the key, the journal and the outbox, and its records. */
#ifndef JINHUA_TOOL_HOST_FOLDER_H
#define JINHUA_TOOL_HOST_FOLDER_H

#include <sys/types.h>

#include "base/hex.h"
#include "cli/command.h"
#include "host/sessions.h"

struct host_folder {
    char *journal_path, *outbox_path, *records_path;
    struct signer *signer;
    int lock, journal; /* descriptors, or -1 */
};

/* Reads --data, --records and --host-key, makes what is missing, and keeps other hosts out. Close it either way. */
bool host_folder_open(struct host_folder *folder, struct call *call);
void host_folder_close(struct host_folder *folder);

/* Resumes the games in the journal, if there is one. */
bool host_folder_restore(const struct host_folder *folder, struct sessions *sessions, int64_t now, struct error *error);

/* Makes all that the sessions have journalled durable, with one sync. After a failure they must say nothing more. */
bool host_folder_commit(struct host_folder *folder, struct sessions *sessions, struct error *error);

/* Makes the folder durably, if it is missing, and requires that it can be written to. */
bool make_folder(const char *path, mode_t mode, struct error *error);

/* What stands for an id in a file's name, and in the lists of used ids. */
struct hex record_id_hash(const char *id);

/* The path of a game's record in a folder, for the caller to free. */
char *record_path(const char *folder, const char *id);

/* Appends the file to `text`, and reads the record in it into a zeroed one. */
bool record_file_read(const char *path, struct buffer *text, struct record *record, struct error *error);

#endif
