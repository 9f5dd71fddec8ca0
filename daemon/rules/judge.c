/* Finds what is wrong with a move, and changes nothing. */
#include <string.h>

#include "rules/game_internal.h"

/* Each judge writes the findings of its act, and returns how many. */
typedef int judge(const struct game *game, const struct move *move, struct finding *finding);

static int found(const struct game *game, const struct move *move, struct finding *finding, enum finding_code code,
                 enum cause cause)
{
    *finding = (struct finding){
        .code = code,
        .cause = cause,
        .hand = move->act == ACT_END ? 0 : game->hand.number + (move->act == ACT_START),
        .blame = finding_table[code].blames ? move_author(move) : PARTY_NONE,
        .phase = game->phase,
        .turn = game->turn,
        .tile = TILE_NONE,
        .hint_rule = RULE_NONE,
    };
    return 1;
}

static int expecting_tile(const struct game *game, const struct move *move, struct finding *finding,
                          enum finding_code code, enum cause cause, tile_t expected)
{
    found(game, move, finding, code, cause);
    finding->tile = expected;
    return 1;
}

static int expecting_numbers(const struct game *game, const struct move *move, struct finding *finding,
                             enum finding_code code, enum cause cause, int64_t first, int64_t second)
{
    found(game, move, finding, code, cause);
    finding->numbers[0] = first;
    finding->numbers[1] = second;
    return 1;
}

static void hint(struct finding *finding, int rule, int value)
{
    if (value >= rule_table[rule].least && value <= rule_table[rule].most) {
        finding->hint_rule = rule;
        finding->hint_value = value;
    }
}

static int wall_is_empty(const struct game *game, const struct move *move, struct finding *finding,
                         enum finding_code code)
{
    found(game, move, finding, code, CAUSE_WALL_EMPTY);
    if (game->rules.value[RULE_DEAD_TILES])
        hint(finding, RULE_DEAD_TILES, 0);
    return 1;
}

static int judge_nothing(const struct game *game, const struct move *move, struct finding *finding)
{
    (void)game, (void)move, (void)finding;
    return 0;
}

static int judge_game_goes_on(const struct game *game, const struct move *move, struct finding *finding)
{
    return game->ending ? found(game, move, finding, FINDING_OUT_OF_TURN, CAUSE_GAME_OVER) : 0;
}

static int judge_start(const struct game *game, const struct move *move, struct finding *finding)
{
    if (judge_game_goes_on(game, move, finding))
        return 1;
    if (game->next_dealer != SEAT_NONE && move->seat != game->next_dealer) {
        bool keeps = game->rules.value[RULE_DEALER_KEEPS];
        expecting_numbers(game, move, finding, FINDING_WRONG_DEALER, CAUSE_PLAIN, game->next_dealer, 0);
        if (game->hand.number && dealer_after(&game->hand, !keeps) == move->seat)
            hint(finding, RULE_DEALER_KEEPS, !keeps);
        return 1;
    }
    if (game->has_wall && move->tile != game->wall.indicator)
        return expecting_tile(game, move, finding, FINDING_WRONG_WILD, CAUSE_PLAIN, game->wall.indicator);
    return 0;
}

static int judge_deal(const struct game *game, const struct move *move, struct finding *finding)
{
    bool dealer = move->seat == game->hand.dealer;
    int size = HAND_MAX - !dealer;
    if (move->tile_count != size)
        return expecting_numbers(game, move, finding, FINDING_WRONG_TILE, CAUSE_DEAL_SIZE, size, 0);
    struct tiles seen = game->seen;
    struct tiles dealt = {0};
    for (int i = 0; i < size; i++) {
        if (tiles_count(&seen, move->tiles[i]) == COPIES)
            return expecting_tile(game, move, finding, FINDING_WRONG_TILE, CAUSE_FIFTH_COPY, move->tiles[i]);
        tiles_add(&seen, move->tiles[i], 1);
        tiles_add(&dealt, move->tiles[i], 1);
    }
    if (!game->has_wall)
        return 0;
    tile_t list[HAND_MAX];
    struct tiles due = {0};
    for (int i = wall_deal(&game->wall, dealer, list) - 1; i >= 0; i--)
        tiles_add(&due, list[i], 1);
    if (memcmp(&due, &dealt, sizeof due) == 0)
        return 0;
    found(game, move, finding, FINDING_WRONG_TILE, CAUSE_PLAIN);
    finding->tiles = due;
    return 1;
}

static int judge_draw(const struct game *game, const struct move *move, struct finding *finding)
{
    if (game_playable_tiles(game) == 0)
        return wall_is_empty(game, move, finding, FINDING_OUT_OF_TURN);
    if (game->has_wall && move->tile != next_wall_tile(game))
        return expecting_tile(game, move, finding, FINDING_WRONG_TILE, CAUSE_PLAIN, next_wall_tile(game));
    if (tiles_count(&game->seen, move->tile) == COPIES)
        return expecting_tile(game, move, finding, FINDING_WRONG_TILE, CAUSE_FIFTH_COPY, move->tile);
    return 0;
}

static int holding(const struct game *game, const struct move *move, struct finding *finding, enum finding_code code,
                   enum cause cause)
{
    found(game, move, finding, code, cause);
    finding->tiles = game->seats[move->seat].held;
    return 1;
}

static int judge_discard(const struct game *game, const struct move *move, struct finding *finding)
{
    if (tiles_kinds(&game->seats[move->seat].held) & tile_bits[move->tile])
        return 0;
    return holding(game, move, finding, FINDING_TILE_NOT_HELD, CAUSE_PLAIN);
}

static int judge_timeout(const struct game *game, const struct move *move, struct finding *finding)
{
    if (judge_discard(game, move, finding))
        return 1;
    tile_t required = timeout_tile(game);
    if (required != TILE_NONE && move->tile != required && !game->rules.value[RULE_FREE_TIMEOUTS]) {
        expecting_tile(game, move, finding, FINDING_ILLEGAL_TIMEOUT, CAUSE_PLAIN, required);
        if (!game_can_win(game, move->seat))
            hint(finding, RULE_FREE_TIMEOUTS, 1);
        return 1;
    }
    struct win win;
    struct score score;
    if (game_win_claim(game, move->seat, &win) && hand_score(&win, &game->rules, &score, NULL))
        return expecting_numbers(game, move, finding, FINDING_TIMED_OUT_WIN, CAUSE_PLAIN, score.points, 0);
    return 0;
}

/* What every meld must meet. */
static int judge_melded_tile(const struct game *game, const struct move *move, struct finding *finding,
                             enum finding_code code)
{
    if (game->phase == PHASE_DISCARD && move->tile != game->offered)
        return expecting_tile(game, move, finding, code, CAUSE_NOT_THE_DISCARD, game->offered);
    tile_t wild = game->hand.wild;
    if (move->tile == wild || (move->act == ACT_CHOW && (move->tiles[0] == wild || move->tiles[1] == wild)))
        return expecting_tile(game, move, finding, code, CAUSE_WILDCARD, wild);
    return 0;
}

static int judge_chow(const struct game *game, const struct move *move, struct finding *finding)
{
    const struct tiles *held = &game->seats[move->seat].held;
    struct meld meld;
    if (judge_melded_tile(game, move, finding, FINDING_ILLEGAL_CHOW))
        return 1;
    if (!chow_of(move, game->hand.wild, &meld))
        return found(game, move, finding, FINDING_ILLEGAL_CHOW, CAUSE_NO_RUN);
    if (!tiles_count(held, move->tiles[0]) || !tiles_count(held, move->tiles[1]))
        return holding(game, move, finding, FINDING_ILLEGAL_CHOW, CAUSE_NOT_HELD);
    return 0;
}

static int judge_alike(const struct game *game, const struct move *move, struct finding *finding,
                       enum finding_code code, enum meld_kind kind)
{
    if (judge_melded_tile(game, move, finding, code))
        return 1;
    int held = tiles_count(&game->seats[move->seat].held, move->tile);
    if (held < tiles_from_hand(kind))
        return expecting_numbers(game, move, finding, code, CAUSE_NOT_HELD, tiles_from_hand(kind), held);
    return 0;
}

static int judge_pong(const struct game *game, const struct move *move, struct finding *finding)
{
    return judge_alike(game, move, finding, FINDING_ILLEGAL_PONG, MELD_PONG);
}

static int judge_kong(const struct game *game, const struct move *move, struct finding *finding)
{
    enum meld_kind kind = kong_kind(game, move);
    if (judge_alike(game, move, finding, FINDING_ILLEGAL_KONG, kind))
        return 1;
    if (move->cover == COVER_SALTED && kind != MELD_CONCEALED_KONG)
        return found(game, move, finding, FINDING_ILLEGAL_KONG, CAUSE_SALTED);
    return game_playable_tiles(game) ? 0 : wall_is_empty(game, move, finding, FINDING_ILLEGAL_KONG);
}

static int judge_win(const struct game *game, const struct move *move, struct finding *finding)
{
    struct win win;
    if (!game_win_claim(game, move->seat, &win))
        return found(game, move, finding, FINDING_OUT_OF_TURN, CAUSE_NOT_ROBBABLE);
    int doubles = hand_doubles(&win, &game->rules);
    if (doubles >= game->rules.value[RULE_MIN_DOUBLES])
        return 0;
    struct house_rules lenient = game->rules;
    lenient.value[RULE_WIN_ON_WILD] = 1;
    bool only_the_wildcard = hand_wins(&win, &lenient);
    if (doubles >= 0)
        expecting_numbers(game, move, finding, FINDING_FALSE_WIN, CAUSE_TOO_FEW_DOUBLES, doubles,
                          game->rules.value[RULE_MIN_DOUBLES]);
    else
        found(game, move, finding, FINDING_FALSE_WIN, only_the_wildcard ? CAUSE_WILDCARD : CAUSE_PLAIN);
    if (only_the_wildcard)
        hint(finding, RULE_WIN_ON_WILD, 1);
    finding->tile = win.tile;
    finding->tiles = win.held;
    tile_t waits[KIND_COUNT];
    for (int i = hand_waits(&win, &game->rules, waits) - 1; i >= 0; i--)
        finding->waits |= tile_bits[waits[i]];
    return 1;
}

static int judge_abort(const struct game *game, const struct move *move, struct finding *finding)
{
    return found(game, move, finding, FINDING_ABORTED, CAUSE_PLAIN);
}

static int judge_points(const struct game *game, const struct move *move, struct finding *finding,
                        enum finding_code code, const int64_t due[SEAT_COUNT])
{
    if (move->points[0] == due[0] && move->points[1] == due[1])
        return 0;
    return expecting_numbers(game, move, finding, code, CAUSE_PLAIN, due[0], due[1]);
}

static int judge_settle(const struct game *game, const struct move *move, struct finding *finding)
{
    int left = game_playable_tiles(game);
    if (game->phase == PHASE_OVER || left == 0)
        return judge_points(game, move, finding, FINDING_WRONG_POINTS, game->due);
    expecting_numbers(game, move, finding, FINDING_OUT_OF_TURN, CAUSE_TILES_LEFT, left, 0);
    if (!move->points[0] && !move->points[1])
        hint(finding, RULE_DEAD_TILES, game->rules.value[RULE_DEAD_TILES] + left);
    return 1;
}

static int judge_end(const struct game *game, const struct move *move, struct finding *findings)
{
    int count = judge_points(game, move, findings, FINDING_WRONG_TOTAL, game->settled);
    if (game->hand.number > game->hands_agreed || (game->hand.number < game->hands_agreed && !game->ending))
        count += expecting_numbers(game, move, findings + count, FINDING_WRONG_LENGTH, CAUSE_PLAIN, game->hands_agreed,
                                   game->hand.number);
    return count;
}

/* The phases that allow each act: for the seat whose turn it is, for the other, or whoever's it is. */
static const struct {
    judge *judge;
    unsigned for_turn, for_other, for_any;
} acts[ACT_COUNT] = {
    [ACT_JOIN] = {judge_nothing, .for_any = IN(PHASE_BETWEEN_HANDS)},
    [ACT_START] = {judge_start, .for_any = IN(PHASE_BETWEEN_HANDS)},
    [ACT_DEAL] = {judge_deal, .for_turn = IN(PHASE_DEALING)},
    [ACT_DRAW] = {judge_draw, .for_turn = IN(PHASE_KONG), .for_other = IN(PHASE_DISCARD)},
    [ACT_DISCARD] = {judge_discard, .for_turn = IN(PHASE_TURN) | IN(PHASE_CLAIM)},
    [ACT_TIMEOUT] = {judge_timeout, .for_turn = IN(PHASE_TURN) | IN(PHASE_CLAIM)},
    [ACT_CHOW] = {judge_chow, .for_other = IN(PHASE_DISCARD)},
    [ACT_PONG] = {judge_pong, .for_other = IN(PHASE_DISCARD)},
    [ACT_KONG] = {judge_kong, .for_turn = IN(PHASE_TURN), .for_other = IN(PHASE_DISCARD)},
    [ACT_WIN] = {judge_win, .for_turn = IN(PHASE_TURN), .for_other = IN(PHASE_DISCARD) | IN(PHASE_KONG)},
    [ACT_ABORT] = {judge_abort, .for_any = IN(PHASE_DEALING) | IN_DEALT_HAND},
    [ACT_SETTLE] = {judge_settle, .for_any = IN(PHASE_DISCARD) | IN(PHASE_OVER)},
    [ACT_END] = {judge_end, .for_any = IN(PHASE_BETWEEN_HANDS)},
    [ACT_DISSOLVE] = {judge_game_goes_on, .for_any = IN(PHASE_BETWEEN_HANDS) | IN_DEALT_HAND},
    [ACT_RESIGN] = {judge_game_goes_on, .for_any = IN(PHASE_BETWEEN_HANDS) | IN_DEALT_HAND},
};

int game_check(const struct game *game, const struct move *move, struct finding findings[MOVE_FINDINGS_MAX])
{
    if (game->phase == PHASE_UNJUDGED || move->cover == COVER_SEALED)
        return 0;
    unsigned for_seat = move->seat == game->turn ? acts[move->act].for_turn : acts[move->act].for_other;
    if (!((for_seat | acts[move->act].for_any) & IN(game->phase)))
        return found(game, move, findings, FINDING_OUT_OF_TURN, CAUSE_PLAIN);
    return acts[move->act].judge(game, move, findings);
}

bool game_win_claim(const struct game *game, int seat, struct win *win)
{
    bool drawn = game->phase == PHASE_TURN && seat == game->turn;
    bool offered = (game->phase == PHASE_DISCARD || game->phase == PHASE_KONG) && seat != game->turn;
    if (!drawn && !(offered && game->offered != TILE_NONE))
        return false;
    const struct seat *hand = &game->seats[seat];
    *win = (struct win){.held = hand->held, .meld_count = hand->meld_count, .wild = game->hand.wild};
    win->dealer = seat == game->hand.dealer;
    memcpy(win->melds, hand->melds, sizeof win->melds);
    if (drawn) {
        win->tile = game->drawn;
        win->by = BY_SELF_DRAW;
        win->heavenly = game->drawn == TILE_NONE;
        win->replacement = game->drew_replacement;
        win->sea_moon = is_sea_moon(win, game_playable_tiles(game), &game->rules);
    } else {
        win->tile = game->offered;
        win->by = game->phase == PHASE_KONG ? BY_ROBBED_KONG : BY_DISCARD;
        win->earthly = win->by == BY_DISCARD && game->discards == 1;
        tiles_add(&win->held, win->tile, 1);
    }
    return true;
}
