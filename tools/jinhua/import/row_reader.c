#include "import/row_reader.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "json/stream.h"

/* A real hand takes about a fiftieth of the first two. The limits keep memory bounded, whatever the input. */
enum { DATA_MAX = 32768, ROW_TEXT_MAX = 1 << 20, DEPTH_MAX = 64, TOKEN_MAX = 4 << 20, CHUNK_SIZE = 64 << 10 };
enum { NO_MEMBER = -1 };

const char *const row_member_names[ROW_MEMBER_COUNT] = {
    [ROW_GAME] = "game",       [ROW_HAND] = "hand",     [ROW_HANDS] = "hands", [ROW_STARTED] = "started",
    [ROW_EVENT] = "event",     [ROW_DEALER] = "dealer", [ROW_WILD] = "wild",   [ROW_DISSOLVED] = "dissolved",
    [ROW_PLAYERS] = "players", [ROW_DEALS] = "deals",   [ROW_MOVES] = "moves", [ROW_POINTS] = "points",
};

struct row_reader {
    struct json_stream file;
    struct json_stream *stream; /* the file's, or that of a member whose text holds JSON */
    row_sink sink;
    void *context;
    uint64_t line;
    bool is_mid_line, in_list, seeks_row, is_stopped;

    struct raw_row row;
    struct error problem;
    int depth;  /* 0 between rows, 1 among a row's members */
    int member; /* whose value is being read; NO_MEMBER while a value is dropped */
    unsigned members_seen;
    struct datum *open[DEPTH_MAX + 1]; /* by depth */
    size_t datum_count, text_length;
    struct datum data[DATA_MAX];
    char text[ROW_TEXT_MAX];
};

static const yajl_callbacks callbacks;

static void begin_row(struct row_reader *reader)
{
    reader->row = (struct raw_row){.line = reader->line};
    reader->member = NO_MEMBER;
    reader->members_seen = 0;
    reader->datum_count = reader->text_length = 0;
}

/* Notes the row's first problem, and drops the rest of the member. */
static void reject(struct row_reader *reader, const struct error *error)
{
    if (!reader->row.problem) {
        reader->problem = *error;
        if (reader->member != NO_MEMBER)
            error_prefix(&reader->problem, "%s", row_member_names[reader->member]);
        reader->row.problem = reader->problem.text;
    }
    reader->member = NO_MEMBER;
}

__attribute__((cold, noinline)) static void reject_for(struct row_reader *reader, const char *english)
{
    struct error error = {.wording = reader->problem.wording};
    error_set(&error, "%s", translate(error.wording, english));
    reject(reader, &error);
}

static bool deliver(struct row_reader *reader)
{
    reader->member = NO_MEMBER;
    reader->is_stopped = !reader->sink(reader->context, &reader->row);
    return !reader->is_stopped;
}

/* NULL if the value is dropped. */
static inline struct datum *keep(struct row_reader *reader, enum json_type type, const char *text, size_t length)
{
    if (reader->member == NO_MEMBER)
        return NULL;
    if (reader->datum_count == DATA_MAX || length > ROW_TEXT_MAX - reader->text_length) {
        reject_for(reader, PHRASE("it is far too long for one hand"));
        return NULL;
    }
    char *copy = reader->text + reader->text_length;
    for (size_t i = 0; i < length; i++)
        copy[i] = text[i];
    reader->text_length += length;
    struct datum *datum = &reader->data[reader->datum_count++];
    *datum = (struct datum){.text = copy, .length = (uint32_t)length, .span = 1, .type = type};
    if (reader->depth > 1)
        reader->open[reader->depth]->count++;
    else if (type != JSON_NULL)
        reader->row.members[reader->member] = datum;
    return datum;
}

static inline int take_scalar(struct row_reader *reader, enum json_type type, const char *text, size_t length)
{
    struct datum *datum = keep(reader, type, text, length);
    if (datum)
        datum->has_lone_surrogate = reader->stream->lone_surrogate;
    reader->stream->progressed = true;
    reader->stream->lone_surrogate = false;
    if (reader->depth)
        return true;
    begin_row(reader);
    reject_for(reader, PHRASE("a row must be a JSON object"));
    return deliver(reader);
}

static int on_null(void *reader)
{
    return take_scalar(reader, JSON_NULL, "", 0);
}

static int on_bool(void *reader, int truth)
{
    return take_scalar(reader, JSON_BOOL, truth ? "1" : "0", 1);
}

static int on_number(void *reader, const char *text, size_t length)
{
    return take_scalar(reader, JSON_NUMBER, text, length);
}

__attribute__((noinline)) static void read_inner_json(struct row_reader *reader, const char *text, size_t length)
{
    struct json_stream inner;
    struct error error = {.wording = reader->problem.wording};
    json_stream_open(&inner, &callbacks, reader, false);
    reader->stream = &inner;
    if (json_stream_feed(&inner, text, length, &error) != JSON_OK || json_stream_finish(&inner, &error) != JSON_OK)
        reject_for(reader, PHRASE("the JSON in this text is broken"));
    json_stream_close(&inner);
    reader->stream = &reader->file;
    reader->depth = 1;
    reader->file.progressed = true;
    reader->file.lone_surrogate = false;
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    struct row_reader *reader = context;
    if (reader->depth != 1 || reader->member < ROW_PLAYERS || !length || text[0] != '[')
        return take_scalar(reader, JSON_TEXT, (const char *)text, length);
    read_inner_json(reader, (const char *)text, length);
    return true;
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    struct row_reader *reader = context;
    if (reader->depth > 1)
        return take_scalar(reader, JSON_TEXT, (const char *)text, length);
    reader->stream->progressed = true;
    reader->stream->lone_surrogate = false;
    int member = ROW_MEMBER_COUNT - 1;
    while (member != NO_MEMBER &&
           (strlen(row_member_names[member]) != length || memcmp(row_member_names[member], text, length) != 0))
        member--;
    reader->member = member;
    if (member == NO_MEMBER)
        return true;
    if (reader->members_seen >> member & 1)
        reject_for(reader, PHRASE("the row has it twice"));
    reader->members_seen |= 1U << member;
    return true;
}

static inline int open_container(struct row_reader *reader, enum json_type type)
{
    reader->stream->progressed = true;
    if (!reader->depth && type == JSON_ARRAY && !reader->in_list) {
        reader->in_list = true;
        return true;
    }
    if (reader->depth == DEPTH_MAX)
        return false;
    if (!reader->depth)
        begin_row(reader);
    if (!reader->depth && type == JSON_ARRAY)
        reject_for(reader, PHRASE("a row must be a JSON object"));
    struct datum *datum = keep(reader, type, "", 0);
    reader->open[++reader->depth] = datum;
    return true;
}

static int on_open_object(void *reader)
{
    return open_container(reader, JSON_OBJECT);
}

static int on_open_array(void *reader)
{
    return open_container(reader, JSON_ARRAY);
}

static int on_close(void *context)
{
    struct row_reader *reader = context;
    reader->stream->progressed = true;
    if (!reader->depth) {
        reader->in_list = false;
        return true;
    }
    struct datum *datum = reader->open[reader->depth--];
    if (datum)
        datum->span = (uint16_t)(reader->data + reader->datum_count - datum);
    return reader->depth || deliver(reader);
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

/* A fresh parser takes a byte order mark, as files that were joined with `cat` have in their midst. */
static void restart(struct row_reader *reader)
{
    json_stream_close(&reader->file);
    json_stream_open(&reader->file, &callbacks, reader, true);
    reader->file.line = reader->line;
    reader->seeks_row = false;
    if (reader->in_list) {
        reader->in_list = false;
        json_stream_feed(&reader->file, "[", 1, &(struct error){0});
    }
}

static void abandon_row(struct row_reader *reader, const struct error *error)
{
    if (!reader->depth)
        begin_row(reader);
    /* The break may have cut the id itself, and 8800 is another game than 88001. */
    if (reader->member == ROW_GAME)
        reader->row.members[ROW_GAME] = NULL;
    reader->row.problem = NULL;
    reject(reader, error);
    reader->depth = 0;
    reader->seeks_row = true;
    deliver(reader);
}

/* Without this, a line that is cut after a comma would swallow the next row as one of its moves. */
static void begin_line(struct row_reader *reader, char first)
{
    bool is_mark = first == '\xEF';
    if (first == '{' && reader->depth && reader->row.line + 1 == reader->line) {
        struct error error = {.wording = reader->problem.wording};
        error_set(&error, "the row is cut short");
        abandon_row(reader, &error);
    }
    if (reader->seeks_row ? first == '{' || is_mark : is_mark && !reader->depth)
        restart(reader);
}

static void parse(struct row_reader *reader, const char *text, size_t length, struct error *error)
{
    enum json_status status = json_stream_feed(&reader->file, text, length, error);
    if (reader->is_stopped || (status == JSON_OK && reader->file.stalled <= TOKEN_MAX))
        return;
    if (status == JSON_STOPPED)
        error_set(error, "the JSON is nested more than %d deep", DEPTH_MAX);
    else if (status != JSON_BROKEN)
        error_set(error, "one string, number or blank stretch is longer than %d MiB", TOKEN_MAX >> 20);
    struct error cause = *error;
    error_set(error, "%s; nothing is read until a line starts with {", cause.text);
    abandon_row(reader, error);
}

static void feed(struct row_reader *reader, const char *text, size_t length)
{
    struct error error = {.wording = reader->problem.wording};
    for (const char *end = text + length; text < end && !reader->is_stopped;) {
        const char *line_end = memchr(text, '\n', (size_t)(end - text));
        const char *next = line_end ? line_end + 1 : end;
        if (!reader->is_mid_line)
            begin_line(reader, *text);
        if (!reader->seeks_row && !reader->is_stopped)
            parse(reader, text, (size_t)(next - text), &error);
        reader->is_mid_line = !line_end;
        reader->line += line_end != NULL;
        text = next;
    }
}

static void finish(struct row_reader *reader, enum source_status ending, const struct error *source_error)
{
    struct error error = {.wording = reader->problem.wording};
    bool is_whole = reader->seeks_row || json_stream_finish(&reader->file, &error) == JSON_OK;
    if (!reader->is_stopped && (ending != SOURCE_END || !is_whole))
        abandon_row(reader, ending == SOURCE_END ? &error : source_error);
}

bool rows_read(struct source *source, row_sink sink, void *context, struct error *error)
{
    struct row_reader *reader = allocate(1, sizeof *reader);
    reader->stream = &reader->file;
    reader->sink = sink;
    reader->context = context;
    reader->problem.wording = error->wording;
    reader->member = NO_MEMBER;
    reader->line = 1;
    restart(reader);
    struct buffer chunk = {0};
    enum source_status status = SOURCE_MORE;
    while (status == SOURCE_MORE && !reader->is_stopped) {
        buffer_clear(&chunk);
        status = source_read(source, &chunk, CHUNK_SIZE, error);
        feed(reader, buffer_text(&chunk), chunk.length);
    }
    if (!reader->is_stopped && status != SOURCE_UNREADABLE)
        finish(reader, status, error);
    buffer_free(&chunk);
    json_stream_close(&reader->file);
    free(reader);
    return status != SOURCE_UNREADABLE;
}
