#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/hex.h"
#include "base/memory.h"
#include "commands.h"
#include "common/inputs.h"
#include "common/progress.h"
#include "record/writer.h"
#include "simulate/league.h"
#include "verify/pipeline.h"

enum { GAMES_MAX = 1000000000, JOBS_MAX = 256, HANDS_PER_BATCH = 128 };

/* Workers take batches of games in turn, and write them in the same order. */
struct run {
    struct simulation *simulation;
    const struct league *league; /* NULL unless the games are a league's */
    const struct wording *wording;
    int64_t games, batch_size;
    bool shows_progress;

    pthread_mutex_t lock;
    pthread_cond_t has_written;
    int64_t taken, written;
    struct progress progress;
};

/* The batch is games `*first + 1` to `*last`. False when all are taken, or the output has failed. */
static bool take_batch(struct run *run, int64_t *first, int64_t *last)
{
    pthread_mutex_lock(&run->lock);
    *first = run->taken;
    if (!ferror(stdout))
        run->taken = run->games - *first > run->batch_size ? *first + run->batch_size : run->games;
    *last = run->taken;
    pthread_mutex_unlock(&run->lock);
    return *last > *first;
}

static void write_batch(struct run *run, int64_t first, int64_t last, const struct buffer *text)
{
    pthread_mutex_lock(&run->lock);
    while (run->written != first)
        pthread_cond_wait(&run->has_written, &run->lock);
    fwrite(text->data, 1, text->length, stdout);
    run->written = last;
    if (run->shows_progress)
        progress_show(&run->progress, run->wording, (uint64_t)last);
    pthread_cond_broadcast(&run->has_written);
    pthread_mutex_unlock(&run->lock);
}

static void *work(void *context)
{
    struct run *run = context;
    struct host host = {0};
    struct buffer text = {0};
    for (int64_t first, last; take_batch(run, &first, &last);) {
        buffer_clear(&text);
        for (int64_t number = first + 1; number <= last; number++) {
            if (run->league)
                league_play(run->league, number, (int)(number % run->league->settings->players), &host.record);
            else
                simulation_play(run->simulation, number, &host);
            record_write_line(&text, &host.record);
        }
        write_batch(run, first, last, &text);
    }
    buffer_free(&text);
    host_free(&host);
    return NULL;
}

static void play_games(const struct simulation_settings *settings, const struct league *league, int64_t games, int jobs,
                       const struct wording *wording)
{
    struct run run = {
        .simulation = simulation_new(settings),
        .league = league,
        .wording = wording,
        .games = games,
        .batch_size = 1 + HANDS_PER_BATCH / settings->hands,
        .shows_progress = !isatty(STDOUT_FILENO),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_written = PTHREAD_COND_INITIALIZER,
    };
    pthread_t helpers[JOBS_MAX];
    int started = 0;
    while (started < jobs - 1 && pthread_create(&helpers[started], NULL, work, &run) == 0)
        started++;
    work(&run);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    progress_hide(&run.progress);
    simulation_free(run.simulation);
}

static bool read_share(struct call *call, const char *option, int *scaled)
{
    const char *text = call_value(call, option);
    if (!text)
        return true;
    char *end = NULL;
    double share = strtod(text, &end);
    if (end == text || *end || !(share >= 0 && share <= 1))
        return fail(&call->error, "--%s: expected a share from 0 to 1, such as 0.1, found \"%s\"", option,
                    printable(text).text);
    *scaled = (int)(share * FAULT_SCALE);
    return true;
}

static bool read_form(struct call *call, enum record_form *form)
{
    bool is_host_signed = call_has(call, "host-signed");
    bool is_transcript = call_has(call, "transcript");
    if (is_host_signed && (is_transcript || call_has(call, "all-signatures")))
        return fail(&call->error,
                    "a host-signed record has one signature, so it takes no --transcript or --all-signatures");
    if (is_transcript && (call_has(call, "all-signatures") || call_has(call, "host-key")))
        return fail(&call->error, "a transcript has no signatures, so it takes no --all-signatures or --host-key");
    *form = is_transcript ? FORM_TRANSCRIPT : FORM_FULL;
    if (is_host_signed)
        *form = FORM_HOST_SIGNED;
    return true;
}

static bool read_settings(struct call *call, struct simulation_settings *settings)
{
    int64_t hands = 8, players = 8;
    if (!call_integer(call, "hands", 1, HANDS_MAX, &hands) ||
        !call_integer(call, "players", SEAT_COUNT, SIMULATED_PLAYERS_MAX, &players))
        return false;
    *settings = (struct simulation_settings){
        .seed = call_has(call, "seed") ? call_value(call, "seed") : "1",
        .event = call_has(call, "event") ? call_value(call, "event") : "simulated",
        .hands = (int)hands,
        .players = (int)players,
        .all_signatures = call_has(call, "all-signatures"),
    };
    if (!text_check(settings->event, strlen(settings->event), &call->error))
        return fail_at(&call->error, "--%s", "event");
    house_rules_init(&settings->rules);
    return read_form(call, &settings->form) && call_rules(call, &settings->rules) &&
           read_share(call, "faults", &settings->faults) && read_share(call, "endings", &settings->endings);
}

static bool read_cheat(const char *name, enum league_cheat *cheat, struct error *error)
{
    for (*cheat = 0; *cheat < LEAGUE_CHEAT_COUNT; (*cheat)++)
        if (strcmp(name, league_cheat_names[*cheat]) == 0)
            return true;
    struct buffer names = {0};
    for (int i = 0; i < LEAGUE_CHEAT_COUNT; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", league_cheat_names[i]);
    error_set(error, "--cheat: expected one of %s, found \"%s\"", names.data, printable(name).text);
    buffer_free(&names);
    return false;
}

/* `cheats` has room for every option that was given. */
static bool read_league(struct call *call, struct league *league, enum league_cheat *cheats)
{
    static const char *const refused[] = {"faults", "host-key", "host-signed", "all-signatures"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (call_has(call, refused[i]))
            return fail(&call->error, "a league is unsigned and breaks no rule, so it takes no --%s", refused[i]);
    if (call_has(call, "endings"))
        return fail(&call->error, "--%s has no effect with --%s; leave it out", "endings", "league");
    for (const char *name; (name = call_value_at(call, "cheat", (size_t)league->cheat_count)); league->cheat_count++)
        if (!read_cheat(name, &cheats[league->cheat_count], &call->error))
            return false;
    if (2 * league->cheat_count > league->settings->players)
        return fail(&call->error, "--cheat: a league needs two players for each cheat");
    return true;
}

static int play_league(struct call *call, const struct simulation_settings *settings, int64_t games, int jobs)
{
    enum league_cheat *cheats = allocate(call->given_count, sizeof *cheats);
    struct league league = {.settings = settings, .cheats = cheats};
    bool is_valid = read_league(call, &league, cheats);
    if (is_valid)
        play_games(settings, &league, games, jobs, call->wording);
    free(cheats);
    return is_valid ? EXIT_PASSED : call_refuse(call);
}

static int run(struct call *call)
{
    struct simulation_settings settings;
    int64_t games = 0, jobs = core_count();
    if (!read_settings(call, &settings) || !call_integer(call, "games", 0, GAMES_MAX, &games) ||
        !call_integer(call, "jobs", 1, JOBS_MAX, &jobs))
        return call_refuse(call);
    jobs = jobs < JOBS_MAX ? jobs : JOBS_MAX;
    if (call_has(call, "league") || call_has(call, "cheat"))
        return play_league(call, &settings, games, (int)jobs);
    struct signer *signer = NULL;
    if (call_has(call, "host-key") && !(signer = signer_load(call_value(call, "host-key"), &call->error)))
        return call_refuse(call);
    settings.host_signer = signer;
    play_games(&settings, NULL, games, (int)jobs, call->wording);
    if (isatty(STDERR_FILENO) && settings.form != FORM_TRANSCRIPT && fflush(stdout) == 0)
        fprintf(stderr, translate(call->wording, "To trust the host of these games: --trust %s\n"),
                signer ? hex_of(signer_key(signer), KEY_SIZE).text : SIMULATED_HOST_KEY);
    signer_free(signer);
    return EXIT_PASSED;
}

const struct command simulate_command = {
    .name = "simulate",
    .summary = PHRASE("have bots play signed games, for trials and tests"),
    .description = PHRASE("Writes one record a line to standard output. The same options give the same bytes; other\n"
                          "options give other ids and secrets, so that runs never conflict.\n"
                          "\n"
                          "Without --host-key the games are signed by a key that anyone can use, so trust it only\n"
                          "in trials: 6b6f87c22fa67872fc071de38c3b8f1af5a85a26554bc8d5faae856d6b7cd801"),
    .example = "jinhua simulate --games 100 --faults 0.1 | jinhua verify --any-host -",
    .options =
        (const struct option_spec[]){
            {"games", "N", PHRASE("how many games to play"), .required = true},
            {"hands", "N", PHRASE("hands in each game; 8 by default")},
            {"seed", "S", PHRASE("any number or text; 1 by default")},
            {"faults", "P", PHRASE("the share of games with one cheat or fault, from 0 to 1; 0 by default")},
            {"endings", "P", PHRASE("the share of the other games that are dissolved or resigned; 0 by default")},
            {"event", "NAME", PHRASE("the games' event; \"simulated\" by default")},
            {"players", "N", PHRASE("how many accounts take part; 8 by default")},
            RULE_OPTION,
            {"host-key", "FILE", PHRASE("sign as the host with this key, from jinhua keygen")},
            {"all-signatures", NULL, PHRASE("sign every entry, and not only each author's last")},
            {"host-signed", NULL, PHRASE("write records that only the host signs")},
            {"transcript", NULL, PHRASE("write unsigned transcripts")},
            {"league", NULL, PHRASE("play a league for jinhua audit: transcripts, between players of varied skill")},
            {"cheat", "NAME", PHRASE("in a league, the next account from 0001 cheats in this way, such as sees_wall"),
             .repeats = true},
            JOBS_OPTION,
            {0},
        },
    .run = run,
};
