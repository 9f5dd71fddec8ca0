/* A table's files as the browser saves them: one zip file, which is checked as the folder that it unpacks to. */
#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "certificate/bundle.h"
#include "check/checking.h"

enum { BLOCK_SIZE = 64 << 10, NAME_COUNT = TABLE_FILE_COUNT + 2 };

static const char *name_at(int index)
{
    if (index < TABLE_FILE_COUNT)
        return table_file_names[index];
    return index == TABLE_FILE_COUNT ? BUNDLE_CERTIFICATE : BUNDLE_FILE_NAME;
}

static bool is_expected(const char *name)
{
    for (int i = 0; i < NAME_COUNT; i++)
        if (strcmp(name, name_at(i)) == 0)
            return true;
    return false;
}

/* The bundle is compressed already, so no file can be larger than both the zip and a table's limit. */
static bool copy_data(struct archive *zip, int descriptor, const char *path, struct error *error)
{
    char block[BLOCK_SIZE];
    int64_t written = 0;
    for (la_ssize_t count; (count = archive_read_data(zip, block, sizeof block)) != 0;) {
        if (count < 0)
            return fail(error, "the archive is damaged or cut short");
        written += count;
        if (written > TABLE_FILE_BYTES_MAX + 2 * archive_filter_bytes(zip, -1))
            return fail(error, "it is larger than the limit of %zu bytes", (size_t)TABLE_FILE_BYTES_MAX);
        if (!file_write_all(descriptor, block, (size_t)count))
            return file_failed(path, error);
    }
    return true;
}

static bool unpack_entry(struct archive *zip, const char *name, const char *folder, struct error *error)
{
    if (!is_expected(name))
        return fail(error, "%s does not belong in a bundle", printable(name).text);
    char *path = path_join(folder, name);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool is_copied = descriptor >= 0 ? copy_data(zip, descriptor, path, error) : file_failed(name, error);
    if (descriptor >= 0)
        close(descriptor);
    free(path);
    return is_copied;
}

bool zip_unpack(const char *path, const char *folder, struct error *error)
{
    struct archive *zip = archive_read_new();
    struct archive_entry *entry = NULL;
    archive_read_support_format_zip_seekable(zip);
    int status = archive_read_open_filename(zip, path, BLOCK_SIZE);
    bool is_sound = true;
    while (is_sound && status == ARCHIVE_OK && (status = archive_read_next_header(zip, &entry)) == ARCHIVE_OK) {
        const char *name = archive_entry_pathname(entry);
        is_sound = unpack_entry(zip, name ? name : "", folder, error);
    }
    archive_read_free(zip);
    return is_sound && (status == ARCHIVE_EOF || fail(error, "the archive is damaged or cut short"));
}

void zip_remove_unpacked(const char *folder)
{
    for (int i = 0; i < NAME_COUNT; i++) {
        char *path = path_join(folder, name_at(i));
        unlink(path);
        free(path);
    }
    rmdir(folder);
}
