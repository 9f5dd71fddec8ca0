#include "store/search/postings.h"

#include <stdlib.h>

#include "base/memory.h"

enum { FETCH_LEAST = 2, FETCH_FIRST = 32, FETCH_MOST = 256 };

void game_list_add(struct game_list *list, int64_t game)
{
    list->games = grow(list->games, &list->capacity, list->count + 1, sizeof *list->games);
    list->games[list->count++] = game;
}

static void take_listed(void *list, struct sql_values row)
{
    game_list_add(list, row_integer(&row));
}

static int newest_first(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a;
    int64_t second = *(const int64_t *)b;
    return (second > first) - (second < first);
}

struct game_list games_with_keys(struct sql *sql, struct key_range keys)
{
    struct game_list list = {0};
    sql_send(sql, "SELECT game FROM index_keys WHERE key BETWEEN ?1 AND ?2",
             SQL_VALUES(sql_integer(keys.first), sql_integer(keys.last)), take_listed, &list);
    sql_wait(sql);
    if (list.count)
        qsort(list.games, list.count, sizeof *list.games, newest_first);
    return list;
}

enum list_source { FROM_KEY, FROM_RULINGS, FROM_MEMORY };

/* A window on a list of games. */
struct posting_list {
    enum list_source source;
    int64_t key;
    int64_t head;   /* no game that is still wanted is after it */
    int64_t *games; /* the last fetch, newest first */
    size_t count, next;
    size_t asked; /* how many that fetch asked for; fewer came only if the list ends there */
};

/* The games that have any of several keys. */
struct filter {
    struct posting_list *lists;
    size_t count, capacity;
};

static void add_list(struct filter *filter, struct posting_list list)
{
    filter->lists = grow(filter->lists, &filter->capacity, filter->count + 1, sizeof *filter->lists);
    filter->lists[filter->count++] = list;
}

static struct filter *add_filter(struct intersection *intersection)
{
    intersection->filters =
        grow(intersection->filters, &intersection->capacity, intersection->count + 1, sizeof *intersection->filters);
    struct filter *filter = &intersection->filters[intersection->count++];
    *filter = (struct filter){0};
    return filter;
}

void intersection_add_key(struct intersection *intersection, int64_t key)
{
    add_list(add_filter(intersection), (struct posting_list){.source = FROM_KEY, .key = key, .head = INT64_MAX});
}

void intersection_add_ruled(struct intersection *intersection)
{
    add_list(add_filter(intersection), (struct posting_list){.source = FROM_RULINGS, .head = INT64_MAX});
}

/* It stands as a fetch that gave fewer games than were asked for, so there is never another. */
void intersection_add_games(struct intersection *intersection, const struct game_list *list)
{
    struct posting_list whole = {
        .source = FROM_MEMORY, .head = INT64_MAX, .games = list->games, .count = list->count, .asked = SIZE_MAX};
    add_list(add_filter(intersection), whole);
}

static void take_period(void *filter, struct sql_values row)
{
    int64_t key = row_integer(&row);
    add_list(filter, (struct posting_list){.source = FROM_KEY, .key = key, .head = row_integer(&row)});
}

/* Hops from each period that has games to the next, and notes its newest game. */
static void add_periods(struct sql *sql, struct filter *filter, int level, int64_t first, int64_t last)
{
    if (first <= last)
        sql_send(
            sql,
            "WITH RECURSIVE used (key) AS (SELECT (SELECT min(key) FROM index_keys WHERE key >= ?1) UNION ALL"
            " SELECT (SELECT min(key) FROM index_keys WHERE key > used.key) FROM used WHERE used.key < ?2)"
            " SELECT key, (SELECT max(game) FROM index_keys WHERE index_keys.key = used.key)"
            " FROM used WHERE key <= ?2",
            SQL_VALUES(sql_integer(index_key_of_period(level, first)), sql_integer(index_key_of_period(level, last))),
            take_period, filter);
}

/*
 * Covers the range with the longest periods that fit in it: at most 30 of each level but the top one. Each period is
 * 16 of the level below, so the range from 14 to 49 is the shortest periods 14, 15, 48 and 49, and the next level's
 * periods 1 (16 to 31) and 2 (32 to 47).
 */
void intersection_add_periods(struct intersection *intersection, int64_t first, int64_t last)
{
    enum { STEP = 1 << PERIOD_STEP_BITS };
    struct filter *filter = add_filter(intersection);
    int level = 0;
    for (; level < PERIOD_LEVELS - 1; level++) {
        int64_t first_whole = (first + STEP - 1) / STEP;
        int64_t last_whole = (last + 1) / STEP - 1;
        if (first_whole > last_whole)
            break;
        add_periods(intersection->sql, filter, level, first, first_whole * STEP - 1);
        add_periods(intersection->sql, filter, level, (last_whole + 1) * STEP, last);
        first = first_whole;
        last = last_whole;
    }
    add_periods(intersection->sql, filter, level, first, last);
    sql_wait(intersection->sql);
}

static void take_game(void *context, struct sql_values row)
{
    struct posting_list *list = context;
    list->games[list->count++] = row_integer(&row);
}

/*
 * A list that is being walked is fetched in longer and longer runs; one that is being leapt through, in shorter. It is
 * being walked if another run like the last would reach `most`: after the games 900 to 800, that is down to 700.
 */
static size_t next_fetch(const struct posting_list *list, int64_t most)
{
    if (!list->asked)
        return FETCH_FIRST;
    int64_t oldest = list->games[list->count - 1];
    bool is_walked = oldest - most <= list->games[0] - oldest;
    if (is_walked)
        return list->asked < FETCH_MOST ? 2 * list->asked : FETCH_MOST;
    return list->asked > FETCH_LEAST ? list->asked / 2 : FETCH_LEAST;
}

static void fetch(struct sql *sql, struct posting_list *list, int64_t most)
{
    if (!list->games)
        list->games = allocate(FETCH_MOST, sizeof *list->games);
    list->asked = next_fetch(list, most);
    list->count = list->next = 0;
    struct sql_value asked = sql_integer((int64_t)list->asked);
    if (list->source == FROM_RULINGS)
        sql_send(sql, "SELECT DISTINCT game FROM rulings WHERE game <= ?1 ORDER BY game DESC LIMIT ?2",
                 SQL_VALUES(sql_integer(most), asked), take_game, list);
    else
        sql_send(sql, "SELECT game FROM index_keys WHERE key = ?1 AND game <= ?2 ORDER BY game DESC LIMIT ?3",
                 SQL_VALUES(sql_integer(list->key), sql_integer(most), asked), take_game, list);
    sql_wait(sql);
}

/* Moves the list's head to its newest game that is not after `most`. */
static void list_seek(struct sql *sql, struct posting_list *list, int64_t most)
{
    while (list->next < list->count && list->games[list->next] > most)
        list->next++;
    if (list->next == list->count && list->count == list->asked)
        fetch(sql, list, most);
    list->head = list->next < list->count ? list->games[list->next] : NO_GAME;
}

static int64_t filter_seek(struct sql *sql, struct filter *filter, int64_t most)
{
    int64_t newest = NO_GAME;
    for (size_t i = 0; i < filter->count; i++) {
        struct posting_list *list = &filter->lists[i];
        if (list->head > most)
            list_seek(sql, list, most);
        if (list->head > newest)
            newest = list->head;
    }
    return newest;
}

/*
 * Each filter in turn leaps to the others' candidate, so the work is bounded by the filter with the fewest games. With
 * the lists (90, 70, 40) and (80, 75, 72, 40), the first offers 90, the second answers 80, the first 70, the second 40,
 * and the first agrees. Nobody looked at 75 or 72.
 */
int64_t intersection_seek(struct intersection *intersection, int64_t most)
{
    size_t agreeing = 0;
    for (size_t i = 0; most > NO_GAME && agreeing < intersection->count; i = (i + 1) % intersection->count) {
        int64_t found = filter_seek(intersection->sql, &intersection->filters[i], most);
        agreeing = found == most ? agreeing + 1 : 1;
        most = found;
    }
    return most;
}

static void filter_free(struct filter *filter)
{
    for (size_t i = 0; i < filter->count; i++)
        if (filter->lists[i].source != FROM_MEMORY)
            free(filter->lists[i].games);
    free(filter->lists);
}

void intersection_free(struct intersection *intersection)
{
    for (size_t i = 0; i < intersection->count; i++)
        filter_free(&intersection->filters[i]);
    free(intersection->filters);
}
