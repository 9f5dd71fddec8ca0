#include "store/search/search.h"

#include "base/memory.h"
#include "store/handle.h"
#include "store/lookup.h"
#include "store/removal/marker.h"
#include "store/search/timeline.h"
#include "store/stored_verdict.h"

struct page {
    struct lookup lookup;
    struct criteria criteria;
    void (*visit)(void *context, const struct found_game *game);
    void *context;

    /* Candidates come from the first in the order of receipt, and from the second in that of starts. */
    struct intersection intersection;
    struct timeline timeline;
    int64_t candidate; /* the last one */

    size_t unanswered; /* candidates that were asked for, and have not come */
    size_t matches;    /* one more than the limit shows that there is a next page */
    int64_t next;
    struct stored_verdict verdict; /* of the game in hand */
};

static struct found_game describe(const struct summary *summary)
{
    return (struct found_game){
        .digest = summary->digest,
        .host = summary->host,
        .id = summary->label.id,
        .event = summary->label.event,
        .started = summary->label.started,
        .accounts = {summary->players[0].account, summary->players[1].account},
        .names = {summary->players[0].name, summary->players[1].name},
        .status = summary->status,
        .signed_by = summary->signed_by,
        .due = summary->points,
        .findings = summary->findings,
    };
}

/* Takes FACTS_COLUMNS. `paid` is room for what the game then points to. */
static bool take_paid(struct page *page, struct sql_values *row, int64_t leaf, int64_t paid[SEAT_COUNT],
                      struct found_game *game)
{
    struct facts_row stored;
    if (!take_facts_row(page->lookup.sql, row, leaf, &stored))
        return false;
    game->finding_count = stored.finding_count;
    struct sql_value facts = stored.facts;
    if (removal_of(facts) == STORE_ERASED)
        return true;
    if (!lookup_took(&page->lookup,
                     stored_verdict_read(&page->verdict, facts.bytes, facts.length, &page->lookup.error)))
        return false;
    game->paid = stored_verdict_paid(&page->verdict, paid) ? paid : NULL;
    return true;
}

/* Takes the LEAF_COLUMNS of the game's latest ruling. `leaf` is room for what the game then points to. */
static bool take_ruling(struct lookup *lookup, struct sql_values *row, struct leaf *leaf, struct found_game *game)
{
    struct leaf_row stored;
    if (!take_leaf_row(lookup->sql, row, &stored))
        return false;
    if (!lookup_took(lookup, leaf_parse(stored.body.bytes, stored.body.length, leaf, &lookup->error)))
        return false;
    game->ruling = &leaf->ruling;
    return true;
}

static void take_candidate(void *context, struct sql_values row)
{
    struct page *page = context;
    page->unanswered--;
    struct game_row stored;
    struct summary summary;
    if (!take_game_row(page->lookup.sql, &row, &stored) || !lookup_take_summary(&page->lookup, &row, &summary))
        return;
    if (!criteria_match(&page->criteria, &summary, stored.is_ruled))
        return;
    page->matches++;
    if (page->matches > page->criteria.search->limit) {
        page->next = stored.game + 1;
        return;
    }
    struct found_game game = describe(&summary);
    game.received = instant_from_milliseconds(stored.received);
    game.in_conflict = stored.is_in_conflict;
    int64_t paid[SEAT_COUNT];
    struct leaf ruling;
    if (!take_paid(page, &row, stored.verdict, paid, &game))
        return;
    if (!stored.is_ruled || take_ruling(&page->lookup, &row, &ruling, &game))
        page->visit(page->context, &game);
}

static void ask_for_candidate(struct page *page, int64_t game)
{
    page->unanswered++;
    sql_send(page->lookup.sql,
             "SELECT " GAME_COLUMNS ", " LEAF_COLUMNS ", " FACTS_COLUMNS ","
             " ruling.leaf, ruling.ruling_kind, ruling.ruling_body, ruling.checksum FROM games_now"
             " LEFT JOIN leaves ON leaves.leaf = verdict LEFT JOIN verdicts ON verdicts.leaf = verdict"
             " LEFT JOIN (SELECT leaf, kind AS ruling_kind, body AS ruling_body, checksum FROM leaves) AS ruling"
             " ON ruling.leaf = (SELECT max(leaf) FROM rulings WHERE rulings.game = ?1) WHERE game = ?1",
             SQL_VALUES(sql_integer(game)), take_candidate, page);
}

/* A cursor is one more than the first game of its page, so that it is never 0. */
static bool open_candidates(struct page *page)
{
    const struct criteria *criteria = &page->criteria;
    const struct game_search *search = criteria->search;
    page->candidate = search->cursor > 0 ? search->cursor : INT64_MAX;
    if (search->order == ORDER_STARTED)
        return timeline_open(&page->timeline, &page->lookup, criteria, search->cursor ? search->cursor - 1 : NO_GAME);
    criteria_add_lists(criteria, &page->intersection);
    /* With no filter at all, the whole of time is a few lists that hold every game. */
    if (search->from || search->to || !page->intersection.count)
        intersection_add_periods(&page->intersection, criteria->first_period, criteria->last_period);
    return true;
}

/* Nearly every candidate matches, so as many as are missing are asked for in one round trip. */
static void fill_page(struct page *page)
{
    const struct game_search *search = page->criteria.search;
    while (page->candidate > NO_GAME && page->matches <= search->limit) {
        for (size_t missing = search->limit + 1 - page->matches; missing && page->candidate > NO_GAME; missing--) {
            page->candidate = search->order == ORDER_STARTED
                                  ? timeline_next(&page->timeline)
                                  : intersection_seek(&page->intersection, page->candidate - 1);
            if (page->candidate > NO_GAME)
                ask_for_candidate(page, page->candidate);
        }
        if (!sql_wait(page->lookup.sql))
            break;
    }
    if (page->unanswered)
        damage_found(page->lookup.sql, "the search index names a game that is missing");
}

enum store_status store_search(struct store_reader *reader, const struct game_search *search,
                               void (*visit)(void *context, const struct found_game *game), void *context,
                               int64_t *next, struct error *error)
{
    struct page page = {
        .lookup = lookup_begin(reader->sql), .visit = visit, .context = context, .intersection.sql = reader->sql};
    criteria_open(&page.criteria, reader->sql, search);
    page.lookup.is_found = open_candidates(&page);
    if (page.lookup.is_found)
        fill_page(&page);
    enum store_status status = lookup_end(&page.lookup, error);
    stored_verdict_free(&page.verdict);
    timeline_free(&page.timeline);
    intersection_free(&page.intersection);
    criteria_close(&page.criteria);
    *next = page.next;
    return status;
}

struct event_listing {
    struct sql *sql;
    void (*visit)(void *context, const struct found_event *event);
    void *context;
};

static void take_event(void *context, struct sql_values row)
{
    const struct event_listing *listing = context;
    struct event_row stored;
    if (!take_event_row(listing->sql, &row, &stored))
        return;
    /* An event that has only directives has no times, and is left out. In SQL, that test would hide a damaged row. */
    if (stored.earliest > stored.latest)
        return;
    struct found_event event = {.name = stored.name,
                                .games = stored.games,
                                .flagged = stored.flagged,
                                .results = row_integer(&row),
                                .first.seconds = stored.earliest,
                                .last.seconds = stored.latest};
    listing->visit(listing->context, &event);
}

/* Directives are no results (ID_SEPARATOR in store/writing/item.h). */
enum store_status store_events(struct store_reader *reader,
                               void (*visit)(void *context, const struct found_event *event), void *context,
                               struct error *error)
{
    struct event_listing listing = {.sql = reader->sql, .visit = visit, .context = context};
    sql_begin(reader->sql, SQL_READ);
    sql_send(reader->sql,
             "SELECT " EVENT_COLUMNS ", (SELECT count(DISTINCT id) FROM results WHERE event = name AND id >= ' ')"
             " FROM events WHERE name <> '' ORDER BY name",
             SQL_NO_VALUES, take_event, &listing);
    return sql_commit(reader->sql, error);
}
