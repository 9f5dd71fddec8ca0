#include "ledger/consistency.h"

#include <string.h>

#include "base/base64.h"
#include "json/value.h"

bool consistency_prove(struct buffer *out, struct merkle *tree, uint64_t old_size, struct error *error)
{
    struct merkle_proof proof;
    if (!merkle_prove_consistency(tree, old_size, &proof, error))
        return false;
    struct buffer hash = {0};
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    json_put_integer(&json, "from", (int64_t)old_size);
    json_put_integer(&json, "to", (int64_t)merkle_size(tree));
    json_open_array(&json, "proof");
    for (int i = 0; i < proof.count; i++) {
        buffer_clear(&hash);
        base64_add(&hash, proof.hashes[i], HASH_SIZE);
        json_put_text(&json, NULL, hash.data);
    }
    json_close_array(&json);
    json_close_object(&json);
    json_finish(&json);
    buffer_add_text(out, "\n");
    buffer_free(&hash);
    return true;
}

static bool read_hashes(const struct json_value *list, struct merkle_proof *proof)
{
    if (!list || list->type != JSON_ARRAY || list->count > MERKLE_PROOF_MAX)
        return false;
    for (proof->count = 0; (size_t)proof->count < list->count; proof->count++) {
        const struct json_value *item = &list->items[proof->count];
        if (item->type != JSON_TEXT ||
            !base64_parse_exact(item->text, strlen(item->text), proof->hashes[proof->count], HASH_SIZE))
            return false;
    }
    return true;
}

static bool check_object(const struct json_value *object, const struct checkpoint *older,
                         const struct checkpoint *newer, struct error *error)
{
    int64_t from;
    int64_t to;
    struct merkle_proof proof;
    if (!json_get_integer(object, "from", 0, JSON_INTEGER_MAX, &from, error) ||
        !json_get_integer(object, "to", 0, JSON_INTEGER_MAX, &to, error))
        return false;
    if ((uint64_t)from != older->size || (uint64_t)to != newer->size)
        return fail(error, "it is a proof from size %lld to %lld, but the checkpoints have sizes %llu and %llu",
                    (long long)from, (long long)to, (unsigned long long)older->size, (unsigned long long)newer->size);
    if (!read_hashes(json_member(object, "proof"), &proof))
        return fail(error, "its proof is damaged");
    return merkle_check_consistency(&proof, older->size, older->root, newer->size, newer->root) ||
           fail(error, "it does not show that the ledger of size %lld grew into that of size %lld", (long long)from,
                (long long)to);
}

bool consistency_check(const char *text, size_t length, const struct checkpoint *older, const struct checkpoint *newer,
                       struct error *error)
{
    if (length > CONSISTENCY_BYTES_MAX)
        return fail(error, "its proof is damaged");
    struct json_value *object = json_parse(text, length, error);
    bool holds = object && check_object(object, older, newer, error);
    json_free(object);
    return holds;
}
