/* A certified table's files and its bundle, each sent as a stream. */
#include "certificate/bundle.h"
#include "ledger/lines.h"
#include "server/log.h"
#include "server/resources.h"
#include "store/tables.h"

static bool load_part(struct request *request, enum table_part part, struct buffer *bytes, uint64_t *leaf)
{
    uint8_t id[HASH_SIZE];
    return request_digest(request, id) &&
           request_check_store(request, store_table_part(request->reader, id, part, bytes, leaf, &request->error));
}

static bool send_bytes(void *request, const void *bytes, size_t length)
{
    return reply_stream_write(request, bytes, length);
}

static void send_file(struct request *request, enum table_format file, const char *type)
{
    struct buffer part = {0};
    if (load_part(request, PART_FILES + file, &part, NULL)) {
        reply_header(request, "Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox");
        reply_stream_begin(request, type);
        reply_stream_end(request, part_unpack(&part, send_bytes, request, &request->error));
    }
    buffer_free(&part);
}

void get_table_json(struct request *request)
{
    send_file(request, TABLE_JSON, TYPE_JSON);
}

void get_table_csv(struct request *request)
{
    send_file(request, TABLE_CSV, "text/csv; charset=utf-8");
}

void get_table_html(struct request *request)
{
    send_file(request, TABLE_HTML, TYPE_HTML);
}

void get_certificate(struct request *request)
{
    struct buffer note = {0};
    if (load_part(request, PART_CERTIFICATE, &note, NULL))
        reply(request, HTTP_200_OK, TYPE_TEXT, &note);
    buffer_free(&note);
}

static struct merkle *open_tree(void *reader, uint64_t size)
{
    return store_tree(reader, size);
}

static bool was_found(enum store_status status, struct error *error)
{
    return status == STORE_NOT_FOUND ? fail(error, "a stored table is damaged") : status == STORE_OK;
}

static bool read_leaf(void *reader, uint64_t index, struct buffer *text, struct error *error)
{
    return was_found(store_leaf(reader, index, text, error), error);
}

static bool read_record(void *reader, const uint8_t digest[HASH_SIZE], struct record *record, struct error *error)
{
    return was_found(store_record(reader, digest, record, error), error);
}

static bool collect_bytes(void *buffer, const void *bytes, size_t length)
{
    buffer_add(buffer, bytes, length);
    return true;
}

/* Once a stream has begun it can only be cut short, so all that the bundle will hold is checked first. */
static bool check_contents(struct request *request, const struct bundle_order *order)
{
    struct buffer contents = {0};
    struct buffer indexes = {0};
    bool is_read = part_unpack(&order->certified->parts[PART_CONTENTS], collect_bytes, &contents, &request->error);
    uint64_t index;
    for (struct span rest = {.text = contents.data, .length = contents.length}, line; take_line(&rest, &line);)
        if (span_count(line, &index))
            buffer_add(&indexes, &index, sizeof index);
    buffer_add(&indexes, &order->index, sizeof index);
    enum store_status status = STORE_DAMAGED;
    if (is_read)
        status = store_check_leaves(request->reader, (const void *)indexes.data, indexes.length / sizeof index,
                                    WITH_RECORDS, &request->error);
    buffer_free(&indexes);
    buffer_free(&contents);
    return request_check_store(request, status);
}

void get_bundle(struct request *request)
{
    struct certified certified = {0};
    struct bundle_order order = {.certified = &certified,
                                 .signer = store_signer(request->store),
                                 .store = {request->reader, open_tree, read_leaf, read_record},
                                 .sink = send_bytes,
                                 .sink_context = request};
    bool is_loaded = true;
    for (int part = 0; is_loaded && part < PART_COUNT; part++)
        is_loaded = load_part(request, part, &certified.parts[part], &order.index);
    if (is_loaded && check_contents(request, &order)) {
        struct error error = {0};
        reply_header(request, "Content-Disposition", "attachment; filename=\"" BUNDLE_FILE_NAME "\"");
        reply_stream_begin(request, "application/zstd");
        bool is_whole = bundle_write(&order, &error);
        if (!is_whole)
            log_line("a bundle was cut short: %s", printable(error.text).text);
        reply_stream_end(request, is_whole);
    }
    certified_free(&certified);
}
