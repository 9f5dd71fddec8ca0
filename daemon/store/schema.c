#include "store/schema.h"

#include <stdio.h>

#include "base/hex.h"
#include "base/memory.h"
#include "store/damage.h"
#include "store/search/index_rows.h"
#include "store/upgrade/checksum_fill.h"

/* A `leaf` is an index in the ledger, and a `game` is the leaf of that game's first verdict. */
static const char *const first_migration[] = {
    "CREATE TABLE ledger (version INTEGER NOT NULL, state INTEGER NOT NULL, name TEXT NOT NULL, key BLOB NOT NULL)",

    /* The evidence, which is only ever added to. A verdict's body is its summary; any other leaf's is its text. */
    "CREATE TABLE leaves (leaf INTEGER PRIMARY KEY, kind INTEGER NOT NULL, body BLOB NOT NULL)",
    "CREATE TABLE records (game INTEGER PRIMARY KEY, packed BLOB NOT NULL)",
    "CREATE TABLE verdicts (leaf INTEGER PRIMARY KEY, findings INTEGER NOT NULL, json BLOB NOT NULL)",
    "CREATE TABLE table_parts (leaf INTEGER, part INTEGER, bytes BLOB NOT NULL, PRIMARY KEY (leaf, part))",

    /* The Merkle tree, and the ways to a leaf. */
    "CREATE TABLE tiles (tile INTEGER PRIMARY KEY, hashes BLOB NOT NULL)",
    "CREATE TABLE games (game INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, received INTEGER NOT NULL)",
    "CREATE TABLE corrections (game INTEGER, leaf INTEGER, PRIMARY KEY (game, leaf)) WITHOUT ROWID",
    "CREATE TABLE rulings (game INTEGER, leaf INTEGER, PRIMARY KEY (game, leaf)) WITHOUT ROWID",
    "CREATE TABLE results (event TEXT, id TEXT, leaf INTEGER, PRIMARY KEY (event, id, leaf)) WITHOUT ROWID",
    "CREATE TABLE certified (leaf INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, event TEXT NOT NULL)",
    "CREATE INDEX certified_by_event ON certified (event, leaf)",

    /* See store/conflicts.h and store/search/index_keys.h. */
    "CREATE TABLE claims (claim BLOB PRIMARY KEY, game INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE TABLE conflicts (claim BLOB, game INTEGER, PRIMARY KEY (claim, game)) WITHOUT ROWID",
    "CREATE INDEX conflicts_by_game ON conflicts (game, claim)",
    "CREATE TABLE terms (term INTEGER, game INTEGER, PRIMARY KEY (term, game)) WITHOUT ROWID",
    ("CREATE TABLE events (name TEXT PRIMARY KEY, games INTEGER NOT NULL, flagged INTEGER NOT NULL,"
     " earliest INTEGER NOT NULL, latest INTEGER NOT NULL) WITHOUT ROWID"),

    /* Each game with the leaf of its latest verdict. */
    ("CREATE VIEW games_now AS SELECT game, digest, received,"
     " coalesce((SELECT max(leaf) FROM corrections WHERE corrections.game = games.game), game) AS verdict,"
     " coalesce((SELECT 1 FROM conflicts WHERE conflicts.game = games.game LIMIT 1), 0) AS is_in_conflict,"
     " coalesce((SELECT 1 FROM rulings WHERE rulings.game = games.game LIMIT 1), 0) AS is_ruled FROM games"),
    NULL,
};

static const char *const second_migration[] = {
    /* The rows still hold JSON. store/upgrade/conversion.h rewrites them afterwards, from the game that `conversion`
       names. */
    "ALTER TABLE verdicts RENAME COLUMN json TO facts",
    "CREATE TABLE conversion (game INTEGER PRIMARY KEY)",
    "INSERT INTO conversion (game) SELECT game FROM games ORDER BY game LIMIT 1",

    "ALTER TABLE claims RENAME TO conflict_keys",
    "ALTER TABLE conflict_keys RENAME COLUMN claim TO key",
    "ALTER TABLE conflicts RENAME COLUMN claim TO key",

    /* A game has more keys than it had, so the search index is made anew, by index_fill. */
    "DROP TABLE terms",
    "CREATE TABLE index_keys (key INTEGER, game INTEGER, PRIMARY KEY (key, game)) WITHOUT ROWID",

    /* Which erasures changed a leaf; and the leaf as it was, for a table that was kept. See store/removal/erase.h. */
    "CREATE TABLE erased (leaf INTEGER, erasure INTEGER, PRIMARY KEY (leaf, erasure)) WITHOUT ROWID",
    ("CREATE TABLE kept_leaves (table_leaf INTEGER, leaf INTEGER, body BLOB NOT NULL, checksum INTEGER NOT NULL,"
     " PRIMARY KEY (table_leaf, leaf))"),

    /* See store/annex.h. */
    ("CREATE TABLE annex (kind INTEGER, subject BLOB, part BLOB, body BLOB NOT NULL, checksum INTEGER NOT NULL,"
     " PRIMARY KEY (kind, subject, part))"),

    /* See store/damage.h. The default is NO_CHECKSUM. */
    "ALTER TABLE leaves ADD COLUMN checksum INTEGER NOT NULL DEFAULT -1",
    "ALTER TABLE records ADD COLUMN checksum INTEGER NOT NULL DEFAULT -1",
    "ALTER TABLE verdicts ADD COLUMN checksum INTEGER NOT NULL DEFAULT -1",
    "ALTER TABLE table_parts ADD COLUMN checksum INTEGER NOT NULL DEFAULT -1",
    "ALTER TABLE tiles ADD COLUMN checksum INTEGER NOT NULL DEFAULT -1",
    "ALTER TABLE games ADD COLUMN checksum INTEGER NOT NULL DEFAULT -1",
    "ALTER TABLE events ADD COLUMN game_sum INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE events ADD COLUMN result_sum INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE events ADD COLUMN checksum INTEGER NOT NULL DEFAULT -1",
    "ALTER TABLE ledger ADD COLUMN checksum INTEGER NOT NULL DEFAULT -1",
    "DROP VIEW games_now",
    ("CREATE VIEW games_now AS SELECT game, digest, received, checksum,"
     " coalesce((SELECT max(leaf) FROM corrections WHERE corrections.game = games.game), game) AS verdict,"
     " coalesce((SELECT 1 FROM conflicts WHERE conflicts.game = games.game LIMIT 1), 0) AS is_in_conflict,"
     " (SELECT count(*) FROM conflicts WHERE conflicts.game = games.game) AS conflict_count,"
     " coalesce((SELECT CAST(sum(leaf) AS INTEGER) FROM rulings WHERE rulings.game = games.game), 0) AS ruling_sum"
     " FROM games"),
    NULL,
};

static void second_fill(struct sql *sql)
{
    index_fill(sql);
    checksums_fill(sql);
}

#define VALUES_1 "?1"
#define VALUES_2 "?1, ?2"
#define VALUES_3 "?1, ?2, ?3"
#define VALUES_4 "?1, ?2, ?3, ?4"
#define VALUES_5 "?1, ?2, ?3, ?4, ?5"
#define VALUES_8 "?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8"

#define TABLE(table, derived, order, columns, count)                                              \
    {                                                                                             \
        .name = (table), .is_derived = (derived), .column_count = (count),                        \
        .select = "SELECT " columns " FROM " table " ORDER BY " order,                            \
        .insert = "INSERT INTO " table " (" columns ") VALUES (" VALUES_##count ")",              \
        .remove = "DELETE FROM " table " WHERE (" columns ") = (" VALUES_##count ") RETURNING 1", \
        .clear = "DELETE FROM " table                                                             \
    }

#define TABLES_OF_EVERY_VERSION                                                                                       \
    TABLE("corrections", true, "game, leaf", "game, leaf", 2), TABLE("rulings", true, "game, leaf", "game, leaf", 2), \
        TABLE("results", true, "event, id, leaf", "event, id, leaf", 3),                                              \
        TABLE("certified", true, "leaf", "leaf, id, event", 3)

static const struct schema_table first_tables[] = {
    TABLE("leaves", false, "leaf", "leaf, kind, body", 3),
    TABLE("records", false, "game", "game, packed", 2),
    TABLE("table_parts", false, "leaf, part", "leaf, part, bytes", 3),
    TABLE("tiles", true, "tile", "tile, hashes", 2),
    TABLE("games", true, "game", "game, digest, received", 3),
    TABLE("events", true, "name", "name, games, flagged, earliest, latest", 5),
    TABLES_OF_EVERY_VERSION,
    TABLE("verdicts", false, "leaf", "leaf, findings, json", 3),
    TABLE("claims", true, "claim", "claim, game", 2),
    TABLE("conflicts", true, "claim, game", "claim, game", 2),
    TABLE("terms", true, "term, game", "term, game", 2),
    {0},
};

static const struct schema_table second_tables[] = {
    TABLE("leaves", false, "leaf", "leaf, kind, body, checksum", 4),
    TABLE("records", false, "game", "game, packed, checksum", 3),
    TABLE("table_parts", false, "leaf, part", "leaf, part, bytes, checksum", 4),
    TABLE("tiles", true, "tile", "tile, hashes, checksum", 3),
    TABLE("games", true, "game", "game, digest, received, checksum", 4),
    TABLE("events", true, "name", "name, games, flagged, earliest, latest, game_sum, result_sum, checksum", 8),
    TABLES_OF_EVERY_VERSION,
    TABLE("verdicts", false, "leaf", "leaf, findings, facts, checksum", 4),
    TABLE("erased", true, "leaf, erasure", "leaf, erasure", 2),
    TABLE("kept_leaves", false, "table_leaf, leaf", "table_leaf, leaf, body, checksum", 4),
    TABLE("annex", false, "kind, subject, part", "kind, subject, part, body, checksum", 5),
    TABLE("conversion", false, "game", "game", 1),
    TABLE("conflict_keys", true, "key", "key, game", 2),
    TABLE("conflicts", true, "key, game", "key, game", 2),
    TABLE("index_keys", true, "key, game", "key, game", 2),
    {0},
};

/* A released version never changes, since backups are copied in the version that they have. Add one at the end. */
static const struct {
    const char *const *migration;  /* from the version before */
    void (*fill)(struct sql *sql); /* makes the rows that SQL alone cannot; may be NULL */
    const struct schema_table *tables;
} versions[SCHEMA_VERSION + 1] = {
    [1] = {.migration = first_migration, .tables = first_tables},
    [2] = {.migration = second_migration, .fill = second_fill, .tables = second_tables},
};

const struct schema_table *schema_tables(int64_t version)
{
    return versions[version].tables;
}

/* A derived table whose rows change in an upgrade must therefore take a new name. */
const struct schema_table *schema_table_as_of(int64_t version, const struct schema_table *current)
{
    const char *name = version == 1 && strcmp(current->name, "conflict_keys") == 0 ? "claims" : current->name;
    for (const struct schema_table *table = schema_tables(version); table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

void schema_upgrade(struct sql *sql, struct ledger_row *ledger, int64_t version)
{
    if (ledger->version >= version)
        return;
    while (ledger->version < version) {
        ledger->version++;
        for (const char *const *step = versions[ledger->version].migration; *step; step++)
            sql_send(sql, *step, SQL_NO_VALUES, NULL, NULL);
        if (versions[ledger->version].fill)
            versions[ledger->version].fill(sql);
    }
    ledger_row_write(sql, ledger);
}

void ledger_row_write(struct sql *sql, const struct ledger_row *ledger)
{
    sql_send(sql, "DELETE FROM ledger", SQL_NO_VALUES, NULL, NULL);
    sql_send(sql, "INSERT INTO ledger (version, state, name, key) VALUES (?1, ?2, ?3, ?4)",
             SQL_VALUES(sql_integer(ledger->version), sql_integer(ledger->state), sql_text(ledger->name),
                        sql_blob(ledger->key, KEY_SIZE)),
             NULL, NULL);
    if (ledger->version > 1)
        sql_send(sql, "UPDATE ledger SET checksum = ?1", SQL_VALUES(sql_integer(checksum_of_name(ledger->name))), NULL,
                 NULL);
}

static void take_ledger(void *context, struct sql_values row)
{
    struct ledger_row *ledger = context;
    ledger->version = row_integer(&row);
    ledger->state = (enum ledger_state)row_integer(&row);
    row_copy_text(&row, ledger->name, sizeof ledger->name);
    row_copy_bytes(&row, ledger->key, KEY_SIZE);
    ledger->size = (uint64_t)row_integer(&row);
}

/* Every later version must still answer this, so that an older daemon can say why it stops. */
bool ledger_row_read(struct sql *sql, struct ledger_row *ledger)
{
    *ledger = (struct ledger_row){0};
    sql_send(sql, "SELECT version, state, name, key, coalesce((SELECT max(leaf) FROM leaves) + 1, 0) FROM ledger",
             SQL_NO_VALUES, take_ledger, ledger);
    sql_wait(sql);
    if (ledger->version < 1)
        sql_fail(sql, STORE_UNAVAILABLE, "the store is damaged: it does not name its ledger");
    if (ledger->version > SCHEMA_VERSION)
        sql_fail(sql, STORE_UNAVAILABLE,
                 "the store has schema version %lld, from a newer jinhuad; this one reads up to version %d",
                 (long long)ledger->version, SCHEMA_VERSION);
    return sql_wait(sql);
}

bool ledger_row_find(struct sql *sql, struct ledger_row *ledger)
{
    *ledger = (struct ledger_row){0};
    return sql_has_table(sql, "ledger") ? ledger_row_read(sql, ledger) : sql_wait(sql);
}

const char *ledger_refusal(const struct ledger_row *ledger)
{
    static const char *const refusals[] = {
        [LEDGER_ARRIVING] = "the store is an unfinished copy; run the restore or migrate that began it again",
        [LEDGER_BACKUP] = "the store is a backup; `jinhuad restore` makes a data folder from it",
        [LEDGER_RETIRED] = "the store was migrated to PostgreSQL and is retired; give --database",
    };
    return ledger->state < COUNT_OF(refusals) ? refusals[ledger->state] : "the store's state is unknown";
}

bool ledger_require_live(struct sql *sql, const struct ledger_row *ledger)
{
    if (ledger->state != LEDGER_LIVE)
        sql_fail(sql, STORE_UNAVAILABLE, "%s", ledger_refusal(ledger));
    return ledger->state == LEDGER_LIVE;
}

void ledger_choose_name(struct ledger_row *ledger)
{
    uint8_t unique[8];
    random_bytes(unique, sizeof unique);
    snprintf(ledger->name, sizeof ledger->name, "jinhua/%s", hex_of(unique, sizeof unique).text);
}
