#include "store/removal/sparing.h"

#include <stddef.h>

#include "store/damage.h"
#include "store/removal/event_table.h"
#include "store/search/index_keys.h"
#include "store/upkeep/raw_table.h"

/* An event's table is made in memory. A name with more games than this is a lobby, which nobody referees. */
enum { EVENT_GAMES_MAX = 200000 };

struct corrected {
    struct leaf_set *contents, *games;
};

static void take_correction(void *context, struct sql_values row)
{
    const struct corrected *corrected = context;
    if (leaf_set_has(corrected->contents, (uint64_t)row_integer(&row)))
        leaf_set_take(corrected->games, row);
}

bool sparing_learn_tables(struct sparing *sparing, struct sql *sql, struct error *error)
{
    struct leaf_set contents = {0};
    struct corrected corrected = {.contents = &contents, .games = &sparing->certified};
    sql_begin(sql, SQL_READ);
    for (int64_t table; (table = raw_table_after(sql, sparing->next_table - 1)) >= 0; sparing->next_table = table + 1)
        leaf_set_add_table(&contents, sql, table);
    for (size_t i = 0; i < contents.count; i++)
        leaf_set_add(&sparing->certified, contents.items[i]);
    if (contents.count)
        sql_send(sql, "SELECT leaf, game FROM corrections", SQL_NO_VALUES, take_correction, &corrected);
    bool is_read = sql_commit(sql, error) == STORE_OK;
    leaf_set_free(&contents);
    return is_read;
}

/* A table's summaries lie within its evidence. */
static uint64_t verdict_index_of(const struct summary *summary)
{
    const void *game = (const char *)summary - offsetof(struct game_evidence, summary);
    return ((const struct game_evidence *)game)->index;
}

static void add_held(struct sparing *sparing, const struct table *table)
{
    for (const struct table_game *game = table->games; game < table->games + table->game_count; game++)
        if (game->summary && game->treatment == TREATMENT_HELD)
            leaf_set_add(&sparing->held, verdict_index_of(game->summary));
}

static bool find_held(struct sparing *sparing, struct sql *sql, const char *event, struct error *error)
{
    struct event_table made = {0};
    bool is_read = event_table_read(&made, sql, event, error) == STORE_OK;
    add_held(sparing, &made.table);
    event_table_free(&made);
    return is_read;
}

bool sparing_learn_event(struct sparing *sparing, struct sql *sql, const char *event, struct error *error)
{
    bool is_new = leaf_set_add_new(&sparing->events, (uint64_t)index_key_of_text(INDEX_EVENT, event));
    if (!is_new || !*event)
        return true;
    sql_begin(sql, SQL_READ);
    int64_t games = sql_ask_integer(sql, "SELECT games FROM events WHERE name = ?1", SQL_VALUES(sql_text(event)), 0);
    if (sql_commit(sql, error) != STORE_OK)
        return false;
    return games > EVENT_GAMES_MAX || find_held(sparing, sql, event, error);
}

bool is_held_by_itself(const struct game_row *game, const struct summary *summary)
{
    bool is_faulty = summary->findings & ~(uint32_t)FINDINGS_RECOMPUTED;
    return !game->is_ruled && (game->is_in_conflict || is_faulty || !accepts_ending(0, summary->ending));
}

void sparing_free(struct sparing *sparing)
{
    leaf_set_free(&sparing->certified);
    leaf_set_free(&sparing->held);
    leaf_set_free(&sparing->events);
}
