#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "store/sql/driver.h"

enum { BUSY_MILLISECONDS = 5000, TRUNCATE_ATTEMPTS = 4, TRUNCATE_PAUSE_MILLISECONDS = 100 };

/* A log of this many pages is moved into the database by sql_catch_up, or at four times as many by the commit itself.
 */
enum { LOG_PAGES_DUE = 1000 };

/* Each commit is synced before it returns. The log is cut back after a long reader has made it grow. */
static const char writer_settings[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                                      "PRAGMA cache_size = -16384; PRAGMA journal_size_limit = 33554432";

struct sqlite {
    struct sql sql;
    sqlite3 *database;
    char *lock_path; /* NULL if it is the only writer */
    int turn;        /* the descriptor that holds the lock, or -1 */
    int log_pages;   /* after the last commit; 0 once they have been moved */
};

static sqlite3 *database_of(struct sql *sql)
{
    return ((struct sqlite *)sql)->database;
}

static bool succeeded(struct sql *sql, int code)
{
    if (code == SQLITE_OK || code == SQLITE_DONE)
        return true;
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(database_of(sql)) : 0;
    /* Players may read what is said of damage, so it names no path. */
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        sql_fail(sql, STORE_DAMAGED, "SQLite: %s", sqlite3_errmsg(database_of(sql)));
    else
        sql_fail(sql, code == SQLITE_FULL ? STORE_FULL : STORE_UNAVAILABLE, "%s: %s%s%s", printable(sql->address).text,
                 sqlite3_errmsg(database_of(sql)), cause ? ": " : "", cause ? strerror(cause) : "");
    return false;
}

static void disconnect(struct sql *sql)
{
    sql_forget_statements(sql);
    sqlite3_close(database_of(sql));
    ((struct sqlite *)sql)->database = NULL;
}

/*
 * A process that was killed may have written a commit without syncing it. The checkpoint syncs it before anything is
 * signed on its strength; it does that first, so a full disk does not matter.
 */
static bool settle_log(struct sql *sql)
{
    int code = sqlite3_exec(database_of(sql), "PRAGMA wal_checkpoint", NULL, NULL, NULL);
    return code == SQLITE_FULL || succeeded(sql, code);
}

/*
 * SQLite 3.40 can lose a commit when one connection resets the log while another starts a checkpoint, which a commit
 * may do after it has let go of SQLite's own lock. So writers take turns, under a lock that covers both. The file is
 * missing only while a store is being made, by one writer.
 */
static void take_turn(struct sql *sql)
{
    struct sqlite *sqlite = (struct sqlite *)sql;
    if (!sqlite->lock_path || sqlite->turn >= 0)
        return;
    sqlite->turn = open(sqlite->lock_path, O_RDONLY | O_CLOEXEC);
    bool has_failed = sqlite->turn < 0 ? errno != ENOENT : TEMP_FAILURE_RETRY(flock(sqlite->turn, LOCK_EX)) != 0;
    if (has_failed)
        sql_fail(sql, STORE_UNAVAILABLE, "%s: %s", printable(sqlite->lock_path).text, strerror(errno));
}

static void end_turn(struct sql *sql)
{
    struct sqlite *sqlite = (struct sqlite *)sql;
    if (sqlite->turn >= 0)
        close(sqlite->turn);
    sqlite->turn = -1;
}

/* The log keeps all that this fails to move, and the next commit asks again. */
static int move_log(sqlite3 *database)
{
    sqlite3_wal_checkpoint(database, NULL);
    return SQLITE_OK;
}

static int note_log_size(void *context, sqlite3 *database, const char *name, int pages)
{
    (void)name;
    struct sqlite *sqlite = context;
    bool is_overdue = pages >= 4 * LOG_PAGES_DUE;
    sqlite->log_pages = is_overdue ? 0 : pages;
    return is_overdue ? move_log(database) : SQLITE_OK;
}

static void connect_file(struct sql *sql)
{
    bool writes = sql->access == SQL_WRITE;
    int flags = SQLITE_OPEN_NOMUTEX | (writes ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY);
    bool ready = succeeded(sql, sqlite3_open_v2(sql->address, &((struct sqlite *)sql)->database, flags, NULL)) &&
                 succeeded(sql, sqlite3_busy_timeout(database_of(sql), BUSY_MILLISECONDS));
    if (ready && writes)
        ready = succeeded(sql, sqlite3_exec(database_of(sql), writer_settings, NULL, NULL, NULL)) && settle_log(sql);
    if (ready)
        sqlite3_wal_hook(database_of(sql), note_log_size, sql);
    else
        disconnect(sql);
}

static void begin(struct sql *sql, enum sql_access access)
{
    if (access == SQL_WRITE || !database_of(sql))
        take_turn(sql);
    if (!database_of(sql) && sql->status == STORE_OK)
        connect_file(sql);
    if (access == SQL_READ)
        end_turn(sql);
    sql_send(sql, access == SQL_WRITE ? "BEGIN IMMEDIATE" : "BEGIN", SQL_NO_VALUES, NULL, NULL);
}

static void *prepare(struct sql *sql, const char *statement, struct sql_values arguments)
{
    (void)arguments;
    sqlite3_stmt *prepared = NULL;
    succeeded(sql, sqlite3_prepare_v3(database_of(sql), statement, -1, SQLITE_PREPARE_PERSISTENT, &prepared, NULL));
    return prepared;
}

static void forget(void *prepared)
{
    sqlite3_finalize(prepared);
}

static int bind_value(sqlite3_stmt *prepared, int number, const struct sql_value *value)
{
    switch (value->type) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(prepared, number, value->integer);
    case SQL_TEXT:
        return sqlite3_bind_text64(prepared, number, value->bytes, value->length, SQLITE_STATIC, SQLITE_UTF8);
    case SQL_BLOB:
        return sqlite3_bind_blob64(prepared, number, value->bytes, value->length, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(prepared, number);
    }
}

static struct sql_value column_value(sqlite3_value *column)
{
    const void *bytes;
    switch (sqlite3_value_type(column)) {
    case SQLITE_INTEGER:
        return sql_integer(sqlite3_value_int64(column));
    case SQLITE_TEXT:
        bytes = must_exist((void *)sqlite3_value_text(column));
        return (struct sql_value){.type = SQL_TEXT, .bytes = bytes, .length = (size_t)sqlite3_value_bytes(column)};
    case SQLITE_BLOB:
        bytes = sqlite3_value_blob(column);
        return sql_blob(bytes, (size_t)sqlite3_value_bytes(column));
    default:
        return (struct sql_value){.type = SQL_NULL};
    }
}

static void visit_row(sqlite3_stmt *prepared, sql_visit visit, void *context)
{
    struct sql_value columns[SQL_VALUES_MAX];
    int count = sqlite3_column_count(prepared);
    if (count > SQL_VALUES_MAX)
        count = SQL_VALUES_MAX;
    for (int i = 0; i < count; i++)
        columns[i] = column_value(sqlite3_column_value(prepared, i));
    visit(context, (struct sql_values){.items = columns, .count = (size_t)count});
}

static void run(struct sql *sql, void *prepared, struct sql_values arguments, sql_visit visit, void *context)
{
    int code = SQLITE_OK;
    for (size_t i = 0; i < arguments.count && code == SQLITE_OK; i++)
        code = bind_value(prepared, (int)i + 1, &arguments.items[i]);
    if (!succeeded(sql, code))
        return;
    while (sql->status == STORE_OK && (code = sqlite3_step(prepared)) == SQLITE_ROW)
        if (visit)
            visit_row(prepared, visit, context);
    succeeded(sql, code);
    sqlite3_reset(prepared);
}

/* After some failures, a full disk among them, SQLite has rolled back already. */
static void abandon(struct sql *sql)
{
    sqlite3 *database = database_of(sql);
    if (database && !sqlite3_get_autocommit(database) && sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL))
        disconnect(sql);
}

static int run_in_turn(struct sql *sql, int (*work)(sqlite3 *database))
{
    take_turn(sql);
    int code = sql->status == STORE_OK ? work(database_of(sql)) : SQLITE_OK;
    end_turn(sql);
    return code;
}

static void catch_up(struct sql *sql)
{
    struct sqlite *sqlite = (struct sqlite *)sql;
    if (sqlite->log_pages < LOG_PAGES_DUE || !database_of(sql))
        return;
    sqlite->log_pages = 0;
    run_in_turn(sql, move_log);
}

static int vacuum(sqlite3 *database)
{
    return sqlite3_exec(database, "VACUUM", NULL, NULL, NULL);
}

static int truncate_log(sqlite3 *database)
{
    return sqlite3_wal_checkpoint_v2(database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
}

/*
 * secure_delete would not do: it leaves the copies that moving rows between pages has made, and all that was freed
 * without it. The old pages stay in the files until no reader has a snapshot from before the rewrite.
 */
static void sweep(struct sql *sql)
{
    if (!succeeded(sql, run_in_turn(sql, vacuum)))
        return;
    int code = run_in_turn(sql, truncate_log);
    for (int tried = 1; code == SQLITE_BUSY && tried < TRUNCATE_ATTEMPTS; tried++) {
        sqlite3_sleep(TRUNCATE_PAUSE_MILLISECONDS);
        code = run_in_turn(sql, truncate_log);
    }
    if (code == SQLITE_BUSY)
        sql_fail(sql, STORE_UNAVAILABLE, "a long reader, such as a backup or fsck, still holds the old pages");
    succeeded(sql, code);
}

static void close_for_good(struct sql *sql)
{
    disconnect(sql);
    end_turn(sql);
    free(((struct sqlite *)sql)->lock_path);
}

static const struct sql_driver sqlite_driver = {
    .begin = begin,
    .prepare = prepare,
    .forget = forget,
    .send = run,
    .abandon = abandon,
    .disconnect = close_for_good,
    .end = end_turn,
    .catch_up = catch_up,
    .sweep = sweep,
    .count_tables = "SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name = ?1",
    .find_damage = "SELECT * FROM pragma_integrity_check WHERE integrity_check <> 'ok'",
};

bool sql_sqlite_seal(struct sql *sql, struct error *error)
{
    sql_send(sql, "PRAGMA journal_mode = DELETE", SQL_NO_VALUES, NULL, NULL);
    return sql_wait(sql) || fail(error, "%s", sql->error.text);
}

struct sql *sql_sqlite(const char *path, enum sql_access access)
{
    /* Without the "./", a relative path that starts with "file:" would be read as a URI. */
    struct buffer address = {0};
    buffer_printf(&address, "%s%s", strncmp(path, "file:", strlen("file:")) == 0 ? "./" : "", path);
    struct sqlite *sqlite = allocate(1, sizeof *sqlite);
    sqlite->sql = (struct sql){.driver = &sqlite_driver, .address = buffer_take(&address), .access = access};
    sqlite->turn = -1;
    return &sqlite->sql;
}

void sql_sqlite_take_turns(struct sql *sql, const char *lock_path)
{
    ((struct sqlite *)sql)->lock_path = copy_text(lock_path);
}
