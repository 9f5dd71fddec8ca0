/* The ledger's leaves, checkpoints and proofs, as readers give them. */
#include "store/handle.h"
#include "store/lookup.h"
#include "store/read.h"

enum store_status store_checkpoint(struct store_reader *reader, struct checkpoint *head, struct buffer *note,
                                   struct error *error)
{
    struct tree tree;
    struct checkpoint latest = signing_begin(&reader->store->signing, reader->sql, SQL_READ, &tree);
    tree_require_extends(&tree, &latest);
    return signing_commit(&reader->store->signing, &tree, head, note, error);
}

struct leaf_lookup {
    struct lookup lookup;
    uint64_t index;
    struct buffer *text;
};

static void take_leaf(void *context, struct sql_values row)
{
    struct leaf_lookup *found = context;
    found->index = (uint64_t)row_integer(&row);
    lookup_took(&found->lookup, row_leaf_text(&row, found->text, &found->lookup.error));
}

enum store_status store_leaf(struct store_reader *reader, uint64_t index, struct buffer *text, struct error *error)
{
    struct leaf_lookup found = {.lookup = lookup_begin(reader->sql), .text = text};
    sql_send(reader->sql, "SELECT leaf, kind, body FROM leaves WHERE leaf = ?1",
             SQL_VALUES(sql_integer((int64_t)index)), take_leaf, &found);
    return lookup_end(&found.lookup, error);
}

enum store_status store_receipt(struct store_reader *reader, const uint8_t digest[HASH_SIZE], struct buffer *receipt,
                                struct error *error)
{
    size_t length_before = receipt->length;
    struct tree tree;
    struct checkpoint latest = signing_begin(&reader->store->signing, reader->sql, SQL_READ, &tree);
    struct buffer text = {0};
    struct leaf_lookup found = {.lookup = {.sql = reader->sql}, .text = &text};
    sql_send(reader->sql, "SELECT leaf, kind, body FROM games_now JOIN leaves ON leaf = verdict WHERE digest = ?1",
             SQL_VALUES(sql_blob(digest, HASH_SIZE)), take_leaf, &found);
    if (tree_require_extends(&tree, &latest) && found.lookup.is_found)
        tree_prove(&tree, &text, found.index, receipt);
    enum store_status status = signing_commit(&reader->store->signing, &tree, NULL, receipt, error);
    buffer_free(&text);
    if (status == STORE_OK && !found.lookup.is_found)
        status = STORE_NOT_FOUND;
    if (status != STORE_OK)
        buffer_resize(receipt, length_before);
    return status;
}

struct merkle *store_tree(struct store_reader *reader, uint64_t size)
{
    return merkle_open(tree_storage(reader->sql), size);
}
