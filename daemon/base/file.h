/* Whole files, read with a limit and written durably. Errors name the path. */
#ifndef JINHUA_BASE_FILE_H
#define JINHUA_BASE_FILE_H

#include <sys/types.h>

#include "base/error.h"

/* Says that errno happened to the path, and gives false. */
bool file_failed(const char *path, struct error *error);

/* Appends the file to `content`; "-" is standard input. */
bool file_read(const char *path, size_t most, struct buffer *content, struct error *error);

/* Both leave the whole file on disk, name and all, or nothing new. file_create refuses an existing path. */
bool file_create(const char *path, const void *bytes, size_t length, mode_t mode, struct error *error);
bool file_replace(const char *path, const void *bytes, size_t length, mode_t mode, struct error *error);

/* Removes the drafts that a crash in either of those has left in a folder, of files whose names match the pattern. */
bool file_remove_drafts(const char *folder, const char *pattern, struct error *error);

/* These two leave the cause in errno. */
bool file_write_all(int descriptor, const void *bytes, size_t length);
bool file_sync_parent(const char *path);

/* $TMPDIR, or else /tmp. temporary_file_failed says that errno happened there, and gives false. */
const char *temporary_folder(void);
bool temporary_file_failed(struct error *error);

/* The descriptor of a new file that has no name, and so goes when it is closed; or -1, with the cause in errno. */
int file_open_nameless(const char *folder);

/* "folder/name", for the caller to free. */
char *path_join(const char *folder, const char *name);

#endif
