/* Seeded properties of the rules and the record, over games that the bots play. */
#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "record/chain.h"
#include "record/pack.h"
#include "record/reader.h"
#include "record/writer.h"
#include "simulate/simulation.h"
#include "support.h"
#include "verify/replay.h"

enum { RULE_SETS = 6 };

static struct simulation_settings settings_for(const char *seed, int hands, int rule_set)
{
    static const struct {
        int rule, value;
    } changes[RULE_SETS][3] = {
        {{RULE_NONE}},
        {{RULE_DEALER_KEEPS, 1}, {RULE_WIN_ON_WILD, 1}, {RULE_BASE, 1}},
        {{RULE_DEAD_TILES, 80}, {RULE_SEA_TILES, 8}, {RULE_CAP, 2}},
        {{RULE_BASE, 10000}, {PATTERN_KNOCK, 20}, {PATTERN_ROBBED_KONG, 1}},
        {{RULE_MIN_DOUBLES, 1}, {RULE_DEALER_DOUBLES, 2}, {RULE_FREE_TIMEOUTS, 1}},
        {{RULE_HOME_EACH, 1}, {RULE_SELF_DRAW_DOUBLES, 0}, {RULE_MAX_POINTS, 7}},
    };
    struct simulation_settings settings = {.seed = seed, .event = "金華盃", .hands = hands, .players = 4};
    house_rules_init(&settings.rules);
    for (int i = 0; i < 3 && changes[rule_set][i].rule != RULE_NONE; i++) {
        settings.rules.value[changes[rule_set][i].rule] = changes[rule_set][i].value;
        settings.rules.given |= UINT64_C(1) << changes[rule_set][i].rule;
    }
    return settings;
}

typedef void (*game_test)(struct record *record, enum finding_code fault, void *context);

static void for_each_game(const struct simulation_settings *settings, int games, game_test test, void *context)
{
    struct simulation *simulation = simulation_new(settings);
    struct host host = {0};
    for (int number = 1; number <= games; number++) {
        enum finding_code fault = simulation_play(simulation, number, &host);
        test(&host.record, fault, context);
    }
    host_free(&host);
    simulation_free(simulation);
}

/* As a reader of the record's text would find it. The caller frees the verdict. */
static struct verdict verdict_of(const struct record *record)
{
    struct buffer text = {0};
    record_write_line(&text, record);
    struct record read = {0};
    struct verdict verdict = {.status = STATUS_MALFORMED};
    if (record_parse(text.data, text.length, &read, &(struct error){0})) {
        struct trust trust = {0};
        trust_test_host(&trust);
        verify_record(&read, &trust, &verdict);
        trust_free(&trust);
        record_free(&read);
    }
    buffer_free(&text);
    return verdict;
}

static enum status status_of(const struct record *record)
{
    struct verdict verdict = verdict_of(record);
    enum status status = verdict.status;
    verdict_free(&verdict);
    return status;
}

static void verifies(struct record *record, enum finding_code fault, void *all_signatures)
{
    ck_assert_int_eq(fault, FINDING_CODE_COUNT);
    ck_assert_int_eq(status_of(record), record->header.form == FORM_TRANSCRIPT ? STATUS_CONSISTENT : STATUS_VERIFIED);
    size_t expected = record->header.form == FORM_TRANSCRIPT ? 0
                      : *(bool *)all_signatures              ? record->entry_count
                                                             : PARTY_COUNT;
    ck_assert_uint_eq(record_signature_count(record), expected);
}

START_TEST(every_honest_game_verifies)
{
    struct simulation_settings settings = settings_for("honest", 4, _i);
    for_each_game(&settings, 150, verifies, &settings.all_signatures);
    settings.all_signatures = true;
    for_each_game(&settings, 2, verifies, &settings.all_signatures);
    settings = settings_for("transcripts", 4, _i);
    settings.form = FORM_TRANSCRIPT;
    for_each_game(&settings, 30, verifies, &settings.all_signatures);
}

START_TEST(the_longest_game_verifies)
{
    struct simulation_settings settings = settings_for("long", HANDS_MAX, 0);
    for_each_game(&settings, 1, verifies, &settings.all_signatures);
}

START_TEST(the_published_key_is_the_one_that_signs)
{
    struct signer *host = test_signer("host");
    ck_assert_str_eq(hex_of(signer_key(host), KEY_SIZE).text, SIMULATED_HOST_KEY);
    signer_free(host);
}

static void count_seat(const struct seat *seat, int counts[KIND_COUNT])
{
    for (int tile = 0; tile < KIND_COUNT; tile++)
        counts[tile] += tiles_count(&seat->held, tile);
    for (int i = 0; i < seat->discard_count; i++)
        counts[seat->discards[i]]++;
    for (int i = 0; i < seat->meld_count; i++)
        for (int j = 0; j < meld_size(&seat->melds[i]); j++)
            counts[seat->melds[i].tiles[j % 3]]++;
}

static bool has_four_of_each(const struct game *game)
{
    int counts[KIND_COUNT] = {0};
    counts[game->wall.indicator]++;
    for (int i = DEALT_TILES + game->draws; i < WALL_SIZE - game->replacements; i++)
        counts[game->wall.tiles[i]]++;
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        count_seat(&game->seats[seat], counts);
    int complete = 0;
    for (int tile = 0; tile < KIND_COUNT; tile++)
        complete += counts[tile] == COPIES;
    return complete == KIND_COUNT;
}

static void conserves(struct record *record, enum finding_code fault, void *context)
{
    (void)fault, (void)context;
    struct replay replay;
    replay_begin(&replay, record);
    const struct game *game = &replay.game;
    int64_t paid = 0;
    for (const struct entry *entry; (entry = replay_step(&replay));) {
        if (game->phase >= PHASE_TURN && game->phase <= PHASE_OVER && !has_four_of_each(game))
            ck_abort_msg("%s: a tile is lost or made at entry %zu", record->header.id, replay.next - 1);
        paid += entry->move.act == ACT_SETTLE ? entry->move.points[0] : 0;
        if (game->points[0] != paid || game->points[1] != -paid)
            ck_abort_msg("%s: points are lost or made at entry %zu", record->header.id, replay.next - 1);
    }
    ck_assert_int_eq(game->phase, PHASE_ENDED);
}

START_TEST(tiles_and_points_are_conserved)
{
    struct simulation_settings settings = settings_for("conserved", 4, _i);
    for_each_game(&settings, 100, conserves, NULL);
}

struct agreement {
    const struct game *game;
    struct move listed[LEGAL_MOVES_MAX];
    int listed_count, matched;
    int states, accepted[ACT_COUNT];
};

static bool is_same_move(const struct move *a, const struct move *b)
{
    if (a->act != b->act || a->seat != b->seat || (a->act != ACT_WIN && a->tile != b->tile))
        return false;
    return a->act != ACT_CHOW || (a->tiles[0] == b->tiles[0] && a->tiles[1] == b->tiles[1]) ||
           (a->tiles[0] == b->tiles[1] && a->tiles[1] == b->tiles[0]);
}

static void try_move(struct agreement *agreement, struct move move)
{
    struct game game = *agreement->game;
    struct finding findings[MOVE_FINDINGS_MAX];
    bool is_accepted = game_apply(&game, &move, findings) == 0;
    int listings = 0;
    for (int i = 0; i < agreement->listed_count; i++)
        listings += is_same_move(&agreement->listed[i], &move);
    if (listings != is_accepted)
        ck_abort_msg("%s %s in the phase %s is listed %d times, and accepted: %d", act_table[move.act].name,
                     tile_names[move.tile], phase_names[agreement->game->phase], listings, is_accepted);
    agreement->accepted[move.act] += is_accepted;
    agreement->matched += is_accepted && move.tiles[0] <= move.tiles[1];
}

static void try_chows(struct agreement *agreement, int seat, tile_t tile)
{
    for (int first = 0; first < KIND_COUNT; first++)
        for (int second = 0; second < KIND_COUNT; second++)
            try_move(agreement, (struct move){ACT_CHOW, COVER_OPEN, seat, tile, 2, {first, second}});
}

/* The 39,304 chows are all tried in one state in 200; in the others, the 1,156 that name the tile on offer. */
static void try_every_move(struct agreement *agreement, int seat)
{
    const struct game *game = agreement->game;
    bool is_thorough = agreement->states++ % 199 == 0;
    agreement->listed_count = game_legal_moves(game, seat, agreement->listed);
    agreement->matched = 0;
    try_move(agreement, (struct move){.act = ACT_WIN, .seat = seat});
    for (int tile = 0; tile < KIND_COUNT; tile++) {
        try_move(agreement, (struct move){.act = ACT_DISCARD, .seat = seat, .tile = tile});
        try_move(agreement, (struct move){.act = ACT_PONG, .seat = seat, .tile = tile});
        try_move(agreement, (struct move){.act = ACT_KONG, .seat = seat, .tile = tile});
        if (is_thorough || (game->phase == PHASE_DISCARD && tile == game->offered && seat != game->turn))
            try_chows(agreement, seat, tile);
    }
    ck_assert_int_eq(agreement->matched, agreement->listed_count);
}

static void agrees(struct record *record, enum finding_code fault, void *context)
{
    (void)fault;
    struct agreement *agreement = context;
    struct replay replay;
    replay_begin(&replay, record);
    agreement->game = &replay.game;
    while (replay_step(&replay))
        for (int seat = 0; seat < SEAT_COUNT; seat++)
            if (replay.game.phase >= PHASE_DEALING && replay.game.phase <= PHASE_OVER)
                try_every_move(agreement, seat);
    agreement->game = NULL;
}

START_TEST(the_legal_moves_are_those_that_apply)
{
    struct simulation_settings settings = settings_for("legal", 2, _i);
    struct agreement agreement = {0};
    for_each_game(&settings, 12, agrees, &agreement);
    for (enum act act = ACT_DISCARD; act <= ACT_WIN; act++)
        ck_assert_msg(act_table[act].by_host || agreement.accepted[act], "no %s was legal", act_table[act].name);
}

/* Flips the lowest bit of one byte, which leaves a seat a seat and a tile a tile, and puts it back. */
static void tamper(struct record *record, void *byte, int *count)
{
    *(uint8_t *)byte ^= 1;
    ck_assert_int_le(status_of(record), STATUS_UNAUTHENTIC);
    *(uint8_t *)byte ^= 1;
    ++*count;
}

static void tamper_with_header(struct record *record, int *count)
{
    struct header *header = &record->header;
    void *bytes[] = {header->id, header->event, header->started + 3, &header->hands, &header->rules.given};
    for (size_t i = 0; i < COUNT_OF(bytes); i++)
        tamper(record, bytes[i], count);
    header->note[0] = 'x';
    ck_assert_int_eq(status_of(record), STATUS_UNAUTHENTIC);
    header->note[0] = '\0';
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (header->rules.given >> rule & 1)
            tamper(record, &header->rules.value[rule], count);
    for (int party = 0; party < PARTY_COUNT; party++) {
        tamper(record, header->parties[party].name, count);
        tamper(record, header->parties[party].key + 5, count);
        tamper(record, header->parties[party].commit + 5, count);
        if (party != PARTY_HOST)
            tamper(record, header->parties[party].account, count);
    }
}

static void tamper_with_entry(struct record *record, struct entry *entry, int *count)
{
    struct move *move = &entry->move;
    int members = act_table[move->act].members;
    tamper(record, &entry->time, count);
    if (members & HAS_SEAT)
        tamper(record, &move->seat, count);
    if (members & HAS_TILE)
        tamper(record, &move->tile, count);
    for (int i = 0; (members & HAS_TILES) && i < move->tile_count; i++)
        tamper(record, &move->tiles[i], count);
    for (int seat = 0; (members & HAS_POINTS) && seat < SEAT_COUNT; seat++)
        tamper(record, &move->points[seat], count);
    if ((members & HAS_SECRET) || move->cover == COVER_SALTED)
        tamper(record, entry->secret + 7, count);
    if (entry->is_signed)
        tamper(record, entry->signature + 9, count);
    if (move->act == ACT_DISCARD) {
        move->act = ACT_TIMEOUT;
        ck_assert_int_eq(status_of(record), STATUS_UNAUTHENTIC);
        move->act = ACT_DISCARD;
    }
}

static void resists_tampering(struct record *record, enum finding_code fault, void *count)
{
    (void)fault;
    tamper_with_header(record, count);
    for (size_t i = 0; i < record->entry_count; i++)
        tamper_with_entry(record, &record->entries[i], count);
    ck_assert_int_eq(status_of(record), STATUS_VERIFIED);
}

START_TEST(no_signed_value_can_be_changed)
{
    struct simulation_settings settings = settings_for("tamper", 1, _i);
    int count = 0;
    for_each_game(&settings, 3, resists_tampering, &count);
    ck_assert_int_gt(count, 300);
}

static void assert_same_record(const struct record *copy, const struct record *record, const struct buffer *text)
{
    uint8_t digests[2][HASH_SIZE];
    chain_digest(record, digests[0]);
    chain_digest(copy, digests[1]);
    if (record->header.form != FORM_TRANSCRIPT)
        ck_assert_mem_eq(digests[0], digests[1], HASH_SIZE);
    struct buffer again = {0};
    record_write_line(&again, copy);
    ck_assert(strcmp(again.data, text->data) == 0);
    buffer_free(&again);
}

static void survives_copying(struct record *record, enum finding_code fault, void *context)
{
    (void)context;
    if (fault == FINDING_MALFORMED)
        return;
    /* Every other game is as seat 1 would hold it. */
    for (size_t i = 0; record->entry_count % 2 && i < record->entry_count; i++)
        if (record->entries[i].move.seat == 0)
            entry_seal(&record->entries[i]);
    struct error error = {0};
    struct buffer text = {0}, packed = {0};
    struct record read = {0}, unpacked = {0};
    record_write_line(&text, record);
    record_pack(&packed, record);
    ck_assert_msg(record_parse(text.data, text.length, &read, &error), "%s", error.text);
    ck_assert_msg(record_unpack(packed.data, packed.length, &unpacked, &error), "%s", error.text);
    assert_same_record(&read, record, &text);
    assert_same_record(&unpacked, record, &text);
    record_free(&read);
    record_free(&unpacked);
    buffer_free(&text);
    buffer_free(&packed);
}

START_TEST(writing_and_packing_keep_the_digest)
{
    struct simulation_settings settings = settings_for("copy", 3, _i);
    settings.faults = FAULT_SCALE / 2;
    settings.all_signatures = _i == 1;
    settings.form = _i == 2 ? FORM_TRANSCRIPT : FORM_FULL;
    for_each_game(&settings, settings.all_signatures ? 10 : 100, survives_copying, NULL);
}

static void earns_its_finding(struct record *record, enum finding_code fault, void *seen)
{
    ck_assert_int_lt(fault, FINDING_CODE_COUNT);
    struct verdict verdict = verdict_of(record);
    if (fault == FINDING_MALFORMED) {
        ck_assert_int_eq(verdict.status, STATUS_MALFORMED);
    } else {
        ck_assert_msg(verdict.finding_count == 1, "%s has %zu findings", finding_table[fault].name,
                      verdict.finding_count);
        ck_assert_str_eq(finding_table[verdict.findings[0].code].name, finding_table[fault].name);
    }
    *(uint32_t *)seen |= 1U << fault;
    verdict_free(&verdict);
}

START_TEST(faults_give_every_kind_of_finding)
{
    struct simulation_settings settings = settings_for("faults", 1 + _i, _i);
    settings.faults = FAULT_SCALE;
    uint32_t seen = 0;
    for_each_game(&settings, 250, earns_its_finding, &seen);
    ck_assert_uint_eq(seen, (1U << FINDING_CODE_COUNT) - 1 -
                                ((unsigned)settings.rules.value[RULE_FREE_TIMEOUTS] << FINDING_ILLEGAL_TIMEOUT));
    settings.form = FORM_TRANSCRIPT;
    for_each_game(&settings, 100, earns_its_finding, &seen);
}

static void note_patterns(struct record *record, enum finding_code fault, void *patterns)
{
    (void)fault;
    struct replay replay;
    replay_begin(&replay, record);
    for (const struct entry *entry; (entry = replay_step(&replay));)
        if (entry->move.act == ACT_WIN)
            *(uint32_t *)patterns |= replay.game.hand.score.patterns;
}

START_TEST(the_bots_win_with_rare_patterns)
{
    struct simulation_settings settings = settings_for("patterns", 200, 0);
    /* These come up less than once in 2,000 hands. */
    uint32_t patterns = 1U << PATTERN_HEAVENLY | 1U << PATTERN_EARTHLY | 1U << PATTERN_ROBBED_KONG |
                        1U << PATTERN_THREE_HOME | 1U << PATTERN_WILD_PUNG | 1U << PATTERN_LONE_TILE;
    for_each_game(&settings, 50, note_patterns, &patterns);
    for (int pattern = 0; pattern < PATTERN_COUNT; pattern++)
        ck_assert_msg(patterns >> pattern & 1, "no hand had %s", rule_table[pattern].name);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_honest_game_verifies, 0, RULE_SETS);
    tcase_add_test(tests, the_longest_game_verifies);
    tcase_add_test(tests, the_published_key_is_the_one_that_signs);
    tcase_add_loop_test(tests, tiles_and_points_are_conserved, 0, RULE_SETS);
    tcase_add_loop_test(tests, the_legal_moves_are_those_that_apply, 0, RULE_SETS);
    tcase_add_loop_test(tests, no_signed_value_can_be_changed, 0, RULE_SETS);
    tcase_add_loop_test(tests, writing_and_packing_keep_the_digest, 0, RULE_SETS);
    tcase_add_loop_test(tests, faults_give_every_kind_of_finding, 0, RULE_SETS);
    tcase_add_test(tests, the_bots_win_with_rare_patterns);
}
