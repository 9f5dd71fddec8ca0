#include "store/writing/derive.h"

#include <stdio.h>

#include "base/memory.h"
#include "store/conflicts.h"
#include "store/damage.h"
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
    /* A correction that was reached before its game was erased would bring the player back. */
    bool is_overtaken = item->kind == ITEM_CORRECTION && known.erased_seats && !item->summary.erased_seats;
    if (item->kind != ITEM_GAME && !is_overtaken)
        return;
    item->earlier_conflict_keys = is_in_conflict;
    struct buffer text = {0};
    leaf_write_verdict(&text, &known);
    item_compare(item, leaf, text.data, text.length);
    item->outcome.is_duplicate = true;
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

static void take_directive(void *context, struct sql_values row)
{
    struct item *item = context;
    if (!item->outcome.is_duplicate)
        take_standing(item, row);
}

/* An account may have many, so any of them may be the one that is repeated. */
static void look_up_directive(struct sql *sql, struct item *item)
{
    if (item->event && !item->is_anew)
        sql_send(
            sql,
            "SELECT leaf, body FROM results JOIN leaves USING (leaf) WHERE event = ?1 AND id = ?2 ORDER BY leaf DESC",
            SQL_VALUES(sql_text(item->event), sql_text(item->id)), take_directive, item);
}

void derive_look_up(struct sql *sql, struct item *item)
{
    struct sql_values subject = SQL_VALUES(sql_blob(item->subject, HASH_SIZE));
    if (item->kind == ITEM_TABLE)
        sql_send(sql, "SELECT leaf, body FROM certified JOIN leaves USING (leaf) WHERE id = ?1", subject, take_standing,
                 item);
    else if (item->kind == ITEM_RESULT)
        look_up_result(sql, item);
    else if (item->kind == ITEM_DIRECTIVE)
        look_up_directive(sql, item);
    else if (item->kind != ITEM_ERASURE)
        sql_send(
            sql,
            "SELECT game, is_in_conflict, leaf, body FROM games_now LEFT JOIN leaves ON leaf = verdict WHERE digest = ?1",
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

#define EARLIEST "CASE WHEN ?4 < events.earliest THEN ?4 ELSE events.earliest END"
#define LATEST "CASE WHEN ?5 > events.latest THEN ?5 ELSE events.latest END"

/* The checksum moves by as much as the numbers do, so a row that is damaged stays so. */
static void write_tallies(struct derivation *derivation)
{
    for (size_t i = 0; i < derivation->tally_count; i++) {
        const struct event_tally *tally = &derivation->tallies[i];
        sql_send(derivation->tree->sql,
                 "INSERT INTO events (name, games, flagged, earliest, latest, game_sum, result_sum, checksum)"
                 " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8 + ?2 + ?3 + ?4 + ?5)"
                 " ON CONFLICT (name) DO UPDATE SET games = events.games + ?2, flagged = events.flagged + ?3,"
                 " earliest = " EARLIEST ", latest = " LATEST ","
                 " game_sum = events.game_sum + ?6, result_sum = events.result_sum + ?7,"
                 " checksum = events.checksum + ?2 + ?3 + " EARLIEST " - events.earliest + " LATEST " - events.latest",
                 SQL_VALUES(sql_text(tally->name), sql_integer(tally->games), sql_integer(tally->flagged),
                            sql_integer(tally->earliest), sql_integer(tally->latest), sql_integer(tally->game_sum),
                            sql_integer(tally->result_sum), sql_integer(checksum_of_name(tally->name))),
                 NULL, NULL);
    }
    derivation->tally_count = 0;
}

/* An event with only directives has no times yet: its earliest is after its latest. */
static struct event_tally *tally_named(struct derivation *derivation, const char *event)
{
    const int64_t never = INT64_C(1) << 40;
    size_t i = 0;
    while (i < derivation->tally_count && strcmp(derivation->tallies[i].name, event) != 0)
        i++;
    if (i == COUNT_OF(derivation->tallies)) {
        write_tallies(derivation);
        i = 0;
    }
    struct event_tally *tally = &derivation->tallies[i];
    if (i == derivation->tally_count) {
        derivation->tally_count++;
        *tally = (struct event_tally){.earliest = never, .latest = -never};
        snprintf(tally->name, sizeof tally->name, "%s", event);
    }
    return tally;
}

/* The tally of the label's event, which now spans its start too. */
static struct event_tally *tally_of(struct derivation *derivation, const struct label *label)
{
    struct event_tally *tally = tally_named(derivation, label->event);
    int64_t started = label->started_at.seconds;
    tally->earliest = started < tally->earliest ? started : tally->earliest;
    tally->latest = started > tally->latest ? started : tally->latest;
    return tally;
}

static void derive_game(struct derivation *derivation, struct item *item)
{
    struct sql *sql = derivation->tree->sql;
    item->game = (int64_t)item->outcome.leaf;
    int64_t checksum = checksum_of_game(item->game, item->subject, derivation->received) + item->game;
    sql_send(sql, "INSERT INTO games (game, digest, received, checksum) VALUES (?1, ?2, ?3, ?4)",
             SQL_VALUES(sql_integer(item->game), sql_blob(item->subject, HASH_SIZE), sql_integer(derivation->received),
                        sql_integer(checksum)),
             NULL, NULL);
    index_enter(sql, item->game, &item->keys);
    conflict_keys_enter(sql, &item->summary, item->game, &item->earlier_conflict_keys);
    struct event_tally *tally = tally_of(derivation, &item->summary.label);
    tally->games++;
    tally->flagged += item->summary.status == STATUS_FLAGGED;
    tally->game_sum += item->game + 1;
}

static void derive_correction(struct derivation *derivation, struct item *item)
{
    struct sql *sql = derivation->tree->sql;
    struct sql_values link = SQL_VALUES(sql_integer(item->game), sql_integer((int64_t)item->outcome.leaf));
    sql_send(
        sql,
        "UPDATE games SET checksum = checksum + ?2 - (SELECT verdict FROM games_now WHERE game = ?1) WHERE game = ?1",
        link, NULL, NULL);
    sql_send(sql, "INSERT INTO corrections (game, leaf) VALUES (?1, ?2)", link, NULL, NULL);
    index_remove(sql, item->game, &item->known_keys);
    index_enter(sql, item->game, &item->keys);
    tally_of(derivation, &item->summary.label)->flagged +=
        (item->summary.status == STATUS_FLAGGED) - (item->known_status == STATUS_FLAGGED);
}

static void derive_text(struct derivation *derivation, const struct item *item)
{
    struct sql *sql = derivation->tree->sql;
    struct sql_value index = sql_integer((int64_t)item->outcome.leaf);
    if (item->kind == ITEM_RULING) {
        struct sql_values link = SQL_VALUES(sql_integer(item->game), index);
        sql_send(sql, "UPDATE games SET checksum = checksum + ?2 WHERE game = ?1", link, NULL, NULL);
        sql_send(sql, "INSERT INTO rulings (game, leaf) VALUES (?1, ?2)", link, NULL, NULL);
    } else if (item->kind != ITEM_TABLE) {
        sql_send(sql, "INSERT INTO results (event, id, leaf) VALUES (?1, ?2, ?3)",
                 SQL_VALUES(sql_text(item->event), sql_text(item->id), index), NULL, NULL);
        struct label label = {.event = item->event, .started_at = item->started};
        struct event_tally *tally =
            item->kind == ITEM_RESULT ? tally_of(derivation, &label) : tally_named(derivation, item->event);
        tally->result_sum += index.integer + 1;
    } else {
        sql_send(sql, "INSERT INTO certified (leaf, id, event) VALUES (?1, ?2, ?3)",
                 SQL_VALUES(index, sql_blob(item->subject, HASH_SIZE), sql_text(item->event)), NULL, NULL);
    }
}

static void derive_erasure(struct sql *sql, const struct item *item)
{
    struct leaf leaf;
    if (!leaf_parse(item->body.data, item->body.length, &leaf, &(struct error){0}))
        return;
    for (size_t i = 0; i < leaf.erasure.leaf_count; i++)
        sql_send(sql, "INSERT INTO erased (leaf, erasure) VALUES (?1, ?2)",
                 SQL_VALUES(sql_integer((int64_t)leaf.erasure.leaves[i]), sql_integer((int64_t)item->outcome.leaf)),
                 NULL, NULL);
}

void derive_append(struct derivation *derivation, struct item *item)
{
    item->outcome.leaf = tree_append(derivation->tree, item->leaf_hash);
    int64_t leaf = (int64_t)item->outcome.leaf;
    int64_t kind = item_leaf_kind(item);
    struct sql_value body = sql_blob(item->body.data, item->body.length);
    sql_send(derivation->tree->sql, "INSERT INTO leaves (leaf, kind, body, checksum) VALUES (?1, ?2, ?3, ?4)",
             SQL_VALUES(sql_integer(leaf), sql_integer(kind), body, sql_integer(checksum_of_leaf(leaf, kind, body))),
             NULL, NULL);
    if (item->kind == ITEM_GAME)
        derive_game(derivation, item);
    else if (item->kind == ITEM_CORRECTION)
        derive_correction(derivation, item);
    else if (item->kind == ITEM_ERASURE)
        derive_erasure(derivation->tree->sql, item);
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
