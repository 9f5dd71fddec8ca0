#include "certificate/omission.h"

#include <string.h>

#include "base/hex.h"
#include "certificate/layout.h"
#include "json/stream.h"

/* A leaf's time is taken before its commit, and daemons that share a ledger may differ a little in their clocks. */
enum { COMMIT_SECONDS_MAX = 600 };

/* The rows of table.json are objects in arrays in the top object. */
enum { ROW_DEPTH = 3 };

enum field { FIELD_ID, FIELD_HOST, FIELD_DIGEST, FIELD_LEAF, FIELD_TREATMENT, FIELD_COUNT };

static const char *const field_names[FIELD_COUNT] = {"id", "host", "digest", "leaf", "treatment"};

/* A large event's table would not fit in memory as a tree, so it is read as a stream. */
struct scan {
    struct json_stream stream;
    const struct layout *layout;
    struct inquiry *inquiries;
    size_t count;
    int depth, field;
    bool in_rulings, in_withheld;
    struct buffer row[FIELD_COUNT];
};

struct subject {
    struct instant time;
    const struct label *label;
    const uint8_t *host; /* NULL for a result */
};

static struct subject subject_of(const struct leaf *leaf)
{
    switch (leaf->kind) {
    case LEAF_VERDICT:
        return (struct subject){.time = leaf->verdict.time, .label = &leaf->verdict.label, .host = leaf->verdict.host};
    case LEAF_RULING:
        return (struct subject){.time = leaf->ruling.time, .label = &leaf->ruling.label, .host = leaf->ruling.host};
    case LEAF_RESULT:
        return (struct subject){.time = leaf->result.time, .label = &leaf->result.label};
    case LEAF_DIRECTIVE:
        return (struct subject){.time = leaf->directive.time};
    case LEAF_ERASURE:
        return (struct subject){.time = leaf->erasure.time};
    default:
        return (struct subject){.time = leaf->table.time};
    }
}

static bool field_is(const struct scan *scan, enum field field, const uint8_t bytes[HASH_SIZE])
{
    return strcmp(buffer_text(&scan->row[field]), hex_of(bytes, HASH_SIZE).text) == 0;
}

static void compare_row(const struct scan *scan, struct inquiry *inquiry)
{
    const struct leaf *leaf = &inquiry->receipt.leaf;
    struct subject subject = subject_of(leaf);
    if (leaf->kind == LEAF_DIRECTIVE && field_is(scan, FIELD_LEAF, inquiry->receipt.hash))
        inquiry->coverage = COVERAGE_LISTED;
    if (!subject.label || strcmp(buffer_text(&scan->row[FIELD_ID]), subject.label->id) != 0)
        return;
    if (scan->in_withheld) {
        inquiry->is_owned_to |= subject.host && field_is(scan, FIELD_HOST, subject.host);
        return;
    }
    const struct buffer *name = &scan->row[FIELD_TREATMENT];
    int treatment =
        files_treatment_named(scan->layout->words, (struct span){.text = name->data, .length = name->length});
    if (treatment >= 0 && (!subject.host || field_is(scan, FIELD_HOST, subject.host)))
        inquiry->shares_id = true;
    if (leaf->kind == LEAF_VERDICT ? !scan->in_rulings && field_is(scan, FIELD_DIGEST, leaf->verdict.digest)
                                   : field_is(scan, FIELD_LEAF, inquiry->receipt.hash)) {
        inquiry->coverage = COVERAGE_LISTED;
        inquiry->treatment = treatment;
    }
}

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
    for (size_t i = 0; i < scan->count; i++)
        compare_row(scan, &scan->inquiries[i]);
    for (int field = 0; field < FIELD_COUNT; field++)
        buffer_clear(&scan->row[field]);
    return true;
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    struct scan *scan = progress(context);
    struct span name = {.text = (const char *)text, .length = length};
    if (scan->depth == 1) {
        scan->in_rulings = span_is(name, "rulings");
        scan->in_withheld = span_is(name, "withheld");
    }
    scan->field = scan->depth == ROW_DEPTH ? span_find(name, field_names, FIELD_COUNT) : -1;
    return true;
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    struct scan *scan = progress(context);
    if (scan->field >= 0)
        buffer_add(&scan->row[scan->field], text, length);
    return true;
}

static bool scan_table(struct scan *scan, const struct buffer *text, struct error *error)
{
    static const yajl_callbacks callbacks = {.yajl_string = on_string,
                                             .yajl_start_map = on_open,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_close,
                                             .yajl_start_array = on_open,
                                             .yajl_end_array = on_close};
    json_stream_open(&scan->stream, &callbacks, scan, false);
    bool was_read = json_stream_feed(&scan->stream, buffer_text(text), text->length, error) == JSON_OK &&
                    json_stream_finish(&scan->stream, error) == JSON_OK;
    json_stream_close(&scan->stream);
    for (int field = 0; field < FIELD_COUNT; field++)
        buffer_free(&scan->row[field]);
    return was_read;
}

/* Out of scope itself, a game still conflicts with its twin, and a ruling or result still displaces one. */
static bool bears_on_table(const struct table_options *options, const struct inquiry *inquiry)
{
    struct subject subject = subject_of(&inquiry->receipt.leaf);
    if (inquiry->receipt.leaf.kind == LEAF_DIRECTIVE)
        return strcmp(inquiry->receipt.leaf.directive.event, options->event) == 0;
    if (!subject.label)
        return false;
    bool in_event = strcmp(subject.label->event, options->event) == 0;
    return options_cover(options, subject.label, subject.host) ||
           (inquiry->shares_id && (in_event || inquiry->receipt.leaf.kind == LEAF_VERDICT));
}

/* Indices say which came first only within one history. Across a restore, and against a stale size, times do. */
static enum coverage judge_absence(const struct certificate *certificate, const struct inquiry *inquiry)
{
    const struct receipt *receipt = &inquiry->receipt;
    struct subject subject = subject_of(&receipt->leaf);
    struct instant entered = subject.time;
    if (receipt->leaf.kind == LEAF_TABLE && memcmp(receipt->leaf.table.id, certificate->id, HASH_SIZE) == 0)
        return COVERAGE_LISTED;
    if (!bears_on_table(&certificate->options, inquiry))
        return COVERAGE_OUT_OF_SCOPE;
    if (inquiry->is_owned_to && !options_cover(&certificate->options, subject.label, subject.host))
        return COVERAGE_WITHHELD;
    if (strcmp(receipt->checkpoint.name, certificate->head.name) == 0) {
        if (receipt->index < certificate->head.size)
            return COVERAGE_OMITTED;
        entered.seconds += COMMIT_SECONDS_MAX;
    }
    return instant_compare(entered, certificate->time) < 0 ? COVERAGE_STALE : COVERAGE_LATER;
}

bool inquire(const struct certificate *certificate, const struct buffer *table_json, struct inquiry *inquiries,
             size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        inquiries[i].coverage = COVERAGE_OMITTED;
        inquiries[i].treatment = -1;
        inquiries[i].shares_id = false;
        inquiries[i].is_owned_to = false;
    }
    struct scan scan = {.layout = certificate->layout, .inquiries = inquiries, .count = count, .field = -1};
    if (count && !scan_table(&scan, table_json, error))
        return fail_at(error, "%s", table_file_names[TABLE_JSON]);
    for (size_t i = 0; i < count; i++)
        if (inquiries[i].coverage != COVERAGE_LISTED)
            inquiries[i].coverage = judge_absence(certificate, &inquiries[i]);
    return true;
}
