#include "store/removal/outside.h"

#include <stdlib.h>

#include "base/hex.h"
#include "base/memory.h"
#include "standings/roster.h"
#include "store/annex.h"

static void replace_text(char **text, const char *other)
{
    free(*text);
    *text = copy_text(other);
}

/* A NULL body removes the row. */
static void put_row(struct sql *sql, const struct annex_key *key, const struct json_value *body)
{
    struct annex_change change = {.key = *key};
    if (body) {
        struct json_writer json = json_begin(&change.body);
        json_put_value(&json, NULL, body);
        json_finish(&json);
    }
    annex_apply(sql, &change);
    buffer_free(&change.body);
}

static bool redact_member(const struct person *person, struct json_value *body, const char *name)
{
    struct json_value *note = (struct json_value *)json_member(body, name);
    if (!note || note->type != JSON_TEXT)
        return false;
    struct buffer text = {0};
    bool has_mention =
        redact_mentions(&text, person, (struct span){.text = note->text, .length = strlen(note->text)}, false);
    replace_text(&note->text, buffer_text(&text));
    buffer_free(&text);
    return has_mention;
}

uint64_t erase_from_notes(struct sql *sql, struct traces *traces, bool acts)
{
    uint64_t count = 0;
    struct annex_rows rows = {0};
    annex_read(sql, ANNEX_NOTE, &rows);
    annex_read(sql, ANNEX_ERASURE, &rows);
    for (struct annex_row *row = rows.items; row < rows.items + rows.count; row++) {
        int64_t game = sql_ask_integer(sql, "SELECT game FROM games WHERE digest = ?1",
                                       SQL_VALUES(sql_blob(row->key.subject, HASH_SIZE)), -1);
        bool is_own = leaf_set_has(&traces->games, (uint64_t)game);
        bool has_mention = redact_member(&traces->person, row->body, "note");
        has_mention |= redact_member(&traces->person, row->body, "reason");
        if (!is_own && !has_mention)
            continue;
        count++;
        if (acts)
            put_row(sql, &row->key, NULL);
        /* The part is a hash of the old text. */
        random_bytes(row->key.part, HASH_SIZE);
        if (acts && !is_own)
            put_row(sql, &row->key, row->body);
    }
    annex_rows_free(&rows);
    return count;
}

void keep_reason(struct sql *sql, const struct person *person, struct instant time, const char *reason)
{
    struct buffer redacted = {0};
    struct annex_change change = {.key.kind = ANNEX_ERASURE};
    redact_mentions(&redacted, person, (struct span){.text = reason, .length = strlen(reason)}, true);
    sha256(person->alias, strlen(person->alias), change.key.subject);
    struct json_writer json = json_begin(&change.body);
    json_open_object(&json, NULL);
    json_put_text(&json, "time", instant_format(time).text);
    json_put_text(&json, "alias", person->alias);
    json_put_text(&json, "reason", buffer_text(&redacted));
    json_close_object(&json);
    json_finish(&json);
    annex_apply(sql, &change);
    buffer_free(&change.body);
    buffer_free(&redacted);
}

static bool rename_entrant(const struct person *person, struct roster *roster)
{
    bool is_entered = false;
    for (struct entrant *entrant = roster->entrants; entrant < roster->entrants + roster->count; entrant++) {
        if (strcmp(entrant->account, person->account) != 0)
            continue;
        replace_text(&entrant->account, person->alias);
        *entrant = (struct entrant){.account = entrant->account};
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
    const char *name = json_member_text(row->body, "name");
    if (!name || strcmp(name, "roster") != 0 || !redact_roster(&traces->person, json_member(row->body, "value")))
        return false;
    struct event_search search = {.traces = traces, .hash = row->key.subject};
    sql_send(sql, "SELECT name FROM events", SQL_NO_VALUES, take_event, &search);
    sql_wait(sql);
    return !search.is_others;
}

static bool redact_link(struct traces *traces, const struct annex_row *row)
{
    const struct json_value *options = json_member(row->body, "standings");
    const char *event = json_member_text(options, "event");
    return event && !is_others_event(traces, event) && redact_roster(&traces->person, json_member(options, "roster"));
}

uint64_t erase_from_rosters(struct sql *sql, struct traces *traces, bool acts)
{
    uint64_t count = 0;
    struct annex_rows rows = {0};
    annex_read(sql, ANNEX_SETTING, &rows);
    annex_read(sql, ANNEX_LINK, &rows);
    for (struct annex_row *row = rows.items; row < rows.items + rows.count; row++) {
        bool differs = row->key.kind == ANNEX_LINK ? redact_link(traces, row) : redact_setting(sql, traces, row);
        count += differs;
        if (differs && acts)
            put_row(sql, &row->key, row->body);
    }
    annex_rows_free(&rows);
    return count;
}
