/*
 * Legal games, edited and signed again, against the engine's invariants. The first byte chooses the game, and each
 * four bytes after it are one edit: its kind, its place (two bytes), and a value.
 */
#include <string.h>

#include "fuzz.h"
#include "json/value.h"
#include "live/common.h"
#include "record/chain.h"
#include "render/explain.h"
#include "render/overview.h"
#include "render/steps.h"
#include "verify/replay.h"

enum { GAME_COUNT = 64, EDIT_SIZE = 4, EDITS_MAX = 24, ENTRIES_PER_HAND = 40 };

static void insert(struct record *record, size_t at, struct entry entry)
{
    record_append(record, &entry);
    memmove(&record->entries[at + 1], &record->entries[at], (record->entry_count - 1 - at) * sizeof entry);
    record->entries[at] = entry;
}

static void change_tile(struct record *record, size_t at, unsigned value)
{
    struct move *move = &record->entries[at].move;
    *(move->tile_count && value >= KIND_COUNT ? &move->tiles[value % move->tile_count] : &move->tile) =
        value % KIND_COUNT;
}

static void change_seat(struct record *record, size_t at, unsigned value)
{
    record->entries[at].move.seat = value % SEAT_COUNT;
}

static void change_points(struct record *record, size_t at, unsigned value)
{
    int64_t amount = value >= 252 ? JSON_INTEGER_MAX : value / 4;
    record->entries[at].move.points[0] = value & 1 ? amount : -amount;
    record->entries[at].move.points[1] = value & 2 ? amount : -amount;
}

static void change_cover(struct record *record, size_t at, unsigned value)
{
    struct entry *entry = &record->entries[at];
    if (act_table[entry->move.act].members & HAS_SECRET)
        entry->secret[0] ^= value;
    if (!act_table[entry->move.act].may_hide || record->header.form != FORM_FULL || entry->move.cover == COVER_SEALED)
        return;
    entry->move.cover = value % 3 ? COVER_SALTED : COVER_OPEN;
    if (value % 3 == 2)
        entry_seal(entry);
}

static void change_rule(struct record *record, size_t at, unsigned value)
{
    const struct rule_info *rule = &rule_table[at % RULE_COUNT];
    int wanted = rule->least + (int)value;
    record->header.rules.value[at % RULE_COUNT] = value == 255 || wanted > rule->most ? rule->most : wanted;
    record->header.rules.given |= UINT64_C(1) << at % RULE_COUNT;
}

static void remove_entries(struct record *record, size_t at, unsigned value)
{
    size_t after = record->entry_count - at - 1, more = value < after ? value : after;
    memmove(&record->entries[at], &record->entries[at + 1 + more], (after - more) * sizeof *record->entries);
    record->entry_count -= 1 + more;
}

static void repeat_entry(struct record *record, size_t at, unsigned value)
{
    insert(record, at, record->entries[value % record->entry_count]);
}

/* Any act, on the tile of the entry before it. */
static void insert_act(struct record *record, size_t at, unsigned value)
{
    tile_t tile = record->entries[at ? at - 1 : 0].move.tile;
    struct move move = {.act = value / 2 % ACT_COUNT, .seat = value % SEAT_COUNT, .tile = tile};
    move.tile_count = move.act == ACT_CHOW ? 2 : move.act == ACT_DEAL ? HAND_MAX - value / 128 : 0;
    for (int i = 0; i < move.tile_count; i++)
        move.tiles[i] = (tile + 1 + i) % KIND_COUNT;
    insert(record, at, (struct entry){.move = move});
}

/* What a seat or an honest host could do there. */
static void insert_legal_move(struct record *record, size_t at, unsigned value)
{
    struct replay replay;
    replay_begin(&replay, record);
    while (replay.next < at)
        replay_step(&replay);
    struct move moves[LEGAL_MOVES_MAX + 1];
    int count = game_host_move(&replay.game, moves);
    count += game_legal_moves(&replay.game, value % SEAT_COUNT, moves + count);
    if (count)
        insert(record, at, (struct entry){.move = moves[value / 2 % count]});
}

static void (*const edits[])(struct record *record, size_t at, unsigned value) = {
    change_tile,    change_seat,  change_points, change_cover,      change_rule,
    remove_entries, repeat_entry, insert_act,    insert_legal_move,
};

/* The reader lets no entry through that breaks the frame. */
static void keep_to_the_frame(struct record *record)
{
    struct frame frame = {0};
    struct error error = {0};
    size_t kept = 0;
    for (size_t i = 0; i < record->entry_count; i++)
        if (frame_step(&frame, &record->entries[i].move, record->header.form, &error))
            record->entries[kept++] = record->entries[i];
    record->entry_count = kept;
}

static void sign_again(struct record *record)
{
    static struct signer *signers[PARTY_COUNT];
    size_t last[PARTY_COUNT] = {0};
    for (int party = 0; party < PARTY_COUNT; party++) {
        signers[party] = signers[party] ? signers[party] : test_signer(party_names[party]);
        memcpy(record->header.parties[party].key, signer_key(signers[party]), KEY_SIZE);
    }
    for (size_t i = 0; i < record->entry_count; i++)
        last[move_author(&record->entries[i].move)] = i;
    uint8_t link[HASH_SIZE];
    chain_begin(&record->header, link);
    for (size_t i = 0; i < record->entry_count; i++) {
        struct entry *entry = &record->entries[i];
        entry->is_signed = false;
        chain_extend(link, entry);
        if (last[move_author(&entry->move)] == i)
            entry_sign(entry, link, signers[move_author(&entry->move)]);
    }
}

static bool is_listed(const struct game *game, const struct move *move)
{
    struct move moves[LEGAL_MOVES_MAX];
    struct entry asked = {.move = *move};
    asked.move.cover = COVER_OPEN;
    if (move->act == ACT_CHOW && move->tiles[0] > move->tiles[1]) {
        asked.move.tiles[0] = move->tiles[1];
        asked.move.tiles[1] = move->tiles[0];
    }
    bool listed = false;
    for (int i = game_legal_moves(game, move->seat, moves) - 1; i >= 0; i--) {
        struct finding findings[MOVE_FINDINGS_MAX];
        INVARIANT(game_check(game, &moves[i], findings) == 0);
        listed |= entries_match(&asked, &(struct entry){.move = moves[i]});
    }
    return listed;
}

/* In a hand that is judged, a seat's open move, endings apart, is without fault exactly if it is listed. */
static void require_legal_moves_agree(const struct record *record)
{
    struct replay replay;
    for (replay_begin(&replay, record); replay.next < record->entry_count; replay_step(&replay)) {
        const struct move *move = &record->entries[replay.next].move;
        struct finding findings[MOVE_FINDINGS_MAX];
        if (act_table[move->act].by_host || move->act == ACT_JOIN || replay.game.phase == PHASE_UNJUDGED ||
            move->cover == COVER_SEALED || act_is_ending(move->act))
            continue;
        bool listed = is_listed(&replay.game, move);
        if (game_check(&replay.game, move, findings) == 0)
            INVARIANT(listed);
        else
            INVARIANT(!listed || findings[0].cause == CAUSE_SALTED);
    }
}

static void show_every_step(const struct record *record, const struct verdict *verdict, const struct wording *wording)
{
    struct buffer out = {0};
    say_overview(&out, wording, record, verdict);
    say_timeline(&out, wording, record, verdict, 0);
    require_reason(out.data);
    struct json_writer json = json_begin(&out);
    json_open_object(&json, NULL);
    json_put_replay_members(&json, record, verdict);
    json_close_object(&json);
    json_finish(&json);
    buffer_free(&out);
}

/* Showing a game costs more than all the rest, so the input says whether to. */
static void judge(const struct record *record, const struct wording *wording, bool is_shown)
{
    struct verdict verdict;
    verify_and_render(record, wording, &verdict);
    INVARIANT(verdict.status != STATUS_UNAUTHENTIC);
    INVARIANT(verdict.status == STATUS_INCOMPLETE || (verdict.status == STATUS_FLAGGED) == (verdict.finding_count > 0));
    if (is_shown)
        show_every_step(record, &verdict, wording);
    verdict_free(&verdict);
}

/*
 * Every entry is replayed several times, so of the samples with this number's kind the first short one is taken.
 * An edit of `dead_tiles` brings the end of the wall into it.
 */
static void short_game(int number, struct record *game)
{
    enum { KINDS_OF_SAMPLE = 12, STRIDE = KINDS_OF_SAMPLE * GAME_COUNT };
    sample_game(number, game);
    while (game->entry_count > (size_t)game->header.hands * ENTRIES_PER_HAND) {
        record_free(game);
        sample_game(number += STRIDE, game);
    }
}

void fuzz_one(const char *data, size_t size)
{
    static struct record games[GAME_COUNT];
    const uint8_t *bytes = (const uint8_t *)data;
    if (!size || size > 1 + EDITS_MAX * EDIT_SIZE)
        return;
    struct record *game = &games[bytes[0] % GAME_COUNT], record = {0};
    if (!game->entry_count)
        short_game(bytes[0] % GAME_COUNT, game);
    record_copy(&record, game);
    for (const uint8_t *edit = bytes + 1; edit + EDIT_SIZE <= bytes + size && record.entry_count; edit += EDIT_SIZE) {
        /* Places count from the end, where the wins are. */
        size_t at = record.entry_count - 1 - (size_t)(edit[1] | edit[2] << 8) % record.entry_count;
        edits[edit[0] % COUNT_OF(edits)](&record, at, edit[3]);
        keep_to_the_frame(&record);
    }
    if (record.header.form == FORM_FULL)
        sign_again(&record);
    require_legal_moves_agree(&record);
    judge(&record, wording_for(size), bytes[0] < GAME_COUNT);
    record_free(&record);
}

void fuzz_seeds(void)
{
    for (unsigned game = 0; game < GAME_COUNT; game++) {
        uint8_t input[1 + 8 * EDIT_SIZE] = {game};
        for (size_t i = 1; i < sizeof input; i++)
            input[i] = game * i + i / EDIT_SIZE;
        add_seed(input, 1 + (1 + game % 8) * EDIT_SIZE);
    }
}
