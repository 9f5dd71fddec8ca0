#include "store/search/timeline.h"

#include <stdlib.h>

#include "base/memory.h"

enum { SORTED_AT_ONCE = 100, TOP_LEVEL = PERIOD_LEVELS - 1, NO_KEY = -1 };

static int latest_first(const void *a, const void *b)
{
    const struct start *first = a;
    const struct start *second = b;
    int order = instant_compare(second->started, first->started);
    return order ? order : (second->game > first->game) - (second->game < first->game);
}

static void take_start(void *context, struct sql_values row)
{
    struct timeline *timeline = context;
    struct start start = {.game = row_integer(&row)};
    struct summary summary;
    if (!lookup_take_summary(timeline->lookup, &row, &summary))
        return;
    start.started = summary.label.started_at;
    if (latest_first(&timeline->latest, &start) > 0)
        return;
    timeline->starts = grow(timeline->starts, &timeline->capacity, timeline->count + 1, sizeof start);
    timeline->starts[timeline->count++] = start;
}

static void ask_for_start(struct timeline *timeline, int64_t game)
{
    sql_send(timeline->lookup->sql,
             "SELECT game, " LEAF_COLUMNS " FROM games_now LEFT JOIN leaves ON leaf = verdict WHERE game = ?1",
             SQL_VALUES(sql_integer(game)), take_start, timeline);
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Goes on with those of a level's periods from `first` to `last` that can hold a wanted game. */
static void enter_level(struct timeline *timeline, int level, int64_t first, int64_t last)
{
    int shift = level * PERIOD_STEP_BITS;
    int64_t first_wanted = timeline->criteria->first_period >> shift;
    int64_t last_wanted = least(timeline->criteria->last_period, period_of(timeline->latest.started)) >> shift;
    timeline->level = level;
    timeline->unread[level] =
        (struct key_range){.first = index_key_of_period(level, first > first_wanted ? first : first_wanted),
                           .last = index_key_of_period(level, least(last, last_wanted))};
}

bool timeline_open(struct timeline *timeline, struct lookup *lookup, const struct criteria *criteria, int64_t first)
{
    *timeline = (struct timeline){.lookup = lookup, .criteria = criteria, .latest.started.seconds = INT64_MAX / 2};
    if (first != NO_GAME) {
        ask_for_start(timeline, first);
        sql_wait(lookup->sql);
        if (!timeline->count)
            return false;
        timeline->latest = timeline->starts[0];
        timeline->count = 0;
    }
    enter_level(timeline, TOP_LEVEL, 0, INT64_MAX);
    return true;
}

/* The candidates in the period with this key. It stops at one more than `most`. */
static struct game_list candidates_in(const struct timeline *timeline, int64_t key, size_t most)
{
    struct intersection intersection = {.sql = timeline->lookup->sql};
    intersection_add_key(&intersection, key);
    criteria_add_lists(timeline->criteria, &intersection);
    struct game_list list = {0};
    for (int64_t game = INT64_MAX; game > NO_GAME && list.count <= most;) {
        game = intersection_seek(&intersection, game - 1);
        if (game > NO_GAME)
            game_list_add(&list, game);
    }
    intersection_free(&intersection);
    return list;
}

static void sort_candidates(struct timeline *timeline, const struct game_list *candidates)
{
    timeline->count = timeline->next = 0;
    for (size_t i = 0; i < candidates->count; i++)
        ask_for_start(timeline, candidates->games[i]);
    sql_wait(timeline->lookup->sql);
    if (timeline->count)
        qsort(timeline->starts, timeline->count, sizeof *timeline->starts, latest_first);
}

/* Sorts or splits the level's latest unread period. If none of them has a game, it goes back to the level above. */
static void take_period(struct timeline *timeline)
{
    int level = timeline->level;
    struct key_range *unread = &timeline->unread[level];
    int64_t key = sql_ask_integer(timeline->lookup->sql,
                                  "SELECT key FROM index_keys WHERE key BETWEEN ?1 AND ?2 ORDER BY key DESC LIMIT 1",
                                  SQL_VALUES(sql_integer(unread->first), sql_integer(unread->last)), NO_KEY);
    if (key < unread->first || key > unread->last) {
        timeline->level++;
        return;
    }
    unread->last = key - 1;
    size_t most = level > 0 ? SORTED_AT_ONCE : SIZE_MAX;
    struct game_list candidates = candidates_in(timeline, key, most);
    if (candidates.count > most) {
        int64_t period = key - index_key_of_period(level, 0);
        enter_level(timeline, level - 1, period << PERIOD_STEP_BITS, ((period + 1) << PERIOD_STEP_BITS) - 1);
    } else {
        sort_candidates(timeline, &candidates);
    }
    free(candidates.games);
}

int64_t timeline_next(struct timeline *timeline)
{
    while (timeline->next == timeline->count && timeline->level <= TOP_LEVEL)
        take_period(timeline);
    return timeline->next < timeline->count ? timeline->starts[timeline->next++].game : NO_GAME;
}

void timeline_free(struct timeline *timeline)
{
    free(timeline->starts);
}
