#include "certificate/bundle_scan.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "json/stream.h"
#include "ledger/consistency.h"
#include "ledger/receipt.h"
#include "verify/pipeline.h"

/* A file of records ends with the one that passes a megabyte, and the longest record has about 16. */
enum { SERIES_FILE_MAX = 64 << 20, MANIFEST_BYTES_MAX = 64 << 20, FILES_MAX = 1 << 19 };

/* Goes before what a worker sends for a record: its summary, or what is wrong with it. */
struct sent {
    bool is_problem;
    uint64_t line;
};

/* The files of records are replayed as one stream, in which this one starts at `line`. */
struct records_file {
    size_t listed; /* its place among the scan's files */
    uint64_t line;
};

struct kept_file {
    const char *name;
    size_t most;
};

static struct kept_file kept_file(int which)
{
    static const struct kept_file others[KEPT_COUNT] = {
        [KEPT_CERTIFICATE] = {.name = BUNDLE_CERTIFICATE, .most = CERTIFICATE_BYTES_MAX},
        [KEPT_RECEIPT] = {.name = BUNDLE_RECEIPT, .most = RECEIPT_BYTES_MAX},
        [KEPT_CONSISTENCY] = {.name = BUNDLE_CONSISTENCY, .most = CONSISTENCY_BYTES_MAX},
        [KEPT_MANIFEST] = {.name = BUNDLE_MANIFEST, .most = MANIFEST_BYTES_MAX},
    };
    return which < TABLE_FILE_COUNT ? (struct kept_file){.name = table_file_names[which], .most = TABLE_FILE_BYTES_MAX}
                                    : others[which];
}

/* The pipeline reads on one thread while it delivers on another. Each side has its own members. */
struct pass {
    struct bundle_scan *scan;
    const struct wording *wording;
    pthread_mutex_t evidence_lock;

    const uint8_t *key;
    struct bundle_reader *reader;
    struct buffer content;
    struct span unsupplied;
    struct receipt receipt;
    struct records_file *records_files;
    size_t records_file_count, records_file_capacity;
    uint64_t lines;
    bool seen[KEPT_COUNT];
    bool reading_failed;
    struct error reading_error;

    uint64_t failed_line; /* 0 while every record is sound */
    struct error replay_error;
};

static bool keep_leaf(struct pass *pass, struct error *error)
{
    const struct receipt *receipt = &pass->receipt;
    size_t length = strlen(receipt->text);
    bool is_stand_in = stand_in_offset(receipt->text, length) != 0;
    if (is_stand_in)
        buffer_add(&pass->scan->unreplayed.stand_ins, &receipt->index, sizeof receipt->index);
    /* A verdict's leaf names nobody, so it never needs a stand-in, and as evidence one is refused. */
    if (receipt->leaf.kind == LEAF_VERDICT && !is_stand_in) {
        proven_verdicts_add(&pass->scan->verdicts, receipt);
        return true;
    }
    pthread_mutex_lock(&pass->evidence_lock);
    bool kept = evidence_add_leaf(&pass->scan->evidence, receipt->index, receipt->text, length, error);
    pthread_mutex_unlock(&pass->evidence_lock);
    return kept;
}

static bool take_proof(struct pass *pass, const char *text, size_t length, struct error *error)
{
    struct bundle_scan *scan = pass->scan;
    if (!receipt_open(text, length, pass->key, &pass->receipt, error))
        return false;
    if (scan->leaf_count && !checkpoints_equal(&scan->checkpoint, &pass->receipt.checkpoint))
        return fail(error, "its checkpoint is not that of the other proofs");
    scan->checkpoint = pass->receipt.checkpoint;
    scan->leaves = grow(scan->leaves, &scan->leaf_capacity, scan->leaf_count + 1, sizeof *scan->leaves);
    scan->leaves[scan->leaf_count++] = pass->receipt.index;
    return keep_leaf(pass, error);
}

static bool take_proofs(struct pass *pass, struct error *error)
{
    const struct buffer *content = &pass->content;
    for (size_t at = 0, number = 1; at < content->length; number++) {
        size_t length = receipt_length(content->data + at, content->length - at);
        if (!take_proof(pass, content->data + at, length, error))
            return fail_at(error, "proof %zu", number);
        at += length;
    }
    return true;
}

static void take_records(struct pass *pass)
{
    pass->records_files = grow(pass->records_files, &pass->records_file_capacity, pass->records_file_count + 1,
                               sizeof *pass->records_files);
    pass->records_files[pass->records_file_count++] =
        (struct records_file){.listed = pass->scan->files.count - 1, .line = pass->lines + 1};
    pass->unsupplied = (struct span){.text = buffer_text(&pass->content), .length = pass->content.length};
    pass->lines += count_lines(pass->unsupplied.text, pass->unsupplied.length);
}

static bool take_summaries(struct pass *pass, struct span file, struct error *error)
{
    pthread_mutex_lock(&pass->evidence_lock);
    bool is_taken = unreplayed_take_games(&pass->scan->unreplayed, file, &pass->scan->evidence, error);
    pthread_mutex_unlock(&pass->evidence_lock);
    return is_taken;
}

static bool is_in(const char *name, const char *folder)
{
    return strncmp(name, folder, strlen(folder)) == 0;
}

static bool is_in_series(const char *name)
{
    return is_in(name, BUNDLE_RECORDS) || is_in(name, BUNDLE_PROOFS) || is_in(name, BUNDLE_SUMMARIES) ||
           is_in(name, BUNDLE_ERASURES);
}

/* Records are left to the pipeline. */
static bool take_content(struct pass *pass, const char *name, struct error *error)
{
    struct span file = {.text = buffer_text(&pass->content), .length = pass->content.length};
    if (is_in(name, BUNDLE_SUMMARIES))
        return take_summaries(pass, file, error);
    if (is_in(name, BUNDLE_ERASURES))
        return unreplayed_take_erasures(&pass->scan->unreplayed, file, pass->key, error);
    return !is_in(name, BUNDLE_PROOFS) || take_proofs(pass, error);
}

static int kept_named(const char *name)
{
    for (int which = 0; which < KEPT_COUNT; which++)
        if (strcmp(name, kept_file(which).name) == 0)
            return which;
    return -1;
}

static bool take_file(struct pass *pass, const char *name, struct error *error)
{
    struct bundle_scan *scan = pass->scan;
    int which = kept_named(name);
    bool is_expected = which < 0 ? is_in_series(name) : !pass->seen[which];
    if (!is_expected || strlen(name) > TEXT_MAX || scan->files.count == FILES_MAX)
        return fail(error, "%s does not belong in a bundle", printable(name).text);
    struct buffer *content = which < 0 ? &pass->content : &scan->kept[which];
    if (which >= 0)
        pass->seen[which] = true;
    buffer_clear(content);
    if (!bundle_read_file(pass->reader, which < 0 ? SERIES_FILE_MAX : kept_file(which).most, content))
        return fail_at(error, "%s", printable(name).text);
    if (!take_content(pass, name, error))
        return fail_at(error, "%s", printable(name).text);
    uint8_t hash[HASH_SIZE];
    sha256(buffer_text(content), content->length, hash);
    if (which != KEPT_MANIFEST)
        file_list_add(&scan->files, name, hash);
    if (is_in(name, BUNDLE_RECORDS))
        take_records(pass);
    return true;
}

/* Takes in the other files as it passes them. A failure ends the stream, between two files. */
static ssize_t supply_records(void *context, void *bytes, size_t most)
{
    struct pass *pass = context;
    while (!pass->unsupplied.length) {
        const char *name = NULL;
        pass->reading_failed = !bundle_next_file(pass->reader, &name);
        if (!pass->reading_failed && name)
            pass->reading_failed = !take_file(pass, name, &pass->reading_error);
        if (pass->reading_failed || !name)
            return 0;
    }
    size_t count = pass->unsupplied.length < most ? pass->unsupplied.length : most;
    memcpy(bytes, pass->unsupplied.text, count);
    pass->unsupplied = (struct span){.text = pass->unsupplied.text + count, .length = pass->unsupplied.length - count};
    return (ssize_t)count;
}

static bool open_records(void *context, size_t input, struct source *source, struct error *error)
{
    (void)input;
    (void)error;
    source_open_supplier(source, supply_records, context);
    return true;
}

/* A ledger holds only whole, signed games. Were others let in, dropping a signature would make a game not count. */
static void summarise(void *context, size_t input, const struct read_item *item, const struct verdict *verdict,
                      struct buffer *out)
{
    (void)input;
    bool is_whole = verdict && item->record->header.form != FORM_TRANSCRIPT && verdict->status > STATUS_INCOMPLETE;
    buffer_add(out, &(struct sent){.is_problem = !is_whole, .line = item->line}, sizeof(struct sent));
    if (is_whole)
        summary_pack(out, item->record, verdict, (struct instant){0});
    else if (verdict)
        say(out, ((struct pass *)context)->wording, "game \"%s\" is not as it was signed: it is %s",
            printable(item->id).text, status_names[verdict->status]);
    else
        buffer_add_text(out, item->problem);
}

static bool keep_summary(void *context, size_t input, const char *bytes, size_t length)
{
    (void)input;
    struct pass *pass = context;
    struct sent sent;
    memcpy(&sent, bytes, sizeof sent);
    bytes += sizeof sent;
    length -= sizeof sent;
    pthread_mutex_lock(&pass->evidence_lock);
    bool kept = sent.is_problem ? fail(&pass->replay_error, "%.*s", (int)length, bytes)
                                : evidence_add_summary(&pass->scan->evidence, 0, bytes, length, &pass->replay_error);
    pthread_mutex_unlock(&pass->evidence_lock);
    if (!kept)
        pass->failed_line = sent.line ? sent.line : 1;
    return kept;
}

static void on_unreadable(void *context, size_t input, const struct error *error)
{
    (void)input;
    struct pass *pass = context;
    pass->replay_error = *error;
    pass->failed_line = 1;
}

static bool at_failed_line(const struct pass *pass, struct error *error)
{
    const struct records_file *file = &pass->records_files[pass->records_file_count - 1];
    while (file->line > pass->failed_line)
        file--;
    return fail_at(error, "%s, line %llu", printable(pass->scan->files.files[file->listed].name).text,
                   (unsigned long long)(pass->failed_line - file->line + 1));
}

static bool conclude(const struct pass *pass, struct error *error)
{
    if (pass->failed_line) {
        *error = pass->replay_error;
        return at_failed_line(pass, error);
    }
    if (pass->reading_failed) {
        *error = pass->reading_error;
        return false;
    }
    if (!pass->scan->files.count)
        return fail(error, "it is not a bundle, a certificate, a receipt or a checkpoint");
    for (int which = 0; which < KEPT_COUNT; which++)
        if (!pass->seen[which])
            return fail(error, "%s is missing", kept_file(which).name);
    return true;
}

bool bundle_scan_read(struct bundle_scan *scan, struct source *source, const uint8_t key[KEY_SIZE], int threads,
                      struct error *error)
{
    struct pass pass = {
        .scan = scan,
        .wording = error->wording,
        .evidence_lock = PTHREAD_MUTEX_INITIALIZER,
        .key = key,
        .receipt.takes_stand_ins = true,
        .reading_error.wording = error->wording,
        .replay_error.wording = error->wording,
    };
    pass.reader = bundle_reader_new(source, &pass.reading_error);
    pipeline_run(&(struct pipeline_job){.input_count = 1,
                                        .threads = threads,
                                        .wording = error->wording,
                                        .context = &pass,
                                        .open = open_records,
                                        .examine = summarise,
                                        .deliver = keep_summary,
                                        .unreadable = on_unreadable});
    bool was_read = conclude(&pass, error);
    bundle_reader_free(pass.reader);
    buffer_free(&pass.content);
    receipt_free(&pass.receipt);
    free(pass.records_files);
    return was_read;
}

void bundle_scan_free(struct bundle_scan *scan)
{
    for (int which = 0; which < KEPT_COUNT; which++)
        buffer_free(&scan->kept[which]);
    file_list_free(&scan->files);
    evidence_free(&scan->evidence);
    proven_verdicts_free(&scan->verdicts);
    unreplayed_free(&scan->unreplayed);
    free(scan->leaves);
}
