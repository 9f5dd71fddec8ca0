/* Bundles, as `jinhua check` checks them. Only the sample's own files may pass, however they are packed. */
#include <string.h>

#include "certificate/bundle_check.h"
#include "fuzz.h"
#include "sample_ledger.h"

static const struct bundle_scan *checked;

static void require_file_unchanged(const char *name, const struct buffer *content)
{
    uint8_t hash[HASH_SIZE];
    sha256(buffer_text(content), content->length, hash);
    bool is_there = strcmp(name, BUNDLE_MANIFEST) == 0 && same_text(content, &checked->kept[KEPT_MANIFEST]);
    for (const struct listed_file *file = checked->files.files; file < checked->files.files + checked->files.count;
         file++)
        is_there |= strcmp(file->name, name) == 0 && memcmp(file->hash, hash, HASH_SIZE) == 0;
    INVARIANT(is_there);
}

static bool passes(const char *data, size_t size)
{
    struct error error = {.wording = wording_for(size)};
    struct bundle_check check = {signer_key(sample_ledger()->notary.signer), .threads = 1};
    struct source *source = source_new();
    source_limit_window(source, 23);
    source_open_memory(source, data, size);
    bool passed = bundle_check_run(&check, source, &error);
    checked = &check.scan;
    if (passed)
        sample_files(require_file_unchanged);
    else
        require_reason(error.text);
    checked = NULL;
    bundle_check_free(&check);
    source_free(source);
    return passed;
}

void fuzz_one(const char *data, size_t size)
{
    passes(data, size);
}

void fuzz_seeds(void)
{
    const struct buffer *bundle = &sample_ledger()->bundle;
    struct buffer tar = {0};
    struct error error = {0};
    ck_assert(part_unpack(bundle, keep_bytes, &tar, &error));
    ck_assert(passes(bundle->data, bundle->length) && passes(tar.data, tar.length));
    add_seed(bundle->data, bundle->length);
    add_seed(tar.data, tar.length);
    buffer_free(&tar);
}
