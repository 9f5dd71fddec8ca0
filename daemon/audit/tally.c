#include "audit/tally.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "audit/settlement.h"
#include "base/memory.h"
#include "standings/ranking.h"

int game_order_compare(const struct game_order *a, const struct game_order *b)
{
    int by_time = instant_compare(a->started_at, b->started_at);
    return by_time ? by_time : memcmp(a->identity, b->identity, HASH_SIZE);
}

static struct game_order order_of(const struct measured *game)
{
    struct game_order order = {.started_at = game->figures.started_at};
    memcpy(order.identity, game->figures.identity, HASH_SIZE);
    return order;
}

static struct game_name name_of(const struct measured *game)
{
    return (struct game_name){.order = order_of(game), .id = copy_text(game->id), .signed_by = game->figures.signed_by};
}

static void note_name(struct latest_name *name, const struct measured *game, const char *text)
{
    struct game_order order = order_of(game);
    if (name->text && game_order_compare(&order, &name->order) < 0)
        return;
    free(name->text);
    *name = (struct latest_name){.order = order, .text = copy_text(text)};
}

/* Days are the host's own: the date as `started` has it. */
static void *value_of_day(struct keyed *days, const struct measured *game, size_t size)
{
    char date[sizeof "2027-03-02"] = {0};
    memcpy(date, game->started, sizeof date - 1);
    return keyed_get(days, date, size);
}

static bool outshows(const struct measured *game, struct telling_hand hand, const struct exhibit *other)
{
    struct game_order order = order_of(game);
    if (hand.weight != other->hand.weight)
        return hand.weight > other->hand.weight;
    return game_order_compare(&order, &other->game.order) < 0;
}

static void offer_exhibit(struct exhibits *exhibits, const struct measured *game, struct telling_hand hand)
{
    int place = exhibits->count;
    while (place > 0 && outshows(game, hand, &exhibits->of[place - 1]))
        place--;
    if (!hand.number || place == EXHIBITS_MAX)
        return;
    if (exhibits->count == EXHIBITS_MAX)
        free(exhibits->of[--exhibits->count].game.id);
    exhibits->of = must_exist(reallocarray(exhibits->of, (size_t)exhibits->count + 1, sizeof *exhibits->of));
    memmove(exhibits->of + place + 1, exhibits->of + place, (size_t)(exhibits->count - place) * sizeof *exhibits->of);
    exhibits->of[place] = (struct exhibit){.game = name_of(game), .hand = hand};
    exhibits->count++;
}

static void tally_mark(struct host_tally *host, const struct measured *game, const struct mark *mark,
                       const char *message)
{
    char key[32];
    snprintf(key, sizeof key, "%03d %08x", (int)mark->code, mark->patterns);
    struct cause_tally *cause = keyed_get(&host->causes, key, sizeof *cause);
    cause->code = mark->code;
    cause->patterns = mark->patterns;
    cause->wins += mark->is_win;
    if (!mark->is_finding)
        return;
    cause->findings++;
    cause->wrong_wins += mark->is_win;
    (*(int64_t *)value_of_day(&cause->days, game, sizeof(int64_t)))++;
    struct game_order order = order_of(game);
    if (instant_compare(order.started_at, cause->last) > 0)
        cause->last = order.started_at;
    if (cause->first.id && game_order_compare(&order, &cause->first.order) >= 0)
        return;
    free(cause->first.id);
    free(cause->first_message);
    cause->first = name_of(game);
    cause->first_hand = mark->hand;
    cause->first_message = copy_text(message);
}

static void count_result(struct results *results, const struct settlement *settlement, int loser, int seat)
{
    results->games++;
    results->undecided += !settlement->is_decided;
    if (!settlement->counts)
        return;
    results->won += loser == !seat;
    results->lost += loser == seat;
    results->tied += loser == SEAT_NONE;
    results->points += settlement->due[seat];
}

static void tally_payment(struct account_tally *account, const struct measured *game, int seat,
                          const struct settlement *settlement)
{
    if (!settlement->counts || settlement->due[seat] == game->figures.paid[seat])
        return;
    account->debts = grow(account->debts, &account->debt_capacity, account->debt_count + 1, sizeof *account->debts);
    account->debts[account->debt_count++] = (struct debt){.game = name_of(game),
                                                          .opponent = copy_text(game->accounts[!seat]),
                                                          .due = settlement->due[seat],
                                                          .paid = game->figures.paid[seat],
                                                          .is_ruled = settlement->is_ruled};
}

static void tally_seat_play(struct account_tally *account, struct pair_tally *pair, const struct measured *game,
                            int seat)
{
    const struct seat_play *play = &game->figures.play.seats[seat];
    /* A game with no deal to measure, such as a pruned one, must not make up the number that a test needs. */
    if (!play->luck.wildcards.chances)
        return;
    account->measured_games++;
    luck_add(&account->luck, &play->luck);
    stakes_add(&account->stakes, &play->stakes);
    lapses_add(&account->lapses, &play->lapses, 1);
    for (int test = 0; test < SEAT_TEST_COUNT; test++)
        offer_exhibit(&account->exhibits[test], game, play->telling[test]);
    pair->measured_games++;
    lapses_add(&pair->lapses, &play->lapses, 1);
    offer_exhibit(&pair->gravest, game, play->gravest);
}

static void tally_host_play(struct host_tally *host, const struct measured *game)
{
    const struct play *play = &game->figures.play;
    stakes_add(&host->stakes, &play->host_stakes);
    offer_exhibit(&host->exhibits, game, play->host_telling);
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        host->indicators[kind] += play->indicators[kind];
        host->dealt[kind] += play->dealt[kind];
    }
}

static void list_undecided(struct host_tally *host, const struct measured *game, bool is_in_conflict)
{
    host->undecided =
        grow(host->undecided, &host->undecided_capacity, host->undecided_count + 1, sizeof *host->undecided);
    host->undecided[host->undecided_count++] =
        (struct undecided_game){.game = name_of(game),
                                .accounts = {copy_text(game->accounts[0]), copy_text(game->accounts[1])},
                                .paid = {game->figures.paid[0], game->figures.paid[1]},
                                .findings = game->figures.findings,
                                .is_in_conflict = is_in_conflict};
}

/* Signed hosts come before those of transcripts, and no name can pass for a key. */
static struct host_tally *tally_host(struct audit *audit, const struct measured *game)
{
    char key[TEXT_MAX + sizeof "name "];
    bool has_key = game->host_key[0];
    snprintf(key, sizeof key, "%s %s", has_key ? "key" : "name", has_key ? game->host_key : game->host_name);
    struct host_tally *host = keyed_get(&audit->hosts, key, sizeof *host);
    if (has_key && !host->key)
        host->key = copy_text(game->host_key);
    note_name(&host->name, game, game->host_name);
    host->games++;
    host->trusted_games += game->figures.is_trusted;
    host->host_signed_games += game->figures.signed_by == SIGNED_BY_HOST;
    return host;
}

/* Games in conflict may share their walls, and then the same luck would count twice. So their play is left out. */
void tally_game(struct audit *audit, const struct measured *game, struct audit_standing standing)
{
    struct host_tally *host = tally_host(audit, game);
    struct settlement settlement = settlement_of(game->figures.findings, game->figures.due, standing);
    int loser = seat_that_lost(settlement.due, game->figures.ending, standing.ruling);
    audit->games++;
    if (!settlement.is_decided)
        list_undecided(host, game, standing.is_in_conflict);
    if (!standing.is_in_conflict)
        tally_host_play(host, game);
    const char *at = game->marks;
    for (size_t i = 0; i < game->figures.mark_count; i++) {
        struct mark mark;
        const char *message = mark_read(&at, &mark);
        tally_mark(host, game, &mark, message);
    }
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        struct account_tally *account = keyed_get(&host->accounts, game->accounts[seat], sizeof *account);
        note_name(&account->name, game, game->names[seat]);
        if (!audit_reports_on(audit, game->accounts[seat]))
            continue;
        struct pair_tally *pair = keyed_get(&account->opponents, game->accounts[!seat], sizeof *pair);
        count_result(&account->results, &settlement, loser, seat);
        count_result(&pair->results, &settlement, loser, seat);
        tally_payment(account, game, seat, &settlement);
        if (!standing.is_in_conflict)
            tally_seat_play(account, pair, game, seat);
        if (!standing.is_in_conflict && audit->options.account)
            luck_add(value_of_day(&account->days, game, sizeof(struct luck)), &game->figures.play.seats[seat].luck);
    }
}

bool audit_reports_on(const struct audit *audit, const char *account)
{
    const struct audit_options *options = &audit->options;
    if (!options->account || strcmp(account, options->account) == 0)
        return true;
    return options->opponent && !options->only_luck && strcmp(account, options->opponent) == 0;
}

static void release_exhibits(struct exhibits *exhibits)
{
    for (int i = 0; i < exhibits->count; i++)
        free(exhibits->of[i].game.id);
    free(exhibits->of);
}

static void release_pair(void *value)
{
    release_exhibits(&((struct pair_tally *)value)->gravest);
}

static void release_account(void *value)
{
    struct account_tally *account = value;
    for (size_t i = 0; i < account->debt_count; i++) {
        free(account->debts[i].game.id);
        free(account->debts[i].opponent);
    }
    for (int test = 0; test < SEAT_TEST_COUNT; test++)
        release_exhibits(&account->exhibits[test]);
    keyed_free(&account->opponents, release_pair);
    keyed_free(&account->days, NULL);
    free(account->debts);
    free(account->name.text);
}

static void release_cause(void *value)
{
    struct cause_tally *cause = value;
    keyed_free(&cause->days, NULL);
    free(cause->first.id);
    free(cause->first_message);
}

static void release_host(void *value)
{
    struct host_tally *host = value;
    for (size_t i = 0; i < host->undecided_count; i++) {
        free(host->undecided[i].game.id);
        free(host->undecided[i].accounts[0]);
        free(host->undecided[i].accounts[1]);
    }
    release_exhibits(&host->exhibits);
    keyed_free(&host->accounts, release_account);
    keyed_free(&host->causes, release_cause);
    free(host->undecided);
    free(host->name.text);
    free(host->key);
}

void tally_free(struct audit *audit)
{
    keyed_free(&audit->hosts, release_host);
}
