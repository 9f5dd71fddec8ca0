#include "import/row.h"

#include <string.h>

#include "base/memory.h"

static bool read_identifier(const struct datum *datum, char text[TEXT_MAX + 1], struct error *error)
{
    return datum_text(datum, text, error) && (*text || fail(error, "it must not be empty"));
}

bool row_read_id(const struct raw_row *raw, char id[TEXT_MAX + 1], struct error *error)
{
    return read_identifier(raw->members[ROW_GAME], id, error) || fail_at(error, "%s", row_member_names[ROW_GAME]);
}

static bool read_count(const struct datum *datum, int *count, struct error *error)
{
    int64_t value = 0;
    bool is_read = datum_integer(datum, 1, HANDS_MAX, &value, error);
    *count = (int)value;
    return is_read;
}

static bool read_seat(const struct datum *datum, uint8_t *seat, struct error *error)
{
    int64_t value = 0;
    bool is_read = datum_integer(datum, 0, SEAT_COUNT - 1, &value, error);
    *seat = (uint8_t)value;
    return is_read;
}

static bool read_player(const struct datum *datum, int seat, struct row *row, struct error *error)
{
    if (!datum_expect(datum, JSON_OBJECT, error))
        return fail_at(error, "%s[%d]", "players", seat);
    if (!read_identifier(datum_member(datum, "account"), row->accounts[seat], error))
        return fail_at(error, "%s[%d].%s", "players", seat, "account");
    if (!datum_nickname(datum_member(datum, "name"), row->names[seat], error))
        return fail_at(error, "%s[%d].%s", "players", seat, "name");
    return true;
}

static bool read_deal(const struct datum *datum, int seat, const struct tile_codes *codes, struct row_play *play,
                      struct error *error)
{
    if (!datum_expect(datum, JSON_ARRAY, error))
        return fail_at(error, "%s[%d]", "deals", seat);
    bool is_undealt = play->is_dissolved && !datum->count;
    if (!is_undealt && datum->count != HAND_MAX - 1 && (datum->count != HAND_MAX || seat != play->dealer))
        return fail(error, "deals[%d]: it has %d tiles; the dealer, seat %d, has 13 or 14, and the other seat 13", seat,
                    datum->count, play->dealer);
    play->deal_sizes[seat] = (uint8_t)datum->count;
    const struct datum *item = datum_first(datum);
    for (int i = 0; i < datum->count; i++, item = datum_next(item))
        if (!datum_tile(item, codes, &play->deals[seat][i], error))
            return fail_at(error, "%s[%d][%d]", "deals", seat, i);
    return true;
}

/* The bound keeps a whole game's total within what a record can hold. */
static bool read_points(const struct datum *datum, int seat, struct row_play *play, struct error *error)
{
    const int64_t most = JSON_INTEGER_MAX / HANDS_MAX;
    return datum_integer(datum, -most, most, &play->points[seat], error) || fail_at(error, "%s[%d]", "points", seat);
}

static bool read_act(const struct datum *datum, uint8_t *act, struct error *error)
{
    static const enum act acts[] = {ACT_DRAW, ACT_DISCARD, ACT_CHOW, ACT_PONG, ACT_WIN, ACT_TIMEOUT, ACT_KONG};
    for (size_t i = 0; i < COUNT_OF(acts); i++) {
        const struct act_info *info = &act_table[acts[i]];
        if (datum->length == info->name_length && datum_is_word(datum, info->name)) {
            *act = (uint8_t)acts[i];
            return true;
        }
    }
    return fail_quoting(error, PHRASE("expected draw, discard, timeout, chow, pong, kong, win or pass, found %s"),
                        datum->text, datum->length);
}

/* Some servers write out each tile of a pong or a kong. */
static bool read_move_tiles(const struct datum *item, int count, const struct tile_codes *codes, struct row_move *move,
                            struct error *error)
{
    bool is_chow = move->act == ACT_CHOW;
    if (is_chow && count != 3)
        return fail(error, "a chow gives the discard and then the two held tiles");
    int most = move->act == ACT_KONG ? COPIES : is_chow || move->act == ACT_PONG ? 3 : 1;
    bool fits = count >= 1 && count <= most;
    for (int i = 0; fits && i < count; i++, item = datum_next(item)) {
        tile_t tile = TILE_NONE;
        if (!datum_tile(item, codes, &tile, error))
            return false;
        if (is_chow || i == 0)
            move->tiles[i] = tile;
        else
            fits = tile == move->tiles[0];
    }
    return fits || fail(error, "expected one tile after \"%s\"", act_table[move->act].name);
}

static bool read_move(const struct datum *datum, int index, const struct tile_codes *codes, struct row_play *play,
                      struct error *error)
{
    if (datum->type != JSON_ARRAY || datum->count < 2)
        return fail(error, "expected a seat, an act and its tiles, such as [0, \"draw\", 18]");
    const struct datum *seat = datum_first(datum);
    const struct datum *act = datum_next(seat);
    if (datum_is_word(act, "pass"))
        return true;
    struct row_move move = {.index = (uint16_t)index};
    if (!read_seat(seat, &move.seat, error) || !read_act(act, &move.act, error))
        return false;
    if (move.act == ACT_WIN)
        move.tiles[0] =
            datum->count > 2 ? tile_codes_find(codes, datum_next(act)->text, datum_next(act)->length) : TILE_NONE;
    else if (!read_move_tiles(datum_next(act), datum->count - 2, codes, &move, error))
        return false;
    if (play->move_count == ROW_MOVES_MAX)
        return fail(error, "it is far too long for one hand");
    bool awaits_first_draw = play->deal_sizes[play->dealer] == HAND_MAX - 1;
    if (awaits_first_draw && (move.act != ACT_DRAW || move.seat != play->dealer))
        return fail(error, "the dealer, seat %d, was dealt 13 tiles, so the first move must be that seat's draw",
                    play->dealer);
    if (awaits_first_draw)
        play->deals[play->dealer][play->deal_sizes[play->dealer]++] = move.tiles[0];
    else
        play->moves[play->move_count++] = move;
    return true;
}

static bool read_moves(const struct datum *datum, const struct tile_codes *codes, struct row_play *play,
                       struct error *error)
{
    if (!datum_expect(datum, JSON_ARRAY, error))
        return fail_at(error, "%s", "moves");
    play->move_count = 0;
    const struct datum *item = datum_first(datum);
    for (int i = 0; i < datum->count; i++, item = datum_next(item))
        if (!read_move(item, i, codes, play, error))
            return fail_at(error, "%s[%d]", "moves", i);
    return true;
}

/* Reads a member that is one value, and checks that one which goes by seat has two. */
static bool read_member(const struct datum *datum, enum row_member member, const struct tile_codes *codes,
                        struct row *row, struct error *error)
{
    switch (member) {
    case ROW_HAND:
        return read_count(datum, &row->hand, error);
    case ROW_HANDS:
        return !datum || read_count(datum, &row->hands, error);
    case ROW_STARTED:
        return datum_instant(datum, &row->started, error);
    case ROW_EVENT:
        return !datum || datum_text(datum, row->event, error);
    case ROW_DEALER:
        return read_seat(datum, &row->play.dealer, error);
    case ROW_WILD:
        return datum_tile(datum, codes, &row->play.wild, error);
    case ROW_DISSOLVED:
        return datum_flag(datum, &row->play.is_dissolved, error);
    case ROW_PLAYERS:
    case ROW_DEALS:
    case ROW_POINTS:
        return datum_expect(datum, JSON_ARRAY, error) &&
               (datum->count == SEAT_COUNT || fail(error, "expected two items, one for each seat"));
    default:
        return true;
    }
}

static const struct datum *of_seat(const struct datum *pair, int seat)
{
    return seat ? datum_next(datum_first(pair)) : datum_first(pair);
}

bool row_read(const struct raw_row *raw, const struct tile_codes *codes, struct row *row, struct error *error)
{
    if (raw->problem)
        return fail(error, "%s", raw->problem);
    row->hands = 0;
    row->event[0] = '\0';
    for (int member = 0; member < ROW_MEMBER_COUNT; member++)
        if (!read_member(raw->members[member], member, codes, row, error))
            return fail_at(error, "%s", row_member_names[member]);
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        if (!read_player(of_seat(raw->members[ROW_PLAYERS], seat), seat, row, error) ||
            !read_deal(of_seat(raw->members[ROW_DEALS], seat), seat, codes, &row->play, error) ||
            !read_points(of_seat(raw->members[ROW_POINTS], seat), seat, &row->play, error))
            return false;
    return read_moves(raw->members[ROW_MOVES], codes, &row->play, error);
}
