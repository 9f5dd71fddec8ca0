#include "store/annex.h"

#include <stdlib.h>

#include "base/memory.h"
#include "json/writer.h"
#include "store/damage.h"
#include "store/handle.h"
#include "store/writing/item.h"

#define SELECT_ROWS "SELECT kind, subject, part, body, checksum FROM annex"

static int64_t checksum_of_row(const struct annex_key *key, struct sql_value body)
{
    uint8_t place[2 * HASH_SIZE];
    uint8_t hash[HASH_SIZE];
    memcpy(place, key->subject, HASH_SIZE);
    memcpy(place + HASH_SIZE, key->part, HASH_SIZE);
    sha256(place, sizeof place, hash);
    return checksum_of_part(-1, key->kind, hash, body);
}

void store_write_annex(struct store_write *write, const struct annex_key *key, const struct buffer *body)
{
    write->annexed = grow(write->annexed, &write->annexed_capacity, write->annexed_count + 1, sizeof *write->annexed);
    struct annex_change *change = &write->annexed[write->annexed_count++];
    *change = (struct annex_change){.key = *key};
    if (body)
        buffer_add(&change->body, body->data, body->length);
}

void annex_apply(struct sql *sql, const struct annex_change *change)
{
    const struct annex_key *key = &change->key;
    struct sql_value kind = sql_integer(key->kind);
    struct sql_value subject = sql_blob(key->subject, HASH_SIZE);
    struct sql_value part = sql_blob(key->part, HASH_SIZE);
    struct sql_value body = sql_blob(change->body.data, change->body.length);
    sql_send(sql, "DELETE FROM annex WHERE kind = ?1 AND subject = ?2 AND part = ?3", SQL_VALUES(kind, subject, part),
             NULL, NULL);
    if (body.length)
        sql_send(sql, "INSERT INTO annex (kind, subject, part, body, checksum) VALUES (?1, ?2, ?3, ?4, ?5)",
                 SQL_VALUES(kind, subject, part, body, sql_integer(checksum_of_row(key, body))), NULL, NULL);
}

void annex_put(struct sql *sql, const struct annex_key *key, const struct json_value *body)
{
    struct annex_change change = {.key = *key};
    if (body) {
        struct json_writer json = json_begin(&change.body);
        json_put_value(&json, NULL, body);
        json_finish(&json);
    }
    annex_apply(sql, &change);
    buffer_free(&change.body);
}

struct annex_reading {
    struct sql *sql;
    struct annex_rows *rows;
};

static void take_row(void *context, struct sql_values row)
{
    struct annex_reading *reading = context;
    int64_t kind = row_integer(&row);
    struct annex_row found = {.key.kind = (enum annex_kind)kind};
    row_copy_bytes(&row, found.key.subject, HASH_SIZE);
    row_copy_bytes(&row, found.key.part, HASH_SIZE);
    struct sql_value body = row_value(&row);
    if (row_integer(&row) == checksum_of_row(&found.key, body) && kind == found.key.kind)
        found.body = json_parse(body.bytes, body.length, &(struct error){0});
    if (!json_member_text(found.body, "time")) {
        json_free(found.body);
        damage_found(reading->sql, "a row of the annex does not match its checksum");
        return;
    }
    struct annex_rows *rows = reading->rows;
    rows->items = grow(rows->items, &rows->capacity, rows->count + 1, sizeof found);
    rows->items[rows->count++] = found;
}

static struct instant time_of(const struct annex_row *row)
{
    struct instant time = {0};
    const char *text = json_member_text(row->body, "time");
    instant_parse(text, strlen(text), &time, &(struct error){0});
    return time;
}

static int by_time(const void *left, const void *right)
{
    return instant_compare(time_of(left), time_of(right));
}

void annex_read(struct sql *sql, enum annex_kind kind, struct annex_rows *rows)
{
    struct annex_reading reading = {.sql = sql, .rows = rows};
    sql_send(sql, SELECT_ROWS " WHERE kind = ?1", SQL_VALUES(sql_integer(kind)), take_row, &reading);
    sql_wait(sql);
}

enum store_status store_annex(struct store_reader *reader, enum annex_kind kind, const uint8_t *subject,
                              struct annex_rows *rows, struct error *error)
{
    struct annex_reading reading = {.sql = reader->sql, .rows = rows};
    sql_begin(reader->sql, SQL_READ);
    if (subject)
        sql_send(reader->sql, SELECT_ROWS " WHERE kind = ?1 AND subject = ?2",
                 SQL_VALUES(sql_integer(kind), sql_blob(subject, HASH_SIZE)), take_row, &reading);
    else
        annex_read(reader->sql, kind, rows);
    enum store_status status = sql_commit(reader->sql, error);
    if (rows->count)
        qsort(rows->items, rows->count, sizeof *rows->items, by_time);
    return status;
}

void annex_rows_free(struct annex_rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        json_free(rows->items[i].body);
    free(rows->items);
    *rows = (struct annex_rows){0};
}

void annex_require_sound(struct sql *sql)
{
    struct annex_rows rows = {0};
    struct annex_reading reading = {.sql = sql, .rows = &rows};
    sql_send(sql, SELECT_ROWS, SQL_NO_VALUES, take_row, &reading);
    sql_wait(sql);
    annex_rows_free(&rows);
}
