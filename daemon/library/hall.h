/*
 * Many live tables behind the JSON Lines of `jinhua host`. There is no I/O: each call adds to `journal` and `replies`,
 * and the caller makes the journal durable before it sends the replies. Times are milliseconds since 1970.
 */
#ifndef JINHUA_LIBRARY_HALL_H
#define JINHUA_LIBRARY_HALL_H

#include "library/live_table.h"

enum { HALL_LINE_MAX = SEAT_MESSAGE_MAX };

struct hall_table {
    struct live_table live;
    size_t journal_bytes;
    bool is_handed_over; /* its record has been put in `finished` */
};

/* Start as `struct hall hall = {.venue = {...}};`. It must not move afterwards. */
struct hall {
    struct venue venue;

    /* Reads the record of a finished game into a zeroed one, if there is one with the id. May be NULL. */
    bool (*find_record)(void *context, const char *id, struct record *record);
    void *context;

    struct buffer journal; /* lines that are in no commit yet */
    struct buffer replies;

    /* For the caller to take, once the journal is durable. Each game stays here until hall_close_table. */
    struct record *finished;
    size_t finished_count, finished_capacity;

    struct hall_table **tables; /* in the order of their ids */
    size_t table_count, table_capacity;
    int64_t line_number;
    int64_t wake_at;     /* no clock runs out before this */
    size_t closed_bytes; /* in the journal, of tables that are gone */
    size_t open_bytes;
};

void hall_free(struct hall *hall);

/* Answers one line, whatever is in it. */
void hall_handle(struct hall *hall, const char *line, size_t length, int64_t now);

/* Times out the seats whose clocks have run out. Call it again at hall->wake_at. */
void hall_tick(struct hall *hall, int64_t now);

/* Says the host's key and which tables are open. */
void hall_report_status(struct hall *hall);

/* Forgets a table, whose record is safe elsewhere. */
void hall_close_table(struct hall *hall, const char *id);

/* Opens a reply line of this type, about the table unless `id` is NULL, and closes it. */
struct json_writer reply_begin(struct buffer *out, const char *type, const char *id);
void reply_finish(struct json_writer *json, struct buffer *out);

/* For hall_journal.c: the table with this id or NULL; a new one's place; and what follows any change to one. */
struct hall_table *hall_find_table(const struct hall *hall, const char *id);
void hall_add_table(struct hall *hall, struct hall_table *table);
void hall_publish(struct hall *hall, struct hall_table *table, int64_t now);

struct hall_table *hall_table_new(const struct hall *hall);
void hall_table_free(struct hall_table *table);

#endif
