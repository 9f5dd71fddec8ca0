#include "store/upgrade/relink.h"

#include "base/memory.h"
#include "ledger/leaf.h"
#include "store/conflicts.h"
#include "store/damage.h"

enum { LEAVES_PER_QUERY = 256 };

/* A visit must not use its connection, so the leaves of one query are held here until it has ended. */
struct held_leaves {
    struct held_leaf {
        int64_t index, kind;
        struct buffer body;
    } items[LEAVES_PER_QUERY];
    size_t count;
};

static void hold_leaf(void *context, struct sql_values row)
{
    struct held_leaves *held = context;
    struct leaf_row leaf = row_leaf(&row);
    struct held_leaf *item = &held->items[held->count++];
    item->index = leaf.index;
    item->kind = leaf.kind;
    buffer_clear(&item->body);
    buffer_add(&item->body, leaf.body.bytes, leaf.body.length);
}

static void link_game(struct sql *sql, const struct held_leaf *held)
{
    struct summary summary;
    if (summary_unpack(buffer_text(&held->body), held->body.length, &summary, &(struct error){0}))
        conflicts_enter(sql, &summary, held->index);
}

static void link_text(struct sql *sql, const struct held_leaf *held)
{
    struct leaf leaf;
    if (!leaf_parse(buffer_text(&held->body), held->body.length, &leaf, &(struct error){0})) {
        damage_found(sql, "leaf %lld is in the ledger but cannot be read", (long long)held->index);
        return;
    }
    struct sql_value index = sql_integer(held->index);
    if (leaf.kind == LEAF_RULING)
        sql_send(sql, "INSERT INTO rulings (game, leaf) SELECT game, ?2 FROM games WHERE digest = ?1",
                 SQL_VALUES(sql_blob(leaf.ruling.digest, HASH_SIZE), index), NULL, NULL);
    else if (leaf.kind == LEAF_RESULT)
        sql_send(sql, "INSERT INTO results (event, id, leaf) VALUES (?1, ?2, ?3)",
                 SQL_VALUES(sql_text(leaf.result.label.event), sql_text(leaf.result.label.id), index), NULL, NULL);
}

#define DELETE_IF_LEAF_IS_SOUND(table) \
    "DELETE FROM " table " WHERE (SELECT checksum FROM leaves WHERE leaves.leaf = " table ".leaf) <> ?1"

void relink_leaves(struct sql *sql)
{
    struct sql_value unsound = sql_integer(NO_CHECKSUM);
    sql_send(sql, DELETE_IF_LEAF_IS_SOUND("rulings"), SQL_VALUES(unsound), NULL, NULL);
    sql_send(sql, DELETE_IF_LEAF_IS_SOUND("results"), SQL_VALUES(unsound), NULL, NULL);
    struct held_leaves held = {0};
    int64_t last = -1;
    do {
        held.count = 0;
        /* A correction has the conflicts of its game's first verdict. */
        sql_send(sql,
                 "SELECT " LEAF_COLUMNS " FROM leaves WHERE leaf > ?1 AND checksum <> ?2"
                 " AND (kind <> ?3 OR EXISTS (SELECT 1 FROM games WHERE game = leaf)) ORDER BY leaf LIMIT ?4",
                 SQL_VALUES(sql_integer(last), unsound, sql_integer(LEAF_VERDICT), sql_integer(LEAVES_PER_QUERY)),
                 hold_leaf, &held);
        sql_wait(sql);
        for (size_t i = 0; i < held.count; i++) {
            last = held.items[i].index;
            (held.items[i].kind == LEAF_VERDICT ? link_game : link_text)(sql, &held.items[i]);
        }
    } while (held.count == LEAVES_PER_QUERY);
    for (size_t i = 0; i < COUNT_OF(held.items); i++)
        buffer_free(&held.items[i].body);
}
