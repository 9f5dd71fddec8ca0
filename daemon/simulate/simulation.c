#include "simulate/simulation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "record/chain.h"
#include "simulate/bot.h"
#include "simulate/cheat.h"

#define HONEST FINDING_CODE_COUNT

enum {
    FIRST_START = 1798761600, /* 2027-01-01T00:00:00Z */
    SECONDS_BETWEEN_GAMES = 60,
    SILENT_ONE_IN = 250,
    ENDS_ONE_IN = 30,
    ATTEMPTS_PER_CHEAT = 500,
};

struct simulation {
    struct simulation_settings settings;
    uint8_t run[HASH_SIZE];
    struct signer *own_host_signer;
    struct signer **player_signers;
};

/* One game in play. */
struct match {
    const struct simulation *simulation;
    struct host *host;
    struct chance chance;
    const struct signer *signers[PARTY_COUNT];
    uint8_t secrets[PARTY_COUNT][SECRET_SIZE];
    struct bot bots[SEAT_COUNT];
    int64_t time;

    enum finding_code fault;
    int fault_hand; /* the first in which it may happen */
    bool has_cheated;
    bool ends_early; /* from the same hand on */

    struct {
        size_t index;
        uint8_t link[HASH_SIZE];
    } last[PARTY_COUNT]; /* each author's latest entry */
};

static struct signer *well_known_signer(const char *name)
{
    char text[64];
    uint8_t seed[HASH_SIZE];
    sha256(text, (size_t)snprintf(text, sizeof text, "test key %s", name), seed);
    return signer_from_seed(seed);
}

/*
 * Ids and secrets come from every setting that shapes a game, and not from the seed alone: two runs then give either
 * the same games or unrelated ones, and never a conflict.
 */
static void hash_settings(const struct simulation_settings *settings, uint8_t run[HASH_SIZE])
{
    struct buffer text = {0};
    buffer_printf(&text, "%d %d %d", settings->hands, settings->players, settings->faults);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (settings->rules.given >> rule & 1)
            buffer_printf(&text, " %s=%d", rule_table[rule].name, settings->rules.value[rule]);
    if (settings->form == FORM_HOST_SIGNED)
        buffer_add_text(&text, " host-signed");
    if (settings->endings)
        buffer_printf(&text, " endings=%d", settings->endings);
    buffer_printf(&text, "\n%s\n%s", settings->event, settings->seed);
    sha256(text.data, text.length, run);
    buffer_free(&text);
}

struct simulation *simulation_new(const struct simulation_settings *settings)
{
    struct simulation *simulation = allocate(1, sizeof *simulation);
    simulation->settings = *settings;
    hash_settings(settings, simulation->run);
    if (!settings->host_signer)
        simulation->settings.host_signer = simulation->own_host_signer = well_known_signer("host");
    simulation->player_signers = allocate((size_t)settings->players, sizeof(struct signer *));
    for (int player = 0; player < settings->players; player++) {
        char name[32];
        snprintf(name, sizeof name, "player %d", player);
        simulation->player_signers[player] = well_known_signer(name);
    }
    return simulation;
}

void simulation_free(struct simulation *simulation)
{
    for (int player = 0; player < simulation->settings.players; player++)
        signer_free(simulation->player_signers[player]);
    signer_free(simulation->own_host_signer);
    free(simulation->player_signers);
    free(simulation);
}

/* 32 bytes that belong to one game, one attempt at it, and one purpose. */
static void derive(const struct simulation *simulation, int64_t number, int attempt, int purpose,
                   uint8_t bytes[HASH_SIZE])
{
    char text[HASH_SIZE + 3 * (DECIMAL_MAX + 1)];
    char *end = mempcpy(text, simulation->run, HASH_SIZE);
    const int64_t parts[] = {number, attempt, purpose};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        *end++ = ' ';
        end = decimal_write(end, parts[i]);
    }
    sha256(text, (size_t)(end - text), bytes);
}

static struct chance derive_chance(const struct simulation *simulation, int64_t number, int attempt)
{
    uint8_t bytes[HASH_SIZE];
    derive(simulation, number, attempt, PARTY_COUNT, bytes);
    return chance_from_bytes(bytes);
}

/* Two in three names are Chinese. The lists' lengths share no factor, so names repeat only after hundreds. */
void name_simulated_player(int player, struct participant *participant)
{
    static const char *const family[] = {"王", "陈", "李", "張", "劉", "杨", "黃", "赵", "吴", "周", "徐", "孫", "马"};
    static const char *const given[] = {"芳",   "晓明", "娜", "偉",   "建國", "秀英", "磊",   "静", "志强",
                                        "美玲", "洋",   "敏", "家豪", "婷",   "海燕", "文傑", "勇"};
    static const char *const latin_family[] = {"Lin", "Okafor", "García", "Müller", "Tanaka", "O'Brien", "Novak"};
    static const char *const latin_given[] = {"Wei",  "Ana", "Sam",  "Zoë",  "Omar", "Mei",
                                              "José", "Kim", "Ravi", "Nina", "Leo"};
    size_t index = (size_t)player;
    if (index % 3 == 2)
        snprintf(participant->name, sizeof participant->name, "%s %s", latin_given[index / 3 % COUNT_OF(latin_given)],
                 latin_family[index / 3 % COUNT_OF(latin_family)]);
    else
        snprintf(participant->name, sizeof participant->name, "%s%s", family[index % COUNT_OF(family)],
                 given[index % COUNT_OF(given)]);
    snprintf(participant->account, sizeof participant->account, "%04d", player + 1);
}

struct header simulated_header(const struct simulation_settings *settings, int64_t seconds)
{
    struct header header = {.started_at.seconds = FIRST_START + seconds,
                            .hands = settings->hands,
                            .rules = settings->rules,
                            .parties[PARTY_HOST].name = "Simulated host"};
    snprintf(header.event, sizeof header.event, "%s", settings->event);
    snprintf(header.started, sizeof header.started, "%s", instant_format(header.started_at).text);
    return header;
}

static void seat_players(struct match *match, struct header *header)
{
    const struct simulation *simulation = match->simulation;
    int pool = simulation->settings.players;
    int player = chance_below(&match->chance, pool);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        name_simulated_player(player, &header->parties[seat]);
        match->signers[seat] = simulation->player_signers[player];
        player = (player + 1 + chance_below(&match->chance, pool - 1)) % pool;
    }
    match->signers[PARTY_HOST] = simulation->settings.host_signer;
}

static void open_table(struct match *match, int64_t number, int attempt)
{
    enum { ID_BYTES = 6 };
    const struct simulation *simulation = match->simulation;
    const struct simulation_settings *settings = &simulation->settings;
    struct header header = simulated_header(settings, (number - 1) * SECONDS_BETWEEN_GAMES);
    snprintf(header.id, sizeof header.id, "sim-%s-%04lld", hex_of(simulation->run, ID_BYTES).text, (long long)number);
    seat_players(match, &header);
    for (int party = 0; party < PARTY_COUNT; party++) {
        derive(simulation, number, attempt, party, match->secrets[party]);
        sha256(match->secrets[party], SECRET_SIZE, header.parties[party].commit);
        memcpy(header.parties[party].key, signer_key(match->signers[party]), KEY_SIZE);
    }
    if (match->fault == FINDING_BAD_COMMIT) {
        header.parties[chance_below(&match->chance, PARTY_COUNT)].commit[0] ^= 1;
        match->has_cheated = true;
    }
    host_open(match->host, &header, match->secrets[PARTY_HOST],
              settings->all_signatures ? settings->host_signer : NULL);
}

static void make_seat_move(struct match *match, const struct move *move)
{
    struct entry entry = {.move = *move, .time = match->time};
    if (move->act == ACT_JOIN)
        memcpy(entry.secret, match->secrets[move->seat], SECRET_SIZE);
    if (host_is_concealed_kong(match->host, move)) {
        entry.move.cover = COVER_SALTED;
        for (int i = 0; i < SALT_SIZE; i++)
            entry.salt[i] = chance_below(&match->chance, UINT8_MAX + 1);
    }
    host_append(match->host, &entry, match->simulation->settings.all_signatures ? match->signers[move->seat] : NULL);
}

static void make_move(struct match *match, const struct move *move)
{
    enum party author = move_author(move);
    bool takes_thought = author != PARTY_HOST || move->act == ACT_TIMEOUT;
    match->time += takes_thought ? 600 + chance_below(&match->chance, 3400) : 20 + chance_below(&match->chance, 400);
    if (author == PARTY_HOST)
        host_make(match->host, move, match->time);
    else
        make_seat_move(match, move);
    match->last[author].index = match->host->record.entry_count - 1;
    memcpy(match->last[author].link, match->host->head, HASH_SIZE);
}

/* Now and then a bot leaves its discard to the host, though never when that would cost it a win and flag the game. */
static bool falls_silent(struct match *match)
{
    const struct game *game = &match->host->game;
    struct move timeout;
    struct finding findings[MOVE_FINDINGS_MAX];
    return chance_one_in(&match->chance, SILENT_ONE_IN) && game_host_move(game, &timeout) &&
           game_check(game, &timeout, findings) == 0;
}

/* Either bot may resign or offer to dissolve, at any point that the rules allow. The other agrees every second time. */
static bool choose_ending(struct match *match, struct move *move)
{
    const struct game *game = &match->host->game;
    if (!match->ends_early || game->hand.number < match->fault_hand)
        return false;
    if (game->dissolver != SEAT_NONE) {
        *move = (struct move){.act = ACT_DISSOLVE, .seat = !game->dissolver};
        return chance_one_in(&match->chance, 2);
    }
    if (!chance_one_in(&match->chance, ENDS_ONE_IN))
        return false;
    *move = (struct move){.act = chance_one_in(&match->chance, 3) ? ACT_RESIGN : ACT_DISSOLVE};
    move->seat = (uint8_t)chance_below(&match->chance, SEAT_COUNT);
    struct finding findings[MOVE_FINDINGS_MAX];
    return host_allows_ending(match->host, move->seat, move->act) && game_check(game, move, findings) == 0;
}

/* A void hand is settled at nothing. */
static struct move honest_move(struct match *match)
{
    const struct game *game = &match->host->game;
    int seat = host_awaited(match->host);
    if (match->host->frame.joins < SEAT_COUNT)
        return (struct move){.act = ACT_JOIN, .seat = seat};
    struct move move;
    if (choose_ending(match, &move))
        return move;
    if (seat != SEAT_NONE && bot_choose(&match->bots[seat], game, seat, &match->chance, &move) &&
        (move.act != ACT_DISCARD || !falls_silent(match)))
        return move;
    return game_host_move(game, &move) ? move : (struct move){.act = ACT_SETTLE};
}

static void play_out(struct match *match)
{
    struct host *host = match->host;
    while (!host->frame.ended) {
        struct move move = honest_move(match);
        int hand = host->frame.hands + (move.act == ACT_START);
        if (match->fault != HONEST && !match->has_cheated && hand >= match->fault_hand)
            match->has_cheated = cheat_in_play(match->fault, host, &match->chance, &move);
        make_move(match, &move);
    }
}

static void make_transcript(struct record *record)
{
    record->header.form = FORM_TRANSCRIPT;
    record->entry_count -= SEAT_COUNT;
    memmove(record->entries, record->entries + SEAT_COUNT, record->entry_count * sizeof *record->entries);
    for (size_t i = 0; i < record->entry_count; i++) {
        record->entries[i].move.cover = COVER_OPEN;
        record->entries[i].is_signed = false;
    }
}

/* Signing is most of a game's cost, so signatures that a finished record drops are never made. */
static void finish_record(struct match *match)
{
    const struct simulation_settings *settings = &match->simulation->settings;
    struct record *record = &match->host->record;
    if (settings->form != FORM_FULL)
        make_transcript(record);
    if (settings->form == FORM_HOST_SIGNED)
        record_sign_as_host(record, settings->host_signer);
    for (int party = 0; party < PARTY_COUNT && settings->form == FORM_FULL && !settings->all_signatures; party++)
        entry_sign(&record->entries[match->last[party].index], match->last[party].link, match->signers[party]);
    if (match->fault != HONEST && !match->has_cheated)
        match->has_cheated = cheat_afterwards(match->fault, record);
}

enum finding_code simulation_play(const struct simulation *simulation, int64_t number, struct host *host)
{
    const struct simulation_settings *settings = &simulation->settings;
    struct chance chance = derive_chance(simulation, number, 0);
    bool is_faulty = chance_below(&chance, FAULT_SCALE) < settings->faults;
    enum finding_code fault = is_faulty ? cheat_pick(&chance, settings->form != FORM_FULL) : HONEST;
    bool ends_early = !is_faulty && chance_below(&chance, FAULT_SCALE) < settings->endings;
    /* A game that gives no opening for its cheat or its ending is played again with other secrets. */
    for (int attempt = 1;; attempt++) {
        /* House rules can rule a cheat out altogether, as free_timeouts does an illegal timeout. */
        if (is_faulty && attempt % ATTEMPTS_PER_CHEAT == 0)
            fault = cheat_pick(&chance, settings->form != FORM_FULL);
        struct match match = {.simulation = simulation,
                              .host = host,
                              .chance = derive_chance(simulation, number, attempt),
                              .ends_early = ends_early,
                              .fault = fault};
        match.fault_hand = 1 + chance_below(&match.chance, settings->hands);
        open_table(&match, number, attempt);
        play_out(&match);
        finish_record(&match);
        if (ends_early ? host->game.ending != ENDING_NONE : fault == HONEST || match.has_cheated)
            return fault;
    }
}
