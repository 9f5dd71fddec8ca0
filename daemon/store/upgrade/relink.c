#include "store/upgrade/relink.h"

#include "ledger/leaf.h"
#include "store/conflicts.h"
#include "store/damage.h"

static void link_game(struct sql *sql, const struct leaf_row *stored)
{
    struct summary summary;
    if (summary_unpack(stored->body.bytes, stored->body.length, &summary, &(struct error){0}))
        conflicts_enter(sql, &summary, stored->index);
}

static void link_text(struct sql *sql, const struct leaf_row *stored)
{
    struct leaf leaf;
    if (!leaf_parse(stored->body.bytes, stored->body.length, &leaf, &(struct error){0}))
        return;
    struct sql_value index = sql_integer(stored->index);
    if (leaf.kind == LEAF_RULING)
        sql_send(sql, "INSERT INTO rulings (game, leaf) SELECT game, ?2 FROM games WHERE digest = ?1",
                 SQL_VALUES(sql_blob(leaf.ruling.digest, HASH_SIZE), index), NULL, NULL);
    else if (leaf.kind == LEAF_RESULT)
        sql_send(sql, "INSERT INTO results (event, id, leaf) VALUES (?1, ?2, ?3)",
                 SQL_VALUES(sql_text(leaf.result.label.event), sql_text(leaf.result.label.id), index), NULL, NULL);
}

/* A correction has the conflicts of its game's first verdict. */
static void link_leaf(struct sql *sql, struct sql_values row)
{
    struct leaf_row stored = row_leaf(&row);
    bool is_first_verdict = row_integer(&row);
    if (stored.checksum == NO_CHECKSUM)
        return;
    if (stored.kind != LEAF_VERDICT)
        link_text(sql, &stored);
    else if (is_first_verdict)
        link_game(sql, &stored);
}

#define DELETE_IF_LEAF_IS_SOUND(table) \
    "DELETE FROM " table " WHERE (SELECT checksum FROM leaves WHERE leaves.leaf = " table ".leaf) <> ?1"

void relink_leaves(struct sql *sql)
{
    struct sql_value unsound = sql_integer(NO_CHECKSUM);
    sql_send(sql, DELETE_IF_LEAF_IS_SOUND("rulings"), SQL_VALUES(unsound), NULL, NULL);
    sql_send(sql, DELETE_IF_LEAF_IS_SOUND("results"), SQL_VALUES(unsound), NULL, NULL);
    sql_walk(sql,
             "SELECT " LEAF_COLUMNS ", (SELECT count(*) FROM games WHERE game = leaf) FROM leaves"
             " WHERE leaf > ?1 ORDER BY leaf LIMIT ?2",
             link_leaf);
}
