#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <openssl/rand.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/hex.h"
#include "base/memory.h"
#include "base/text.h"

bool file_failed(const char *path, struct error *error)
{
    const char *cause = strerror(errno);
    return fail(error, "%s: %s", printable(path).text, cause);
}

static bool read_all(int descriptor, size_t most, struct buffer *content)
{
    enum { STEP = 65536 };
    for (size_t total = 0; total <= most;) {
        ssize_t got = read(descriptor, buffer_room(content, STEP), STEP);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return got == 0;
        buffer_resize(content, content->length + (size_t)got);
        total += (size_t)got;
    }
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, size_t most, struct buffer *content, struct error *error)
{
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file_failed(path, error);
    bool done = read_all(descriptor, most, content);
    if (!done && errno == EFBIG)
        error_set(error, "%s: larger than the limit of %zu bytes", printable(path).text, most);
    else if (!done)
        file_failed(path, error);
    close(descriptor);
    return done;
}

bool file_write_all(int descriptor, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static bool sync_and_close(int descriptor)
{
    bool synced = fsync(descriptor) == 0;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return synced;
}

bool file_sync_parent(const char *path)
{
    char *copy = copy_text(path);
    int descriptor = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(copy);
    return descriptor >= 0 && sync_and_close(descriptor);
}

static bool write_new(const char *path, const void *bytes, size_t length, mode_t mode)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0)
        return false;
    bool written = file_write_all(descriptor, bytes, length);
    return sync_and_close(descriptor) && written;
}

/* Writes beside the path, then gives the finished file its name with `name_anew` or `rename`. */
static bool publish(const char *path, const void *bytes, size_t length, mode_t mode,
                    int (*name)(const char *, const char *), struct error *error)
{
    uint8_t unique[8] = {0};
    RAND_bytes(unique, sizeof unique);
    struct buffer draft = {0};
    buffer_printf(&draft, "%s.%s.tmp", path, hex_of(unique, sizeof unique).text);
    bool done = write_new(draft.data, bytes, length, mode) && name(draft.data, path) == 0 && file_sync_parent(path);
    if (!done)
        file_failed(path, error);
    unlink(draft.data);
    buffer_free(&draft);
    return done;
}

/*
 * Gives a file a name that none has yet. FAT has no hard links, NFS cannot rename without replacing, and some FUSE
 * drivers can do neither: there the name is taken with an empty file first.
 */
static int name_anew(const char *draft, const char *path)
{
    if (link(draft, path) == 0)
        return 0;
    if (errno == EEXIST)
        return -1;
    if (renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE) == 0)
        return 0;
    return write_new(path, "", 0, 0600) ? rename(draft, path) : -1;
}

bool file_create(const char *path, const void *bytes, size_t length, mode_t mode, struct error *error)
{
    return publish(path, bytes, length, mode, name_anew, error);
}

bool file_replace(const char *path, const void *bytes, size_t length, mode_t mode, struct error *error)
{
    return publish(path, bytes, length, mode, rename, error);
}

bool file_remove_drafts(const char *folder, const char *pattern, struct error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return file_failed(folder, error);
    struct buffer drafts = {0};
    buffer_printf(&drafts, "%s.????????????????.tmp", pattern);
    for (const struct dirent *file; (file = readdir(listing));)
        if (fnmatch(drafts.data, file->d_name, 0) == 0)
            unlinkat(dirfd(listing), file->d_name, 0);
    buffer_free(&drafts);
    closedir(listing);
    return true;
}

const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : P_tmpdir;
}

bool temporary_file_failed(struct error *error)
{
    file_failed(temporary_folder(), error);
    return fail_at(error, "cannot use a temporary file; TMPDIR chooses its folder");
}

int file_open_nameless(const char *folder)
{
    char *path = path_join(folder, "jinhua-XXXXXX");
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    free(path);
    return descriptor;
}

char *path_join(const char *folder, const char *name)
{
    struct buffer path = {0};
    size_t length = strlen(folder);
    buffer_printf(&path, "%s%s%s", folder, length && folder[length - 1] == '/' ? "" : "/", name);
    return buffer_take(&path);
}
