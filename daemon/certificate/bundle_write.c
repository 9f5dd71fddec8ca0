#include <archive.h>
#include <archive_entry.h>
#include <stdio.h>
#include <zstd.h>

#include "base/memory.h"
#include "certificate/bundle.h"
#include "certificate/manifest.h"
#include "certificate/unreplayed.h"
#include "ledger/consistency.h"
#include "ledger/receipt.h"
#include "record/writer.h"
#include "standings/table.h"

enum { ZSTD_LEVEL = 3, FILE_TARGET_SIZE = 1 << 20, OUTPUT_SIZE = 128 << 10 };

/* The numbered files of one folder. */
struct series {
    const char *folder, *extension;
    unsigned count;
    struct buffer text;
};

struct writing {
    const struct bundle_order *order;
    struct error *error;
    struct certificate certificate;
    struct notary notary;
    struct archive *tar;
    ZSTD_CCtx *zstd;
    struct buffer packed;
    bool stopped; /* by the sink */
    struct file_list files;
    struct series records, proofs, summaries, erasures;
    struct buffer erasure_indexes; /* uint64_t, with repeats */
    struct record record;
};

/* libarchive's own zstd filter writes no checksum, and may start a program instead. */
static bool send_packed(struct writing *writing, const void *bytes, size_t length, ZSTD_EndDirective directive)
{
    ZSTD_inBuffer in = {bytes, length};
    size_t left = 0;
    do {
        ZSTD_outBuffer out = {buffer_room(&writing->packed, OUTPUT_SIZE), OUTPUT_SIZE};
        left = ZSTD_compressStream2(writing->zstd, &out, &in, directive);
        writing->stopped |= ZSTD_isError(left) != 0;
        if (out.pos && !writing->stopped)
            writing->stopped = !writing->order->sink(writing->order->sink_context, out.dst, out.pos);
    } while (!writing->stopped && (directive == ZSTD_e_end ? left > 0 : in.pos < in.size));
    return !writing->stopped || fail(writing->error, "the bundle could not be sent");
}

static la_ssize_t on_tar_bytes(struct archive *tar, void *context, const void *bytes, size_t length)
{
    (void)tar;
    return send_packed(context, bytes, length, ZSTD_e_continue) ? (la_ssize_t)length : -1;
}

static bool begin_file(struct writing *writing, const char *name, size_t size)
{
    struct archive_entry *entry = must_exist(archive_entry_new());
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)size);
    archive_entry_set_mtime(entry, writing->certificate.time.seconds, 0);
    int status = archive_write_header(writing->tar, entry);
    archive_entry_free(entry);
    return status == ARCHIVE_OK || fail(writing->error, "the bundle could not be sent");
}

static bool add_bytes(void *context, const void *bytes, size_t length)
{
    struct writing *writing = context;
    return archive_write_data(writing->tar, bytes, length) == (la_ssize_t)length ||
           fail(writing->error, "the bundle could not be sent");
}

static bool add_file(struct writing *writing, const char *name, const struct buffer *content)
{
    uint8_t hash[HASH_SIZE];
    sha256(content->data, content->length, hash);
    file_list_add(&writing->files, name, hash);
    return begin_file(writing, name, content->length) && add_bytes(writing, content->data, content->length);
}

static bool count_bytes(void *total, const void *bytes, size_t length)
{
    (void)bytes;
    *(size_t *)total += length;
    return true;
}

static bool add_table_files(struct writing *writing)
{
    for (int file = 0; file < TABLE_FILE_COUNT; file++) {
        const struct buffer *part = &writing->order->certified->parts[PART_FILES + file];
        size_t size = 0;
        file_list_add(&writing->files, table_file_names[file], writing->certificate.hashes[file]);
        if (!part_unpack(part, count_bytes, &size, writing->error) ||
            !begin_file(writing, table_file_names[file], size) ||
            !part_unpack(part, add_bytes, writing, writing->error))
            return false;
    }
    return true;
}

/* Replaces what `body` holds. */
static bool take_remains(struct writing *writing, uint64_t index, struct buffer *body, bool *is_erased)
{
    const struct bundle_store *store = &writing->order->store;
    int64_t erasure = -1;
    buffer_clear(body);
    bool is_taken = store->remains && store->remains(store->context, index, body, &erasure, writing->error);
    *is_erased = erasure >= 0;
    if (*is_erased)
        buffer_add(&writing->erasure_indexes, &erasure, sizeof erasure);
    return is_taken;
}

static bool read_leaf(struct writing *writing, uint64_t index, struct buffer *leaf)
{
    const struct bundle_store *store = &writing->order->store;
    buffer_clear(leaf);
    if (!store->leaf(store->context, index, leaf, writing->error))
        return false;
    return !stand_in_offset(leaf->data, leaf->length) || take_remains(writing, index, leaf, &(bool){false});
}

/* Appends a leaf's receipt, and leaves the leaf's text in `leaf`. */
static bool add_receipt(struct writing *writing, struct buffer *out, struct merkle *tree, uint64_t index,
                        const struct buffer *checkpoint, struct buffer *leaf)
{
    if (!read_leaf(writing, index, leaf) || !receipt_prove(out, leaf->data, leaf->length, index, tree, writing->error))
        return false;
    buffer_add(out, checkpoint->data, checkpoint->length);
    return true;
}

/* Appends the receipt for a tree's last leaf, under a checkpoint that is signed for it. */
static bool add_last_receipt(struct writing *writing, struct buffer *out, struct merkle *tree,
                             const struct notary *notary)
{
    uint8_t root[HASH_SIZE];
    if (!merkle_root(tree, root, writing->error))
        return false;
    struct buffer checkpoint = {0};
    struct buffer leaf = {0};
    checkpoint_sign(&checkpoint, notary, merkle_size(tree), root);
    bool added = add_receipt(writing, out, tree, merkle_size(tree) - 1, &checkpoint, &leaf);
    buffer_free(&leaf);
    buffer_free(&checkpoint);
    return added;
}

/* The table's own leaf, in the smallest tree that has it, and that this tree grew from the certificate's. */
static bool add_table_proofs(struct writing *writing)
{
    const struct bundle_order *order = writing->order;
    struct merkle *tree = order->store.tree(order->store.context, order->index + 1);
    struct buffer receipt = {0};
    struct buffer consistency = {0};
    bool added = add_last_receipt(writing, &receipt, tree, &writing->notary) &&
                 consistency_prove(&consistency, tree, writing->certificate.head.size, writing->error) &&
                 add_file(writing, BUNDLE_RECEIPT, &receipt) && add_file(writing, BUNDLE_CONSISTENCY, &consistency);
    buffer_free(&consistency);
    buffer_free(&receipt);
    merkle_free(tree);
    return added;
}

static bool flush_series(struct writing *writing, struct series *series, size_t least)
{
    if (series->text.length < least)
        return true;
    char name[32];
    snprintf(name, sizeof name, "%s%06u%s", series->folder, ++series->count, series->extension);
    bool added = add_file(writing, name, &series->text);
    buffer_clear(&series->text);
    return added;
}

static bool add_summary(struct writing *writing, uint64_t index)
{
    struct buffer summary = {0};
    bool is_erased;
    bool is_taken = take_remains(writing, index, &summary, &is_erased);
    if (is_taken)
        unreplayed_write(&writing->summaries.text, &summary, is_erased);
    buffer_free(&summary);
    return is_taken && flush_series(writing, &writing->summaries, FILE_TARGET_SIZE);
}

static bool add_record_of(struct writing *writing, uint64_t index, const struct buffer *text)
{
    const struct bundle_store *store = &writing->order->store;
    struct leaf leaf;
    if (leaf_kind_of(text->data, text->length) != LEAF_VERDICT)
        return true;
    if (!leaf_parse(text->data, text->length, &leaf, writing->error))
        return false;
    if (!store->record(store->context, leaf.verdict.digest, &writing->record, writing->error))
        return add_summary(writing, index);
    record_write_line(&writing->records.text, &writing->record);
    return flush_series(writing, &writing->records, FILE_TARGET_SIZE);
}

static bool add_evidence(struct writing *writing)
{
    const struct checkpoint *head = &writing->certificate.head;
    struct merkle *tree = writing->order->store.tree(writing->order->store.context, head->size);
    struct buffer contents = {0};
    struct buffer checkpoint = {0};
    struct buffer leaf = {0};
    checkpoint_sign(&checkpoint, &writing->notary, head->size, head->root);
    bool added = part_unpack_whole(&writing->order->certified->parts[PART_CONTENTS], &contents, writing->error);
    for (struct span rest = {.text = contents.data, .length = contents.length}, line;
         added && take_line(&rest, &line);) {
        uint64_t index;
        added =
            ((span_count(line, &index) && index < head->size) || fail(writing->error, "a stored table is damaged")) &&
            add_receipt(writing, &writing->proofs.text, tree, index, &checkpoint, &leaf) &&
            flush_series(writing, &writing->proofs, FILE_TARGET_SIZE) && add_record_of(writing, index, &leaf);
    }
    buffer_free(&leaf);
    buffer_free(&checkpoint);
    buffer_free(&contents);
    merkle_free(tree);
    return added && flush_series(writing, &writing->records, 1) && flush_series(writing, &writing->proofs, 1) &&
           flush_series(writing, &writing->summaries, 1);
}

/* It may have come after a restore, and the certificate's ledger must not sign for that history. */
static bool add_erasure(struct writing *writing, uint64_t index)
{
    const struct bundle_order *order = writing->order;
    struct merkle *tree = order->store.tree(order->store.context, index + 1);
    const struct notary notary = {.name = order->ledger, .signer = order->signer};
    bool added = add_last_receipt(writing, &writing->erasures.text, tree, &notary);
    merkle_free(tree);
    return added && flush_series(writing, &writing->erasures, FILE_TARGET_SIZE);
}

static bool add_erasures(struct writing *writing)
{
    uint64_t *indexes = (void *)writing->erasure_indexes.data;
    size_t count = writing->erasure_indexes.length / sizeof *indexes;
    leaves_sort(indexes, count);
    for (size_t i = 0; i < count; i++)
        if ((!i || indexes[i] != indexes[i - 1]) && !add_erasure(writing, indexes[i]))
            return false;
    return flush_series(writing, &writing->erasures, 1);
}

static bool add_manifest(struct writing *writing)
{
    struct buffer note = {0};
    manifest_sign(&note, &writing->files, &writing->notary);
    bool added = add_file(writing, BUNDLE_MANIFEST, &note);
    buffer_free(&note);
    return added;
}

static bool write_archive(struct writing *writing)
{
    const struct buffer *note = &writing->order->certified->parts[PART_CERTIFICATE];
    const struct signer *signer = writing->order->signer;
    if (!certificate_open(note->data, note->length, signer_key(signer), &writing->certificate, writing->error))
        return false;
    /* After a restore the ledger has another name, and an older table stays under its own. */
    writing->notary = (struct notary){.name = writing->certificate.head.name, .signer = signer};
    ZSTD_CCtx_setParameter(writing->zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    ZSTD_CCtx_setParameter(writing->zstd, ZSTD_c_checksumFlag, 1);
    archive_write_set_format_ustar(writing->tar);
    archive_write_set_bytes_per_block(writing->tar, 0);
    archive_write_open(writing->tar, writing, NULL, on_tar_bytes, NULL);
    return add_file(writing, BUNDLE_CERTIFICATE, note) && add_table_files(writing) && add_table_proofs(writing) &&
           add_evidence(writing) && add_erasures(writing) && add_manifest(writing) &&
           archive_write_close(writing->tar) == ARCHIVE_OK && send_packed(writing, "", 0, ZSTD_e_end);
}

bool bundle_write(const struct bundle_order *order, struct error *error)
{
    struct writing writing = {
        .order = order,
        .error = error,
        .tar = must_exist(archive_write_new()),
        .zstd = must_exist(ZSTD_createCCtx()),
        .records = {.folder = BUNDLE_RECORDS, .extension = ".jsonl"},
        .proofs = {.folder = BUNDLE_PROOFS, .extension = ".txt"},
        .summaries = {.folder = BUNDLE_SUMMARIES, .extension = ".txt"},
        .erasures = {.folder = BUNDLE_ERASURES, .extension = ".txt"},
    };
    bool written = write_archive(&writing);
    /* Freeing closes the archive, whose end must not follow a failure, nor hide its cause. */
    struct error unused = {0};
    writing.error = &unused;
    writing.stopped = true;
    archive_write_free(writing.tar);
    ZSTD_freeCCtx(writing.zstd);
    certificate_free(&writing.certificate);
    buffer_free(&writing.packed);
    file_list_free(&writing.files);
    buffer_free(&writing.records.text);
    buffer_free(&writing.proofs.text);
    buffer_free(&writing.summaries.text);
    buffer_free(&writing.erasures.text);
    buffer_free(&writing.erasure_indexes);
    record_free(&writing.record);
    return written;
}
