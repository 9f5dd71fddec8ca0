#include "import/play.h"

#include <string.h>

#include "rules/game.h"

/* A hand opens with `start` and the two deals. */
enum { OPENING_MOVES = 1 + SEAT_COUNT, NO_FAULT = -1 };

static int move_count(const struct row_play *play)
{
    return OPENING_MOVES + play->move_count;
}

static inline void get_move(const struct row_play *play, int index, struct move *move)
{
    if (index >= OPENING_MOVES) {
        const struct row_move *made = &play->moves[index - OPENING_MOVES];
        *move = (struct move){.act = made->act,
                              .seat = made->seat,
                              .tile = made->tiles[0],
                              .tile_count = made->act == ACT_CHOW ? 2 : 0,
                              .tiles = {made->tiles[1], made->tiles[2]}};
    } else if (index == 0) {
        *move = (struct move){.act = ACT_START, .seat = play->dealer, .tile = play->wild};
    } else {
        uint8_t seat = index == 1 ? play->dealer : !play->dealer;
        *move = (struct move){.act = ACT_DEAL, .seat = seat, .tile_count = play->deal_sizes[seat]};
        memcpy(move->tiles, play->deals[seat], move->tile_count);
    }
}

/* Plays the first `count` moves, and returns the index of one that voids the hand, or NO_FAULT. */
static int replay(const struct row_play *play, int count, struct game *game)
{
    struct house_rules lenient;
    house_rules_init_lenient(&lenient);
    game_init(game, &lenient, 1, SEAT_NONE);
    for (int i = 0; i < count; i++) {
        struct move move;
        struct finding findings[MOVE_FINDINGS_MAX];
        get_move(play, i, &move);
        if (game_apply(game, &move, findings) && finding_table[findings[0].code].voids)
            return i;
    }
    return NO_FAULT;
}

static tile_t swapped(tile_t tile, tile_t first, tile_t second)
{
    return tile == first ? second : tile == second ? first : tile;
}

void play_swap_tiles(struct row_play *play, tile_t first, tile_t second)
{
    play->wild = swapped(play->wild, first, second);
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        for (int i = 0; i < play->deal_sizes[seat]; i++)
            play->deals[seat][i] = swapped(play->deals[seat][i], first, second);
    for (struct row_move *move = play->moves; move < play->moves + play->move_count; move++)
        for (int i = 0; i < 3; i++)
            move->tiles[i] = swapped(move->tiles[i], first, second);
}

/* Whether the hand is won, or stops at a discard where enough dead tiles would make it drawn. */
static bool may_have_ended(const struct game *game)
{
    return game->phase == PHASE_OVER ||
           (game->phase == PHASE_DISCARD && game_playable_tiles(game) <= rule_table[RULE_DEAD_TILES].most);
}

/* It must make a whole hand: an early discard of a tile not held is often one that the other seat was dealt. */
static bool fits_with_deals_exchanged(const struct row_play *play)
{
    struct row_play other = *play;
    struct game game;
    memcpy(other.deals[0], play->deals[1], HAND_MAX - 1);
    memcpy(other.deals[1], play->deals[0], HAND_MAX - 1);
    if (replay(&other, move_count(&other), &game) != NO_FAULT)
        return false;
    return play->is_dissolved || may_have_ended(&game);
}

/* Some servers log the face that a white shows in a meld, and not the white. */
static bool fits_with_a_white(const struct game *game, struct move move)
{
    struct finding findings[MOVE_FINDINGS_MAX];
    move.tile = swapped(move.tile, game->hand.wild, TILE_WHITE);
    for (int i = 0; i < move.tile_count; i++)
        move.tiles[i] = swapped(move.tiles[i], game->hand.wild, TILE_WHITE);
    return game_check(game, &move, findings) == 0;
}

/* A win's tile never reaches the record. But if the hand wins on it, the log has lost the move that gave that tile. */
static bool wins_on_its_own_tile(const struct game *game, const struct move *move)
{
    struct win win;
    if (move->tile == TILE_NONE || !game_win_claim(game, move->seat, &win) || win.tile == TILE_NONE)
        return false;
    tiles_remove(&win.held, win.tile, 1);
    tiles_add(&win.held, move->tile, 1);
    win.tile = move->tile;
    return tiles_count(&win.held, win.tile) <= COPIES && hand_wins(&win, &game->rules);
}

/* `game` is as it was before the faulty move. */
static bool check_fault(const struct row_play *play, const struct game *game, const struct move *move,
                        const struct finding *finding, struct error *error)
{
    bool is_meld = move->act == ACT_CHOW || move->act == ACT_PONG || move->act == ACT_KONG;
    bool is_out_of_turn = finding->code == FINDING_OUT_OF_TURN && finding->cause == CAUSE_PLAIN;
    if (is_out_of_turn || (move->act == ACT_WIN && wins_on_its_own_tile(game, move)))
        return fail(error, "\"%s\" by seat %d cannot come here, so a move is missing or out of order",
                    act_table[move->act].name, move->seat);
    if (move->act == ACT_CHOW && finding->cause == CAUSE_NOT_THE_DISCARD &&
        memchr(move->tiles, game->offered, move->tile_count))
        return fail(error, "a chow gives the discard and then the two held tiles");
    if (is_meld && fits_with_a_white(game, *move))
        return fail(error, "this meld is legal only with a white in the wildcard's place; give the tiles themselves");
    if (fits_with_deals_exchanged(play))
        return fail(error, "this is legal only with the two deals exchanged; \"deals\" goes by seat");
    return true;
}

static bool examine_fault(const struct row_play *play, int index, struct play_outline *outline, struct error *error)
{
    struct game game;
    struct move move;
    struct finding findings[MOVE_FINDINGS_MAX];
    replay(play, index, &game);
    get_move(play, index, &move);
    game_check(&game, &move, findings);
    outline->has_bad_shape = findings[0].code == FINDING_FALSE_WIN || findings[0].cause == CAUSE_NO_RUN;
    if (index < OPENING_MOVES || check_fault(play, &game, &move, &findings[0], error))
        return true;
    return fail_at(error, "%s[%d]", "moves", play->moves[index - OPENING_MOVES].index);
}

bool play_check(const struct row_play *play, struct play_outline *outline, struct error *error)
{
    bool pays = play->points[0] || play->points[1];
    *outline = (struct play_outline){.is_dealt = play->deal_sizes[0] + play->deal_sizes[1] == DEALT_TILES};
    if (!outline->is_dealt)
        return (play->is_dissolved && !play->move_count && !pays) ||
               fail(error,
                    "deals: the hand is not fully dealt, so it can have no moves or points and must be dissolved");
    struct game game;
    int fault = replay(play, move_count(play), &game);
    if (fault != NO_FAULT)
        return examine_fault(play, fault, outline, error);
    bool may_be_drawn = game.phase == PHASE_DISCARD;
    outline->is_cut = game.phase != PHASE_OVER && !(may_be_drawn && game_playable_tiles(&game) == 0);
    /* With dead tiles, any discard may be the last. But a hand that pays and has no win has lost its end. */
    if (!outline->is_cut || play->is_dissolved || (may_be_drawn && !pays))
        return true;
    return fail(error, "moves: they stop before the hand is won or drawn, and the row is not marked \"dissolved\"");
}

static void append_dissolving(struct record *record)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        record_append(record, &(struct entry){.move = {.act = ACT_DISSOLVE, .seat = (uint8_t)seat}});
}

void play_append(const struct row_play *play, const struct play_outline *outline, struct record *record)
{
    struct entry entry = {0};
    for (int i = 0; outline->is_dealt && i < move_count(play); i++) {
        get_move(play, i, &entry.move);
        record_append(record, &entry);
    }
    if (play->is_dissolved && outline->is_cut)
        append_dissolving(record);
    entry.move = (struct move){.act = ACT_SETTLE, .points = {play->points[0], play->points[1]}};
    if (outline->is_dealt)
        record_append(record, &entry);
    if (play->is_dissolved && !outline->is_cut)
        append_dissolving(record);
}
