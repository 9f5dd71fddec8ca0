#include "store/writing/repair.h"

#include <stdlib.h>

#include "base/memory.h"
#include "store/damage.h"
#include "store/removal/marker.h"
#include "store/search/index_rows.h"
#include "store/writing/derive.h"

/* What the store has of one item's game. */
struct inspection {
    struct sql *sql;
    struct item *item;
    struct game_row game;
    struct buffer summary; /* kept only if the verdict is damaged */
    bool is_verdict_damaged, is_record_damaged, is_pruned, is_erased;
};

static void inspect_game(void *context, struct sql_values row)
{
    struct inspection *found = context;
    const struct buffer *record = &found->item->record;
    if (!take_game_row(found->sql, &row, &found->game))
        return;
    struct leaf_row leaf = row_leaf(&row);
    struct facts_row verdict = row_facts(&row);
    found->is_verdict_damaged = !leaf_row_holds(&leaf) || !facts_row_holds(&verdict, leaf.index);
    if (found->is_verdict_damaged)
        buffer_add(&found->summary, leaf.body.bytes, leaf.body.length);
    if (found->item->kind != ITEM_GAME)
        return;
    struct sql_value packed = row_value(&row);
    int64_t checksum = row_integer(&row);
    /* Each of the three rows says so, and one is enough: damage to the others must not let an upload undo it. */
    found->is_erased = summary_is_erased(leaf.body.bytes, leaf.body.length) ||
                       removal_of(verdict.facts) == STORE_ERASED || removal_of(packed) == STORE_ERASED;
    found->is_pruned = removal_of(packed) == STORE_PRUNED;
    /* The upload was verified, so this spares an old record with the same bytes from being verified too. */
    bool is_same = packed.length == record->length && memcmp(packed.bytes, record->data, record->length) == 0;
    found->is_record_damaged = !(is_same && checksum == NO_CHECKSUM) && !record_holds(&found->game, packed, checksum);
}

/*
 * An upgrade makes the index from the summaries as it finds them. For a game that it could not place in its event, it
 * put 1 into the event's sum in place of the leaf plus 1, so that the sum fails. For the game at leaf 40 that was 1 in
 * place of 41, and the repair adds the 40.
 */
static void repair_index(const struct inspection *found)
{
    const struct item *item = found->item;
    const char *event = item->summary.label.event;
    sql_send(
        found->sql,
        "UPDATE events SET game_sum = game_sum + ?1 WHERE name = ?2"
        " AND NOT EXISTS (SELECT 1 FROM index_keys WHERE key = ?3 AND game = ?1)",
        SQL_VALUES(sql_integer(found->game.game), sql_text(event), sql_integer(index_key_of_text(INDEX_EVENT, event))),
        NULL, NULL);
    struct summary damaged;
    if (summary_unpack(buffer_text(&found->summary), found->summary.length, &damaged, &(struct error){0})) {
        struct game_keys keys = game_keys_of(&damaged);
        index_remove(found->sql, found->game.game, &keys);
    }
    index_enter(found->sql, found->game.game, &item->keys);
}

static void write_verdict(const struct inspection *found, struct sql_value summary)
{
    int64_t leaf = found->game.verdict;
    sql_send(found->sql, "UPDATE leaves SET kind = ?2, body = ?3, checksum = ?4 WHERE leaf = ?1",
             SQL_VALUES(sql_integer(leaf), sql_integer(LEAF_VERDICT), summary,
                        sql_integer(checksum_of_leaf(leaf, LEAF_VERDICT, summary))),
             NULL, NULL);
    item_put_facts(found->sql, leaf, found->item);
}

/* The upload supplies all but the verdict's time. The tree shows whether the stored time is still right. */
static bool repair_verdict(struct tree *tree, const struct inspection *found)
{
    struct buffer summary = {0};
    struct buffer text = {0};
    summary_with_time_of(&summary, &found->item->body, &found->summary);
    struct leaf_row leaf = {.kind = LEAF_VERDICT, .body = sql_buffer(&summary)};
    bool is_same_leaf = found->item->kind == ITEM_GAME && leaf_row_text(&leaf, &text, &(struct error){0}) &&
                        tree_has_leaf(tree, &text, (uint64_t)found->game.verdict);
    if (is_same_leaf) {
        write_verdict(found, leaf.body);
        repair_index(found);
        derive_look_up(found->sql, found->item);
    }
    buffer_free(&text);
    buffer_free(&summary);
    return is_same_leaf;
}

static void repair_game(struct tree *tree, const struct inspection *found)
{
    found->item->is_erased = found->is_erased;
    if (found->is_erased)
        return;
    if (found->is_record_damaged || found->is_pruned)
        item_put_record(found->sql, found->game.game, found->item);
    if (found->is_verdict_damaged && !repair_verdict(tree, found))
        damage_found(found->sql, "the verdict at leaf %lld does not match its checksum",
                     (long long)found->game.verdict);
    found->item->was_repaired = found->is_record_damaged || found->is_verdict_damaged;
}

void repair_known_games(struct tree *tree, struct store_write *write)
{
    struct inspection *inspections = NULL;
    for (size_t i = 0; i < write->count; i++) {
        struct item *item = &write->items[i];
        if (!item->is_known || (item_leaf_kind(item) != LEAF_VERDICT && item->kind != ITEM_RULING))
            continue;
        if (!inspections)
            inspections = allocate(write->count, sizeof *inspections);
        inspections[i] = (struct inspection){.sql = tree->sql, .item = item};
        sql_send(tree->sql,
                 "SELECT " GAME_COLUMNS ", " LEAF_COLUMNS ", " FACTS_COLUMNS ", " RECORD_COLUMNS " FROM games_now"
                 " LEFT JOIN records USING (game) LEFT JOIN leaves ON leaf = verdict LEFT JOIN verdicts USING (leaf)"
                 " WHERE digest = ?1",
                 SQL_VALUES(sql_blob(item->subject, HASH_SIZE)), inspect_game, &inspections[i]);
    }
    if (!inspections)
        return;
    sql_wait(tree->sql);
    for (size_t i = 0; i < write->count; i++)
        if (inspections[i].item)
            repair_game(tree, &inspections[i]);
    sql_wait(tree->sql);
    for (size_t i = 0; i < write->count; i++)
        buffer_free(&inspections[i].summary);
    free(inspections);
}
