#include "render/steps.h"

#include <string.h>

#include "record/chain.h"
#include "record/writer.h"
#include "render/win.h"
#include "rules/notation.h"
#include "verify/step.h"

static void put_notation(struct json_writer *json, const char *name, const tile_t *tiles, int count)
{
    json_put_text(json, name, notation_of_list(tiles, count).text);
}

static void put_tile(struct json_writer *json, const char *name, tile_t tile)
{
    json_put_text(json, name, tile == TILE_NONE ? NULL : tile_names[tile]);
}

/* A seat as it is drawn: the tile just drawn, or won on, stands apart from the others. */
struct seat_picture {
    struct tiles held;
    tile_t apart;
    const struct seat *seat;
};

static struct seat_picture picture_of(const struct game *game, int seat)
{
    struct seat_picture picture = {.held = game->seats[seat].held, .apart = TILE_NONE, .seat = &game->seats[seat]};
    if (game->hand.outcome == OUTCOME_WIN && game->hand.winner == seat)
        picture.apart = game->hand.win.tile;
    else if (game->phase == PHASE_TURN && game->turn == seat)
        picture.apart = game->drawn;
    if (picture.apart != TILE_NONE)
        tiles_remove(&picture.held, picture.apart, 1);
    return picture;
}

static void put_melds(struct json_writer *json, const char *name, const struct seat *seat)
{
    json_open_array(json, name);
    for (int i = 0; i < seat->meld_count; i++) {
        tile_t tiles[COPIES];
        json_open_object(json, NULL);
        json_put_text(json, "kind", meld_kind_names[seat->melds[i].kind]);
        put_notation(json, "tiles", tiles, meld_tiles(&seat->melds[i], tiles));
        json_close_object(json);
    }
    json_close_array(json);
}

static bool same_melds(const struct seat *a, const struct seat *b)
{
    return a->meld_count == b->meld_count && !memcmp(a->melds, b->melds, (size_t)a->meld_count * sizeof *a->melds);
}

static void put_seat_changes(struct json_writer *json, const struct step *step, int seat, bool all)
{
    static const struct {
        const char *held, *apart, *melds, *discards;
    } names[SEAT_COUNT] = {{"held0", "apart0", "melds0", "discards0"}, {"held1", "apart1", "melds1", "discards1"}};
    struct seat_picture was = picture_of(&step->before, seat);
    struct seat_picture now = picture_of(&step->replay.game, seat);
    if (all || memcmp(&was.held, &now.held, sizeof now.held) != 0)
        json_put_text(json, names[seat].held, notation_of_tiles(&now.held).text);
    if (all || was.apart != now.apart)
        put_tile(json, names[seat].apart, now.apart);
    if (all || !same_melds(was.seat, now.seat))
        put_melds(json, names[seat].melds, now.seat);
    if (all || was.seat->discard_count != now.seat->discard_count)
        put_notation(json, names[seat].discards, now.seat->discards, now.seat->discard_count);
}

static void put_hand_facts(struct json_writer *json, const struct hand_result *hand)
{
    json_put_integer(json, "hand", hand->number);
    if (hand->number == 0)
        return;
    json_put_integer(json, "dealer", hand->dealer);
    put_tile(json, "wild", hand->wild);
    if (hand->wild != TILE_WHITE)
        put_tile(json, "white", TILE_WHITE);
}

/* Only what changed, so that a long game stays small; but all of it where a hand starts, so that a page can jump. */
static void put_table_changes(struct json_writer *json, const struct step *step)
{
    const struct game *was = &step->before;
    const struct game *now = &step->replay.game;
    bool all = step->index == 0 || step->entry->move.act == ACT_START;
    json_open_object(json, "table");
    if (all)
        put_hand_facts(json, &now->hand);
    if (all || was->phase != now->phase)
        json_put_text(json, "phase", phase_names[now->phase]);
    if (all || was->turn != now->turn)
        json_put_integer(json, "turn", now->turn);
    if (all || game_playable_tiles(was) != game_playable_tiles(now))
        json_put_integer(json, "left", game_playable_tiles(now));
    if (all || was->points[0] != now->points[0])
        json_put_pair(json, "points", now->points);
    if (step->entry->move.act == ACT_END)
        json_put_pair(json, "paid", step->entry->move.points);
    else if (all || step->entry->move.act == ACT_SETTLE)
        json_put_pair(json, "paid", now->settled);
    /* A voiding move leaves the tiles exactly as they stood. */
    for (int seat = 0; seat < SEAT_COUNT && (all || now->phase != PHASE_UNJUDGED); seat++)
        put_seat_changes(json, step, seat, all);
    json_close_object(json);
}

static void put_fault(struct json_writer *json, const struct step *step)
{
    struct move moves[STEP_MOVES_MAX];
    tile_t waits[KIND_COUNT];
    json_open_object(json, "fault");
    json_open_array(json, "legal");
    for (int i = 0, count = step_legal_moves(step, moves); i < count; i++)
        json_put_move(json, NULL, &moves[i]);
    json_close_array(json);
    int wait_count = step_waits(step, waits);
    if (wait_count >= 0)
        put_notation(json, "waits", waits, wait_count);
    json_close_object(json);
}

static void put_open_win(struct json_writer *json, const char *name, const struct passed_win *passed)
{
    json_open_object(json, name);
    json_put_integer(json, "seat", passed->seat);
    json_put_text(json, "by", win_by_names[passed->win.by]);
    json_put_integer(json, "points", passed->score.points);
    if (!passed->win.heavenly)
        put_tile(json, "tile", passed->win.tile);
    json_close_object(json);
}

static void put_win(struct json_writer *json, const struct game *game)
{
    json_open_object(json, "win");
    json_put_reading_and_sum(json, &game->hand.win, &game->rules);
    json_close_object(json);
}

static void put_step(struct json_writer *json, const struct step *step)
{
    tile_t tiles[HAND_MAX];
    struct passed_win passed;
    json_open_object(json, NULL);
    json_put_move(json, "move", &step->entry->move);
    json_put_integer(json, "t", step->entry->time);
    put_table_changes(json, step);
    if (!step_is_judged(step))
        json_put_bool(json, "unjudged", true);
    int count = step_wall_tiles(step, tiles);
    if (count)
        put_notation(json, "from_wall", tiles, count);
    if (step->next_in_wall != TILE_NONE)
        put_tile(json, "next_in_wall", step->next_in_wall);
    if (step->replay.finding_count)
        put_fault(json, step);
    if (step_passed_win(step, &passed))
        put_open_win(json, "passed", &passed);
    if (step_forestalled_win(step, &passed))
        put_open_win(json, "forestalled", &passed);
    if (step_is_win(step))
        put_win(json, &step->replay.game);
    json_close_object(json);
}

static void put_secrets(struct json_writer *json, const struct record *record)
{
    static const enum party seed_order[] = {PARTY_HOST, PARTY_SEAT0, PARTY_SEAT1};
    json_open_array(json, "secrets");
    for (int i = 0; i < PARTY_COUNT; i++) {
        const uint8_t *commit = record->header.parties[seed_order[i]].commit;
        const uint8_t *secret = record_secret(record, seed_order[i]);
        json_open_object(json, NULL);
        json_put_text(json, "party", party_names[seed_order[i]]);
        json_put_hex(json, "commit", commit, HASH_SIZE);
        if (secret) {
            json_put_hex(json, "secret", secret, SECRET_SIZE);
            json_put_bool(json, "matches", secret_matches(secret, commit));
        }
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_walls(struct json_writer *json, const struct seed *seed, int hands)
{
    json_put_hex(json, "seed", seed->bytes, sizeof seed->bytes);
    json_open_array(json, "walls");
    for (int hand = 1; hand <= hands; hand++) {
        struct wall wall;
        seed_wall(seed, hand, &wall);
        json_open_object(json, NULL);
        json_put_pair(json, "dice", (int64_t[]){wall.dice[0], wall.dice[1]});
        put_tile(json, "indicator", wall.indicator);
        put_notation(json, "tiles", wall.tiles, WALL_SIZE);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_fairness_and_balance(struct json_writer *json, const struct step *last, const struct verdict *verdict)
{
    struct balance balance = balance_of(verdict);
    json_put_pair(json, "paid", balance.paid);
    if (balance.has_difference)
        json_put_pair(json, "difference", balance.difference);
    if (balance.fines[0] || balance.fines[1])
        json_put_pair(json, "fines", balance.fines);
    if (last->replay.record->header.form == FORM_FULL)
        put_secrets(json, last->replay.record);
    if (last->replay.wall_checked)
        put_walls(json, &last->replay.seed, last->replay.game.hand.number);
}

void json_put_replay_members(struct json_writer *json, const struct record *record, const struct verdict *verdict)
{
    bool is_replayed = verdict->status != STATUS_UNAUTHENTIC;
    struct step step;
    step_begin(&step, record);
    json_put_text(json, "format", "jinhua-replay/1");
    json_open_array(json, "steps");
    while (is_replayed && step_next(&step))
        put_step(json, &step);
    json_close_array(json);
    if (is_replayed)
        put_fairness_and_balance(json, &step, verdict);
}
