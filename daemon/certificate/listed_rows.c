/* A large event's table would not fit in memory as a tree, so it is read as a stream. */
#include "certificate/listed_rows.h"

#include "certificate/layout.h"
#include "json/stream.h"

/* The rows are objects in arrays in the top object. */
enum { ROW_DEPTH = 3 };

static const char *const field_names[ROW_FIELD_COUNT] = {"id", "host", "digest", "leaf", "treatment"};

struct scan {
    struct json_stream stream;
    row_visitor *visit;
    void *context;
    int depth, field;
    bool in_counts;
    struct listed_row row;
};

static struct scan *progress(void *context)
{
    struct scan *scan = context;
    scan->stream.progressed = true;
    return scan;
}

static int on_open(void *context)
{
    progress(context)->depth++;
    return true;
}

static int on_close(void *context)
{
    struct scan *scan = progress(context);
    if (scan->depth-- != ROW_DEPTH)
        return true;
    scan->visit(scan->context, &scan->row);
    for (int field = 0; field < ROW_FIELD_COUNT; field++)
        buffer_clear(&scan->row.fields[field]);
    scan->row.counts = false;
    return true;
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    struct scan *scan = progress(context);
    struct span name = {.text = (const char *)text, .length = length};
    if (scan->depth == 1) {
        scan->row.in_rulings = span_is(name, "rulings");
        scan->row.in_withheld = span_is(name, "withheld");
    }
    scan->field = scan->depth == ROW_DEPTH ? span_find(name, field_names, ROW_FIELD_COUNT) : -1;
    scan->in_counts = scan->depth == ROW_DEPTH && span_is(name, "counts");
    return true;
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    struct scan *scan = progress(context);
    if (scan->field >= 0)
        buffer_add(&scan->row.fields[scan->field], text, length);
    return true;
}

static int on_bool(void *context, int truth)
{
    struct scan *scan = progress(context);
    scan->row.counts |= scan->in_counts && truth;
    return true;
}

bool listed_rows_read(const struct buffer *table_json, row_visitor *visit, void *context, struct error *error)
{
    static const yajl_callbacks callbacks = {.yajl_boolean = on_bool,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_open,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_close,
                                             .yajl_start_array = on_open,
                                             .yajl_end_array = on_close};
    struct scan scan = {.visit = visit, .context = context, .field = -1};
    json_stream_open(&scan.stream, &callbacks, &scan, false);
    bool was_read = json_stream_feed(&scan.stream, buffer_text(table_json), table_json->length, error) == JSON_OK &&
                    json_stream_finish(&scan.stream, error) == JSON_OK;
    json_stream_close(&scan.stream);
    for (int field = 0; field < ROW_FIELD_COUNT; field++)
        buffer_free(&scan.row.fields[field]);
    return was_read || fail_at(error, "%s", table_file_names[TABLE_JSON]);
}
