/*
 * The members `suspects` and `tests`. Each test divides its allowance equally among all that it tries. With 30
 * accounts, `sees_wall` has 0.0006 / 30 for each, so it names one whose stake grew 50,000 times over.
 */
#include <math.h>

#include "audit/report.h"

/* With fewer games on either side, one bad evening would look like a habit. */
enum { LEAST_GAMES_COMPARED = 3 };

/* One test of one host, account or pair. */
struct trial {
    enum test test;
    struct host_tally *host;
    const struct keyed_item *account, *partner; /* NULL where there is none */
};

struct hearing {
    struct json_writer *json;
    const struct audit *audit;
    int64_t tried[TEST_COUNT];
};

typedef void trial_visitor(struct hearing *hearing, const struct trial *trial);

static void visit_account(struct hearing *hearing, struct trial trial, trial_visitor *visit)
{
    const struct account_tally *account = trial.account->value;
    for (trial.test = 0; trial.test < SEAT_TEST_COUNT && account->measured_games; trial.test++)
        visit(hearing, &trial);
    trial.test = TEST_DUMPS;
    for (size_t i = 0; i < account->opponents.count; i++) {
        trial.partner = &account->opponents.items[i];
        int64_t games = ((const struct pair_tally *)trial.partner->value)->measured_games;
        if (games >= LEAST_GAMES_COMPARED && account->measured_games - games >= LEAST_GAMES_COMPARED)
            visit(hearing, &trial);
    }
}

static void visit_trials(struct hearing *hearing, trial_visitor *visit)
{
    for (size_t i = 0; i < hearing->audit->hosts.count; i++) {
        struct host_tally *host = hearing->audit->hosts.items[i].value;
        visit(hearing, &(struct trial){.test = TEST_HOST_DEALS, .host = host});
        visit(hearing, &(struct trial){.test = TEST_HOST_INDICATORS, .host = host});
        for (size_t j = 0; j < host->accounts.count; j++)
            visit_account(hearing, (struct trial){.host = host, .account = &host->accounts.items[j]}, visit);
    }
}

static void count_trial(struct hearing *hearing, const struct trial *trial)
{
    hearing->tried[trial->test]++;
}

static double threshold_of(const struct hearing *hearing, enum test test)
{
    return log(fmax(1, (double)hearing->tried[test]) / test_table[test].allowance);
}

static const struct lapse_counts *lapses_with_partner(const struct trial *trial)
{
    return &((const struct pair_tally *)trial->partner->value)->lapses;
}

static struct lapse_counts lapses_with_rest(const struct trial *trial)
{
    struct lapse_counts rest = ((const struct account_tally *)trial->account->value)->lapses;
    lapses_add(&rest, lapses_with_partner(trial), -1);
    return rest;
}

static double evidence_of(const struct trial *trial)
{
    const struct host_tally *host = trial->host;
    if (trial->partner) {
        struct lapse_counts rest = lapses_with_rest(trial);
        return lapses_evidence(lapses_with_partner(trial), &rest);
    }
    if (trial->account)
        return stakes_evidence(&((const struct account_tally *)trial->account->value)->stakes, trial->test);
    if (trial->test == TEST_HOST_INDICATORS)
        return unevenness_evidence(host->indicators);
    return log_sum(stakes_evidence(&host->stakes, TEST_HOST_DEALS), unevenness_evidence(host->dealt)) - M_LN2;
}

/* To have mostly lost is to have lost at least nine games in ten. */
static bool may_be_style(const struct trial *trial)
{
    const struct results *results = &((const struct pair_tally *)trial->partner->value)->results;
    bool mostly_lost = results->lost > 0 && results->lost >= 9 * (results->won + results->tied);
    struct lapse_counts rest = lapses_with_rest(trial);
    return !lapses_go_beyond_style(lapses_with_partner(trial), &rest, mostly_lost);
}

/* No single hand shows that indicators are uneven. */
static struct exhibits exhibits_of(const struct trial *trial)
{
    if (trial->partner)
        return ((const struct pair_tally *)trial->partner->value)->gravest;
    if (trial->account)
        return ((const struct account_tally *)trial->account->value)->exhibits[trial->test];
    return trial->test == TEST_HOST_DEALS ? trial->host->exhibits : (struct exhibits){0};
}

static void put_hands(struct json_writer *json, struct exhibits exhibits)
{
    json_open_array(json, "hands");
    for (int i = 0; i < exhibits.count; i++) {
        json_open_object(json, NULL);
        report_put_game(json, &exhibits.of[i].game);
        json_put_integer(json, "hand", exhibits.of[i].hand.number);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_lapses(struct json_writer *json, const struct wording *wording, const struct trial *trial)
{
    const struct lapse_counts *partner = lapses_with_partner(trial);
    struct lapse_counts rest = lapses_with_rest(trial);
    json_open_array(json, "lapses");
    for (int lapse = 0; lapse < LAPSE_COUNT; lapse++) {
        json_open_object(json, NULL);
        json_put_text(json, "lapse", lapse_table[lapse].name);
        json_put_text(json, "message", translate(wording, lapse_table[lapse].title));
        json_put_integer(json, "count", partner->of[lapse].lapses);
        json_put_integer(json, "chances", partner->of[lapse].chances);
        json_put_integer(json, "rest_count", rest.of[lapse].lapses);
        json_put_integer(json, "rest_chances", rest.of[lapse].chances);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_if_suspect(struct hearing *hearing, const struct trial *trial)
{
    struct json_writer *json = hearing->json;
    const struct wording *wording = hearing->audit->options.wording;
    double evidence = evidence_of(trial);
    if (evidence < threshold_of(hearing, trial->test) || (trial->partner && may_be_style(trial)))
        return;
    json_open_object(json, NULL);
    json_put_text(json, "account", trial->account ? trial->account->key : NULL);
    json_put_text(json, "name", trial->account ? report_name_of(trial->host, trial->account->key) : NULL);
    json_put_text(json, "test", test_table[trial->test].name);
    if (trial->partner) {
        json_put_text(json, "partner", trial->partner->key);
        json_put_text(json, "partner_name", report_name_of(trial->host, trial->partner->key));
    }
    report_put_evidence(json, "evidence", evidence);
    report_put_evidence(json, "threshold", threshold_of(hearing, trial->test));
    json_put_text(json, "guarantee", test_table[trial->test].guarantee);
    json_put_text(json, "message", translate(wording, test_table[trial->test].title));
    report_put_host(json, trial->host);
    put_hands(json, exhibits_of(trial));
    if (trial->partner)
        put_lapses(json, wording, trial);
    json_close_object(json);
}

void report_put_suspects(struct json_writer *json, struct audit *audit)
{
    struct hearing hearing = {.json = json, .audit = audit};
    visit_trials(&hearing, count_trial);
    json_open_array(json, "suspects");
    visit_trials(&hearing, put_if_suspect);
    json_close_array(json);
    json_open_array(json, "tests");
    for (int test = 0; test < TEST_COUNT; test++) {
        json_open_object(json, NULL);
        json_put_text(json, "test", test_table[test].name);
        json_put_integer(json, "tried", hearing.tried[test]);
        report_put_evidence(json, "threshold", threshold_of(&hearing, test));
        json_put_text(json, "guarantee", test_table[test].guarantee);
        json_close_object(json);
    }
    json_close_array(json);
}
