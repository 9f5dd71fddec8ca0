/*
 * Signed notes, proofs and leaves. The first byte chooses the parser. If it is odd, the rest is signed with the
 * ledger's key first, which is the only way to what lies behind the signature.
 */
#include <string.h>

#include "certificate/manifest.h"
#include "fuzz.h"
#include "ledger/consistency.h"
#include "ledger/receipt.h"
#include "sample_ledger.h"

struct attempt {
    const char *text;
    size_t length;
    bool was_signed; /* by the harness; otherwise only what the sample ledger signed can pass */
    const uint8_t *key;
    struct error error;
};

static bool try_checkpoint(struct attempt *in)
{
    struct checkpoint checkpoint;
    if (!checkpoint_open(in->text, in->length, in->key, &checkpoint, &in->error))
        return false;
    INVARIANT(in->was_signed || checkpoint.size <= SAMPLE_LEAVES);
    return true;
}

static bool try_certificate(struct attempt *in)
{
    struct certificate certificate = {0};
    bool opens = certificate_open(in->text, in->length, in->key, &certificate, &in->error);
    INVARIANT(!opens || in->was_signed || memcmp(certificate.id, sample_ledger()->certificate.id, HASH_SIZE) == 0);
    certificate_free(&certificate);
    return opens;
}

static bool try_manifest(struct attempt *in)
{
    struct file_list files = {0};
    struct buffer note = {0};
    buffer_add(&note, in->text, in->length);
    file_list_add(&files, BUNDLE_CERTIFICATE, sample_ledger()->certificate.id);
    bool holds = manifest_check(&note, &files, sample_ledger()->notary.name, in->key, &in->error);
    buffer_free(&note);
    file_list_free(&files);
    return holds;
}

static bool try_receipt(struct attempt *in)
{
    struct receipt receipt = {0};
    size_t length = receipt_length(in->text, in->length);
    INVARIANT(length <= in->length && (length || !in->length));
    bool opens = receipt_open(in->text, length, in->key, &receipt, &in->error);
    INVARIANT(!opens || (receipt.index < SAMPLE_LEAVES &&
                         strcmp(receipt.text, sample_ledger()->leaves[receipt.index].data) == 0));
    receipt_free(&receipt);
    return opens;
}

/* A leaf is hashed, so one that reads must be written back to a leaf that reads the same. */
static void write_leaf(struct buffer *out, const struct leaf *leaf)
{
    if (leaf->kind == LEAF_VERDICT)
        leaf_write_verdict(out, &leaf->verdict);
    else if (leaf->kind == LEAF_RULING)
        leaf_write_ruling(out, &leaf->ruling);
    else if (leaf->kind == LEAF_RESULT)
        leaf_write_result(out, &leaf->result);
    else
        leaf_write_table(out, &leaf->table);
}

static bool try_leaf(struct attempt *in)
{
    struct leaf leaf;
    if (!leaf_parse(in->text, in->length, &leaf, &in->error))
        return false;
    struct buffer once = {0}, twice = {0};
    write_leaf(&once, &leaf);
    INVARIANT(leaf_parse(once.data, once.length, &leaf, &in->error));
    write_leaf(&twice, &leaf);
    INVARIANT(same_text(&once, &twice));
    buffer_free(&once);
    buffer_free(&twice);
    return true;
}

/* No proof leads to a root that was made up. */
static bool try_consistency(struct attempt *in)
{
    struct checkpoint made_up = {"sample", SAMPLE_LEAVES};
    INVARIANT(!consistency_check(in->text, in->length, &sample_ledger()->certificate.head, &made_up, &in->error));
    return false;
}

static bool try_verifier(struct attempt *in)
{
    struct verifier verifier;
    if (!verifier_parse(in->text, in->length, &verifier, &in->error))
        return false;
    INVARIANT(!key_is_weak(verifier.key) && ledger_name_check(verifier.name, strlen(verifier.name), &in->error));
    return true;
}

static bool (*const parsers[])(struct attempt *in) = {try_checkpoint, try_certificate, try_manifest, try_receipt,
                                                      try_leaf,       try_consistency, try_verifier};

void fuzz_one(const char *data, size_t size)
{
    if (!size)
        return;
    const struct notary *notary = &sample_ledger()->notary;
    struct attempt attempt = {data + 1, size - 1, data[0] & 1, signer_key(notary->signer), {wording_for(size)}};
    bool (*parser)(struct attempt *) = parsers[(uint8_t)data[0] / 2 % COUNT_OF(parsers)];
    struct buffer note = {0};
    if (attempt.was_signed && parser != try_receipt) {
        buffer_add(&note, attempt.text, attempt.length);
        buffer_add_text(&note, "\n");
        note_sign(&note, notary);
        attempt.text = note.data;
        attempt.length = note.length;
    }
    if (!parser(&attempt))
        require_reason(attempt.error.text);
    buffer_free(&note);
}

/* For every parser: as it is, and without its signature, to be signed again. */
static void seed_each_way(const char *text, size_t length)
{
    const char *signature = memmem(text, length, "\n\n", 2);
    for (size_t way = 0; way < 2 * COUNT_OF(parsers); way++) {
        struct buffer seed = {0};
        buffer_add(&seed, &(uint8_t){way}, 1);
        buffer_add(&seed, text, way & 1 && signature ? (size_t)(signature - text) : length);
        add_seed(seed.data, seed.length);
        buffer_free(&seed);
    }
}

static void seed_file(const char *name, const struct buffer *content)
{
    if (strstr(name, "table.") || strstr(name, BUNDLE_RECORDS))
        return;
    seed_each_way(content->data, content->length);
}

void fuzz_seeds(void)
{
    const struct sample_ledger *ledger = sample_ledger();
    sample_files(seed_file);
    for (size_t i = 0; i < ledger->size; i++)
        seed_each_way(ledger->leaves[i].data, ledger->leaves[i].length);
    struct buffer text = {0};
    checkpoint_sign(&text, &ledger->notary, ledger->certificate.head.size, ledger->certificate.head.root);
    seed_each_way(text.data, text.length);
    buffer_clear(&text);
    verifier_write(&text, ledger->notary.name, signer_key(ledger->notary.signer));
    seed_each_way(text.data, text.length);
    buffer_free(&text);
}
