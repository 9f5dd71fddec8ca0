#include "store/tables.h"

#include "base/memory.h"
#include "store/handle.h"
#include "store/lookup.h"
#include "store/search/index_keys.h"

/* Joins each row of `chosen` to the latest verdict that its game had at the size ?2. */
#define JOIN_VERDICT_THEN                                                                   \
    " JOIN leaves ON leaves.leaf = coalesce((SELECT max(corrections.leaf) FROM corrections" \
    " WHERE corrections.game = chosen.game AND corrections.leaf < ?2), chosen.game)"

/* Each gives `leaf`, `kind` and `body`, for the event's index key ?1 and the ledger's size ?2. */
static const char *const evidence_queries[] = {
    /* The event's games. */
    ("SELECT leaf, kind, body FROM index_keys AS chosen" JOIN_VERDICT_THEN " WHERE key = ?1 AND game < ?2"),

    /* The games of other events that share a conflict key with one of them. */
    ("SELECT leaf, kind, body FROM (SELECT DISTINCT other.game FROM"
     " (SELECT DISTINCT conflicts.key FROM index_keys AS own CROSS JOIN conflicts"
     "  WHERE own.key = ?1 AND own.game < ?2 AND conflicts.game = own.game) AS shared CROSS JOIN conflicts AS other"
     " WHERE other.key = shared.key AND other.game < ?2"
     " AND NOT EXISTS (SELECT 1 FROM index_keys AS own WHERE own.key = ?1 AND own.game = other.game))"
     " AS chosen" JOIN_VERDICT_THEN),

    /* The rulings on its games. */
    ("SELECT leaves.leaf, kind, body FROM index_keys AS own CROSS JOIN rulings CROSS JOIN leaves"
     " WHERE own.key = ?1 AND rulings.game = own.game AND rulings.leaf < ?2 AND leaves.leaf = rulings.leaf"),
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
    for (size_t i = 0; i < COUNT_OF(evidence_queries); i++)
        sql_send(reader->sql, evidence_queries[i],
                 SQL_VALUES(sql_integer(index_key_of_text(INDEX_EVENT, event)), limit), take_evidence, &found);
    if (utf8_is_valid(event, strlen(event)))
        sql_send(reader->sql,
                 "SELECT leaf, kind, body FROM results JOIN leaves USING (leaf) WHERE event = ?1 AND leaf < ?2",
                 SQL_VALUES(sql_text(event), limit), take_evidence, &found);
    return sql_commit(reader->sql, error);
}

/* The game with the digest ?1, and those in conflict with it that have a ruling. */
#define RIVALS                                                              \
    "(SELECT game FROM games WHERE digest = ?1 UNION SELECT other.game"     \
    " FROM games CROSS JOIN conflicts AS own CROSS JOIN conflicts AS other" \
    " WHERE digest = ?1 AND own.game = games.game AND other.key = own.key"  \
    " AND EXISTS (SELECT 1 FROM rulings WHERE rulings.game = other.game)) AS chosen"

enum store_status store_rivals(struct store_reader *reader, const struct summary *game, uint64_t size,
                               struct evidence *evidence, struct error *error)
{
    struct evidence_lookup found = {.lookup = lookup_begin(reader->sql), .evidence = evidence};
    struct sql_value limit = sql_integer((int64_t)size);
    struct sql_values arguments = SQL_VALUES(sql_blob(game->digest, HASH_SIZE), limit);
    sql_send(reader->sql, "SELECT leaf, kind, body FROM " RIVALS JOIN_VERDICT_THEN, arguments, take_evidence, &found);
    sql_send(reader->sql,
             "SELECT leaf, kind, body FROM " RIVALS " JOIN leaves ON leaves.leaf ="
             " (SELECT max(rulings.leaf) FROM rulings WHERE rulings.game = chosen.game AND rulings.leaf < ?2)",
             arguments, take_evidence, &found);
    sql_send(reader->sql,
             "SELECT leaf, kind, body FROM results JOIN leaves USING (leaf) WHERE event = ?1 AND id = ?2 AND leaf < ?3",
             SQL_VALUES(sql_text(game->label.event), sql_text(game->label.id), limit), take_evidence, &found);
    return sql_commit(reader->sql, error);
}

struct table_listing {
    struct lookup lookup;
    void (*visit)(void *context, const struct table_entry *table);
    void *context;
};

static void take_table(void *context, struct sql_values row)
{
    struct table_listing *listing = context;
    struct sql_value body = row_value(&row);
    struct leaf leaf;
    if (lookup_took(&listing->lookup, leaf_parse(body.bytes, body.length, &leaf, &listing->lookup.error)) &&
        leaf.kind == LEAF_TABLE)
        listing->visit(listing->context, &leaf.table);
}

enum store_status store_tables(struct store_reader *reader, const char *event,
                               void (*visit)(void *context, const struct table_entry *table), void *context,
                               struct error *error)
{
    struct table_listing listing = {.lookup = lookup_begin(reader->sql), .visit = visit, .context = context};
    if (!event)
        sql_send(reader->sql,
                 "SELECT body FROM certified CROSS JOIN leaves WHERE leaves.leaf = certified.leaf"
                 " ORDER BY certified.leaf DESC",
                 SQL_NO_VALUES, take_table, &listing);
    else if (utf8_is_valid(event, strlen(event)))
        sql_send(reader->sql,
                 "SELECT body FROM certified JOIN leaves USING (leaf) WHERE event = ?1 ORDER BY certified.leaf DESC",
                 SQL_VALUES(sql_text(event)), take_table, &listing);
    return sql_commit(reader->sql, error);
}

struct part_lookup {
    struct lookup lookup;
    struct buffer *bytes;
    uint64_t leaf;
};

static void take_part(void *context, struct sql_values row)
{
    struct part_lookup *found = context;
    found->leaf = (uint64_t)row_integer(&row);
    sql_take_bytes(found->bytes, row);
    lookup_took(&found->lookup, true);
}

enum store_status store_table_part(struct store_reader *reader, const uint8_t id[HASH_SIZE], enum table_part part,
                                   struct buffer *bytes, uint64_t *leaf, struct error *error)
{
    struct part_lookup found = {.lookup = lookup_begin(reader->sql), .bytes = bytes};
    sql_send(reader->sql, "SELECT leaf, bytes FROM certified JOIN table_parts USING (leaf) WHERE id = ?1 AND part = ?2",
             SQL_VALUES(sql_blob(id, HASH_SIZE), sql_integer(part)), take_part, &found);
    enum store_status status = lookup_end(&found.lookup, error);
    if (leaf)
        *leaf = found.leaf;
    return status;
}
