/* Finds the records in a stream of JSON events, hands each event to a builder, and keeps the limits. */
#include "record/reader.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "json/stream.h"
#include "json/walk.h"
#include "record/builder.h"
#include "record/frame.h"

/* yajl keeps a byte for each open array, without limit. */
enum { DEPTH_MAX = 1 << 20 };

/* Room for a usual game is made at once, since growing to it would copy the log twice over. */
enum { USUAL_ENTRIES = 768 };

enum state { BETWEEN_RECORDS, IN_HEADER, IN_ENTRY, SKIPPING };

struct reader {
    struct json_stream stream;
    struct read_job job;
    struct error *error;
    enum read_status stop; /* why a callback stopped the parser */
    bool lone_entry;       /* the input is one entry, not records */
    uint64_t bytes, records, signatures;

    enum state state;
    bool in_list;
    size_t depth; /* within the record */
    uint64_t record_offset, record_line;
    struct record record;
    struct header_builder header;
    struct entry_builder entry;
    struct error problem;

    /* Only the header says whether these are allowed, and it may come after the log. */
    const char *full_member;
    size_t full_member_entry;
    bool lacks_secret;
};

static bool past_limit(struct reader *reader, uint64_t count, uint64_t limit, const char *english)
{
    if (!limit || count <= limit)
        return false;
    error_set(reader->error, english, (unsigned long long)limit);
    reader->stop = READ_TOO_LARGE;
    return true;
}

static bool record_is_too_large(struct reader *reader)
{
    return past_limit(reader, json_stream_offset(&reader->stream) - reader->record_offset,
                      reader->job.limits.record_bytes, PHRASE("a record is larger than the limit of %llu bytes"));
}

static void begin_record(struct reader *reader)
{
    reader->state = IN_HEADER;
    reader->records++;
    reader->record_offset = json_stream_offset(&reader->stream) - 1;
    reader->record_line = json_stream_line(&reader->stream);
    reader->record.entry_count = 0;
    reader->full_member = NULL;
    reader->lacks_secret = false;
    header_builder_begin(&reader->header, &reader->record.header);
}

static bool deliver(struct reader *reader)
{
    bool malformed = reader->state == SKIPPING;
    struct read_item item = {.record = malformed ? NULL : &reader->record,
                             .problem = malformed ? reader->problem.text : NULL,
                             .id = reader->record.header.id,
                             .number = reader->records,
                             .line = reader->record_line};
    reader->state = BETWEEN_RECORDS;
    reader->stop = READ_STOPPED;
    return reader->job.sink(reader->job.context, &item);
}

static bool end_record(struct reader *reader)
{
    return !record_is_too_large(reader) &&
           !past_limit(reader, reader->records, reader->job.limits.records,
                       PHRASE("there are more records than the limit of %llu")) &&
           deliver(reader);
}

/* Says where the problem is, and skips the rest of the record. */
static void reject(struct reader *reader)
{
    const char *member = reader->state == IN_ENTRY ? entry_builder_member(&reader->entry) : NULL;
    if (reader->lone_entry && member)
        error_prefix(&reader->problem, "%s", member);
    else if (reader->header.place == IN_LOG)
        error_prefix(&reader->problem, "%s[%zu]%s%s", "log", reader->record.entry_count, member ? "." : "",
                     member ? member : "");
    else
        header_builder_locate(&reader->header, &reader->problem);
    reader->state = SKIPPING;
}

static bool begin_entry(struct reader *reader, struct token token)
{
    struct record *record = &reader->record;
    if (record->entry_count == ENTRIES_MAX)
        return fail(&reader->problem, "a log has at most %d entries", ENTRIES_MAX);
    if (!token_is(token, JSON_OBJECT, &reader->problem))
        return false;
    if (record->entry_count == record->entry_capacity) {
        size_t needed = record->entry_count + (reader->lone_entry ? 1 : USUAL_ENTRIES);
        record->entries = grow(record->entries, &record->entry_capacity, needed, sizeof(struct entry));
    }
    entry_builder_begin(&reader->entry, &record->entries[record->entry_count]);
    reader->state = IN_ENTRY;
    return true;
}

static bool end_entry(struct reader *reader)
{
    if (!entry_builder_finish(&reader->entry, &reader->problem))
        return false;
    if (!reader->full_member) {
        reader->full_member = entry_builder_full_member(&reader->entry);
        reader->full_member_entry = reader->record.entry_count;
    }
    reader->lacks_secret |= entry_builder_lacks_secret(&reader->entry);
    reader->signatures += reader->entry.entry->is_signed;
    reader->record.entry_count++;
    reader->state = IN_HEADER;
    return true;
}

static bool check_entry_in_log(struct reader *reader, struct frame *frame, size_t index)
{
    const struct move *move = &reader->record.entries[index].move;
    enum record_form form = reader->record.header.form;
    if (frame && !frame_step(frame, move, form, &reader->problem))
        return false;
    if (form != FORM_FULL && reader->full_member && index == reader->full_member_entry)
        return form_refuses(form, reader->full_member, &reader->problem);
    if (form == FORM_TRANSCRIPT && reader->record.entries[index].is_signed)
        return form_refuses(form, "sig", &reader->problem);
    if (form == FORM_FULL && move->act == ACT_END && reader->lacks_secret)
        return fail(&reader->problem, "the member \"%s\" is missing", "secret");
    return true;
}

static bool check_record(struct reader *reader)
{
    if (reader->lone_entry)
        return check_entry_in_log(reader, NULL, 0);
    if (!header_builder_finish(&reader->header, &reader->problem))
        return false;
    struct frame frame = {0};
    for (size_t i = 0; i < reader->record.entry_count; i++)
        if (!check_entry_in_log(reader, &frame, i))
            return fail_at(&reader->problem, "%s[%zu]", "log", i);
    return true;
}

static bool take_in_header(struct reader *reader, struct token token)
{
    if (reader->header.place == IN_LOG)
        return begin_entry(reader, token);
    if (token.type == JSON_TEXT && reader->stream.lone_surrogate)
        return fail(&reader->problem, "the text has half of a surrogate pair");
    return header_builder_value(&reader->header, token, &reader->problem);
}

/* A value outside any entry. The entries' own strings are all ASCII, so a lone surrogate fails there anyway. */
static bool take_outer_value(struct reader *reader, struct token token)
{
    if (reader->state == BETWEEN_RECORDS) {
        begin_record(reader);
        if (!(reader->lone_entry ? begin_entry(reader, token) : token_is(token, JSON_OBJECT, &reader->problem)))
            reject(reader);
        return token.type == JSON_OBJECT || token.type == JSON_ARRAY || end_record(reader);
    }
    if (reader->state == IN_HEADER && !take_in_header(reader, token))
        reject(reader);
    return true;
}

static inline int take_value(struct reader *reader, enum json_type type, const void *text, size_t length)
{
    const struct token token = {.text = text, .length = (uint32_t)length, .type = type};
    reader->stream.progressed = true;
    if (reader->state != IN_ENTRY)
        return take_outer_value(reader, token);
    if (!entry_builder_value(&reader->entry, token, &reader->problem))
        reject(reader);
    return true;
}

static int on_null(void *reader)
{
    return take_value(reader, JSON_NULL, NULL, 0);
}

static int on_bool(void *reader, int truth)
{
    (void)truth;
    return take_value(reader, JSON_BOOL, NULL, 0);
}

static int on_number(void *reader, const char *text, size_t length)
{
    return take_value(reader, JSON_NUMBER, text, length);
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    struct reader *reader = context;
    int go_on = take_value(reader, JSON_TEXT, text, length);
    reader->stream.lone_surrogate = false;
    return go_on;
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    struct reader *reader = context;
    const char *name = (const char *)text;
    reader->stream.progressed = true;
    reader->stream.lone_surrogate = false;
    if (reader->state == IN_ENTRY
            ? !entry_builder_key(&reader->entry, name, length, &reader->problem)
            : reader->state == IN_HEADER && !header_builder_key(&reader->header, name, length, &reader->problem))
        reject(reader);
    return true;
}

static int open_container(struct reader *reader, enum json_type type)
{
    if (++reader->depth <= DEPTH_MAX)
        return take_value(reader, type, NULL, 0);
    reader->stop = READ_BROKEN;
    return fail(reader->error, "the JSON is nested more than %d deep", DEPTH_MAX);
}

static int on_open_object(void *reader)
{
    return open_container(reader, JSON_OBJECT);
}

static int on_open_array(void *context)
{
    struct reader *reader = context;
    if (reader->state != BETWEEN_RECORDS || reader->in_list || reader->lone_entry)
        return open_container(reader, JSON_ARRAY);
    reader->in_list = reader->stream.progressed = true;
    return true;
}

static bool close_part(struct reader *reader)
{
    if (reader->state == IN_ENTRY)
        return reader->entry.in_array ? entry_builder_close_array(&reader->entry, &reader->problem) : end_entry(reader);
    return reader->state == SKIPPING || !reader->depth || header_builder_close(&reader->header, &reader->problem);
}

static int on_close(void *context)
{
    struct reader *reader = context;
    reader->stream.progressed = true;
    if (reader->state == BETWEEN_RECORDS) {
        reader->in_list = false;
        return true;
    }
    reader->depth--;
    if (!close_part(reader))
        reject(reader);
    if (reader->depth)
        return true;
    if (reader->state != SKIPPING && !check_record(reader))
        reader->state = SKIPPING;
    return !past_limit(reader, reader->signatures, reader->job.limits.signatures,
                       PHRASE("there are more signatures than the limit of %llu")) &&
           end_record(reader);
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_bool,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_open_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close,
    .yajl_start_array = on_open_array,
    .yajl_end_array = on_close,
};

void reader_restart(struct reader *reader, uint64_t line)
{
    json_stream_close(&reader->stream);
    json_stream_open(&reader->stream, &callbacks, reader, true);
    reader->stream.line = line;
    reader->bytes = reader->records = reader->signatures = reader->depth = 0;
    reader->state = BETWEEN_RECORDS;
    reader->in_list = false;
}

struct reader *reader_new(const struct read_job *job, struct error *error)
{
    struct reader *reader = allocate(1, sizeof *reader);
    reader->job = *job;
    reader->error = error;
    reader->problem.wording = error->wording;
    reader_restart(reader, 1);
    return reader;
}

struct reader *reader_new_for_entry(const struct read_job *job, struct error *error)
{
    struct reader *reader = reader_new(job, error);
    reader->lone_entry = true;
    return reader;
}

void reader_free(struct reader *reader)
{
    if (!reader)
        return;
    json_stream_close(&reader->stream);
    record_free(&reader->record);
    free(reader);
}

static enum read_status give_up(struct reader *reader)
{
    if (reader->state == BETWEEN_RECORDS)
        begin_record(reader);
    reader->state = SKIPPING;
    error_set(&reader->problem, "%s; the rest of the input was not read", reader->error->text);
    return deliver(reader) ? READ_BROKEN : READ_STOPPED;
}

/* A caller that sets no limits still wants to hear which record was too much. */
static enum read_status refuse_size(struct reader *reader)
{
    return reader->job.limits.record_bytes ? READ_TOO_LARGE : give_up(reader);
}

static enum read_status conclude(struct reader *reader, enum json_status status)
{
    if (status == JSON_OK)
        return reader->state != BETWEEN_RECORDS && record_is_too_large(reader) ? READ_TOO_LARGE : READ_OK;
    if (status == JSON_TOO_LARGE)
        return refuse_size(reader);
    return status == JSON_BROKEN || reader->stop == READ_BROKEN ? give_up(reader) : reader->stop;
}

enum read_status reader_feed(struct reader *reader, const char *text, size_t length)
{
    reader->bytes += length;
    if (past_limit(reader, reader->bytes, reader->job.limits.unpacked_bytes,
                   PHRASE("unpacked, the input is larger than the limit of %llu bytes")))
        return READ_TOO_LARGE;
    return conclude(reader, json_stream_feed(&reader->stream, text, length, reader->error));
}

enum read_status reader_feed_tree(struct reader *reader, const struct json_value *value)
{
    return conclude(reader, json_walk(value, &callbacks, reader) ? JSON_OK : JSON_STOPPED);
}

enum read_status reader_finish(struct reader *reader, enum source_status ending)
{
    if (ending == SOURCE_END)
        return conclude(reader, json_stream_finish(&reader->stream, reader->error));
    /* Whole records may still be held back; the source's error explains the rest better than the parser's. */
    struct error unused = {0};
    enum json_status status = json_stream_finish(&reader->stream, &unused);
    if (status == JSON_STOPPED)
        return conclude(reader, status);
    if (ending == SOURCE_UNREADABLE)
        return READ_UNREADABLE;
    return ending == SOURCE_TOO_LARGE ? refuse_size(reader) : give_up(reader);
}
