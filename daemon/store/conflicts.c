#include "store/conflicts.h"

#include "base/memory.h"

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
    struct conflict_key key = {.bytes = {CONFLICT_BY_COMMIT}, .length = 1 + HASH_SIZE / 2};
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
    send_with_conflict_keys(
        sql,
        "INSERT OR FAIL INTO conflicts (key, game)"
        " SELECT key, game FROM conflict_keys WHERE key IN (?2, ?3) AND game <> ?1 UNION ALL"
        " SELECT key, ?1 FROM conflict_keys WHERE key IN (?2, ?3) AND game <> ?1 ON CONFLICT DO NOTHING",
        summary, game, NULL);
}

/* A game that shares both keys comes twice. */
static void take_conflict(void *context, struct sql_values row)
{
    struct digests *digests = context;
    uint8_t digest[HASH_SIZE];
    row_copy_bytes(&row, digest, HASH_SIZE);
    for (size_t i = 0; i < digests->count; i++)
        if (memcmp(digests->items[i], digest, HASH_SIZE) == 0)
            return;
    digests->items = grow(digests->items, &digests->capacity, digests->count + 1, HASH_SIZE);
    memcpy(digests->items[digests->count++], digest, HASH_SIZE);
}

void conflicts_list(struct sql *sql, int64_t game, struct digests *digests)
{
    digests->count = 0;
    sql_send(sql,
             "SELECT (SELECT digest FROM games WHERE games.game = other.game)"
             " FROM conflicts AS own CROSS JOIN conflicts AS other"
             " WHERE own.game = ?1 AND other.key = own.key AND other.game <> ?1"
             " ORDER BY own.key, other.game LIMIT ?2",
             SQL_VALUES(sql_integer(game), sql_integer(CONFLICTS_MAX)), take_conflict, digests);
}
