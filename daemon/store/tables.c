#include "store/tables.h"

#include "base/memory.h"
#include "store/conflicts.h"
#include "store/handle.h"
#include "store/lookup.h"
#include "store/removal/marker.h"
#include "store/search/index_keys.h"
#include "store/writing/item.h"

/* Joins each row of `chosen` to the latest verdict that its game had at the size ?2. */
#define JOIN_VERDICT_THEN                                                                        \
    " LEFT JOIN leaves ON leaves.leaf = coalesce((SELECT max(corrections.leaf) FROM corrections" \
    " WHERE corrections.game = chosen.game AND corrections.leaf < ?2), chosen.game)"

/* Each gives LEAF_COLUMNS, for the event's index key ?1 and the ledger's size ?2. */
static const char *const evidence_queries[] = {
    /* The event's games. */
    ("SELECT " LEAF_COLUMNS " FROM index_keys AS chosen" JOIN_VERDICT_THEN " WHERE key = ?1 AND game < ?2"),

    /* The games of other events that share a conflict key with one of them. */
    ("SELECT " LEAF_COLUMNS " FROM (SELECT DISTINCT other.game FROM"
     " (SELECT DISTINCT conflicts.key FROM index_keys AS own CROSS JOIN conflicts"
     "  WHERE own.key = ?1 AND own.game < ?2 AND conflicts.game = own.game) AS shared CROSS JOIN conflicts AS other"
     " WHERE other.key = shared.key AND other.game < ?2"
     " AND NOT EXISTS (SELECT 1 FROM index_keys AS own WHERE own.key = ?1 AND own.game = other.game))"
     " AS chosen" JOIN_VERDICT_THEN),

    /* The rulings on its games. */
    ("SELECT " LEAF_COLUMNS " FROM index_keys AS own CROSS JOIN rulings LEFT JOIN leaves ON leaves.leaf = rulings.leaf"
     " WHERE own.key = ?1 AND rulings.game = own.game AND rulings.leaf < ?2"),
};

struct evidence_lookup {
    struct lookup lookup;
    struct evidence *evidence;
};

static void take_evidence(void *context, struct sql_values row)
{
    struct evidence_lookup *found = context;
    lookup_take_evidence(&found->lookup, &row, found->evidence);
}

enum store_status store_evidence(struct store_reader *reader, const char *event, uint64_t size,
                                 struct evidence *evidence, struct error *error)
{
    struct evidence_lookup found = {.lookup = lookup_begin(reader->sql), .evidence = evidence};
    struct sql_value limit = sql_integer(size < INT64_MAX ? (int64_t)size : INT64_MAX);
    require_whole_event(reader->sql, event);
    for (size_t i = 0; i < COUNT_OF(evidence_queries); i++)
        sql_send(reader->sql, evidence_queries[i],
                 SQL_VALUES(sql_integer(index_key_of_text(INDEX_EVENT, event)), limit), take_evidence, &found);
    if (utf8_is_valid(event, strlen(event)))
        sql_send(reader->sql,
                 "SELECT " LEAF_COLUMNS " FROM results LEFT JOIN leaves USING (leaf) WHERE event = ?1 AND leaf < ?2",
                 SQL_VALUES(sql_text(event), limit), take_evidence, &found);
    return sql_commit(reader->sql, error);
}

/* The first key that the game with the digest ?1 shares, which is its id if that is shared. */
#define SHARED_KEY \
    "(SELECT key FROM conflicts WHERE game = (SELECT game FROM games WHERE digest = ?1) ORDER BY key LIMIT 1)"

/* That game, and the ruled ones under that key that are between its accounts, whose index keys are ?3 and ?4. */
// clang-format off
#define RIVALS                                                                  \
    "(SELECT game FROM games WHERE digest = ?1 UNION SELECT game FROM ("        \
    CONFLICTS_BETWEEN("?3", "?4", SHARED_KEY, "CAST(-1 AS INTEGER)")            \
    " AND EXISTS (SELECT 1 FROM rulings WHERE rulings.game = at)) AS ruled) AS chosen"
// clang-format on

/* The results with an id, in any round; or the directives, if it is empty. */
static void send_filed_under(struct evidence_lookup *found, const char *event, const char *id, struct sql_value limit)
{
    struct buffer end = {0};
    buffer_printf(&end, "%s%c", id, ID_SEPARATOR[0] + 1);
    sql_send(found->lookup.sql,
             "SELECT " LEAF_COLUMNS " FROM results LEFT JOIN leaves USING (leaf)"
             " WHERE event = ?1 AND id >= ?2 AND id < ?3 AND leaf < ?4",
             SQL_VALUES(sql_text(event), sql_text(id), sql_text(end.data), limit), take_evidence, found);
    buffer_free(&end);
}

enum store_status store_rivals(struct store_reader *reader, const struct summary *game, uint64_t size,
                               struct evidence *evidence, struct error *error)
{
    struct evidence_lookup found = {.lookup = lookup_begin(reader->sql), .evidence = evidence};
    struct sql_value limit = sql_integer((int64_t)size);
    struct sql_values arguments = SQL_VALUES(sql_blob(game->digest, HASH_SIZE), limit,
                                             sql_integer(index_key_of_text(INDEX_ACCOUNT, game->players[0].account)),
                                             sql_integer(index_key_of_text(INDEX_ACCOUNT, game->players[1].account)));
    sql_send(reader->sql, "SELECT " LEAF_COLUMNS " FROM " RIVALS JOIN_VERDICT_THEN, arguments, take_evidence, &found);
    sql_send(reader->sql,
             "SELECT " LEAF_COLUMNS " FROM " RIVALS " JOIN leaves ON leaves.leaf ="
             " (SELECT max(rulings.leaf) FROM rulings WHERE rulings.game = chosen.game AND rulings.leaf < ?2)",
             arguments, take_evidence, &found);
    send_filed_under(&found, game->label.event, game->label.id, limit);
    send_filed_under(&found, game->label.event, "", limit);
    return sql_commit(reader->sql, error);
}

struct table_listing {
    struct lookup lookup;
    const char *event;
    void (*visit)(void *context, const struct table_entry *table);
    void *context;
};

static void take_table(void *context, struct sql_values row)
{
    struct table_listing *listing = context;
    struct leaf_row stored;
    if (!take_leaf_row(listing->lookup.sql, &row, &stored))
        return;
    struct leaf leaf;
    uint8_t id[HASH_SIZE];
    row_copy_bytes(&row, id, HASH_SIZE);
    bool is_read = leaf_parse(stored.body.bytes, stored.body.length, &leaf, &listing->lookup.error);
    if (!is_read || leaf.kind != LEAF_TABLE || memcmp(leaf.table.id, id, HASH_SIZE) != 0)
        damage_found(listing->lookup.sql, "the index of certified tables is wrong about leaf %lld",
                     (long long)stored.index);
    else if (!listing->event || strcmp(listing->event, leaf.table.event) == 0)
        listing->visit(listing->context, &leaf.table);
}

/* Tables are few, so each leaf says its own event, and no row of an index can hide one that supersedes another. */
enum store_status store_tables(struct store_reader *reader, const char *event,
                               void (*visit)(void *context, const struct table_entry *table), void *context,
                               struct error *error)
{
    struct table_listing listing = {
        .lookup = lookup_begin(reader->sql), .event = event, .visit = visit, .context = context};
    sql_send(reader->sql,
             "SELECT " LEAF_COLUMNS ", id FROM certified LEFT JOIN leaves USING (leaf) WHERE NOT EXISTS"
             " (SELECT 1 FROM table_parts WHERE table_parts.leaf = certified.leaf AND part = ?1 AND bytes = ?2)"
             " ORDER BY certified.leaf DESC",
             SQL_VALUES(sql_integer(PART_CERTIFICATE), marker_of(STORE_ERASED)), take_table, &listing);
    return sql_commit(reader->sql, error);
}

struct part_lookup {
    struct lookup lookup;
    const uint8_t *id;
    enum table_part part;
    struct buffer *bytes;
    uint64_t leaf;
    enum store_status removal;
};

static void take_part(void *context, struct sql_values row)
{
    struct part_lookup *found = context;
    int64_t leaf = row_integer(&row);
    struct sql_value bytes = row_value(&row);
    if (row_integer(&row) != checksum_of_part(leaf, found->part, found->id, bytes)) {
        damage_found(found->lookup.sql, "a file of the table at leaf %lld does not match its checksum",
                     (long long)leaf);
        return;
    }
    found->leaf = (uint64_t)leaf;
    found->removal = removal_of(bytes);
    if (found->removal == STORE_OK)
        buffer_add(found->bytes, bytes.bytes, bytes.length);
    lookup_took(&found->lookup, true);
}

enum store_status store_table_part(struct store_reader *reader, const uint8_t id[HASH_SIZE], enum table_part part,
                                   struct buffer *bytes, uint64_t *leaf, struct error *error)
{
    struct part_lookup found = {.lookup = lookup_begin(reader->sql), .id = id, .part = part, .bytes = bytes};
    sql_send(reader->sql,
             "SELECT certified.leaf, bytes, checksum FROM certified"
             " LEFT JOIN table_parts ON table_parts.leaf = certified.leaf AND part = ?2 WHERE id = ?1",
             SQL_VALUES(sql_blob(id, HASH_SIZE), sql_integer(part)), take_part, &found);
    enum store_status status = lookup_end(&found.lookup, error);
    if (leaf)
        *leaf = found.leaf;
    return status == STORE_OK ? found.removal : status;
}

enum store_status store_table_stands(struct store_reader *reader, const uint8_t id[HASH_SIZE], struct error *error)
{
    sql_begin(reader->sql, SQL_READ);
    int64_t markers = sql_ask_integer(
        reader->sql,
        "SELECT count(*) FROM certified JOIN table_parts USING (leaf) WHERE id = ?1 AND part = ?2 AND bytes = ?3",
        SQL_VALUES(sql_blob(id, HASH_SIZE), sql_integer(PART_CONTENTS), marker_of(STORE_ERASED)), 0);
    enum store_status status = sql_commit(reader->sql, error);
    return status == STORE_OK && markers ? STORE_ERASED : status;
}

enum store_status store_erasures_since(struct store_reader *reader, uint64_t size, int64_t *count, struct error *error)
{
    sql_begin(reader->sql, SQL_READ);
    *count = sql_ask_integer(reader->sql, "SELECT count(*) FROM leaves WHERE leaf >= ?1 AND kind = ?2",
                             SQL_VALUES(sql_integer((int64_t)size), sql_integer(LEAF_ERASURE)), 0);
    return sql_commit(reader->sql, error);
}

enum store_status store_decisions_since(struct store_reader *reader, uint64_t size, int64_t *count, struct error *error)
{
    sql_begin(reader->sql, SQL_READ);
    *count = sql_ask_integer(reader->sql, "SELECT count(*) FROM leaves WHERE leaf >= ?1 AND kind <> ?2",
                             SQL_VALUES(sql_integer((int64_t)size), sql_integer(LEAF_VERDICT)), 0);
    return sql_commit(reader->sql, error);
}
