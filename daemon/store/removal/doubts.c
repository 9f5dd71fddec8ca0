#include "store/removal/doubts.h"

#include <stdio.h>

#include "standings/accounts.h"
#include "store/removal/event_table.h"
#include "store/removal/leaf_set.h"
#include "store/search/index_keys.h"

struct event_search {
    struct sql *sql;
    const char *account;
    struct leaf_set keys; /* of the events found */
    struct buffer events; /* their names, each with its NUL */
};

static bool has_lookalike(const struct player players[SEAT_COUNT], const char *account)
{
    return accounts_look_alike(players[0].account, account) || accounts_look_alike(players[1].account, account);
}

static void note_event(struct event_search *search, const char *event)
{
    if (leaf_set_add_new(&search->keys, (uint64_t)index_key_of_text(INDEX_EVENT, event)))
        buffer_add(&search->events, event, strlen(event) + 1);
}

static void take_result(void *context, struct sql_values row)
{
    struct event_search *search = context;
    struct leaf_row stored;
    struct leaf leaf;
    if (!take_leaf_row(search->sql, &row, &stored))
        return;
    if (!leaf_parse(stored.body.bytes, stored.body.length, &leaf, &(struct error){0}))
        damage_found(search->sql, "leaf %lld is in the ledger but cannot be read", (long long)stored.index);
    else if (has_lookalike(leaf.result.players, search->account))
        note_event(search, leaf.result.label.event);
}

static void look_in_table(struct doubt *doubt, const struct table *table, const char *account)
{
    for (const struct table_game *game = table->games; game < table->games + table->game_count; game++) {
        if (game->bars >> BAR_DOUBTFUL_ACCOUNT & 1 && has_lookalike(game->players, account)) {
            snprintf(doubt->event, sizeof doubt->event, "%s", game->label->event);
            snprintf(doubt->id, sizeof doubt->id, "%s", game->label->id);
            return;
        }
    }
}

enum store_status doubt_find(struct doubt *doubt, struct sql *sql, const char *account, struct error *error)
{
    struct event_search search = {.sql = sql, .account = account};
    sql_begin(sql, SQL_READ);
    sql_send(sql, "SELECT " LEAF_COLUMNS " FROM leaves WHERE kind = ?1", SQL_VALUES(sql_integer(LEAF_RESULT)),
             take_result, &search);
    enum store_status status = sql_commit(sql, error);
    for (size_t at = 0; status == STORE_OK && !*doubt->id && at < search.events.length;) {
        const char *event = search.events.data + at;
        struct event_table made = {0};
        status = event_table_read(&made, sql, event, error);
        if (status == STORE_OK)
            look_in_table(doubt, &made.table, account);
        event_table_free(&made);
        at += strlen(event) + 1;
    }
    leaf_set_free(&search.keys);
    buffer_free(&search.events);
    return status;
}
