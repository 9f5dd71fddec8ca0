/* Checkpoints, receipts and consistency proofs, as readers give them. */
#include "store/handle.h"
#include "store/lookup.h"
#include "store/read.h"
#include "store/tables.h"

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
    struct leaf_lookup found = {lookup_begin(reader->sql), .text = text};
    sql_send(reader->sql, "SELECT leaf, kind, body FROM leaves WHERE leaf = ?1",
             SQL_VALUES(sql_integer((int64_t)index)), take_leaf, &found);
    return lookup_end(&found.lookup, error);
}

/* The statement gives `leaf`, `kind` and `body` for a digest or an id. */
static enum store_status find_receipt(struct store_reader *reader, const char *statement, const uint8_t key[HASH_SIZE],
                                      struct buffer *receipt, struct error *error)
{
    size_t length_before = receipt->length;
    struct tree tree;
    struct checkpoint latest = signing_begin(&reader->store->signing, reader->sql, SQL_READ, &tree);
    struct buffer text = {0};
    struct leaf_lookup found = {{reader->sql}, .text = &text};
    sql_send(reader->sql, statement, SQL_VALUES(sql_blob(key, HASH_SIZE)), take_leaf, &found);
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

enum store_status store_receipt(struct store_reader *reader, const uint8_t digest[HASH_SIZE], struct buffer *receipt,
                                struct error *error)
{
    return find_receipt(reader,
                        "SELECT leaves.leaf, kind, body FROM games"
                        " JOIN leaves ON leaves.leaf = " LATEST_VERDICT("games.game") " WHERE digest = ?1",
                        digest, receipt, error);
}

enum store_status store_table_receipt(struct store_reader *reader, const uint8_t id[HASH_SIZE], struct buffer *receipt,
                                      struct error *error)
{
    return find_receipt(reader, "SELECT leaf, kind, body FROM certified JOIN leaves USING (leaf) WHERE id = ?1", id,
                        receipt, error);
}

enum store_status store_consistency(struct store_reader *reader, uint64_t old_size, uint64_t size,
                                    struct merkle_proof *proof, struct error *error)
{
    struct lookup lookup = lookup_begin(reader->sql);
    struct ledger_row ledger;
    lookup.is_found = ledger_row_read(reader->sql, &ledger) && old_size <= size && size <= ledger.size;
    enum store_status status = lookup_end(&lookup, error);
    if (status != STORE_OK)
        return status;
    struct merkle *tree = store_tree(reader, size);
    bool is_proved = merkle_prove_growth(tree, old_size, proof, error);
    merkle_free(tree);
    return is_proved ? STORE_OK : STORE_UNAVAILABLE;
}

struct merkle *store_tree(struct store_reader *reader, uint64_t size)
{
    return merkle_open(tree_storage(reader->sql), size);
}
