/* One item of a write, on its way into the ledger. */
#ifndef JINHUA_STORE_WRITING_ITEM_H
#define JINHUA_STORE_WRITING_ITEM_H

#include "store/annex.h"
#include "store/search/index_keys.h"
#include "store/sql/sql.h"
#include "store/writing/write.h"

enum item_kind { ITEM_GAME, ITEM_CORRECTION, ITEM_RULING, ITEM_RESULT, ITEM_TABLE, ITEM_DIRECTIVE, ITEM_ERASURE };

/*
 * In the table `results`, the id of a result with a round is followed by this and the round. A directive's id is this
 * and its account, if it has one. No id of a game has a control character.
 */
#define ID_SEPARATOR "\t"

struct item {
    enum item_kind kind;
    bool is_anew; /* it is never a duplicate; not for a game or a table */

    /* What the ledger and the derived tables are made from. item_describe fills all but the body. */
    struct buffer body;
    struct buffer leaf;
    uint8_t leaf_hash[HASH_SIZE];
    uint8_t subject[HASH_SIZE]; /* the game's digest, the table's id, or a hash of the result's event and id */
    char *event, *id;           /* a result's or a directive's in the table `results`; a table has only the event */
    struct instant started;     /* a result's */
    struct summary summary;     /* a verdict's */
    struct game_keys keys;      /* and its keys in the search index */

    /* What is kept beside them. */
    struct buffer record, facts;
    int64_t finding_count;
    struct certified certified;

    /* What the database has on the subject. */
    bool is_known, is_erased;
    struct buffer standing;
    int64_t game;
    enum status known_status;
    struct game_keys known_keys;   /* those that a correction replaces */
    int64_t earlier_conflict_keys; /* or, for a duplicate, whether it is in conflict */

    bool was_repaired;
    struct stored_item outcome;
    struct buffer proof;
};

struct store_write {
    struct item *items;
    size_t count, capacity;
    struct annex_change *annexed;
    size_t annexed_count, annexed_capacity;
    size_t size;
    bool has_premise;
    uint64_t premise;     /* the ledger's size when it was decided on */
    int64_t newer_leaves; /* not 0 if the ledger has gained a leaf of its kind since */
    enum store_status status;
    struct error error;
    struct buffer checkpoint;
};

/* A verdict is taken for a correction, which needs no record. */
enum item_kind item_kind_of(enum leaf_kind kind);
enum leaf_kind item_leaf_kind(const struct item *item);

/* Takes an item with its kind and body. It fails only if the body is damaged. */
bool item_describe(struct item *item, struct error *error);

/* Takes the text of the stored leaf that stands for the item's subject. If the item says no more, it is a duplicate. */
void item_compare(struct item *item, uint64_t index, const char *text, size_t length);

/* The leaf that the item's receipt is for. */
const struct buffer *item_text(const struct item *item);

/* Each writes a row that is kept beside the leaf, with its checksum, in place of any other. */
void item_put_facts(struct sql *sql, int64_t leaf, const struct item *item);
void item_put_record(struct sql *sql, int64_t game, const struct item *item);

/* Drops what the item learnt in a transaction that failed. */
void item_forget_store(struct item *item);

void item_free(struct item *item);

#endif
