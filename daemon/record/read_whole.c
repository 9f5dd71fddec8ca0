/* Reading a whole input in one call. */
#include "record/reader.h"

enum read_status records_read(struct source *source, const struct read_job *job, struct error *error)
{
    enum { STEP = 64 << 10 };
    struct reader *reader = reader_new(job, error);
    struct buffer text = {0};
    enum source_status ending = SOURCE_MORE;
    enum read_status status = READ_OK;
    while (ending == SOURCE_MORE && status == READ_OK) {
        buffer_clear(&text);
        ending = source_read(source, &text, STEP, error);
        status = reader_feed(reader, buffer_text(&text), text.length);
    }
    if (status == READ_OK)
        status = reader_finish(reader, ending);
    buffer_free(&text);
    reader_free(reader);
    return status;
}

struct single {
    struct record record;
    bool found;
    struct error *error;
};

static bool take_single(void *context, const struct read_item *item)
{
    struct single *single = context;
    if (item->problem)
        return fail(single->error, "%s", item->problem);
    if (single->found)
        return fail(single->error, "expected one JSON object, found several");
    single->record = *item->record;
    *item->record = (struct record){0};
    return single->found = true;
}

/* One JSON value: its tree if there is one, or else its text. */
struct input {
    const struct json_value *tree;
    const char *text;
    size_t length;
};

static enum read_status feed_whole(struct reader *reader, struct input input)
{
    if (input.tree)
        return reader_feed_tree(reader, input.tree);
    enum read_status status = reader_feed(reader, input.text, input.length);
    return status == READ_OK ? reader_finish(reader, SOURCE_END) : status;
}

static bool read_single(struct input input, bool is_entry, struct record *record, struct error *error)
{
    struct single single = {.error = error};
    struct read_job job = {.sink = take_single, .context = &single};
    struct reader *reader = is_entry ? reader_new_for_entry(&job, error) : reader_new(&job, error);
    bool is_read = feed_whole(reader, input) == READ_OK;
    reader_free(reader);
    if (is_read && !single.found)
        is_read = fail(error, "expected one JSON object, found none");
    if (!is_read)
        record_free(&single.record);
    *record = single.record;
    return is_read;
}

static bool read_entry(struct input input, struct entry *entry, struct error *error)
{
    struct record record;
    if (!read_single(input, true, &record, error))
        return false;
    *entry = record.entries[0];
    record_free(&record);
    return true;
}

bool record_parse(const char *text, size_t length, struct record *record, struct error *error)
{
    return read_single((struct input){.text = text, .length = length}, false, record, error);
}

bool entry_parse(const char *text, size_t length, struct entry *entry, struct error *error)
{
    return read_entry((struct input){.text = text, .length = length}, entry, error);
}

bool record_from_json(const struct json_value *value, struct record *record, struct error *error)
{
    if (!json_expect(value, JSON_OBJECT, error))
        return false;
    return read_single((struct input){.tree = value}, false, record, error);
}

bool entry_from_json(const struct json_value *value, struct entry *entry, struct error *error)
{
    if (!json_expect(value, JSON_OBJECT, error))
        return false;
    return read_entry((struct input){.tree = value}, entry, error);
}
