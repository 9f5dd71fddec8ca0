/* Carries moves out. */
#include <assert.h>
#include <string.h>

#include "rules/game_internal.h"

const char *const outcome_names[OUTCOME_COUNT] = {"unfinished", "win", "draw", "abort", "void", "dissolve", "resign"};
const char *const ending_names[ENDING_COUNT] = {NULL, "dissolved", "resigned", "resigned"};

void game_init(struct game *game, const struct house_rules *rules, int hands, int first_dealer)
{
    *game = (struct game){.rules = *rules, .hands_agreed = hands, .next_dealer = first_dealer, .dissolver = SEAT_NONE};
}

void game_set_wall(struct game *game, const struct wall *wall)
{
    game->has_wall = true;
    game->wall = *wall;
}

int wall_deal(const struct wall *wall, bool dealer, tile_t tiles[HAND_MAX])
{
    enum { BLOCK = 4, BLOCKS = 3, SINGLES_AT = SEAT_COUNT * BLOCK * BLOCKS };
    for (int block = 0; block < BLOCKS; block++)
        memcpy(tiles + block * BLOCK, wall->tiles + (SEAT_COUNT * block + !dealer) * BLOCK, BLOCK);
    tiles[BLOCK * BLOCKS] = wall->tiles[SINGLES_AT + !dealer];
    if (dealer)
        tiles[HAND_MAX - 1] = wall->tiles[DEALT_TILES - 1];
    return HAND_MAX - !dealer;
}

static void enter(struct game *game, enum phase phase, int seat)
{
    game->phase = phase;
    game->turn = seat;
}

static void start(struct game *game, const struct move *move)
{
    game->hand = (struct hand_result){
        .number = game->hand.number + 1, .dealer = move->seat, .wild = move->tile, .winner = SEAT_NONE};
    for (int i = 0; i < SEAT_COUNT; i++) {
        game->seats[i].held = (struct tiles){0};
        game->seats[i].meld_count = game->seats[i].discard_count = 0;
        game->due[i] = 0;
    }
    game->seen = (struct tiles){0};
    tiles_add(&game->seen, move->tile, 1);
    game->draws = game->replacements = game->discards = 0;
    game->drawn = game->offered = TILE_NONE;
    game->drew_replacement = false;
    enter(game, PHASE_DEALING, move->seat);
}

static void give(struct game *game, int seat, tile_t tile)
{
    tiles_add(&game->seats[seat].held, tile, 1);
    tiles_add(&game->seen, tile, 1);
}

static void deal(struct game *game, const struct move *move)
{
    for (int i = 0; i < move->tile_count; i++)
        give(game, move->seat, move->tiles[i]);
    enter(game, move->seat == game->hand.dealer ? PHASE_DEALING : PHASE_TURN, other_seat(move->seat));
}

static void draw(struct game *game, const struct move *move)
{
    game->drew_replacement = game->phase == PHASE_KONG;
    game->replacements += game->drew_replacement;
    game->draws += !game->drew_replacement;
    game->drawn = move->tile;
    give(game, move->seat, move->tile);
    enter(game, PHASE_TURN, move->seat);
}

static void discard(struct game *game, const struct move *move)
{
    struct seat *seat = &game->seats[move->seat];
    tiles_remove(&seat->held, move->tile, 1);
    seat->discards[seat->discard_count++] = move->tile;
    game->discards++;
    game->offered = move->tile;
    enter(game, PHASE_DISCARD, move->seat);
}

static void take_discard(struct game *game)
{
    game->seats[game->turn].discard_count--;
}

static void chow(struct game *game, const struct move *move)
{
    struct seat *seat = &game->seats[move->seat];
    take_discard(game);
    tiles_remove(&seat->held, move->tiles[0], 1);
    tiles_remove(&seat->held, move->tiles[1], 1);
    chow_of(move, game->hand.wild, &seat->melds[seat->meld_count++]);
    enter(game, PHASE_CLAIM, move->seat);
}

static void lay_alike(struct game *game, const struct move *move, enum meld_kind kind)
{
    struct seat *seat = &game->seats[move->seat];
    if (game->phase == PHASE_DISCARD)
        take_discard(game);
    tiles_remove(&seat->held, move->tile, tiles_from_hand(kind));
    int pong = kind == MELD_ADDED_KONG ? find_pong(seat, move->tile) : -1;
    int place = pong >= 0 ? pong : seat->meld_count++;
    seat->melds[place] = (struct meld){.kind = kind, .tiles = {move->tile, move->tile, move->tile}};
    game->offered = kind == MELD_ADDED_KONG ? move->tile : TILE_NONE;
    enter(game, kind == MELD_PONG ? PHASE_CLAIM : PHASE_KONG, move->seat);
}

static void rob_kong(struct game *game)
{
    struct seat *seat = &game->seats[game->turn];
    for (int i = 0; i < seat->meld_count; i++)
        if (seat->melds[i].kind == MELD_ADDED_KONG && seat->melds[i].tiles[0] == game->offered)
            seat->melds[i].kind = MELD_PONG;
}

static void win(struct game *game, int seat)
{
    struct hand_result *hand = &game->hand;
    game_win_claim(game, seat, &hand->win);
    hand_score(&hand->win, &game->rules, &hand->score, NULL);
    if (hand->win.by == BY_DISCARD)
        take_discard(game);
    if (hand->win.by == BY_ROBBED_KONG)
        rob_kong(game);
    game->seats[seat].held = hand->win.held;
    hand->outcome = OUTCOME_WIN;
    hand->winner = seat;
    hand->tiles_left = game_playable_tiles(game);
    game->due[seat] = hand->score.points;
    game->due[other_seat(seat)] = -hand->score.points;
    enter(game, PHASE_OVER, seat);
}

static void settle(struct game *game, const struct move *move)
{
    struct hand_result *hand = &game->hand;
    bool judged = game->phase != PHASE_UNJUDGED;
    if (game->phase == PHASE_DISCARD)
        hand->outcome = OUTCOME_DRAW;
    hand->settled = true;
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        hand->points[seat] = game->due[seat];
        hand->claimed[seat] = move->points[seat];
        game->points[seat] += game->due[seat];
        game->settled[seat] += move->points[seat];
    }
    game->next_dealer = judged ? dealer_after(hand, game->rules.value[RULE_DEALER_KEEPS]) : SEAT_NONE;
    game->phase = PHASE_BETWEEN_HANDS;
}

static void end_hand_unpaid(struct game *game, enum outcome outcome)
{
    game->hand.outcome = outcome;
    game->phase = PHASE_OVER;
}

/* Once the last hand is settled nothing is left to cut short, so a loser cannot then unsettle the game's result. */
static void end_early(struct game *game, enum ending ending, enum outcome outcome)
{
    bool is_played_out = game->phase == PHASE_BETWEEN_HANDS && game->hand.number >= game->hands_agreed;
    if (!is_played_out && !game->ending)
        game->ending = ending;
    if (IN(game->phase) & IN_DEALT_HAND)
        end_hand_unpaid(game, outcome);
}

/* An offer stands only until the next move, so both seats sign for the same position. */
static void dissolve(struct game *game, int seat, int dissolver)
{
    if (dissolver == other_seat(seat))
        end_early(game, ENDING_DISSOLVED, OUTCOME_DISSOLVE);
    else
        game->dissolver = seat;
}

/*
 * A win that the other seat could claim at this moment is given to it. Refusing the resignation instead would tell
 * the resigner something about hidden tiles.
 */
static void resign(struct game *game, int seat)
{
    if (game_can_win(game, other_seat(seat)))
        win(game, other_seat(seat));
    end_early(game, ENDING_SEAT0_RESIGNED + seat, OUTCOME_RESIGN);
}

static void stop_judging(struct game *game, enum outcome outcome)
{
    game->hand.outcome = outcome;
    game->due[0] = game->due[1] = 0;
    game->phase = PHASE_UNJUDGED;
}

static void carry_out(struct game *game, const struct move *move, int dissolver)
{
    switch (move->act) {
    case ACT_START:
        start(game, move);
        break;
    case ACT_DEAL:
        deal(game, move);
        break;
    case ACT_DRAW:
        draw(game, move);
        break;
    case ACT_DISCARD:
    case ACT_TIMEOUT:
        discard(game, move);
        break;
    case ACT_CHOW:
        chow(game, move);
        break;
    case ACT_PONG:
        lay_alike(game, move, MELD_PONG);
        break;
    case ACT_KONG:
        lay_alike(game, move, kong_kind(game, move));
        break;
    case ACT_WIN:
        win(game, move->seat);
        break;
    case ACT_ABORT:
        end_hand_unpaid(game, OUTCOME_ABORT);
        break;
    case ACT_DISSOLVE:
        dissolve(game, move->seat, dissolver);
        break;
    case ACT_RESIGN:
        resign(game, move->seat);
        break;
    case ACT_SETTLE:
        settle(game, move);
        break;
    case ACT_END:
        game->phase = PHASE_ENDED;
        break;
    default:
        break;
    }
}

/* A hand that is over keeps its result. Otherwise it is void, though `start` still opens it and `settle` closes it. */
static void pass_over_fault(struct game *game, const struct move *move)
{
    if (game->phase == PHASE_OVER || game->phase == PHASE_ENDED)
        return;
    if (move->act == ACT_START)
        start(game, move);
    if (game->phase == PHASE_BETWEEN_HANDS)
        return;
    stop_judging(game, OUTCOME_VOID);
    if (move->act == ACT_SETTLE)
        settle(game, move);
}

#ifdef JINHUA_DEBUG
/* Every tile that has left the wall is in exactly one place. */
static void check_invariants(const struct game *game)
{
    if (!game->hand.number)
        return;
    struct tiles placed = {0};
    tiles_add(&placed, game->hand.wild, 1);
    for (const struct seat *seat = game->seats; seat < game->seats + SEAT_COUNT; seat++) {
        for (int plane = 0; plane < 3; plane++)
            for (int copies = 1 << plane; copies > 0; copies--)
                tiles_add_each(&placed, seat->held.plane[plane]);
        for (int i = 0; i < seat->discard_count; i++)
            tiles_add_each(&placed, tile_bits[seat->discards[i]]);
        for (int i = 0; i < seat->meld_count; i++)
            for (int j = 0; j < meld_size(&seat->melds[i]); j++)
                tiles_add_each(&placed, tile_bits[seat->melds[i].tiles[j % 3]]);
    }
    assert(memcmp(&placed, &game->seen, sizeof placed) == 0);
    assert(game_playable_tiles(game) >= 0 && game->points[0] == -game->points[1]);
}
#endif

int game_apply(struct game *game, const struct move *move, struct finding findings[MOVE_FINDINGS_MAX])
{
    int count = game_check(game, move, findings);
    int dissolver = game->dissolver;
    game->dissolver = SEAT_NONE;
    if (game->phase == PHASE_UNJUDGED) {
        if (move->act == ACT_SETTLE || act_is_ending(move->act))
            carry_out(game, move, dissolver);
    } else if (move->cover == COVER_SEALED) {
        stop_judging(game, OUTCOME_UNFINISHED);
    } else if (count && finding_table[findings[0].code].voids) {
        pass_over_fault(game, move);
    } else {
        carry_out(game, move, dissolver);
    }
#ifdef JINHUA_DEBUG
    check_invariants(game);
#endif
    return count;
}
