#include "store/sql/driver.h"

#include <stdlib.h>

#include "base/memory.h"
#include "record/hash.h"

struct sql_value row_value(struct sql_values *row)
{
    if (!row->count)
        return (struct sql_value){.type = SQL_NULL};
    row->count--;
    return *row->items++;
}

int64_t row_integer(struct sql_values *row)
{
    return row_value(row).integer;
}

const char *row_text(struct sql_values *row)
{
    struct sql_value value = row_value(row);
    return value.type == SQL_TEXT ? value.bytes : "";
}

void row_copy_text(struct sql_values *row, char *text, size_t size)
{
    const char *stored = row_text(row);
    size_t length = strnlen(stored, size - 1);
    memcpy(text, stored, length);
    text[length] = '\0';
}

void row_copy_bytes(struct sql_values *row, void *bytes, size_t size)
{
    struct sql_value value = row_value(row);
    if (value.bytes && value.length == size)
        memcpy(bytes, value.bytes, size);
    else
        memset(bytes, 0, size);
}

void sql_take_integer(void *integer, struct sql_values row)
{
    *(int64_t *)integer = row_integer(&row);
}

void sql_take_hash(void *hash, struct sql_values row)
{
    _Static_assert((int)KEY_SIZE == (int)HASH_SIZE, "a key is taken as a hash is");
    row_copy_bytes(&row, hash, HASH_SIZE);
}

void sql_take_bytes(void *buffer, struct sql_values row)
{
    struct sql_value value = row_value(&row);
    buffer_add(buffer, value.bytes, value.length);
}

void sql_fail(struct sql *sql, enum store_status status, const char *format, ...)
{
    if (sql->status != STORE_OK)
        return;
    sql->status = status;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&sql->error, format, arguments);
    va_end(arguments);
}

void sql_forget_statements(struct sql *sql)
{
    for (size_t i = 0; i < sql->prepared_count; i++)
        sql->driver->forget(sql->prepared[i].handle);
    sql->prepared_count = 0;
}

void sql_close(struct sql *sql)
{
    if (!sql)
        return;
    sql->driver->disconnect(sql);
    free(sql->prepared);
    free(sql->address);
    free(sql);
}

static void *prepare_once(struct sql *sql, const char *statement, struct sql_values arguments)
{
    for (size_t i = 0; i < sql->prepared_count; i++)
        if (sql->prepared[i].statement == statement)
            return sql->prepared[i].handle;
    void *handle = sql->driver->prepare(sql, statement, arguments);
    if (handle) {
        sql->prepared = grow(sql->prepared, &sql->prepared_capacity, sql->prepared_count + 1, sizeof *sql->prepared);
        sql->prepared[sql->prepared_count++] = (struct sql_prepared){.statement = statement, .handle = handle};
    }
    return handle;
}

void sql_send(struct sql *sql, const char *statement, struct sql_values arguments, sql_visit visit, void *context)
{
    void *handle = sql->status == STORE_OK ? prepare_once(sql, statement, arguments) : NULL;
    if (handle)
        sql->driver->send(sql, handle, arguments, visit, context);
}

bool sql_wait(struct sql *sql)
{
    if (sql->status == STORE_OK && sql->driver->wait)
        sql->driver->wait(sql);
    return sql->status == STORE_OK;
}

void sql_expect_quick_answers(struct sql *sql)
{
    sql->expects_quick_answers = true;
}

void sql_begin(struct sql *sql, enum sql_access access)
{
    sql->status = STORE_OK;
    sql->driver->begin(sql, access);
}

enum store_status sql_commit(struct sql *sql, struct error *error)
{
    sql_send(sql, "COMMIT", SQL_NO_VALUES, NULL, NULL);
    if (!sql_wait(sql)) {
        sql->driver->abandon(sql);
        error_set(error, "%s", sql->error.text);
    }
    if (sql->driver->end)
        sql->driver->end(sql);
    return sql->status;
}

void sql_catch_up(struct sql *sql)
{
    if (sql->driver->catch_up)
        sql->driver->catch_up(sql);
}

enum store_status sql_sweep(struct sql *sql, struct error *error)
{
    sql->status = STORE_OK;
    if (sql->driver->sweep)
        sql->driver->sweep(sql);
    if (sql->status != STORE_OK)
        error_set(error, "%s", sql->error.text);
    return sql->status;
}

enum store_status sql_status(const struct sql *sql)
{
    return sql->status;
}

enum store_status sql_await_replicas(struct sql *sql, struct error *error)
{
    if (!sql->driver->begin_replicated)
        return STORE_OK;
    sql->status = STORE_OK;
    sql->driver->begin_replicated(sql);
    return sql_commit(sql, error);
}

int64_t sql_ask_integer(struct sql *sql, const char *statement, struct sql_values arguments, int64_t absent)
{
    int64_t answer = absent;
    sql_send(sql, statement, arguments, sql_take_integer, &answer);
    return sql_wait(sql) ? answer : absent;
}

/* Copies of a run's values, row after row. */
struct held_rows {
    struct sql_value *values;
    size_t count, capacity, width;
};

static void hold_row(void *context, struct sql_values row)
{
    struct held_rows *held = context;
    held->width = row.count;
    held->values = grow(held->values, &held->capacity, held->count + row.count, sizeof *held->values);
    while (row.count) {
        struct sql_value value = row_value(&row);
        value.bytes = value.bytes ? copy_bytes(value.bytes, value.length) : NULL;
        held->values[held->count++] = value;
    }
}

void sql_walk(struct sql *sql, const char *statement, void (*visit)(struct sql *sql, struct sql_values row))
{
    enum { ROWS_PER_RUN = 1000 };
    struct held_rows held = {.width = 1};
    int64_t last = -1;
    do {
        held.count = 0;
        sql_send(sql, statement, SQL_VALUES(sql_integer(last), sql_integer(ROWS_PER_RUN)), hold_row, &held);
        sql_wait(sql);
        for (size_t at = 0; at < held.count; at += held.width) {
            last = held.values[at].integer;
            visit(sql, (struct sql_values){.items = held.values + at, .count = held.width});
        }
        for (size_t i = 0; i < held.count; i++)
            free((void *)held.values[i].bytes);
    } while (held.count == ROWS_PER_RUN * held.width);
    free(held.values);
}

bool sql_has_table(struct sql *sql, const char *name)
{
    return sql_ask_integer(sql, sql->driver->count_tables, SQL_VALUES(sql_text(name)), 0) > 0;
}

void sql_find_damage(struct sql *sql, sql_visit visit, void *context)
{
    if (sql->driver->find_damage)
        sql_send(sql, sql->driver->find_damage, SQL_NO_VALUES, visit, context);
}
