/*
 * Telling sound rows from damaged ones. Whatever is served, counted or signed is taken from its row here, and a row
 * that does not hold fails the transaction as STORE_DAMAGED. A row that is missing comes as NULLs, from a LEFT JOIN,
 * and fails too.
 *
 * Each checksum covers its row's key, so a row that has moved is damaged. The ledger's hashes alone would not do: a
 * verdict's leaf names neither the accounts nor the counts, and a digest does not cover the signatures.
 */
#ifndef JINHUA_STORE_DAMAGE_H
#define JINHUA_STORE_DAMAGE_H

#include "record/record.h"
#include "store/sql/sql.h"

/* What a row of schema version 1 has until the upgrade has found it sound. It is no row's checksum. */
enum { NO_CHECKSUM = -1 };

#define damage_found(sql, ...) sql_fail(sql, STORE_DAMAGED, __VA_ARGS__)

/* These are stored, so they never change without a migration. */
int64_t checksum_of_leaf(int64_t leaf, int64_t kind, struct sql_value body);
int64_t checksum_of_facts(int64_t leaf, int64_t finding_count, struct sql_value facts);
int64_t checksum_of_record(int64_t game, struct sql_value packed);
int64_t checksum_of_tile(int64_t tile, struct sql_value hashes);
int64_t checksum_of_part(int64_t leaf, int64_t part, const uint8_t id[HASH_SIZE], struct sql_value bytes);
int64_t checksum_of_name(const char *name);

/*
 * A game's checksum also counts the rows that point at it, since a row that has gone astray cannot speak for itself.
 * It is this number, plus the leaf of the latest verdict, plus the leaf of each ruling, plus its rows in `conflicts`.
 * So SQL can keep it: a ruling at leaf 90 adds 90, and a correction at 95 of the verdict at 7 adds 88.
 */
int64_t checksum_of_game(int64_t game, const uint8_t digest[HASH_SIZE], int64_t received);

/* Each `take` takes the columns that are named above it, and says whether they are sound. */
#define GAME_COLUMNS \
    "games_now.game, games_now.digest, received, verdict, conflict_count, ruling_sum, games_now.checksum"

struct game_row {
    int64_t game, received, verdict;
    uint8_t digest[HASH_SIZE];
    bool is_in_conflict, is_ruled;
};

bool take_game_row(struct sql *sql, struct sql_values *row, struct game_row *game);

#define LEAF_COLUMNS "leaves.leaf, kind, body, leaves.checksum"

struct leaf_row {
    int64_t index, kind;
    struct sql_value body;
    int64_t checksum;
};

bool take_leaf_row(struct sql *sql, struct sql_values *row, struct leaf_row *leaf);

/* The same without the check, for upkeep and repair. */
struct leaf_row row_leaf(struct sql_values *row);
bool leaf_row_holds(const struct leaf_row *leaf);

/* Appends the leaf as it is hashed. */
bool leaf_row_text(const struct leaf_row *leaf, struct buffer *text, struct error *error);

#define FACTS_COLUMNS "findings, facts, verdicts.checksum"

struct facts_row {
    int64_t finding_count;
    struct sql_value facts;
    int64_t checksum;
};

/* Each is for the verdict at `leaf`. */
bool take_facts_row(struct sql *sql, struct sql_values *row, int64_t leaf, struct facts_row *verdict);
bool facts_row_holds(const struct facts_row *verdict, int64_t leaf);
struct facts_row row_facts(struct sql_values *row);

/* A record of schema version 1 has no checksum, and is held against its digest and its signatures instead. */
#define RECORD_COLUMNS "packed, records.checksum"
bool take_record(struct sql *sql, struct sql_values *row, const struct game_row *game, struct sql_value *packed);
bool record_holds(const struct game_row *game, struct sql_value packed, int64_t checksum);

/*
 * An event's checksum is that of its name plus its four numbers. Its `game_sum` and `result_sum` add up its games and
 * its results, each as its leaf plus 1, so that a table misses none.
 */
#define RESULTS_ADD_UP "result_sum = (SELECT coalesce(sum(leaf + 1), 0) FROM results WHERE event = name)"
#define EVENT_COLUMNS "name, games, flagged, earliest, latest, CASE WHEN " RESULTS_ADD_UP " THEN checksum ELSE -1 END"

struct event_row {
    const char *name;
    int64_t games, flagged, earliest, latest;
};

bool take_event_row(struct sql *sql, struct sql_values *row, struct event_row *event);

/* Or checkpoints would be signed under a name that nobody knows. Schema version 1 has no such checksum. */
void require_sound_name(struct sql *sql, const char *ledger_name);

/* Requires that the rows which lead to an event's evidence are all there, and lead to the right leaves. */
void require_whole_event(struct sql *sql, const char *event);

/* A key is in `conflicts` only if several games share it, so this requires another under each of the game's. */
void require_rivals(struct sql *sql, int64_t game);

#endif
