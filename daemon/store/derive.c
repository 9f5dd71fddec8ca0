#include "store/derive.h"

#include <stdio.h>

#include "base/memory.h"
#include "store/conflicts.h"
#include "store/search/index_rows.h"

static void take_game(void *context, struct sql_values row)
{
    struct item *item = context;
    item->is_known = true;
    item->game = row_integer(&row);
    int64_t is_in_conflict = row_integer(&row);
    uint64_t leaf = (uint64_t)row_integer(&row);
    struct sql_value body = row_value(&row);
    struct summary known;
    struct error ignored = {0};
    if (!summary_unpack(body.bytes, body.length, &known, &ignored))
        return;
    item->known_status = known.status;
    if (item->kind == ITEM_CORRECTION)
        item->known_keys = game_keys_of(&known);
    if (item->kind != ITEM_GAME)
        return;
    item->earlier_conflict_keys = is_in_conflict;
    struct buffer text = {0};
    leaf_write_verdict(&text, &known);
    item_compare(item, leaf, text.data, text.length);
    buffer_free(&text);
}

static void take_standing(void *item, struct sql_values row)
{
    uint64_t leaf = (uint64_t)row_integer(&row);
    struct sql_value body = row_value(&row);
    item_compare(item, leaf, body.bytes, body.length);
}

static void look_up_result(struct sql *sql, struct item *item)
{
    /* A result that could not be read back has no event, and its write has failed already. */
    if (!item->event)
        return;
    sql_send(sql,
             "SELECT leaf, body FROM leaves WHERE leaf = (SELECT max(leaf) FROM results WHERE event = ?1 AND id = ?2)",
             SQL_VALUES(sql_text(item->event), sql_text(item->id)), take_standing, item);
}

void derive_look_up(struct sql *sql, struct item *item)
{
    struct sql_values subject = SQL_VALUES(sql_blob(item->subject, HASH_SIZE));
    if (item->kind == ITEM_TABLE)
        sql_send(sql, "SELECT leaf, body FROM certified JOIN leaves USING (leaf) WHERE id = ?1", subject, take_standing,
                 item);
    else if (item->kind == ITEM_RESULT)
        look_up_result(sql, item);
    else
        sql_send(
            sql,
            "SELECT game, is_in_conflict, leaf, body FROM games_now JOIN leaves ON leaf = verdict WHERE digest = ?1",
            subject, take_game, item);
    if (item->kind == ITEM_RULING && !item->is_anew)
        sql_send(sql,
                 "SELECT leaf, body FROM leaves WHERE leaf ="
                 " (SELECT max(leaf) FROM rulings WHERE game = (SELECT game FROM games WHERE digest = ?1))",
                 subject, take_standing, item);
}

bool item_lacks_game(const struct item *item)
{
    return (item->kind == ITEM_CORRECTION || item->kind == ITEM_RULING) && !item->is_known;
}

static void write_tallies(struct derivation *derivation)
{
    for (size_t i = 0; i < derivation->tally_count; i++) {
        const struct event_tally *tally = &derivation->tallies[i];
        sql_send(derivation->tree->sql,
                 "INSERT INTO events (name, games, flagged, earliest, latest) VALUES (?1, ?2, ?3, ?4, ?5)"
                 " ON CONFLICT (name) DO UPDATE SET games = events.games + ?2, flagged = events.flagged + ?3,"
                 " earliest = CASE WHEN ?4 < events.earliest THEN ?4 ELSE events.earliest END,"
                 " latest = CASE WHEN ?5 > events.latest THEN ?5 ELSE events.latest END",
                 SQL_VALUES(sql_text(tally->name), sql_integer(tally->games), sql_integer(tally->flagged),
                            sql_integer(tally->earliest), sql_integer(tally->latest)),
                 NULL, NULL);
    }
    derivation->tally_count = 0;
}

static void count_in_event(struct derivation *derivation, const struct label *label, int games, int flagged)
{
    size_t i = 0;
    while (i < derivation->tally_count && strcmp(derivation->tallies[i].name, label->event) != 0)
        i++;
    if (i == COUNT_OF(derivation->tallies)) {
        write_tallies(derivation);
        i = 0;
    }
    int64_t started = label->started_at.seconds;
    struct event_tally *tally = &derivation->tallies[i];
    if (i == derivation->tally_count) {
        derivation->tally_count++;
        *tally = (struct event_tally){.earliest = started, .latest = started};
        snprintf(tally->name, sizeof tally->name, "%s", label->event);
    }
    tally->games += games;
    tally->flagged += flagged;
    tally->earliest = started < tally->earliest ? started : tally->earliest;
    tally->latest = started > tally->latest ? started : tally->latest;
}

static void derive_game(struct derivation *derivation, struct item *item)
{
    struct sql *sql = derivation->tree->sql;
    item->game = (int64_t)item->outcome.leaf;
    sql_send(sql, "INSERT INTO games (game, digest, received) VALUES (?1, ?2, ?3)",
             SQL_VALUES(sql_integer(item->game), sql_blob(item->subject, HASH_SIZE), sql_integer(derivation->received)),
             NULL, NULL);
    index_enter(sql, item->game, &item->keys);
    conflict_keys_enter(sql, &item->summary, item->game, &item->earlier_conflict_keys);
    count_in_event(derivation, &item->summary.label, 1, item->summary.status == STATUS_FLAGGED);
}

static void derive_correction(struct derivation *derivation, struct item *item)
{
    struct sql *sql = derivation->tree->sql;
    sql_send(sql, "INSERT INTO corrections (game, leaf) VALUES (?1, ?2)",
             SQL_VALUES(sql_integer(item->game), sql_integer((int64_t)item->outcome.leaf)), NULL, NULL);
    index_remove(sql, item->game, &item->known_keys);
    index_enter(sql, item->game, &item->keys);
    count_in_event(derivation, &item->summary.label, 0,
                   (item->summary.status == STATUS_FLAGGED) - (item->known_status == STATUS_FLAGGED));
}

static void derive_text(struct derivation *derivation, const struct item *item)
{
    struct sql *sql = derivation->tree->sql;
    struct sql_value index = sql_integer((int64_t)item->outcome.leaf);
    if (item->kind == ITEM_RULING) {
        sql_send(sql, "INSERT INTO rulings (game, leaf) VALUES (?1, ?2)", SQL_VALUES(sql_integer(item->game), index),
                 NULL, NULL);
    } else if (item->kind == ITEM_RESULT) {
        sql_send(sql, "INSERT INTO results (event, id, leaf) VALUES (?1, ?2, ?3)",
                 SQL_VALUES(sql_text(item->event), sql_text(item->id), index), NULL, NULL);
        count_in_event(derivation, &(struct label){.event = item->event, .started_at = item->started}, 0, 0);
    } else {
        sql_send(sql, "INSERT INTO certified (leaf, id, event) VALUES (?1, ?2, ?3)",
                 SQL_VALUES(index, sql_blob(item->subject, HASH_SIZE), sql_text(item->event)), NULL, NULL);
    }
}

void derive_append(struct derivation *derivation, struct item *item)
{
    item->outcome.leaf = tree_append(derivation->tree, item->leaf_hash);
    sql_send(derivation->tree->sql, "INSERT INTO leaves (leaf, kind, body) VALUES (?1, ?2, ?3)",
             SQL_VALUES(sql_integer((int64_t)item->outcome.leaf), sql_integer(item_leaf_kind(item)),
                        sql_blob(item->body.data, item->body.length)),
             NULL, NULL);
    if (item->kind == ITEM_GAME)
        derive_game(derivation, item);
    else if (item->kind == ITEM_CORRECTION)
        derive_correction(derivation, item);
    else
        derive_text(derivation, item);
}

void derive_conflicts(struct sql *sql, struct item *item)
{
    if (item->earlier_conflict_keys && !item->outcome.is_duplicate)
        conflicts_enter(sql, &item->summary, item->game);
}

void derive_finish(struct derivation *derivation)
{
    write_tallies(derivation);
    tree_flush(derivation->tree);
}
