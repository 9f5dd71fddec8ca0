#include "store/damage.h"

#include <endian.h>
#include <zlib.h>

#include "base/text.h"
#include "ledger/leaf.h"
#include "record/pack.h"
#include "store/search/index_keys.h"

/* A verdict's checksum has the count of findings above its CRC. */
enum { CRC_BITS = 32 };

/*
 * CRC-32 misses no change that lies within four bytes, and one in four billion of the others. ISA-L's is quicker than
 * zlib's, but a thread that has called it audits at half its speed.
 */
static int64_t crc_of(int64_t key, int64_t number, struct sql_value value)
{
    const uint64_t numbers[] = {htole64((uint64_t)key), htole64((uint64_t)number)};
    uLong crc = crc32_z(0, (const Bytef *)numbers, sizeof numbers);
    return (int64_t)(value.length ? crc32_z(crc, value.bytes, value.length) : crc);
}

/* Damaged numbers may be of any size, so their sums wrap around. */
static int64_t add(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

int64_t checksum_of_leaf(int64_t leaf, int64_t kind, struct sql_value body)
{
    return crc_of(leaf, kind, body);
}

int64_t checksum_of_facts(int64_t leaf, int64_t finding_count, struct sql_value facts)
{
    return (int64_t)((uint64_t)finding_count << CRC_BITS) | crc_of(leaf, finding_count, facts);
}

int64_t checksum_of_record(int64_t game, struct sql_value packed)
{
    return crc_of(game, 0, packed);
}

int64_t checksum_of_tile(int64_t tile, struct sql_value hashes)
{
    return crc_of(tile, 0, hashes);
}

int64_t checksum_of_part(int64_t leaf, int64_t part, const uint8_t id[HASH_SIZE], struct sql_value bytes)
{
    return crc_of(crc_of(leaf, part, sql_blob(id, HASH_SIZE)), 0, bytes);
}

int64_t checksum_of_name(const char *name)
{
    return crc_of(0, 0, sql_text(name));
}

int64_t checksum_of_game(int64_t game, const uint8_t digest[HASH_SIZE], int64_t received)
{
    return crc_of(game, received, sql_blob(digest, HASH_SIZE));
}

static int64_t checksum_of_event(const struct event_row *event)
{
    return add(add(checksum_of_name(event->name), add(event->games, event->flagged)),
               add(event->earliest, event->latest));
}

bool take_game_row(struct sql *sql, struct sql_values *row, struct game_row *game)
{
    game->game = row_integer(row);
    row_copy_bytes(row, game->digest, HASH_SIZE);
    game->received = row_integer(row);
    game->verdict = row_integer(row);
    int64_t conflict_count = row_integer(row);
    game->is_in_conflict = conflict_count != 0;
    int64_t ruling_sum = row_integer(row);
    game->is_ruled = ruling_sum != 0;
    int64_t links = add(add(game->verdict, ruling_sum), conflict_count);
    if (row_integer(row) == add(checksum_of_game(game->game, game->digest, game->received), links))
        return true;
    damage_found(sql, "the index of the game at leaf %lld does not match its checksum", (long long)game->game);
    return false;
}

struct leaf_row row_leaf(struct sql_values *row)
{
    struct leaf_row leaf = {.index = row_integer(row)};
    leaf.kind = row_integer(row);
    leaf.body = row_value(row);
    leaf.checksum = row_integer(row);
    return leaf;
}

bool leaf_row_holds(const struct leaf_row *leaf)
{
    return leaf->checksum == checksum_of_leaf(leaf->index, leaf->kind, leaf->body);
}

bool take_leaf_row(struct sql *sql, struct sql_values *row, struct leaf_row *leaf)
{
    *leaf = row_leaf(row);
    if (leaf_row_holds(leaf))
        return true;
    if (leaf->body.type == SQL_NULL)
        damage_found(sql, "a leaf is missing from the ledger");
    else
        damage_found(sql, "leaf %lld does not match its checksum", (long long)leaf->index);
    return false;
}

bool leaf_row_text(const struct leaf_row *leaf, struct buffer *text, struct error *error)
{
    if (leaf->kind != LEAF_VERDICT) {
        buffer_add(text, leaf->body.bytes, leaf->body.length);
        return true;
    }
    struct summary summary;
    if (!summary_unpack(leaf->body.bytes, leaf->body.length, &summary, error))
        return false;
    leaf_write_verdict(text, &summary);
    return true;
}

struct facts_row row_facts(struct sql_values *row)
{
    struct facts_row verdict = {.finding_count = row_integer(row)};
    verdict.facts = row_value(row);
    verdict.checksum = row_integer(row);
    return verdict;
}

bool facts_row_holds(const struct facts_row *verdict, int64_t leaf)
{
    return verdict->checksum == checksum_of_facts(leaf, verdict->finding_count, verdict->facts);
}

bool take_facts_row(struct sql *sql, struct sql_values *row, int64_t leaf, struct facts_row *verdict)
{
    *verdict = row_facts(row);
    if (facts_row_holds(verdict, leaf))
        return true;
    damage_found(sql, "the verdict at leaf %lld does not match its checksum", (long long)leaf);
    return false;
}

static bool is_authentic(const uint8_t digest[HASH_SIZE], struct sql_value packed)
{
    struct record record = {0};
    struct verdict verdict = {0};
    bool is_unpacked = record_unpack(packed.bytes, packed.length, &record, &(struct error){0});
    if (is_unpacked)
        verify_record(&record, &(struct trust){0}, &verdict);
    bool holds = is_unpacked && verdict.status > STATUS_INCOMPLETE && memcmp(verdict.digest, digest, HASH_SIZE) == 0;
    verdict_free(&verdict);
    record_free(&record);
    return holds;
}

bool record_holds(const struct game_row *game, struct sql_value packed, int64_t checksum)
{
    if (checksum == NO_CHECKSUM)
        return is_authentic(game->digest, packed);
    return checksum == checksum_of_record(game->game, packed);
}

bool take_record(struct sql *sql, struct sql_values *row, const struct game_row *game, struct sql_value *packed)
{
    *packed = row_value(row);
    if (record_holds(game, *packed, row_integer(row)))
        return true;
    damage_found(sql, "the record at leaf %lld is not the one that was stored; upload the game again",
                 (long long)game->game);
    return false;
}

bool take_event_row(struct sql *sql, struct sql_values *row, struct event_row *event)
{
    event->name = row_text(row);
    event->games = row_integer(row);
    event->flagged = row_integer(row);
    event->earliest = row_integer(row);
    event->latest = row_integer(row);
    if (row_integer(row) == checksum_of_event(event))
        return true;
    damage_found(sql, "the counts of an event do not match their checksum");
    return false;
}

void require_sound_name(struct sql *sql, const char *ledger_name)
{
    if (sql_ask_integer(sql, "SELECT checksum FROM ledger", SQL_NO_VALUES, NO_CHECKSUM) !=
        checksum_of_name(ledger_name))
        damage_found(sql, "the ledger's name does not match its checksum");
}

struct event_check {
    struct sql *sql;
    int64_t leaf_sum;
    bool has_conflict;
};

static void count_game(void *context, struct sql_values row)
{
    struct event_check *check = context;
    struct game_row game;
    take_game_row(check->sql, &row, &game);
    check->leaf_sum = add(check->leaf_sum, add(game.game, 1));
    check->has_conflict |= game.is_in_conflict;
}

static void count_result(void *context, struct sql_values row)
{
    struct event_check *check = context;
    check->leaf_sum = add(check->leaf_sum, add(row_integer(&row), 1));
}

static void report_lone_row(void *sql, struct sql_values row)
{
    damage_found(sql, "the game at leaf %lld has lost the one that it is in conflict with",
                 (long long)row_integer(&row));
}

#define IS_ALONE "NOT EXISTS (SELECT 1 FROM conflicts AS other WHERE other.key = own.key AND other.game <> own.game)"

void require_rivals(struct sql *sql, int64_t game)
{
    sql_send(sql, "SELECT game FROM conflicts AS own WHERE game = ?1 AND " IS_ALONE, SQL_VALUES(sql_integer(game)),
             report_lone_row, sql);
}

static void check_game(void *sql, struct sql_values row)
{
    take_game_row(sql, &row, &(struct game_row){0});
}

static void require_sound_conflicts(struct sql *sql, struct sql_value event_key)
{
    sql_send(sql,
             "SELECT own.game FROM index_keys CROSS JOIN conflicts AS own"
             " WHERE index_keys.key = ?1 AND own.game = index_keys.game AND " IS_ALONE,
             SQL_VALUES(event_key), report_lone_row, sql);
    sql_send(sql,
             "SELECT " GAME_COLUMNS " FROM (SELECT DISTINCT conflicts.key FROM index_keys AS own"
             " CROSS JOIN conflicts WHERE own.key = ?1 AND conflicts.game = own.game) AS shared"
             " CROSS JOIN conflicts AS other LEFT JOIN games_now ON games_now.game = other.game"
             " WHERE other.key = shared.key",
             SQL_VALUES(event_key), check_game, sql);
}

void require_whole_event(struct sql *sql, const char *event)
{
    if (!utf8_is_valid(event, strlen(event)))
        return;
    struct event_check check = {.sql = sql};
    struct sql_value key = sql_integer(index_key_of_text(INDEX_EVENT, event));
    sql_send(sql, "SELECT " GAME_COLUMNS " FROM index_keys LEFT JOIN games_now USING (game) WHERE key = ?1",
             SQL_VALUES(key), count_game, &check);
    sql_send(sql, "SELECT leaf FROM results WHERE event = ?1", SQL_VALUES(sql_text(event)), count_result, &check);
    int64_t stored = sql_ask_integer(sql, "SELECT game_sum + result_sum FROM events WHERE name = ?1",
                                     SQL_VALUES(sql_text(event)), 0);
    if (stored != check.leaf_sum)
        damage_found(sql, "the index of the event's games and results does not add up");
    if (check.has_conflict)
        require_sound_conflicts(sql, key);
}
