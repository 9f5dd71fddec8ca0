/*
 * Before `end`, nothing sent to a seat tells it the opponent's hidden tiles, their salts, or the host's secret. The one
 * exception is a winning hand, once it is settled.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "live/session.h"
#include "record/chain.h"
#include "record/writer.h"
#include "simulate/chance.h"
#include "simulate/simulation.h"
#include "support.h"

struct watch {
    struct chance chance;
    struct signer *signers[SEAT_COUNT];
    int messages, refusals, hidden_kongs;
};

/* Changes all that the seat must not know, and nothing else. */
static void scramble(struct session *table, int seat, struct chance *chance)
{
    struct game *game = &table->host.game;
    struct seat *opponent = &game->seats[!seat];
    int count = tiles_total(&opponent->held);
    opponent->held = (struct tiles){0};
    for (int first = chance_below(chance, KIND_COUNT), i = 0; i < count; i++)
        tiles_add(&opponent->held, (first + i / 2) % KIND_COUNT, 1);
    for (struct meld *meld = opponent->melds; meld < opponent->melds + opponent->meld_count; meld++)
        if (meld->kind == MELD_CONCEALED_KONG)
            memset(meld->tiles, chance_below(chance, KIND_COUNT), sizeof meld->tiles);
    if (game->turn != seat)
        game->drawn = chance_below(chance, KIND_COUNT);
    for (int i = 0; i < WALL_SIZE; i++)
        game->wall.tiles[i] = chance_below(chance, KIND_COUNT);
    memset(&game->seen, 0, sizeof game->seen);
    memset(table->host.secret, 0, SECRET_SIZE);
    memset(&table->host.seed, 0, sizeof table->host.seed);
}

/* A signed try at a move that is not legal, as a seat might make to learn from the refusal; else a sync. */
static struct json_value *probe(struct watch *watch, const struct host *host, int seat)
{
    static const enum act acts[] = {ACT_DISCARD, ACT_CHOW, ACT_PONG, ACT_KONG, ACT_WIN};
    struct chance *chance = &watch->chance;
    struct entry entry = {.move = {acts[chance_below(chance, COUNT_OF(acts))], COVER_OPEN,
                                   chance_one_in(chance, 4) ? !seat : seat, chance_below(chance, KIND_COUNT), 2,
                                   .tiles = {chance_below(chance, KIND_COUNT), chance_below(chance, KIND_COUNT)}}};
    struct finding findings[MOVE_FINDINGS_MAX];
    bool probes =
        chance_one_in(chance, 4) && (entry.move.seat != seat || game_check(&host->game, &entry.move, findings));
    struct buffer text = {0};
    buffer_printf(&text, "{\"type\":\"%s\",\"at\":%zu", probes ? "move" : "sync", host->record.entry_count);
    if (probes) {
        uint8_t link[HASH_SIZE];
        memcpy(link, host->head, HASH_SIZE);
        chain_extend(link, &entry);
        entry_sign(&entry, link, watch->signers[seat]);
        buffer_add_text(&text, ",\"entry\":");
        struct json_writer json = json_begin(&text);
        json_put_entry(&json, NULL, &entry, FORM_FULL);
        json_finish(&json);
        watch->refusals++;
    }
    buffer_add_text(&text, "}");
    struct json_value *message = must_parse(text.data);
    buffer_free(&text);
    return message;
}

static char *answer(struct session *table, int seat, const struct json_value *message)
{
    struct buffer text = {0};
    struct json_writer json = json_begin(&text);
    session_receive(table, seat, message, 0);
    session_put_message(table, seat, 0, &json, NULL);
    json_finish(&json);
    buffer_free(&table->outboxes[seat].refusal_reason);
    return buffer_take(&text);
}

static bool is_of_last_winning_hand(const struct host *host, const struct entry *entry)
{
    const struct entry *settle = host->record.entries + host->last_settle;
    if (!host->last_hand.number || host->last_hand.winner != entry->move.seat || entry > settle)
        return false;
    while (entry->move.act != ACT_SETTLE)
        entry++;
    return entry == settle;
}

static void check_salts(const struct host *host, int seat, const char *text)
{
    for (const struct entry *entry = host->record.entries; entry < host->record.entries + host->record.entry_count;
         entry++)
        if (entry->move.cover == COVER_SALTED && entry->move.seat != seat && !is_of_last_winning_hand(host, entry))
            ck_assert_ptr_null(strstr(text, hex_of(entry->salt, SALT_SIZE).text));
}

static void check_entries(struct watch *watch, const struct host *host, int seat, const char *text)
{
    static const char *const sealed_members[] = {"act", "seat", "seal", "t", "sig", NULL};
    struct json_value *message = must_parse(text);
    const struct json_value *entries = json_member(message, "entries");
    const struct entry *logged = host->record.entries + host->record.entry_count - entries->count;
    for (size_t i = 0; i < entries->count; i++) {
        const struct move *move = &logged[i].move;
        if (move->seat == seat || (move->act != ACT_DEAL && move->act != ACT_DRAW && move->cover == COVER_OPEN))
            continue;
        ck_assert(json_check_members(&entries->items[i], sealed_members, &(struct error){0}));
        ck_assert(is_of_last_winning_hand(host, &logged[i]) || !strstr(text, hex_of(logged[i].salt, SALT_SIZE).text));
        watch->hidden_kongs += move->act == ACT_KONG;
    }
    if (json_member(message, "reveal"))
        check_salts(host, seat, text);
    ck_assert(!strstr(text, hex_of(host->secret, SECRET_SIZE).text) &&
              !strstr(text, hex_of(host->seed.bytes, HASH_SIZE).text));
    json_free(message);
}

/* If a table with other hidden tiles would send the very same bytes, the bytes say nothing about them. */
static void check_message(struct watch *watch, struct session *table, int seat)
{
    struct json_value *message = probe(watch, &table->host, seat);
    struct session twin = *table;
    scramble(&twin, seat, &watch->chance);
    char *sent = answer(table, seat, message), *twin_sent = answer(&twin, seat, message);
    ck_assert_msg(strcmp(sent, twin_sent) == 0, "seat %d learns something from %.900s", seat, strstr(sent, "\"legal"));
    check_entries(watch, &table->host, seat, sent);
    watch->messages++;
    free(sent);
    free(twin_sent);
    json_free(message);
}

static void watch_game(struct watch *watch, const struct record *record)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        char name[32];
        snprintf(name, sizeof name, "player %ld", strtol(record->header.parties[seat].account, NULL, 10) - 1);
        watch->signers[seat] = test_signer(name);
    }
    struct session table = {.venue = &(struct venue){0}};
    host_open(&table.host, &record->header, record_secret(record, PARTY_HOST), NULL);
    for (size_t i = 0; i + 1 < record->entry_count; i++) {
        ck_assert(host_restore(&table.host, &record->entries[i], &(struct error){0}));
        for (int seat = 0; seat < SEAT_COUNT && i > 0 && host_awaited(&table.host) != SEAT_NONE; seat++)
            check_message(watch, &table, seat);
    }
    session_free(&table);
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        signer_free(watch->signers[seat]);
}

START_TEST(a_seat_learns_nothing_hidden)
{
    struct simulation_settings settings = {.seed = "secrecy", .event = "", .hands = 3, .players = 2};
    house_rules_init(&settings.rules);
    struct simulation *simulation = simulation_new(&settings);
    struct host host = {0};
    struct watch watch = {0};
    for (int number = 1; number <= 25; number++) {
        simulation_play(simulation, number, &host);
        watch_game(&watch, &host.record);
    }
    ck_assert_int_gt(watch.messages, 5000);
    ck_assert_int_gt(watch.refusals, 1000);
    ck_assert_int_gt(watch.hidden_kongs, 2);
    host_free(&host);
    simulation_free(simulation);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_seat_learns_nothing_hidden);
}
