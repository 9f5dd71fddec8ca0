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

static bool parse_single(const char *text, size_t length, bool is_entry, struct record *record, struct error *error)
{
    struct single single = {.error = error};
    struct read_job job = {take_single, &single};
    struct reader *reader = is_entry ? reader_new_for_entry(&job, error) : reader_new(&job, error);
    bool parsed = reader_feed(reader, text, length) == READ_OK && reader_finish(reader, SOURCE_END) == READ_OK &&
                  (single.found || fail(error, "expected one JSON object, found none"));
    reader_free(reader);
    if (!parsed)
        record_free(&single.record);
    *record = single.record;
    return parsed;
}

bool record_parse(const char *text, size_t length, struct record *record, struct error *error)
{
    return parse_single(text, length, false, record, error);
}

bool entry_parse(const char *text, size_t length, struct entry *entry, struct error *error)
{
    struct record record;
    bool parsed = parse_single(text, length, true, &record, error);
    if (parsed)
        *entry = record.entries[0];
    record_free(&record);
    return parsed;
}
