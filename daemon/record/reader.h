/* Reads records from JSON: a sequence of values, each a record or an array of them. */
#ifndef JINHUA_RECORD_READER_H
#define JINHUA_RECORD_READER_H

#include "json/value.h"
#include "record/record.h"
#include "record/source.h"

/* One value in a record's place. Exactly one of `record` and `problem` is set. */
struct read_item {
    struct record *record; /* reused for the next item, unless the sink takes it and leaves a zeroed one */
    const char *problem;   /* the member and the cause that make it malformed */
    const char *id;        /* empty if a malformed record has none */
    uint64_t number;       /* in its input, from 1 */
    uint64_t line;
};

/* False stops the reading. */
typedef bool (*read_sink)(void *context, const struct read_item *item);

/* Zero means no limit. */
struct read_limits {
    uint64_t unpacked_bytes, record_bytes, records, signatures;
};

struct read_job {
    read_sink sink;
    void *context;
    struct read_limits limits;
};

enum read_status {
    READ_OK,
    READ_BROKEN,    /* broken JSON or compression: the sink got that as a last, malformed item */
    READ_TOO_LARGE, /* past a limit, which the error names */
    READ_UNREADABLE,
    READ_STOPPED, /* by the sink */
};

/* Reads a whole input. Problems are worded in the error's language. */
enum read_status records_read(struct source *source, const struct read_job *job, struct error *error);

/* Exactly one well-formed record, in plain JSON. On success the caller frees it. */
bool record_parse(const char *text, size_t length, struct record *record, struct error *error);

/* Exactly one well-formed entry of a signed record. Whether it fits the log's frame is not checked. */
bool entry_parse(const char *text, size_t length, struct entry *entry, struct error *error);

/* The same two, from an object in a message that is parsed already. A NULL value is an error. */
bool record_from_json(const struct json_value *value, struct record *record, struct error *error);
bool entry_from_json(const struct json_value *value, struct entry *entry, struct error *error);

/* The same reading, for callers that bring the text piece by piece. `error` must outlive the reader. */
struct reader;

struct reader *reader_new(const struct read_job *job, struct error *error);

/* Takes each value for an entry, and gives it as the only one in a record with an empty header. */
struct reader *reader_new_for_entry(const struct read_job *job, struct error *error);
void reader_free(struct reader *reader);

/* Starts another input, or a part of one that begins between two values on the given line. */
void reader_restart(struct reader *reader, uint64_t line);

enum read_status reader_feed(struct reader *reader, const char *text, size_t length);

/* Takes a whole input that is parsed already, in place of reader_feed and reader_finish. */
enum read_status reader_feed_tree(struct reader *reader, const struct json_value *value);

/* Ends the input as its source ended; the error holds the source's own, if it failed. */
enum read_status reader_finish(struct reader *reader, enum source_status ending);

#endif
