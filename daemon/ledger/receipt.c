#include "ledger/receipt.h"

#include <string.h>

#include "base/base64.h"
#include "ledger/lines.h"

bool receipt_prove(struct buffer *out, const char *leaf, size_t length, uint64_t index, struct merkle *tree,
                   struct error *error)
{
    struct merkle_proof proof;
    if (!merkle_prove_leaf(tree, index, &proof, error))
        return false;
    buffer_add_text(out, RECEIPT_FORMAT "\nextra ");
    base64_add(out, leaf, length);
    buffer_printf(out, "\nindex %llu\n", (unsigned long long)index);
    for (int i = 0; i < proof.count; i++) {
        base64_add(out, proof.hashes[i], HASH_SIZE);
        buffer_add_text(out, "\n");
    }
    buffer_add_text(out, "\n");
    return true;
}

static bool take_proof(struct span *rest, struct merkle_proof *proof, struct error *error)
{
    struct span line;
    for (proof->count = 0; take_line(rest, &line); proof->count++) {
        if (!line.length)
            return true;
        if (proof->count == MERKLE_PROOF_MAX ||
            !base64_parse_exact(line.text, line.length, proof->hashes[proof->count], HASH_SIZE))
            break;
    }
    return fail(error, "its proof is damaged");
}

static bool open_checkpoint(struct span note, const uint8_t key[KEY_SIZE], struct receipt *receipt, struct error *error)
{
    struct buffer *checked = &receipt->checked_note;
    if (note.length && checked->length == note.length && memcmp(checked->data, note.text, note.length) == 0)
        return true;
    buffer_clear(checked);
    if (!checkpoint_open(note.text, note.length, key, &receipt->checkpoint, error))
        return false;
    buffer_add(checked, note.text, note.length);
    return true;
}

bool receipt_open(const char *bytes, size_t length, const uint8_t key[KEY_SIZE], struct receipt *receipt,
                  struct error *error)
{
    struct span rest = {.text = bytes, .length = length};
    struct span extra;
    struct merkle_proof proof;
    if (!take_format(&rest, RECEIPT_FORMAT, error) || !take_field(&rest, "extra", &extra, error) ||
        !take_count(&rest, "index", &receipt->index, error) || !take_proof(&rest, &proof, error) ||
        !open_checkpoint(rest, key, receipt, error))
        return false;
    size_t size;
    if (!base64_parse(extra.text, extra.length, receipt->text, sizeof receipt->text - 1, &size))
        return fail(error, "its proof is damaged");
    receipt->text[size] = '\0';
    (receipt->takes_stand_ins ? leaf_hash : merkle_leaf_hash)(receipt->text, size, receipt->hash);
    if (!merkle_check_leaf(&proof, receipt->index, receipt->hash, receipt->checkpoint.size, receipt->checkpoint.root))
        return fail(error, "its proof does not lead from leaf %llu to the signed root",
                    (unsigned long long)receipt->index);
    return leaf_parse(receipt->text, size, &receipt->leaf, error);
}

void receipt_free(struct receipt *receipt)
{
    buffer_free(&receipt->checked_note);
}

size_t receipt_length(const char *bytes, size_t length)
{
    static const char next[] = "\n" RECEIPT_FORMAT "\nextra ";
    const char *found = memmem(bytes, length, next, sizeof next - 1);
    return found ? (size_t)(found - bytes) + 1 : length;
}
