#include "store/search/search.h"

#include "base/memory.h"
#include "store/handle.h"
#include "store/lookup.h"
#include "store/search/postings.h"

/* After any `started`, which ends with the year 9999. */
static const struct instant end_of_time = {.seconds = INT64_C(1) << 38};

struct page {
    struct lookup lookup;
    const struct game_search *search;
    void (*visit)(void *context, const struct found_game *game);
    void *context;
    size_t unanswered; /* candidates that were asked for, and have not come */
    size_t matches;    /* one more than the limit shows that there is a next page */
    int64_t next;
};

/* Adds the list for a key that has a twin. */
static void add_twinned(struct intersection *intersection, const struct game_search *search, int64_t key)
{
    bool is_flagged = search->status && *search->status == STATUS_FLAGGED;
    intersection_add_key(intersection, is_flagged ? flagged_twin(key) : key);
}

static void add_filters(struct intersection *intersection, const struct game_search *search)
{
    if (search->id)
        intersection_add_key(intersection, index_key_of_text(INDEX_ID, search->id));
    if (search->event && search->account)
        add_twinned(intersection, search, index_key_of_pair(INDEX_EVENT_ACCOUNT, search->event, search->account));
    else if (search->account)
        add_twinned(intersection, search, index_key_of_text(INDEX_ACCOUNT, search->account));
    else if (search->event)
        add_twinned(intersection, search, index_key_of_text(INDEX_EVENT, search->event));
    if (search->name)
        add_twinned(intersection, search, index_key_of_text(INDEX_NAME, search->name));
    if (search->status)
        intersection_add_key(intersection, index_key_of_status(*search->status));
    if (search->host)
        intersection_add_key(intersection, index_key_of_host(search->host));
    /* With no filter at all, the whole of time is a few lists that hold every game. */
    if (search->from || search->to || !intersection->count)
        intersection_add_periods(intersection, search->from ? period_of(*search->from) : 0,
                                 period_of(search->to ? *search->to : end_of_time));
}

static bool is_wanted(const char *wanted, const char *text, const char *other_text)
{
    return !wanted || strcmp(wanted, text) == 0 || (other_text && strcmp(wanted, other_text) == 0);
}

/* The lists only offer candidates: keys are short hashes, and a period may reach past either end of the range. */
static bool matches(const struct game_search *search, const struct summary *game)
{
    return is_wanted(search->id, game->label.id, NULL) && is_wanted(search->event, game->label.event, NULL) &&
           is_wanted(search->account, game->players[0].account, game->players[1].account) &&
           is_wanted(search->name, game->players[0].name, game->players[1].name) &&
           (!search->host || memcmp(search->host, game->host, KEY_SIZE) == 0) &&
           (!search->status || *search->status == game->status) &&
           (!search->from || instant_compare(*search->from, game->label.started_at) <= 0) &&
           (!search->to || instant_compare(game->label.started_at, *search->to) < 0);
}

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
        .points = {summary->points[0], summary->points[1]},
    };
}

static void take_candidate(void *context, struct sql_values row)
{
    struct page *page = context;
    page->unanswered--;
    struct game_row stored;
    struct summary summary;
    if (!take_game_row(page->lookup.sql, &row, &stored) || !lookup_take_summary(&page->lookup, &row, &summary))
        return;
    if (!matches(page->search, &summary))
        return;
    page->matches++;
    if (page->matches > page->search->limit) {
        page->next = stored.game + 1;
        return;
    }
    struct found_game game = describe(&summary);
    game.received = instant_from_milliseconds(stored.received);
    game.in_conflict = stored.is_in_conflict;
    game.is_ruled = stored.is_ruled;
    if (take_finding_count(page->lookup.sql, &row, stored.verdict, &game.finding_count))
        page->visit(page->context, &game);
}

static void ask_for_candidate(struct page *page, int64_t game)
{
    page->unanswered++;
    sql_send(page->lookup.sql,
             "SELECT " GAME_COLUMNS ", " LEAF_COLUMNS ", " FINDING_COUNT_COLUMNS " FROM games_now"
             " LEFT JOIN leaves ON leaf = verdict LEFT JOIN verdicts USING (leaf) WHERE game = ?1",
             SQL_VALUES(sql_integer(game)), take_candidate, page);
}

enum store_status store_search(struct store_reader *reader, const struct game_search *search,
                               void (*visit)(void *context, const struct found_game *game), void *context,
                               int64_t *next, struct error *error)
{
    struct page page = {.lookup = lookup_begin(reader->sql), .search = search, .visit = visit, .context = context};
    struct intersection intersection = {.sql = reader->sql};
    add_filters(&intersection, search);
    int64_t game = search->cursor > 0 ? search->cursor : INT64_MAX;
    /* Nearly every candidate matches, so as many as are missing are asked for in one round trip. */
    while (game > NO_GAME && page.matches <= search->limit) {
        for (size_t missing = search->limit + 1 - page.matches; missing && game > NO_GAME; missing--) {
            game = intersection_seek(&intersection, game - 1);
            if (game > NO_GAME)
                ask_for_candidate(&page, game);
        }
        if (!sql_wait(reader->sql))
            break;
    }
    if (page.unanswered)
        damage_found(reader->sql, "the search index names a game that is missing");
    enum store_status status = sql_commit(reader->sql, error);
    intersection_free(&intersection);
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
    struct found_event event = {.name = stored.name,
                                .games = stored.games,
                                .flagged = stored.flagged,
                                .results = row_integer(&row),
                                .first.seconds = stored.earliest,
                                .last.seconds = stored.latest};
    listing->visit(listing->context, &event);
}

enum store_status store_events(struct store_reader *reader,
                               void (*visit)(void *context, const struct found_event *event), void *context,
                               struct error *error)
{
    struct event_listing listing = {.sql = reader->sql, .visit = visit, .context = context};
    sql_begin(reader->sql, SQL_READ);
    sql_send(reader->sql,
             "SELECT " EVENT_COLUMNS ", (SELECT count(DISTINCT id) FROM results WHERE event = name)"
             " FROM events WHERE name <> '' ORDER BY name",
             SQL_NO_VALUES, take_event, &listing);
    return sql_commit(reader->sql, error);
}
