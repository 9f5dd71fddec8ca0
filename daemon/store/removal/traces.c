#include "store/removal/traces.h"

#include <stdlib.h>

#include "base/memory.h"
#include "certificate/certified.h"
#include "json/writer.h"
#include "store/damage.h"
#include "store/removal/rosters.h"
#include "store/search/index_keys.h"
#include "store/upkeep/raw_table.h"

struct tracing {
    struct traces *traces;
    struct sql *sql;
    struct stored_rosters rosters;
    struct leaf_set rulings; /* on the person's games */
    struct leaf_set found;   /* the index of each traced leaf */
};

static struct span span_of(const char *text)
{
    return (struct span){.text = text, .length = strlen(text)};
}

static uint64_t key_of_event(const char *event)
{
    return (uint64_t)index_key_of_text(INDEX_EVENT, event);
}

bool is_others_event(struct traces *traces, const char *event)
{
    uint64_t key = key_of_event(event);
    return leaf_set_has(&traces->other_events, key) && !leaf_set_has(&traces->own_events, key);
}

static struct traced_leaf *add_leaf(struct tracing *tracing, const struct leaf_row *row)
{
    struct traces *traces = tracing->traces;
    traces->leaves = grow(traces->leaves, &traces->leaf_capacity, traces->leaf_count + 1, sizeof *traces->leaves);
    struct traced_leaf *leaf = &traces->leaves[traces->leaf_count++];
    *leaf = (struct traced_leaf){.index = row->index, .kind = row->kind};
    buffer_add(&leaf->before, row->body.bytes, row->body.length);
    leaf_set_add(&tracing->found, (uint64_t)row->index);
    return leaf;
}

/* The index only offers candidates, since its keys are short hashes. */
static bool is_own_game(struct traces *traces, const struct summary *summary)
{
    const char *account = traces->person.account;
    if (strcmp(summary->players[0].account, account) != 0 && strcmp(summary->players[1].account, account) != 0)
        return false;
    trust_add(&traces->hosts, summary->host);
    bool is_own = !traces->chosen_hosts->count || trust_has(traces->chosen_hosts, summary->host);
    leaf_set_add(is_own ? &traces->own_events : &traces->other_events, key_of_event(summary->label.event));
    return is_own;
}

static void meet_in_summary(struct person *person, const struct summary *summary)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        if (strcmp(summary->players[seat].account, person->account) == 0)
            person_add_name(person, span_of(summary->players[seat].name));
}

static void note_game(struct traces *traces, int64_t game, const struct summary *summary)
{
    struct person *person = &traces->person;
    struct buffer unused = {0};
    leaf_set_add(&traces->games, (uint64_t)game);
    meet_in_summary(person, summary);
    traces->labels_naming += redact_mentions(&unused, person, span_of(summary->label.id), false) ||
                             redact_mentions(&unused, person, span_of(summary->label.event), false);
    buffer_free(&unused);
}

/* No roster can tell once the account and its key are gone, and a game that was held must not come to count. */
static void note_refusal(const struct tracing *tracing, struct summary *summary)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        if (strcmp(summary->players[seat].account, tracing->traces->person.account) == 0)
            summary->was_off_roster |= !stored_rosters_admit(&tracing->rosters, summary, seat);
}

static void take_verdict(void *context, struct sql_values row)
{
    struct tracing *tracing = context;
    struct traces *traces = tracing->traces;
    struct game_row game;
    struct leaf_row stored;
    struct summary summary;
    struct error error = {0};
    if (!take_game_row(tracing->sql, &row, &game) || !take_leaf_row(tracing->sql, &row, &stored))
        return;
    if (!summary_unpack(stored.body.bytes, stored.body.length, &summary, &error)) {
        damage_found(tracing->sql, "%s", error.text);
        return;
    }
    if (!is_own_game(traces, &summary))
        return;
    struct traced_leaf *leaf = add_leaf(tracing, &stored);
    leaf->game = game.game;
    leaf->is_latest = stored.index == game.verdict;
    note_refusal(tracing, &summary);
    summary_erase(&leaf->after, &summary, traces->person.account, traces->person.alias);
    if (leaf->is_latest)
        note_game(traces, game.game, &summary);
}

static void take_ruling(void *context, struct sql_values row)
{
    struct tracing *tracing = context;
    if (leaf_set_has(&tracing->traces->games, (uint64_t)row_integer(&row)))
        leaf_set_take(&tracing->rulings, row);
}

static void find_games(struct tracing *tracing)
{
    struct sql_values key = SQL_VALUES(sql_integer(index_key_of_text(INDEX_ACCOUNT, tracing->traces->person.account)));
    sql_send(tracing->sql,
             "SELECT " GAME_COLUMNS ", " LEAF_COLUMNS " FROM (SELECT game, game AS leaf FROM index_keys WHERE key = ?1"
             " UNION ALL SELECT game, leaf FROM index_keys JOIN corrections USING (game) WHERE key = ?1) AS own"
             " LEFT JOIN games_now ON games_now.game = own.game LEFT JOIN leaves ON leaves.leaf = own.leaf"
             " ORDER BY own.leaf",
             key, take_verdict, tracing);
    sql_send(tracing->sql, "SELECT game, leaf FROM index_keys JOIN rulings USING (game) WHERE key = ?1", key,
             take_ruling, tracing);
}

/* Gives the leaf's text, less the opening of a stand-in. False if it is damaged, or about another person. */
static bool take_entry(struct tracing *tracing, struct sql_values row, struct leaf_row *stored, struct span *text)
{
    if (!take_leaf_row(tracing->sql, &row, stored))
        return false;
    size_t offset = stand_in_offset(stored->body.bytes, stored->body.length);
    *text = (struct span){.text = (const char *)stored->body.bytes + offset, .length = stored->body.length - offset};
    bool is_others = false;
    for (struct span rest = *text, line; take_line(&rest, &line);) {
        if (!take_prefix(&line, "event "))
            continue;
        char *event = copy_bytes(line.text, line.length);
        is_others = is_others_event(tracing->traces, event);
        free(event);
    }
    return !is_others;
}

static void learn_names(void *context, struct sql_values row)
{
    struct tracing *tracing = context;
    struct leaf_row stored;
    struct span text;
    if (take_entry(tracing, row, &stored, &text))
        person_meet_in_leaf(&tracing->traces->person, text);
}

/* After an earlier erasure, only the tables that were kept still know the person's names. */
static void learn_kept_names(void *person, struct sql_values row)
{
    struct sql_value body = row_value(&row);
    struct summary summary;
    if (summary_unpack(body.bytes, body.length, &summary, &(struct error){0}))
        meet_in_summary(person, &summary);
    else
        person_meet_in_leaf(person, (struct span){.text = body.bytes, .length = body.length});
}

static void redact_entry(void *context, struct sql_values row)
{
    struct tracing *tracing = context;
    struct person *person = &tracing->traces->person;
    struct leaf_row stored;
    struct span text;
    if (!take_entry(tracing, row, &stored, &text))
        return;
    struct buffer redacted = {0};
    bool is_about = person_meet_in_leaf(person, text) || leaf_set_has(&tracing->rulings, (uint64_t)stored.index);
    if (redact_leaf(&redacted, person, text, is_about)) {
        struct span whole = {.text = stored.body.bytes, .length = stored.body.length};
        stand_in_write(&add_leaf(tracing, &stored)->after, whole, &redacted);
        tracing->traces->entry_count++;
    }
    buffer_free(&redacted);
}

/*
 * No index knows whom a reason mentions. A name may be met after a reason that has it, so all are read twice. An
 * erasure's own leaf has no free text.
 */
static void find_entries(struct tracing *tracing)
{
    static const char entries[] = "SELECT " LEAF_COLUMNS " FROM leaves WHERE kind NOT IN (?1, ?2) ORDER BY leaf";
    struct sql_values skipped = SQL_VALUES(sql_integer(LEAF_VERDICT), sql_integer(LEAF_ERASURE));
    sql_send(tracing->sql, entries, skipped, learn_names, tracing);
    sql_send(tracing->sql, entries, skipped, redact_entry, tracing);
    sql_wait(tracing->sql);
}

/* Looks for the member that names the account, in JSON that comes piece by piece. */
struct member_search {
    struct buffer member, window;
    bool is_found;
};

static bool search_piece(void *context, const void *bytes, size_t length)
{
    struct member_search *search = context;
    struct buffer *window = &search->window;
    buffer_add(window, bytes, length);
    search->is_found = memmem(buffer_text(window), window->length, search->member.data, search->member.length) != NULL;
    if (window->length > search->member.length) {
        memmove(window->data, window->data + window->length - search->member.length, search->member.length);
        buffer_resize(window, search->member.length);
    }
    return !search->is_found;
}

static bool part_names(const struct certified *certified, enum table_part part, const char *account)
{
    struct member_search search = {0};
    buffer_add_text(&search.member, "\"account\":");
    struct json_writer json = json_begin(&search.member);
    json_put_text(&json, NULL, account);
    json_finish(&json);
    part_unpack(&certified->parts[part], search_piece, &search, &(struct error){0});
    buffer_free(&search.member);
    buffer_free(&search.window);
    return search.is_found;
}

static bool rests_on_traces(struct tracing *tracing, int64_t table)
{
    struct leaf_set contents = {0};
    leaf_set_add_table(&contents, tracing->sql, table);
    bool rests = false;
    for (size_t i = 0; i < contents.count && !rests; i++)
        rests = leaf_set_has(&tracing->found, contents.items[i]);
    leaf_set_free(&contents);
    return rests;
}

static void take_event(void *event, struct sql_values row)
{
    row_copy_text(&row, event, TEXT_MAX + 1);
}

/* A table that was kept at an earlier erasure rests on nothing that is traced now, and its files still name people. */
static void look_at_table(struct tracing *tracing, int64_t leaf)
{
    struct traces *traces = tracing->traces;
    struct traced_table table = {.leaf = leaf};
    struct raw_table raw = {0};
    sql_send(tracing->sql, "SELECT event FROM certified WHERE leaf = ?1", SQL_VALUES(sql_integer(leaf)), take_event,
             table.event);
    raw_table_read(tracing->sql, leaf, &raw);
    memcpy(table.id, raw.id, HASH_SIZE);
    bool may_name = !is_others_event(traces, table.event);
    table.certificate_names_person = may_name && part_names(&raw.certified, PART_CERTIFICATE, traces->person.account);
    if (table.certificate_names_person || rests_on_traces(tracing, leaf) ||
        (may_name && part_names(&raw.certified, PART_FILES + TABLE_JSON, traces->person.account))) {
        traces->tables = grow(traces->tables, &traces->table_capacity, traces->table_count + 1, sizeof table);
        traces->tables[traces->table_count++] = table;
    }
    certified_free(&raw.certified);
}

void traces_find(struct traces *traces, struct sql *sql)
{
    struct tracing tracing = {.traces = traces, .sql = sql};
    stored_rosters_read(&tracing.rosters, sql);
    find_games(&tracing);
    sql_send(sql, "SELECT body FROM kept_leaves", SQL_NO_VALUES, learn_kept_names, &traces->person);
    find_entries(&tracing);
    for (int64_t leaf = raw_table_after(sql, -1); leaf >= 0; leaf = raw_table_after(sql, leaf))
        look_at_table(&tracing, leaf);
    stored_rosters_free(&tracing.rosters);
    leaf_set_free(&tracing.rulings);
    leaf_set_free(&tracing.found);
}

void traces_free(struct traces *traces)
{
    for (size_t i = 0; i < traces->leaf_count; i++) {
        buffer_free(&traces->leaves[i].before);
        buffer_free(&traces->leaves[i].after);
    }
    free(traces->leaves);
    free(traces->tables);
    leaf_set_free(&traces->games);
    leaf_set_free(&traces->own_events);
    leaf_set_free(&traces->other_events);
    trust_free(&traces->hosts);
    person_free(&traces->person);
}
