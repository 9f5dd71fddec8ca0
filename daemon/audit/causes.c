/*
 * The member `causes`. Each finding is in one row. A wrongly paid win often has several patterns, and goes under the
 * one that best tells wrong payments from right ones:
 *
 *     wins with      paid wrongly
 *     half_flush     30 of 31       taken first, with all 30
 *     knock          12 of 200      but those 12 were half flushes too, so nothing is left for it
 */
#include <math.h>
#include <stdlib.h>

#include "audit/report.h"
#include "base/memory.h"

enum { NO_PATTERN = -1 };

/* A host's tallies of one code that are in no row yet. */
struct remainder {
    const struct cause_tally **tallies;
    size_t count;
};

struct win_count {
    double wins, wrong;
};

static bool has_pattern(const struct cause_tally *tally, int pattern)
{
    return pattern == NO_PATTERN || tally->patterns >> pattern & 1;
}

static struct win_count count_wins(const struct remainder *rest, int pattern)
{
    struct win_count count = {0};
    for (size_t i = 0; i < rest->count; i++) {
        if (has_pattern(rest->tallies[i], pattern)) {
            count.wins += (double)rest->tallies[i]->wins;
            count.wrong += (double)rest->tallies[i]->wrong_wins;
        }
    }
    return count;
}

/* The log-likelihood of the count at its own rate. */
static double fit(struct win_count count)
{
    double right = count.wins - count.wrong;
    if (count.wrong == 0 || right == 0)
        return 0;
    return count.wrong * log(count.wrong / count.wins) + right * log(right / count.wins);
}

/* A pattern is blamed if its wins go wrong clearly more often than the others, or if no other goes wrong. */
static int pattern_to_blame(const struct remainder *rest)
{
    const double clearly = 4;
    struct win_count all = count_wins(rest, NO_PATTERN);
    int best = NO_PATTERN;
    double best_gain = 0;
    for (int pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        struct win_count with = count_wins(rest, pattern);
        struct win_count without = {.wins = all.wins - with.wins, .wrong = all.wrong - with.wrong};
        double gain = fit(with) + fit(without) - fit(all);
        bool is_worse = with.wrong * without.wins > without.wrong * with.wins;
        if (is_worse && gain > best_gain && (gain > clearly || without.wrong == 0)) {
            best = pattern;
            best_gain = gain;
        }
    }
    return best;
}

struct row {
    int64_t findings, wins;
    const struct cause_tally *first;
    struct instant last;
    struct keyed days;
};

static bool comes_before(const struct cause_tally *a, const struct cause_tally *b)
{
    int order = game_order_compare(&a->first.order, &b->first.order);
    return order ? order < 0 : a->first_hand < b->first_hand;
}

static void add_to_row(struct row *row, const struct cause_tally *tally)
{
    row->wins += tally->wins;
    if (!tally->findings)
        return;
    row->findings += tally->findings;
    if (!row->first || comes_before(tally, row->first))
        row->first = tally;
    if (instant_compare(tally->last, row->last) > 0)
        row->last = tally->last;
    for (const struct keyed_item *day = tally->days.items; day < tally->days.items + tally->days.count; day++)
        *(int64_t *)keyed_get(&row->days, day->key, sizeof(int64_t)) += *(int64_t *)day->value;
}

static void put_days(struct json_writer *json, struct keyed *days)
{
    keyed_sort(days);
    json_open_array(json, "days");
    for (size_t i = 0; i < days->count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "day", days->items[i].key);
        json_put_integer(json, "count", *(int64_t *)days->items[i].value);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_row(struct json_writer *json, const struct host_tally *host, struct row *row, int pattern)
{
    const struct cause_tally *first = row->first;
    json_open_object(json, NULL);
    json_put_text(json, "code", finding_table[first->code].name);
    json_put_text(json, "pattern", pattern == NO_PATTERN ? NULL : rule_table[pattern].name);
    json_put_integer(json, "count", row->findings);
    if (pattern != NO_PATTERN)
        json_put_integer(json, "wins", row->wins);
    json_put_text(json, "first", instant_format(first->first.order.started_at).text);
    json_put_text(json, "last", instant_format(row->last).text);
    report_put_host(json, host);
    put_days(json, &row->days);
    json_open_object(json, "example");
    report_put_game(json, &first->first);
    if (first->first_hand)
        json_put_integer(json, "hand", first->first_hand);
    json_put_text(json, "message", first->first_message);
    json_close_object(json);
    json_close_object(json);
}

/* Makes a row of the tallies that have the pattern, and takes them out of the remainder. */
static void take_row(struct json_writer *json, const struct host_tally *host, struct remainder *rest, int pattern)
{
    struct row row = {0};
    size_t kept = 0;
    for (size_t i = 0; i < rest->count; i++)
        if (has_pattern(rest->tallies[i], pattern))
            add_to_row(&row, rest->tallies[i]);
        else
            rest->tallies[kept++] = rest->tallies[i];
    rest->count = kept;
    if (row.first)
        put_row(json, host, &row, pattern);
    keyed_free(&row.days, NULL);
}

static void put_causes_of_host(struct json_writer *json, const struct host_tally *host)
{
    struct remainder rest = {.tallies = allocate(host->causes.count + 1, sizeof(struct cause_tally *))};
    for (enum finding_code code = 0; code < FINDING_CODE_COUNT; code++) {
        for (size_t i = 0; i < host->causes.count; i++) {
            const struct cause_tally *tally = host->causes.items[i].value;
            if (tally->code == code)
                rest.tallies[rest.count++] = tally;
        }
        while (rest.count)
            take_row(json, host, &rest, pattern_to_blame(&rest));
    }
    free(rest.tallies);
}

void report_put_causes(struct json_writer *json, struct audit *audit)
{
    json_open_array(json, "causes");
    for (size_t i = 0; i < audit->hosts.count; i++)
        put_causes_of_host(json, audit->hosts.items[i].value);
    json_close_array(json);
}
