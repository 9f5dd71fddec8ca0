#include <sqlite3.h>

#include "base/memory.h"
#include "base/text.h"
#include "store/sql/driver.h"

enum { BUSY_MILLISECONDS = 5000 };

/* Each commit is synced before it returns. The log is cut back after a long reader has made it grow. */
static const char writer_settings[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                                      "PRAGMA cache_size = -16384;"
                                      "PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 33554432";

struct sqlite {
    struct sql sql;
    sqlite3 *database;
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

/* Only the one writer may write or checkpoint: SQLite 3.40 has a race when two connections reset the log. */
static void connect_file(struct sql *sql)
{
    bool writes = sql->access == SQL_WRITE;
    int flags = SQLITE_OPEN_NOMUTEX | (writes ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY);
    bool ready = succeeded(sql, sqlite3_open_v2(sql->address, &((struct sqlite *)sql)->database, flags, NULL)) &&
                 succeeded(sql, sqlite3_busy_timeout(database_of(sql), BUSY_MILLISECONDS));
    if (ready && writes)
        ready = succeeded(sql, sqlite3_exec(database_of(sql), writer_settings, NULL, NULL, NULL)) && settle_log(sql);
    if (!ready)
        disconnect(sql);
}

static void begin(struct sql *sql, enum sql_access access)
{
    if (!database_of(sql))
        connect_file(sql);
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

static const struct sql_driver sqlite_driver = {
    .begin = begin,
    .prepare = prepare,
    .forget = forget,
    .send = run,
    .abandon = abandon,
    .disconnect = disconnect,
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
    return &sqlite->sql;
}
