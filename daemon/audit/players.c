/* The member `players`: results, and luck with the ordinary range around it. */
#include <math.h>

#include "audit/report.h"

enum fortune { FORTUNE_BELOW, FORTUNE_ORDINARY, FORTUNE_ABOVE, FORTUNE_COUNT };

static const char *const fortune_names[FORTUNE_COUNT] = {"below", "ordinary", "above"};

struct luck_range {
    double expected;
    int64_t low, high;
    enum fortune fortune;
};

/* The normal approximation to where 19 players in 20 fall, widened to whole tiles. */
static struct luck_range range_of(const struct luck_count *count)
{
    double spread = 1.96 * sqrt((double)count->variance / LUCK_UNIT);
    struct luck_range range = {.expected = (double)count->expected / LUCK_UNIT, .fortune = FORTUNE_ORDINARY};
    range.low = (int64_t)fmax(0, floor(range.expected - spread));
    range.high = (int64_t)ceil(range.expected + spread);
    if (count->observed < range.low)
        range.fortune = FORTUNE_BELOW;
    if (count->observed > range.high)
        range.fortune = FORTUNE_ABOVE;
    return range;
}

static void put_count(struct json_writer *json, const char *name, const struct luck_count *count)
{
    struct luck_range range = range_of(count);
    json_open_object(json, name);
    json_put_integer(json, "observed", count->observed);
    report_put_tenths(json, "expected", range.expected);
    json_put_integer(json, "low", range.low);
    json_put_integer(json, "high", range.high);
    json_put_text(json, "range", fortune_names[range.fortune]);
    json_close_object(json);
}

static void put_counts(struct json_writer *json, const struct luck *luck)
{
    json_put_integer(json, "hands", luck->wildcards.chances);
    json_put_integer(json, "draws", luck->useful.chances);
    put_count(json, "wildcards", &luck->wildcards);
    put_count(json, "useful_draws", &luck->useful);
}

/* Each count falls out on a given side for 1 player in 40, so one of the two does for 1 in 20. */
static const char *conclusion(enum fortune wildcards, enum fortune useful)
{
    bool is_below = wildcards == FORTUNE_BELOW || useful == FORTUNE_BELOW;
    bool is_above = wildcards == FORTUNE_ABOVE || useful == FORTUNE_ABOVE;
    if (is_below && is_above)
        return PHRASE("Luck was bad in one way and good in the other");
    if (is_below)
        return PHRASE("Luck was worse than the ordinary range, which fair tiles leave for about 1 player in 20");
    if (is_above)
        return PHRASE("Luck was better than the ordinary range, which fair tiles exceed for about 1 player in 20");
    return PHRASE("Luck was ordinary");
}

static void put_sentence(struct json_writer *json, const struct wording *wording, const struct luck *luck)
{
    struct luck_range wildcards = range_of(&luck->wildcards), useful = range_of(&luck->useful);
    struct buffer text = {0};
    say(&text, wording,
        "%s: %lld hands brought %lld wildcards in the deal, where chance gives %lld to %lld, and %lld useful draws, "
        "where chance gives %lld to %lld.",
        translate(wording, conclusion(wildcards.fortune, useful.fortune)), (long long)luck->wildcards.chances,
        (long long)luck->wildcards.observed, (long long)wildcards.low, (long long)wildcards.high,
        (long long)luck->useful.observed, (long long)useful.low, (long long)useful.high);
    json_put_text(json, "sentence", buffer_text(&text));
    buffer_free(&text);
}

/* Each has the sums up to the end of its day, ready to be drawn as a line within a band. */
static void put_days(struct json_writer *json, struct keyed *days)
{
    struct luck so_far = {0};
    keyed_sort(days);
    json_open_array(json, "days");
    for (size_t i = 0; i < days->count; i++) {
        luck_add(&so_far, days->items[i].value);
        json_open_object(json, NULL);
        json_put_text(json, "day", days->items[i].key);
        put_counts(json, &so_far);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_results(struct json_writer *json, const struct results *results)
{
    json_put_integer(json, "games", results->games);
    json_put_integer(json, "won", results->won);
    json_put_integer(json, "lost", results->lost);
    json_put_integer(json, "tied", results->tied);
    json_put_integer(json, "undecided", results->undecided);
    report_put_points(json, "points", results->points);
}

static void put_opponents(struct json_writer *json, struct host_tally *host, const struct keyed *opponents)
{
    json_open_array(json, "opponents");
    for (const struct keyed_item *item = opponents->items; item < opponents->items + opponents->count; item++) {
        json_open_object(json, NULL);
        json_put_text(json, "account", item->key);
        json_put_text(json, "name", report_name_of(host, item->key));
        put_results(json, &((const struct pair_tally *)item->value)->results);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_player(struct json_writer *json, const struct audit_options *options, struct host_tally *host,
                       const struct keyed_item *item)
{
    struct account_tally *account = item->value;
    json_open_object(json, NULL);
    json_put_text(json, "account", item->key);
    json_put_text(json, "name", account->name.text);
    report_put_host(json, host);
    put_results(json, &account->results);
    json_open_object(json, "luck");
    put_counts(json, &account->luck);
    put_sentence(json, options->wording, &account->luck);
    if (options->account)
        put_days(json, &account->days);
    json_close_object(json);
    if (options->account)
        put_opponents(json, host, &account->opponents);
    if (!options->only_luck) {
        json_open_object(json, "evidence");
        for (int test = 0; test < SEAT_TEST_COUNT; test++)
            report_put_evidence(json, test_table[test].name, stakes_evidence(&account->stakes, test));
        json_close_object(json);
    }
    json_close_object(json);
}

void report_put_players(struct json_writer *json, struct audit *audit)
{
    json_open_array(json, "players");
    for (size_t i = 0; i < audit->hosts.count; i++) {
        struct host_tally *host = audit->hosts.items[i].value;
        for (size_t j = 0; j < host->accounts.count; j++)
            if (audit_reports_on(audit, host->accounts.items[j].key))
                put_player(json, &audit->options, host, &host->accounts.items[j]);
    }
    json_close_array(json);
}
