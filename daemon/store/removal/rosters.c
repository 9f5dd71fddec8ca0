#include "store/removal/rosters.h"

#include <stdlib.h>

#include "base/memory.h"
#include "store/annex.h"

/* Those that may hold a roster, settings first. */
static void read_rows(struct sql *sql, struct annex_rows *rows)
{
    annex_read(sql, ANNEX_SETTING, rows);
    annex_read(sql, ANNEX_LINK, rows);
}

/* NULL if the row has none. */
static const struct json_value *roster_in(const struct annex_row *row)
{
    if (row->key.kind == ANNEX_LINK)
        return json_member(json_member(row->body, "standings"), "roster");
    const char *name = json_member_text(row->body, "name");
    return name && strcmp(name, "roster") == 0 ? json_member(row->body, "value") : NULL;
}

/* NULL for a certified table's link. */
static const char *event_of_link(const struct annex_row *row)
{
    return json_member_text(json_member(row->body, "standings"), "event");
}

static void add_roster(struct stored_rosters *rosters, const struct annex_row *row)
{
    const struct json_value *value = roster_in(row);
    struct stored_roster stored = {0};
    if (!value || !roster_from_json(value, &stored.roster, &(struct error){0})) {
        roster_free(&stored.roster);
        return;
    }
    const char *event = event_of_link(row);
    if (event)
        sha256(event, strlen(event), stored.event);
    else
        memcpy(stored.event, row->key.subject, HASH_SIZE);
    rosters->items = grow(rosters->items, &rosters->capacity, rosters->count + 1, sizeof stored);
    rosters->items[rosters->count++] = stored;
}

void stored_rosters_read(struct stored_rosters *rosters, struct sql *sql)
{
    struct annex_rows rows = {0};
    read_rows(sql, &rows);
    for (size_t i = 0; i < rows.count; i++)
        add_roster(rosters, &rows.items[i]);
    annex_rows_free(&rows);
}

void stored_rosters_free(struct stored_rosters *rosters)
{
    for (size_t i = 0; i < rosters->count; i++)
        roster_free(&rosters->items[i].roster);
    free(rosters->items);
}

bool stored_rosters_admit(const struct stored_rosters *rosters, const struct summary *game, int seat)
{
    uint8_t event[HASH_SIZE];
    sha256(game->label.event, strlen(game->label.event), event);
    for (size_t i = 0; i < rosters->count; i++)
        if (memcmp(rosters->items[i].event, event, HASH_SIZE) == 0)
            return roster_admits(&rosters->items[i].roster, game->players[seat].account, game->keys[seat]);
    return true;
}

static bool rename_entrant(const struct person *person, struct roster *roster)
{
    bool is_entered = false;
    for (struct entrant *entrant = roster->entrants; entrant < roster->entrants + roster->count; entrant++) {
        if (strcmp(entrant->account, person->account) != 0)
            continue;
        free(entrant->account);
        *entrant = (struct entrant){.account = copy_text(person->alias)};
        is_entered = true;
    }
    roster_finish(roster);
    return is_entered;
}

/* Gives the value a roster's content, and keeps its name. */
static void replace_roster(struct json_value *value, const struct roster *roster)
{
    struct buffer text = {0};
    struct json_writer json = json_begin(&text);
    json_put_roster(&json, NULL, roster);
    json_finish(&json);
    struct json_value *fresh = must_exist(json_parse(text.data, text.length, &(struct error){0}));
    struct json_value old = *value;
    *value = *fresh;
    value->name = old.name;
    *fresh = old;
    fresh->name = NULL;
    json_free(fresh);
    buffer_free(&text);
}

static bool redact_roster(const struct person *person, const struct json_value *value)
{
    struct roster roster = {0};
    bool differs = value && roster_from_json(value, &roster, &(struct error){0}) && rename_entrant(person, &roster);
    if (differs)
        replace_roster((struct json_value *)value, &roster);
    roster_free(&roster);
    return differs;
}

/* A setting's row has only the hash of its event, so the events with games of other hosts are asked for theirs. */
struct event_search {
    struct traces *traces;
    const uint8_t *hash;
    bool is_others;
};

static void take_event(void *context, struct sql_values row)
{
    struct event_search *search = context;
    const char *event = row_text(&row);
    uint8_t hash[HASH_SIZE];
    sha256(event, strlen(event), hash);
    if (memcmp(hash, search->hash, HASH_SIZE) == 0)
        search->is_others = is_others_event(search->traces, event);
}

static bool redact_setting(struct sql *sql, struct traces *traces, const struct annex_row *row)
{
    if (!redact_roster(&traces->person, roster_in(row)))
        return false;
    struct event_search search = {.traces = traces, .hash = row->key.subject};
    sql_send(sql, "SELECT name FROM events", SQL_NO_VALUES, take_event, &search);
    sql_wait(sql);
    return !search.is_others;
}

static bool redact_link(struct traces *traces, const struct annex_row *row)
{
    const char *event = event_of_link(row);
    return event && !is_others_event(traces, event) && redact_roster(&traces->person, roster_in(row));
}

uint64_t erase_from_rosters(struct sql *sql, struct traces *traces, bool acts)
{
    uint64_t count = 0;
    struct annex_rows rows = {0};
    read_rows(sql, &rows);
    for (struct annex_row *row = rows.items; row < rows.items + rows.count; row++) {
        bool differs = row->key.kind == ANNEX_LINK ? redact_link(traces, row) : redact_setting(sql, traces, row);
        count += differs;
        if (differs && acts)
            annex_put(sql, &row->key, row->body);
    }
    annex_rows_free(&rows);
    return count;
}
