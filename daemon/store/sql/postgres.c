/* libpq in pipeline mode, with binary values. Any failure drops the connection, and the next transaction makes one. */
#include <endian.h>
#include <errno.h>
#include <libpq-fe.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "store/sql/driver.h"

enum { PENDING_MAX = 1024, SILENCE_SECONDS = 20, NAME_SIZE = 24 };
enum { OID_BYTEA = 17, OID_INT8 = 20, OID_INT4 = 23, OID_TEXT = 25, BINARY_FORMAT = 1 };

/* All that differs in a statement's text. */
static const struct {
    const char *sqlite, *postgres;
} dialect[] = {
    {"?", "$"},
    {" INTEGER", " BIGINT"},
    {" BLOB", " BYTEA"},
    {" TEXT", " TEXT COLLATE \"C\""},
    {" WITHOUT ROWID", ""},
    {" OR FAIL", ""},
};

static const char session_settings[] =
    /* Every statement is written to walk an index, and a plan made while the tables were empty must do so too. */
    "SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;"
    "SET enable_sort = off; SET join_collapse_limit = 1; SET jit = off; SET plan_cache_mode = force_generic_plan;"
    /* A daemon whose machine dies must not keep the write lock. */
    "SET tcp_keepalives_idle = 4; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;"
    "SET lock_timeout = '15s';"
    /* Records do not compress, and lz4 finds that out sooner. */
    "SELECT set_config(name, 'lz4', false) FROM pg_settings"
    " WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals);"
    /* The warning that a commit did not wait for the standby must come. */
    "SET client_min_messages = warning;"
    /* A commit must be on disk, and on any synchronous standby's, before it is reported, whatever the default. */
    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') <> 'remote_apply'";

/* A backup, a check or an upgrade takes as long as the store is large, whatever limits the role has for its queries. */
static const char no_time_limits[] =
    "SELECT set_config(name, '0', false) FROM pg_settings"
    " WHERE name IN ('statement_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout')";

/* The number spells "jinhua". The server takes the lock back from a daemon that hangs while holding it. */
static const char take_write_lock[] = "SELECT pg_advisory_xact_lock(117001056449889),"
                                      " set_config('idle_in_transaction_session_timeout', '10s', true)";

/*
 * Locking a row writes to the log, and only a commit that has done so waits for the standbys, which then have all that
 * came before it. A server process goes on waiting after its client has left, so the advisory lock lets only one wait.
 */
#define IF_REPLICATED " WHERE current_setting('synchronous_standby_names') <> ''"
static const char take_replica_lock[] = "SELECT pg_advisory_xact_lock(117001056449890)" IF_REPLICATED;
static const char write_to_log[] = "SELECT 1 FROM ledger" IF_REPLICATED " FOR SHARE";

struct pending {
    sql_visit visit;
    void *context;
};

struct postgres {
    struct sql sql;
    PGconn *connection;
    struct pending pending[PENDING_MAX];
    size_t pending_count;
};

static void report(struct postgres *postgres, enum store_status status, const char *message)
{
    sql_fail(&postgres->sql, status, "PostgreSQL: %s", printable_bytes(message, strcspn(message, "\n")).text);
}

static bool succeeded(struct postgres *postgres, bool success)
{
    if (!success)
        report(postgres, STORE_UNAVAILABLE, PQerrorMessage(postgres->connection));
    return success;
}

static void disconnect(struct sql *sql)
{
    struct postgres *postgres = (struct postgres *)sql;
    sql_forget_statements(sql);
    PQfinish(postgres->connection);
    postgres->connection = NULL;
    postgres->pending_count = 0;
}

/* If the wait for the standby is cancelled, the commit succeeds with a warning. Its words may be in any language. */
static void take_notice(void *postgres, const PGresult *notice)
{
    const char *function = PQresultErrorField(notice, PG_DIAG_SOURCE_FUNCTION);
    if (function && strcmp(function, "SyncRepWaitForLSN") == 0)
        report(postgres, STORE_UNAVAILABLE, "the commit is not known to have reached the synchronous standby");
}

static bool apply_settings(PGconn *connection, const char *settings)
{
    PGresult *result = PQexec(connection, settings);
    bool is_set = PQresultStatus(result) == PGRES_TUPLES_OK;
    PQclear(result);
    return is_set;
}

static bool configure(struct postgres *postgres)
{
    PGconn *connection = postgres->connection;
    const char *encoding = PQparameterStatus(connection, "server_encoding");
    if (!encoding || (strcmp(encoding, "UTF8") != 0 && strcmp(encoding, "SQL_ASCII") != 0)) {
        report(postgres, STORE_UNAVAILABLE, "the database cannot hold every name; create it with --encoding=UTF8");
        return false;
    }
    PQsetNoticeReceiver(connection, take_notice, postgres);
    bool serves_requests = postgres->sql.expects_quick_answers && postgres->sql.access == SQL_READ;
    bool is_set = serves_requests || apply_settings(connection, no_time_limits);
    if (is_set)
        is_set = apply_settings(connection, session_settings);
    return succeeded(postgres, is_set && PQsetnonblocking(connection, 1) == 0 && PQenterPipelineMode(connection));
}

/* The URL overrides the settings before it. A standby is refused, since it may not have what was acknowledged. */
static void connect_server(struct postgres *postgres)
{
    const char *names[] = {"connect_timeout", "application_name", "target_session_attrs",
                           "dbname",          "client_encoding",  NULL};
    const char *values[] = {"5", "jinhuad", "primary", postgres->sql.address, "UTF8", NULL};
    postgres->connection = must_exist(PQconnectdbParams(names, values, 1));
    if (!succeeded(postgres, PQstatus(postgres->connection) == CONNECTION_OK) || !configure(postgres))
        disconnect(&postgres->sql);
}

/* A server speaks to an idle connection only to end it. */
static bool was_dropped(PGconn *connection)
{
    struct pollfd socket = {.fd = PQsocket(connection), .events = POLLIN};
    return poll(&socket, 1, 0) != 0;
}

static void ensure_connection(struct sql *sql)
{
    struct postgres *postgres = (struct postgres *)sql;
    if (postgres->connection && was_dropped(postgres->connection))
        disconnect(sql);
    if (!postgres->connection)
        connect_server(postgres);
}

static void begin_replicated(struct sql *sql)
{
    ensure_connection(sql);
    sql_send(sql, "BEGIN ISOLATION LEVEL READ COMMITTED", SQL_NO_VALUES, NULL, NULL);
    sql_send(sql, take_replica_lock, SQL_NO_VALUES, NULL, NULL);
    sql_send(sql, write_to_log, SQL_NO_VALUES, NULL, NULL);
}

static void begin(struct sql *sql, enum sql_access access)
{
    ensure_connection(sql);
    if (access == SQL_READ) {
        sql_send(sql, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", SQL_NO_VALUES, NULL, NULL);
        return;
    }
    /* At this level each statement sees what the lock's last holder committed. */
    sql_send(sql, "BEGIN ISOLATION LEVEL READ COMMITTED", SQL_NO_VALUES, NULL, NULL);
    sql_send(sql, take_write_lock, SQL_NO_VALUES, NULL, NULL);
}

/* Sends and receives until the next result is at hand. */
static bool await_result(struct postgres *postgres)
{
    while (PQisBusy(postgres->connection)) {
        int unsent = PQflush(postgres->connection);
        if (!succeeded(postgres, unsent >= 0))
            return false;
        if (!PQisBusy(postgres->connection))
            break;
        struct pollfd socket = {.fd = PQsocket(postgres->connection), .events = unsent ? POLLIN | POLLOUT : POLLIN};
        int ready = poll(&socket, 1, postgres->sql.expects_quick_answers ? SILENCE_SECONDS * 1000 : -1);
        if (ready == 0 || (ready < 0 && errno != EINTR)) {
            report(postgres, STORE_UNAVAILABLE, "the server does not answer");
            return false;
        }
        if (!succeeded(postgres, PQconsumeInput(postgres->connection)))
            return false;
    }
    return true;
}

static struct sql_value column_value(const PGresult *result, int row, int column)
{
    if (PQgetisnull(result, row, column))
        return (struct sql_value){.type = SQL_NULL};
    const char *bytes = PQgetvalue(result, row, column);
    size_t length = (size_t)PQgetlength(result, row, column);
    Oid type = PQftype(result, column);
    if (type != OID_INT8 && type != OID_INT4)
        return (struct sql_value){.type = type == OID_TEXT ? SQL_TEXT : SQL_BLOB, .bytes = bytes, .length = length};
    uint64_t integer = bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < length; i++)
        integer = integer << 8 | (uint8_t)bytes[i];
    return sql_integer((int64_t)integer);
}

static enum store_status status_of(const PGresult *failure)
{
    static const char disk_full[] = "53100", data_corrupted[] = "XX001", index_corrupted[] = "XX002";
    const char *state = PQresultErrorField(failure, PG_DIAG_SQLSTATE);
    if (state && (strcmp(state, data_corrupted) == 0 || strcmp(state, index_corrupted) == 0))
        return STORE_DAMAGED;
    return state && strcmp(state, disk_full) == 0 ? STORE_FULL : STORE_UNAVAILABLE;
}

static void take_result(struct postgres *postgres, const PGresult *result, struct pending pending)
{
    ExecStatusType status = PQresultStatus(result);
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK && status != PGRES_SINGLE_TUPLE &&
        status != PGRES_PIPELINE_SYNC) {
        report(postgres, status_of(result), PQresultErrorMessage(result));
        return;
    }
    int count = PQnfields(result) < SQL_VALUES_MAX ? PQnfields(result) : SQL_VALUES_MAX;
    for (int row = 0; pending.visit && row < PQntuples(result); row++) {
        struct sql_value columns[SQL_VALUES_MAX];
        for (int i = 0; i < count; i++)
            columns[i] = column_value(result, row, i);
        pending.visit(pending.context, (struct sql_values){.items = columns, .count = (size_t)count});
    }
}

/* Row by row, so that a long answer takes no more memory than a short one. */
static void take_answer(struct postgres *postgres, struct pending pending)
{
    if (pending.visit)
        PQsetSingleRowMode(postgres->connection);
    while (postgres->sql.status == STORE_OK && await_result(postgres)) {
        PGresult *result = PQgetResult(postgres->connection);
        if (!result)
            break;
        take_result(postgres, result, pending);
        PQclear(result);
    }
}

static void wait_for_answers(struct sql *sql)
{
    struct postgres *postgres = (struct postgres *)sql;
    if (!postgres->pending_count || !succeeded(postgres, PQpipelineSync(postgres->connection)))
        return;
    for (size_t i = 0; i < postgres->pending_count; i++)
        take_answer(postgres, postgres->pending[i]);
    postgres->pending_count = 0;
    /* The end of the pipeline. Without it the server has not vouched for any of the answers. */
    if (sql->status == STORE_OK && await_result(postgres)) {
        PGresult *result = PQgetResult(postgres->connection);
        succeeded(postgres, PQresultStatus(result) == PGRES_PIPELINE_SYNC);
        PQclear(result);
    }
}

static bool expect_answer(struct postgres *postgres, bool was_sent, struct pending pending)
{
    if (!succeeded(postgres, was_sent))
        return false;
    postgres->pending[postgres->pending_count++] = pending;
    return postgres->pending_count < PENDING_MAX || sql_wait(&postgres->sql);
}

static char *in_dialect(const char *statement)
{
    struct buffer text = {0};
    while (*statement) {
        size_t i = 0;
        while (i < COUNT_OF(dialect) && strncmp(statement, dialect[i].sqlite, strlen(dialect[i].sqlite)) != 0)
            i++;
        if (i < COUNT_OF(dialect)) {
            buffer_add_text(&text, dialect[i].postgres);
            statement += strlen(dialect[i].sqlite);
        } else {
            buffer_add(&text, statement++, 1);
        }
    }
    return buffer_take(&text);
}

/* The handle is the statement's name on the server. */
static void *prepare(struct sql *sql, const char *statement, struct sql_values arguments)
{
    static const Oid oids[] = {[SQL_INTEGER] = OID_INT8, [SQL_TEXT] = OID_TEXT, [SQL_BLOB] = OID_BYTEA};
    struct postgres *postgres = (struct postgres *)sql;
    Oid types[SQL_VALUES_MAX] = {0};
    for (size_t i = 0; i < arguments.count; i++)
        types[i] = oids[arguments.items[i].type];
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "s%zu", sql->prepared_count);
    char *text = in_dialect(statement);
    bool was_sent = PQsendPrepare(postgres->connection, name, text, (int)arguments.count, types);
    free(text);
    return expect_answer(postgres, was_sent, (struct pending){0}) ? copy_text(name) : NULL;
}

static void send_prepared(struct sql *sql, void *name, struct sql_values arguments, sql_visit visit, void *context)
{
    struct postgres *postgres = (struct postgres *)sql;
    uint64_t integers[SQL_VALUES_MAX];
    const char *values[SQL_VALUES_MAX];
    int lengths[SQL_VALUES_MAX], formats[SQL_VALUES_MAX];
    for (size_t i = 0; i < arguments.count; i++) {
        const struct sql_value *value = &arguments.items[i];
        integers[i] = htobe64((uint64_t)value->integer);
        values[i] = value->type == SQL_INTEGER ? (const char *)&integers[i] : value->bytes;
        lengths[i] = (int)(value->type == SQL_INTEGER ? sizeof integers[i] : value->length);
        formats[i] = BINARY_FORMAT;
    }
    bool was_sent =
        PQsendQueryPrepared(postgres->connection, name, (int)arguments.count, values, lengths, formats, BINARY_FORMAT);
    expect_answer(postgres, was_sent, (struct pending){.visit = visit, .context = context});
}

static const struct sql_driver postgres_driver = {
    .begin = begin,
    .begin_replicated = begin_replicated,
    .prepare = prepare,
    .forget = free,
    .send = send_prepared,
    .wait = wait_for_answers,
    .abandon = disconnect,
    .disconnect = disconnect,
    /* Unlike a look-up by name, a query sees a table that another daemon made while this one waited for the lock. */
    .count_tables = "SELECT count(*) FROM pg_tables WHERE tablename = ?1 AND schemaname = current_schema()",
};

/*
 * libpq's own messages quote a URL that it cannot read. And it takes whatever follows a bare "@" or "/" in a password
 * for the host or the database, which it names when it cannot connect.
 */
static bool url_is_sound(const char *url)
{
    const char *rest = NULL;
    if (strncmp(url, "postgresql://", strlen("postgresql://")) == 0 ||
        strncmp(url, "postgres://", strlen("postgres://")) == 0)
        rest = strstr(url, "//") + 2;
    if (!rest)
        return false;
    const char *end_of_user = rest + strcspn(rest, "@/");
    if (*end_of_user && strchr(end_of_user + 1, '@'))
        return false;
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    bool is_readable = options != NULL;
    PQconninfoFree(options);
    return is_readable;
}

struct sql *sql_postgres(const char *url, enum sql_access access, struct error *error)
{
    if (!url_is_sound(url)) {
        error_set(error, "the database must be a URL such as postgresql://USER:PASSWORD@HOST:PORT/NAME; in a password, "
                         "write @ as %%40, / as %%2F and %% as %%25");
        return NULL;
    }
    struct postgres *postgres = allocate(1, sizeof *postgres);
    postgres->sql = (struct sql){.driver = &postgres_driver, .address = copy_text(url), .access = access};
    return &postgres->sql;
}
