#include "store/conflicts.h"

#include "base/memory.h"
#include "store/damage.h"
#include "store/search/index_keys.h"

struct conflict_key {
    uint8_t bytes[1 + KEY_SIZE + TEXT_MAX];
    size_t length;
};

/* Spelt out, so that a host's ids in sequence are entered side by side. */
static struct conflict_key id_key(const struct summary *summary)
{
    size_t length = strnlen(summary->label.id, TEXT_MAX);
    struct conflict_key key = {.bytes = {CONFLICT_BY_ID}, .length = 1 + KEY_SIZE + length};
    memcpy(key.bytes + 1, summary->host, KEY_SIZE);
    memcpy(key.bytes + 1 + KEY_SIZE, summary->label.id, length);
    return key;
}

/* Fingerprints land anywhere in the index, so they are hashed short to keep it small. */
static struct conflict_key fingerprint_key(const struct summary *summary)
{
    struct conflict_key key = {.bytes = {CONFLICT_BY_FINGERPRINT}, .length = 1 + HASH_SIZE / 2};
    struct hasher hasher;
    hasher_begin(&hasher);
    hasher_add(&hasher, summary->host, KEY_SIZE);
    hasher_add(&hasher, summary->fingerprint, HASH_SIZE);
    hasher_finish(&hasher, key.bytes + 1);
    return key;
}

/* The statement's arguments are the game and its two keys. */
static void send_with_conflict_keys(struct sql *sql, const char *statement, const struct summary *summary, int64_t game,
                                    int64_t *answer)
{
    struct conflict_key id = id_key(summary);
    struct conflict_key fingerprint = fingerprint_key(summary);
    sql_send(
        sql, statement,
        SQL_VALUES(sql_integer(game), sql_blob(id.bytes, id.length), sql_blob(fingerprint.bytes, fingerprint.length)),
        answer ? sql_take_integer : NULL, answer);
}

void conflict_keys_enter(struct sql *sql, const struct summary *summary, int64_t game, int64_t *earlier)
{
    send_with_conflict_keys(sql,
                            "INSERT OR FAIL INTO conflict_keys (game, key) VALUES (?1, ?2), (?1, ?3)"
                            " ON CONFLICT DO NOTHING",
                            summary, game, NULL);
    send_with_conflict_keys(sql,
                            "SELECT (SELECT count(*) FROM conflict_keys WHERE key = ?2 AND game <> ?1) +"
                            " (SELECT count(*) FROM conflict_keys WHERE key = ?3 AND game <> ?1)",
                            summary, game, earlier);
}

void conflicts_enter(struct sql *sql, const struct summary *summary, int64_t game)
{
    /* A game's checksum counts its rows in `conflicts`. */
    send_with_conflict_keys(
        sql,
        "UPDATE games SET checksum = checksum + (SELECT count(*) FROM conflict_keys AS shared"
        " WHERE shared.key IN (?2, ?3) AND shared.game <> ?1 AND games.game IN (shared.game, ?1) AND NOT EXISTS"
        " (SELECT 1 FROM conflicts WHERE conflicts.key = shared.key AND conflicts.game = games.game))"
        " WHERE game IN (SELECT game FROM conflict_keys WHERE key IN (?2, ?3) UNION SELECT ?1)",
        summary, game, NULL);
    send_with_conflict_keys(
        sql,
        "INSERT OR FAIL INTO conflicts (key, game)"
        " SELECT key, game FROM conflict_keys WHERE key IN (?2, ?3) AND game <> ?1 UNION ALL"
        " SELECT key, ?1 FROM conflict_keys WHERE key IN (?2, ?3) AND game <> ?1 ON CONFLICT DO NOTHING",
        summary, game, NULL);
}

static bool is_listed(const struct conflicts *conflicts, const uint8_t digest[HASH_SIZE])
{
    for (size_t i = 0; i < conflicts->count; i++)
        if (memcmp(conflicts->items[i], digest, HASH_SIZE) == 0)
            return true;
    return false;
}

/* A game that shares both keys comes twice. */
static void take_conflict(void *context, struct sql_values row)
{
    struct conflicts *conflicts = context;
    struct game_row game;
    struct leaf_row leaf;
    if (conflicts->same_accounts_count == CONFLICTS_MAX || !take_game_row(conflicts->sql, &row, &game))
        return;
    if (!take_leaf_row(conflicts->sql, &row, &leaf) || is_listed(conflicts, game.digest))
        return;
    struct summary other;
    bool is_readable = summary_unpack(leaf.body.bytes, leaf.body.length, &other, &(struct error){0});
    bool has_same_accounts = is_readable && accounts_compare(other.players, conflicts->players) == 0;
    if (!has_same_accounts && conflicts->count >= CONFLICTS_MAX)
        return;
    conflicts->has_same_accounts[conflicts->count] = has_same_accounts;
    conflicts->same_accounts_count += has_same_accounts;
    conflicts->items = grow(conflicts->items, &conflicts->capacity, conflicts->count + 1, HASH_SIZE);
    memcpy(conflicts->items[conflicts->count++], game.digest, HASH_SIZE);
}

/* The nth key that the game ?1 shares. One key at a time needs no sorting. */
#define NTH_KEY(nth) "(SELECT key FROM conflicts WHERE game = ?1 ORDER BY key LIMIT 1 OFFSET " nth ")"

/* The first ?2 other games under it. */
#define OTHERS_UNDER_KEY(nth) \
    "(SELECT game FROM conflicts WHERE game <> ?1 AND key = " NTH_KEY(nth) " ORDER BY game LIMIT ?2) AS others"

/* The last of those if there are ?2 of them, and else NULL. */
#define LAST_OF_OTHERS \
    "(SELECT game FROM conflicts WHERE game <> ?1 AND key = " NTH_KEY("?3") " ORDER BY game LIMIT 1 OFFSET ?2 - 1)"

/* Up to ?2 games from there on, between the accounts whose index keys are ?4 and ?5. */
#define LATER_OF_SAME_ACCOUNTS \
    "(" CONFLICTS_BETWEEN("?4", "?5", NTH_KEY("?3"), LAST_OF_OTHERS) " AND at <> ?1 LIMIT ?2) AS others"

#define LISTING_OF(others)                                   \
    "SELECT " GAME_COLUMNS ", " LEAF_COLUMNS " FROM " others \
    " LEFT JOIN games_now ON games_now.game = others.game LEFT JOIN leaves ON leaf = verdict ORDER BY others.game"

static void list_under_key(struct sql *sql, int64_t game, int nth, struct conflicts *conflicts)
{
    struct sql_value most = sql_integer(CONFLICTS_MAX);
    sql_send(sql, LISTING_OF(OTHERS_UNDER_KEY("?3")), SQL_VALUES(sql_integer(game), most, sql_integer(nth)),
             take_conflict, conflicts);
    sql_send(sql, LISTING_OF(LATER_OF_SAME_ACCOUNTS),
             SQL_VALUES(sql_integer(game), most, sql_integer(nth),
                        sql_integer(index_key_of_text(INDEX_ACCOUNT, conflicts->players[0].account)),
                        sql_integer(index_key_of_text(INDEX_ACCOUNT, conflicts->players[1].account))),
             take_conflict, conflicts);
}

void conflicts_list(struct sql *sql, int64_t game, const struct player players[SEAT_COUNT], struct conflicts *conflicts)
{
    static const char counting[] = "SELECT count(*) FROM (SELECT game FROM " OTHERS_UNDER_KEY(
        "0") " UNION SELECT game FROM " OTHERS_UNDER_KEY("1") ") AS either";
    conflicts->count = conflicts->same_accounts_count = 0;
    conflicts->players = players;
    conflicts->sql = sql;
    require_rivals(sql, game);
    for (int nth = 0; nth < 2; nth++)
        list_under_key(sql, game, nth, conflicts);
    sql_send(sql, counting, SQL_VALUES(sql_integer(game), sql_integer(CONFLICTS_COUNTED_MAX)), sql_take_integer,
             &conflicts->total);
}
