/* A certified table's files and its bundle, each sent as a stream. */
#include <archive.h>
#include <archive_entry.h>

#include "base/hex.h"
#include "base/memory.h"
#include "certificate/bundle.h"
#include "ledger/lines.h"
#include "server/log.h"
#include "server/resources.h"
#include "server/resources/tables.h"
#include "store/removal/erase.h"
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
    if (load_part(request, PART_CERTIFICATE, &note, NULL)) {
        reply_file_name(request, BUNDLE_CERTIFICATE);
        reply(request, HTTP_200_OK, TYPE_TEXT, &note);
    }
    buffer_free(&note);
}

struct bundle_source {
    struct store_reader *reader;
    uint64_t table;
    bool is_sound; /* what was asked for last is there, or was removed on purpose */
};

static struct merkle *open_tree(void *context, uint64_t size)
{
    const struct bundle_source *source = context;
    return store_tree(source->reader, size);
}

static bool was_found(enum store_status status, struct error *error)
{
    return status == STORE_NOT_FOUND ? fail(error, "a stored table is damaged") : status == STORE_OK;
}

static bool read_leaf(void *context, uint64_t index, struct buffer *text, struct error *error)
{
    struct bundle_source *source = context;
    source->is_sound = was_found(store_leaf(source->reader, index, text, error), error);
    return source->is_sound;
}

static bool read_record(void *context, const uint8_t digest[HASH_SIZE], struct record *record, struct error *error)
{
    struct bundle_source *source = context;
    enum store_status status = store_record(source->reader, digest, record, error);
    source->is_sound = status == STORE_OK || status == STORE_PRUNED || status == STORE_ERASED;
    return was_found(status, error);
}

static bool read_remains(void *context, uint64_t index, struct buffer *body, int64_t *erasure, struct error *error)
{
    const struct bundle_source *source = context;
    return source->is_sound &&
           was_found(store_remains(source->reader, source->table, index, body, erasure, error), error);
}

/* Once a stream has begun it can only be cut short, so all that the bundle will hold is checked first. */
static bool check_contents(struct request *request, const struct bundle_order *order)
{
    struct buffer contents = {0};
    struct buffer indexes = {0};
    bool is_read = part_unpack_whole(&order->certified->parts[PART_CONTENTS], &contents, &request->error);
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

static la_ssize_t send_zipped(struct archive *zip, void *request, const void *bytes, size_t length)
{
    (void)zip;
    return reply_stream_write(request, bytes, length) ? (la_ssize_t)length : -1;
}

static bool add_to_zip(void *zip, const void *bytes, size_t length)
{
    return archive_write_data(zip, bytes, length) == (la_ssize_t)length;
}

static bool begin_zip_entry(struct archive *zip, const char *name)
{
    struct archive_entry *entry = must_exist(archive_entry_new());
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_mtime(entry, instant_now().seconds, 0);
    int status = archive_write_header(zip, entry);
    archive_entry_free(entry);
    return status == ARCHIVE_OK;
}

static bool add_zip_entries(struct archive *zip, struct bundle_order order, struct error *error)
{
    const struct buffer *parts = order.certified->parts;
    for (int file = 0; file < TABLE_FILE_COUNT; file++)
        if (!begin_zip_entry(zip, table_file_names[file]) ||
            !part_unpack(&parts[PART_FILES + file], add_to_zip, zip, error))
            return false;
    order.sink = add_to_zip;
    order.sink_context = zip;
    return begin_zip_entry(zip, BUNDLE_CERTIFICATE) &&
           add_to_zip(zip, parts[PART_CERTIFICATE].data, parts[PART_CERTIFICATE].length) &&
           begin_zip_entry(zip, BUNDLE_FILE_NAME) && bundle_write(&order, error);
}

/* Phones and offices open a zip file with what they have. */
static bool write_zip(const struct bundle_order *order, struct error *error)
{
    struct archive *zip = must_exist(archive_write_new());
    archive_write_set_format_zip(zip);
    archive_write_set_format_option(zip, "zip", "compression-level", "1");
    archive_write_set_bytes_in_last_block(zip, 1);
    bool is_whole = archive_write_open(zip, order->sink_context, NULL, send_zipped, NULL) == ARCHIVE_OK &&
                    add_zip_entries(zip, *order, error) && archive_write_close(zip) == ARCHIVE_OK;
    archive_write_free(zip);
    return is_whole;
}

struct packing {
    const char *name, *type;
    bool (*write)(const struct bundle_order *order, struct error *error);
};

static void reply_packed(struct request *request, const uint8_t id[HASH_SIZE], struct packing packing)
{
    struct certified certified = {0};
    struct bundle_source source = {.reader = request->reader};
    struct bundle_order order = {.certified = &certified,
                                 .signer = store_signer(request->store),
                                 .ledger = store_ledger_name(request->store),
                                 .store = {.context = &source,
                                           .tree = open_tree,
                                           .leaf = read_leaf,
                                           .record = read_record,
                                           .remains = read_remains},
                                 .sink = send_bytes,
                                 .sink_context = request};
    enum store_status status = STORE_OK;
    for (int part = 0; status == STORE_OK && part < PART_COUNT; part++)
        status = store_table_part(request->reader, id, part, &certified.parts[part], &order.index, &request->error);
    source.table = order.index;
    if (request_check_store(request, status) && check_contents(request, &order)) {
        struct error error = {0};
        reply_file_name(request, packing.name);
        reply_stream_begin(request, packing.type);
        bool is_whole = packing.write(&order, &error);
        if (!is_whole)
            log_line("a bundle was cut short: %s", printable(error.text).text);
        reply_stream_end(request, is_whole);
    }
    certified_free(&certified);
}

void get_bundle(struct request *request)
{
    uint8_t id[HASH_SIZE];
    if (request_digest(request, id))
        reply_packed(request, id,
                     (struct packing){.name = BUNDLE_FILE_NAME, .type = "application/zstd", .write = bundle_write});
}

void reply_table_files(struct request *request, const uint8_t id[HASH_SIZE])
{
    struct buffer name = {0};
    buffer_printf(&name, "table-%.12s.zip", hex_of(id, HASH_SIZE).text);
    reply_packed(request, id, (struct packing){.name = name.data, .type = "application/zip", .write = write_zip});
    buffer_free(&name);
}

void get_table_files(struct request *request)
{
    uint8_t id[HASH_SIZE];
    if (request_digest(request, id))
        reply_table_files(request, id);
}
