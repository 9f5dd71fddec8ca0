#include "store/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hex.h"
#include "base/memory.h"
#include "base/text.h"

enum { TOKEN_SIZE = 32, SECRET_FILE_MAX = 4096 };

static bool make_with_parents(const char *folder, mode_t mode)
{
    if (mkdir(folder, mode) == 0)
        return file_sync_parent(folder);
    if (errno != ENOENT || !*folder)
        return errno == EEXIST;
    char *copy = copy_text(folder);
    const char *parent = dirname(copy);
    bool has_parent = strcmp(parent, folder) != 0 && make_with_parents(parent, 0755);
    free(copy);
    return has_parent && mkdir(folder, mode) == 0 && file_sync_parent(folder);
}

bool folder_is_empty(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    int entries = 0; /* "." and ".." among them */
    while (entries <= 2 && readdir(listing))
        entries++;
    closedir(listing);
    return entries <= 2;
}

/* A folder with other files in it may be shared, and its mode is then not ours to change; nor is that of a mount. */
bool folder_make(const char *folder, struct error *error)
{
    return (make_with_parents(folder, 0700) &&
            (!folder_is_empty(folder) || chmod(folder, 0700) == 0 || errno == EPERM)) ||
           file_failed(folder, error);
}

int folder_lock(const struct store_options *options, struct error *error)
{
    int descriptor = open(options->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0 && flock(descriptor, (uses_postgres(options) ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0)
        return descriptor;
    if (errno == EWOULDBLOCK)
        error_set(error, "%s is in use by another jinhuad; stop that one first", printable(options->folder).text);
    else
        file_failed(options->folder, error);
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

/* A file that cannot be looked at counts as there, so that it is reported and never made anew. */
bool folder_has(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    struct stat status;
    bool is_there = lstat(path, &status) == 0 || errno != ENOENT;
    free(path);
    return is_there;
}

struct signer *folder_load_key(const char *folder, const char *name, struct error *error)
{
    char *path = path_join(folder, name);
    struct signer *signer = signer_load(path, error);
    free(path);
    return signer;
}

static bool make_token(const char *path, struct error *error)
{
    uint8_t secret[TOKEN_SIZE];
    random_bytes(secret, sizeof secret);
    char line[2 * TOKEN_SIZE + 1];
    *hex_write(line, secret, sizeof secret) = '\n';
    return file_create(path, line, sizeof line, 0600, error);
}

static char *parse_token(const struct buffer *content, const char *path, struct error *error)
{
    static const char space[] = " \t\r\n";
    const char *start = buffer_text(content);
    const char *limit = start + content->length;
    start += byte_order_mark_length(start);
    start += strspn(start, space);
    const char *end = start;
    while (*end > ' ' && *end <= '~')
        end++;
    if (end > start && end + strspn(end, space) == limit)
        return copy_bytes(start, (size_t)(end - start));
    error_set(error, "%s: expected one token of ASCII with no spaces; remove the file to get a new one",
              printable(path).text);
    return NULL;
}

char *folder_load_token(const char *folder, struct error *error)
{
    char *path = path_join(folder, TOKEN_FILE);
    struct buffer content = {0};
    bool is_read = (folder_has(folder, TOKEN_FILE) || make_token(path, error)) &&
                   file_read(path, SECRET_FILE_MAX, &content, error);
    char *token = is_read ? parse_token(&content, path, error) : NULL;
    buffer_free(&content);
    free(path);
    return token;
}

static bool copy_secret(const char *from, const char *to, const char *name, struct error *error)
{
    char *source = path_join(from, name);
    char *target = path_join(to, name);
    struct buffer content = {0};
    bool is_there = folder_has(to, name) || (file_read(source, SECRET_FILE_MAX, &content, error) &&
                                             file_create(target, content.data, content.length, 0600, error));
    buffer_free(&content);
    free(source);
    free(target);
    return is_there;
}

bool folder_copy_secrets(const char *from, const char *to, struct error *error)
{
    return (!folder_has(from, TOKEN_FILE) || copy_secret(from, to, TOKEN_FILE, error)) &&
           copy_secret(from, to, KEY_FILE, error);
}

bool folder_make_database(const struct store_options *options, struct error *error)
{
    if (uses_postgres(options) || folder_has(options->folder, DATABASE_FILE))
        return true;
    char *path = path_join(options->folder, DATABASE_FILE);
    bool made = file_create(path, "", 0, 0600, error);
    free(path);
    return made;
}

struct sql *folder_connect(const struct store_options *options, enum sql_access access, struct error *error)
{
    if (uses_postgres(options))
        return sql_postgres(options->database, access, error);
    char *path = path_join(options->folder, DATABASE_FILE);
    struct sql *sql = sql_sqlite(path, access);
    /* The folder's own lock is the daemon's, and closing any descriptor of the database would drop SQLite's locks. */
    char *lock_path = path_join(options->folder, KEY_FILE);
    if (access == SQL_WRITE)
        sql_sqlite_take_turns(sql, lock_path);
    free(lock_path);
    free(path);
    return sql;
}

bool ledger_require_key(struct sql *sql, const struct ledger_row *ledger, const struct signer *signer)
{
    if (memcmp(ledger->key, signer_key(signer), KEY_SIZE) != 0)
        sql_fail(sql, STORE_UNAVAILABLE, KEY_FILE " is not this store's key: it is %s, and the store's is %s",
                 hex_of(signer_key(signer), KEY_SIZE).text, hex_of(ledger->key, KEY_SIZE).text);
    return sql_wait(sql);
}

static enum store_status read_own_ledger(struct sql *sql, const struct signer *signer,
                                         enum store_status status_if_empty, struct ledger_row *ledger,
                                         struct error *error)
{
    sql_begin(sql, SQL_READ);
    if (ledger_row_find(sql, ledger) && !ledger->version)
        sql_fail(sql, status_if_empty, "the database holds no store");
    ledger_require_key(sql, ledger, signer);
    return sql_commit(sql, error);
}

enum store_status folder_inspect_status(const struct store_options *options, enum sql_access access, struct sql **sql,
                                        struct ledger_row *ledger, struct error *error)
{
    *sql = NULL;
    if (!uses_postgres(options) && !folder_has(options->folder, DATABASE_FILE)) {
        error_set(error, "%s holds no store: it has no " DATABASE_FILE, printable(options->folder).text);
        return STORE_UNAVAILABLE;
    }
    struct signer *signer = folder_load_key(options->folder, KEY_FILE, error);
    if (!signer)
        return STORE_UNAVAILABLE;
    /* The key is named only once the store is made, so an empty file beside it was cut. A URL may just be wrong. */
    enum store_status status_if_empty = uses_postgres(options) ? STORE_UNAVAILABLE : STORE_DAMAGED;
    *sql = folder_connect(options, access, error);
    enum store_status status = *sql ? read_own_ledger(*sql, signer, status_if_empty, ledger, error) : STORE_UNAVAILABLE;
    if (status != STORE_OK) {
        sql_close(*sql);
        *sql = NULL;
    }
    signer_free(signer);
    return status;
}

struct sql *folder_inspect(const struct store_options *options, enum sql_access access, struct ledger_row *ledger,
                           struct error *error)
{
    struct sql *sql;
    folder_inspect_status(options, access, &sql, ledger, error);
    return sql;
}
