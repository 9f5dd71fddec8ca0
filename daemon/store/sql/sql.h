/*
 * One way to talk to SQLite and PostgreSQL. Statements are written in SQLite's words, and must mean the same to both.
 *
 * A statement is sent, and has run by the time that sql_wait or sql_commit returns: so a server gets many in one round
 * trip. After a failure the rest of the transaction is skipped, so only sql_commit's result needs checking.
 */
#ifndef JINHUA_STORE_SQL_SQL_H
#define JINHUA_STORE_SQL_SQL_H

#include <string.h>

#include "store/store.h"

enum { SQL_VALUES_MAX = 48 };

enum sql_type { SQL_NULL, SQL_INTEGER, SQL_TEXT, SQL_BLOB };

struct sql_value {
    enum sql_type type;
    int64_t integer;
    const void *bytes;
    size_t length;
};

static inline struct sql_value sql_integer(int64_t integer)
{
    return (struct sql_value){.type = SQL_INTEGER, .integer = integer};
}

static inline struct sql_value sql_text(const char *text)
{
    return (struct sql_value){.type = SQL_TEXT, .bytes = text, .length = strlen(text)};
}

static inline struct sql_value sql_blob(const void *bytes, size_t length)
{
    return (struct sql_value){.type = SQL_BLOB, .bytes = length ? bytes : "", .length = length};
}

static inline struct sql_value sql_buffer(const struct buffer *buffer)
{
    return sql_blob(buffer->data, buffer->length);
}

/* A statement's arguments, ?1 and onwards; or a row of its answer, valid during the visit. */
struct sql_values {
    const struct sql_value *items;
    size_t count;
};

#define SQL_VALUES(...)                                           \
    ((struct sql_values){(const struct sql_value[]){__VA_ARGS__}, \
                         sizeof((const struct sql_value[]){__VA_ARGS__}) / sizeof(struct sql_value)})
#define SQL_NO_VALUES ((struct sql_values){0})

/* Each takes a row's next column. A damaged row gives zeros or cut text, and is never read or copied out of bounds. */
struct sql_value row_value(struct sql_values *row);
int64_t row_integer(struct sql_values *row);
const char *row_text(struct sql_values *row);
void row_copy_text(struct sql_values *row, char *text, size_t size);
void row_copy_bytes(struct sql_values *row, void *bytes, size_t size);

/* It must not use the connection that calls it. */
typedef void (*sql_visit)(void *context, struct sql_values row);

/* Visits for a row of one column: into an int64_t, into a hash or a key, and onto the end of a struct buffer. */
void sql_take_integer(void *integer, struct sql_values row);
void sql_take_hash(void *hash, struct sql_values row);
void sql_take_bytes(void *buffer, struct sql_values row);

/* A reading transaction sees one snapshot. A writing one holds the database's only write lock. */
enum sql_access { SQL_READ, SQL_WRITE };

struct sql;

/*
 * Both connect at the first sql_begin. An empty path is a temporary database. sql_postgres gives NULL for a bad URL,
 * and never repeats it in an error.
 */
struct sql *sql_sqlite(const char *path, enum sql_access access);
struct sql *sql_postgres(const char *url, enum sql_access access, struct error *error);
void sql_close(struct sql *sql);

/* From now on it writes only while it has locked this file, as every other connection that writes must. */
void sql_sqlite_take_turns(struct sql *sql, const char *lock_path);

/* From now on, a server that stays silent for long counts as gone. Without this, a statement may take any time. */
void sql_expect_quick_answers(struct sql *sql);

void sql_begin(struct sql *sql, enum sql_access access);

/* Commits, or rolls back after a failure. A failure of the commit itself leaves its outcome unknown. */
enum store_status sql_commit(struct sql *sql, struct error *error);

/*
 * A statement is prepared once, and known by its address, so its text must last as long as the connection. The
 * arguments are used at once; the context must last until the next wait.
 */
void sql_send(struct sql *sql, const char *statement, struct sql_values arguments, sql_visit visit, void *context);

/* Whether the transaction is sound so far. */
bool sql_wait(struct sql *sql);

/* That of the transaction under way, or else of the last one. */
enum store_status sql_status(const struct sql *sql);

/*
 * Between transactions, returns once every commit that could be read is as safe as a new one would be. PostgreSQL
 * shows a commit that its synchronous standby lacks, once the wait for the standby was cut off, as by a restart.
 */
enum store_status sql_await_replicas(struct sql *sql, struct error *error);

/* After a transaction, does the housekeeping that would otherwise hold up a later commit. It is never required. */
void sql_catch_up(struct sql *sql);

/*
 * After a transaction, clears what was ever deleted or overwritten out of a SQLite database's files. It rewrites them,
 * and other writers wait meanwhile. On PostgreSQL it does nothing.
 */
enum store_status sql_sweep(struct sql *sql, struct error *error);

/* Sends and waits; `absent` stands for no row. */
int64_t sql_ask_integer(struct sql *sql, const char *statement, struct sql_values arguments, int64_t absent);

/*
 * Visits many rows, a run at a time, so that the visit may use the connection. The statement gives the next ?2 rows
 * whose first column is more than ?1, in the order of that column. The first run is of those after -1.
 */
void sql_walk(struct sql *sql, const char *statement, void (*visit)(struct sql *sql, struct sql_values row));

bool sql_has_table(struct sql *sql, const char *name);

/* Fails the transaction, unless it has failed already. */
void sql_fail(struct sql *sql, enum store_status status, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Visits a row of text for each fault that the database finds in its own files. */
void sql_find_damage(struct sql *sql, sql_visit visit, void *context);

/* Between transactions, makes a SQLite database one synced file, which can be read where nothing can be written. */
bool sql_sqlite_seal(struct sql *sql, struct error *error);

#endif
