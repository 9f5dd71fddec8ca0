/*
 * Plays and audits leagues of bots in one process.
 *
 *     leagues SEED honest COUNT    how many of COUNT honest leagues have any suspect
 *     leagues SEED cheats COUNT    for each cheat, after how many of its games nine in ten of COUNT leagues name it
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "audit/audit.h"
#include "base/memory.h"
#include "json/value.h"
#include "simulate/league.h"

enum { HONEST_PLAYERS = 6, HONEST_GAMES = 60, CHEATS_PLAYERS = 32, CHEATS_GAMES_MAX = 400 };

struct trial {
    char seed[64];
    struct simulation_settings settings;
    struct league league;
    struct audit *audit;
    int games;
};

static void trial_begin(struct trial *trial, const char *seed, int number, int players, const enum league_cheat *cheat)
{
    *trial = (struct trial){.settings = {.seed = trial->seed, .event = "", .hands = 8, .players = players},
                            .league = {.settings = &trial->settings, .cheats = cheat, .cheat_count = cheat != NULL},
                            .audit = audit_new(&(struct audit_options){0})};
    snprintf(trial->seed, sizeof trial->seed, "%s-%d", seed, number);
    house_rules_init(&trial->settings.rules);
}

/* The players up to `rotation` take turns to call a game. */
static void play_until(struct trial *trial, int games, int rotation)
{
    struct record record = {0};
    struct verdict verdict = {0};
    while (trial->games < games) {
        trial->games++;
        league_play(&trial->league, trial->games, trial->games % rotation, &record);
        verify_record(&record, NULL, &verdict);
        audit_add(trial->audit, &record, &verdict, (struct audit_standing){0});
    }
    verdict_free(&verdict);
    record_free(&record);
}

/* With no account, whether anyone or the host is named. */
static bool names(const struct trial *trial, const char *account)
{
    struct buffer text = {0};
    struct error error = {0};
    audit_write(&text, trial->audit);
    struct json_value *result = must_exist(json_parse(text.data, text.length, &error));
    const struct json_value *suspects = json_member(result, "suspects");
    bool is_named = false;
    for (size_t i = 0; i < suspects->count; i++) {
        const char *named = json_member_text(&suspects->items[i], "account");
        is_named |= !account || (named && strcmp(named, account) == 0);
    }
    json_free(result);
    buffer_free(&text);
    return is_named;
}

static void measure_false_alarms(const char *seed, int count)
{
    int alarms = 0;
    for (int number = 0; number < count; number++) {
        struct trial trial;
        trial_begin(&trial, seed, number, HONEST_PLAYERS, NULL);
        play_until(&trial, HONEST_GAMES, HONEST_PLAYERS);
        alarms += names(&trial, NULL);
        audit_free(trial.audit);
    }
    printf("{\"alarms\": %d, \"players\": %d, \"games\": %d}\n", alarms, HONEST_PLAYERS, HONEST_GAMES);
}

static void measure_power(const char *seed, int count, enum league_cheat cheat)
{
    struct trial *trials = allocate((size_t)count, sizeof *trials);
    for (int number = 0; number < count; number++)
        trial_begin(&trials[number], seed, number, CHEATS_PLAYERS, &cheat);
    int games = 0, caught = 0;
    while (10 * caught < 9 * count && games < CHEATS_GAMES_MAX) {
        games += 1 + games / 10;
        caught = 0;
        for (int number = 0; number < count; number++) {
            play_until(&trials[number], games, 1);
            caught += names(&trials[number], "0001");
        }
    }
    printf("{\"cheat\": \"%s\", \"games\": %d, \"caught\": %d}\n", league_cheat_names[cheat], games, caught);
    for (int number = 0; number < count; number++)
        audit_free(trials[number].audit);
    free(trials);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    int count = (int)strtol(argv[3], NULL, 10);
    if (strcmp(argv[2], "honest") == 0)
        measure_false_alarms(argv[1], count);
    else
        for (enum league_cheat cheat = LEAGUE_HONEST + 1; cheat < LEAGUE_CHEAT_COUNT; cheat++)
            measure_power(argv[1], count, cheat);
    return 0;
}
