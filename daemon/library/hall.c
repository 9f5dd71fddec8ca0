/* The hall's tables, and their clocks. */
#include "library/hall.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "library/hall_journal.h"

/* The clocks are read at most this often, since that looks at every table. */
enum { TICK_MS = 20 };

static const char *id_of(const struct hall_table *table)
{
    return table->live.host.record.header.id;
}

struct hall_table *hall_table_new(const struct hall *hall)
{
    struct hall_table *table = allocate(1, sizeof *table);
    table->live.venue = &hall->venue;
    return table;
}

void hall_table_free(struct hall_table *table)
{
    live_table_free(&table->live);
    free(table);
}

void hall_free(struct hall *hall)
{
    for (size_t i = 0; i < hall->table_count; i++)
        hall_table_free(hall->tables[i]);
    for (size_t i = 0; i < hall->finished_count; i++)
        record_free(&hall->finished[i]);
    free(hall->tables);
    free(hall->finished);
    buffer_free(&hall->journal);
    buffer_free(&hall->replies);
}

/* The place of the first table whose id is not before this one. */
static size_t place_of(const struct hall *hall, const char *id)
{
    size_t low = 0, high = hall->table_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(id_of(hall->tables[middle]), id) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct hall_table *hall_find_table(const struct hall *hall, const char *id)
{
    size_t place = place_of(hall, id);
    return place < hall->table_count && strcmp(id_of(hall->tables[place]), id) == 0 ? hall->tables[place] : NULL;
}

void hall_add_table(struct hall *hall, struct hall_table *table)
{
    size_t place = place_of(hall, id_of(table)), size = sizeof(struct hall_table *);
    hall->tables = grow(hall->tables, &hall->table_capacity, hall->table_count + 1, size);
    memmove(hall->tables + place + 1, hall->tables + place, (hall->table_count++ - place) * size);
    hall->tables[place] = table;
}

void hall_close_table(struct hall *hall, const char *id)
{
    struct hall_table *table = hall_find_table(hall, id);
    if (!table)
        return;
    size_t place = place_of(hall, id), size = sizeof(struct hall_table *);
    memmove(hall->tables + place, hall->tables + place + 1, (--hall->table_count - place) * size);
    journal_note_closed(hall, table);
    hall_table_free(table);
}

struct json_writer reply_begin(struct buffer *out, const char *type, const char *id)
{
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    json_put_text(&json, "type", type);
    if (id)
        json_put_text(&json, "table", id);
    return json;
}

void reply_finish(struct json_writer *json, struct buffer *out)
{
    json_close_object(json);
    json_finish(json);
    buffer_add_text(out, "\n");
}

static void send_messages(struct hall *hall, struct hall_table *table, int64_t now)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        if (!table->live.outboxes[seat].is_due)
            continue;
        struct json_writer json = reply_begin(&hall->replies, "message", id_of(table));
        json_put_integer(&json, "seat", seat);
        live_table_put_message(&table->live, seat, now, &json, "message");
        reply_finish(&json, &hall->replies);
    }
}

static void hand_over(struct hall *hall, struct hall_table *table)
{
    hall->finished = grow(hall->finished, &hall->finished_capacity, hall->finished_count + 1, sizeof *hall->finished);
    struct record *record = &hall->finished[hall->finished_count++];
    *record = (struct record){0};
    live_table_record(&table->live, record);
    table->is_handed_over = true;
}

void hall_publish(struct hall *hall, struct hall_table *table, int64_t now)
{
    journal_note_table(hall, table);
    send_messages(hall, table, now);
    if (table->live.deadline < hall->wake_at)
        hall->wake_at = table->live.deadline;
    if (table->live.host.frame.ended && !table->is_handed_over)
        hand_over(hall, table);
    if (table->live.is_abandoned) {
        struct json_writer json = reply_begin(&hall->replies, "abandoned", id_of(table));
        reply_finish(&json, &hall->replies);
        hall_close_table(hall, id_of(table));
    }
}

void hall_tick(struct hall *hall, int64_t now)
{
    if (now < hall->wake_at)
        return;
    hall->wake_at = NO_DEADLINE;
    /* Backwards, since a table that is abandoned leaves the list. */
    for (size_t i = hall->table_count; i-- > 0;) {
        struct hall_table *table = hall->tables[i];
        if (table->live.deadline <= now) {
            live_table_time_out(&table->live, now);
            hall_publish(hall, table, now);
        } else if (table->live.deadline < hall->wake_at) {
            hall->wake_at = table->live.deadline;
        }
    }
    if (hall->wake_at < now + TICK_MS)
        hall->wake_at = now + TICK_MS;
}

void hall_report_status(struct hall *hall)
{
    struct json_writer json = reply_begin(&hall->replies, "status", NULL);
    json_put_text(&json, "version", JINHUA_VERSION);
    json_put_hex(&json, "key", signer_key(hall->venue.signer), KEY_SIZE);
    json_open_array(&json, "tables");
    for (size_t i = 0; i < hall->table_count; i++)
        json_put_text(&json, NULL, id_of(hall->tables[i]));
    json_close_array(&json);
    reply_finish(&json, &hall->replies);
}
