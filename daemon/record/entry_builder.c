#include <string.h>

#include "record/builder.h"

/* The first five are numbered as the bits of an act's members. */
enum member { SEAT, TILE, TILES, POINTS, SECRET, ACT, TIME, SIG, SALT, SEAL, MEMBER_COUNT };

_Static_assert(HAS_SEAT == 1 << SEAT && HAS_TILE == 1 << TILE && HAS_TILES == 1 << TILES && HAS_POINTS == 1 << POINTS &&
                   HAS_SECRET == 1 << SECRET,
               "members are numbered as their bits");

static const char member_names[MEMBER_COUNT][8] = {"seat", "tile", "tiles", "points", "secret",
                                                   "act",  "t",    "sig",   "salt",   "seal"};

/* With a constant name and the loop unrolled, each test compiles to one or two comparisons. */
static inline int find_member(const char *name, size_t length)
{
#pragma GCC unroll 16
    for (int member = 0; member < MEMBER_COUNT; member++)
        if (length == strlen(member_names[member]) &&
            memcmp(name, member_names[member], strlen(member_names[member])) == 0)
            return member;
    return -1;
}

void entry_builder_begin(struct entry_builder *builder, struct entry *entry)
{
    *builder = (struct entry_builder){.entry = entry, .members.current = -1};
    entry->move = (struct move){0};
    entry->time = 0;
}

bool entry_builder_key(struct entry_builder *builder, const char *name, size_t length, struct error *error)
{
    return members_enter(&builder->members, find_member(name, length), name, length, error);
}

/* Compares 3 to 8 bytes as two pieces that may overlap, which is far quicker than a call or a loop. */
static inline bool is_same(const char *a, const char *b, size_t length)
{
    if (length < 4)
        return memcmp(a, b, 3) == 0;
    return memcmp(a, b, 4) == 0 && memcmp(a + length - 4, b + length - 4, 4) == 0;
}

static inline bool read_act(struct token token, enum act *act, struct error *error)
{
    if (!token_is(token, JSON_TEXT, error))
        return false;
    /* Most entries are a draw or a discard, which comes next. */
    for (int found = ACT_DRAW, tries = 0; tries < ACT_COUNT; tries++, found = found + 1 < ACT_COUNT ? found + 1 : 0) {
        const struct act_info *info = &act_table[found];
        if (info->name_length == token.length && is_same(info->name, token.text, token.length)) {
            *act = found;
            return true;
        }
    }
    return fail_quoting(error, "unknown act %s", token.text, token.length);
}

static inline bool read_tile(struct token token, tile_t *tile, struct error *error)
{
    if (!token_is(token, JSON_TEXT, error))
        return false;
    *tile = token.length == 2 ? tile_from_name(token.text[0], token.text[1]) : TILE_NONE;
    return *tile != TILE_NONE ||
           fail_quoting(error, "expected a tile (1m-9m, 1p-9p, 1s-9s, 1z-7z), found %s", token.text, token.length);
}

static inline bool read_seat(struct entry_builder *builder, struct token token, struct error *error)
{
    bool valid = token_read_integer(token, 0, SEAT_COUNT - 1, &builder->seat, error);
    builder->entry->move.seat = (uint8_t)builder->seat;
    return valid;
}

static bool read_item(struct entry_builder *builder, struct token token, struct error *error)
{
    struct move *move = &builder->entry->move;
    int index = builder->items++;
    if (builder->members.current == TILES)
        return index < HAND_MAX ? read_tile(token, &move->tiles[index], error)
                                : fail(error, "more than %d tiles", HAND_MAX);
    return index < SEAT_COUNT
               ? token_read_integer(token, -JSON_INTEGER_MAX, JSON_INTEGER_MAX, &move->points[index], error)
               : fail(error, "expected two numbers, one for each seat");
}

bool entry_builder_value(struct entry_builder *builder, struct token token, struct error *error)
{
    struct entry *entry = builder->entry;
    if (builder->in_array)
        return read_item(builder, token, error);
    if (!members_give(&builder->members, token))
        return true;
    switch (builder->members.current) {
    case ACT:
        return read_act(token, &entry->move.act, error);
    case SEAT:
        return read_seat(builder, token, error);
    case TILE:
        return read_tile(token, &entry->move.tile, error);
    case TIME:
        return token_read_integer(token, 0, JSON_INTEGER_MAX, &entry->time, error);
    case SALT:
        return token_read_hex(token, entry->salt, SALT_SIZE, error);
    case SEAL:
        return token_read_hex(token, entry->seal, HASH_SIZE, error);
    case SECRET:
        return token_read_hex(token, entry->secret, SECRET_SIZE, error);
    case SIG:
        return token_read_hex(token, entry->signature, SIGNATURE_SIZE, error);
    default:
        builder->in_array = true;
        builder->items = 0;
        return token_is(token, JSON_ARRAY, error);
    }
}

bool entry_builder_close_array(struct entry_builder *builder, struct error *error)
{
    builder->in_array = false;
    if (builder->members.current == POINTS)
        return builder->items == SEAT_COUNT || fail(error, "expected two numbers, one for each seat");
    builder->entry->move.tile_count = (uint8_t)builder->items;
    return true;
}

static const char *first_of(uint64_t members)
{
    return members ? member_names[__builtin_ctzll(members)] : NULL;
}

static bool check_members(const struct move *move, uint64_t given, struct error *error)
{
    const struct act_info *act = &act_table[move->act];
    uint64_t required = move->cover == COVER_SEALED ? HAS_SEAT | 1 << SEAL : act->members;
    uint64_t allowed = required | 1 << ACT | 1 << TIME | 1 << SIG | (move->cover == COVER_SALTED) << SALT;
    if (move->act == ACT_END)
        required &= ~HAS_SECRET;
    if ((given & ~allowed) && move->cover == COVER_SEALED)
        return fail(error, "a sealed %s has no member \"%s\"", act->name, first_of(given & ~allowed));
    if (given & ~allowed)
        return fail(error, "%s has no member \"%s\"", act->name, first_of(given & ~allowed));
    return !(required & ~given) || fail(error, "the member \"%s\" is missing", first_of(required & ~given));
}

bool entry_builder_finish(struct entry_builder *builder, struct error *error)
{
    struct move *move = &builder->entry->move;
    uint64_t given = builder->members.given;
    builder->members.current = -1;
    builder->entry->is_signed = given >> SIG & 1;
    if (!(given >> ACT & 1))
        return fail(error, "the member \"%s\" is missing", member_names[ACT]);
    if (act_table[move->act].may_hide)
        move->cover = given >> SEAL & 1 ? COVER_SEALED : given >> SALT & 1 ? COVER_SALTED : COVER_OPEN;
    if (!check_members(move, given, error))
        return false;
    if (move->act == ACT_CHOW && move->tile_count != 2)
        return fail(error, "a chow takes 2 tiles from the hand, not %d", move->tile_count);
    if (move->act == ACT_DEAL && move->cover != COVER_SEALED && move->tile_count < HAND_MAX - 1)
        return fail(error, "a deal has 13 or 14 tiles, not %d", move->tile_count);
    return true;
}

bool entry_builder_lacks_secret(const struct entry_builder *builder)
{
    return builder->entry->move.act == ACT_END && !(builder->members.given & HAS_SECRET);
}

const char *entry_builder_full_member(const struct entry_builder *builder)
{
    return first_of(builder->members.given & (HAS_SECRET | 1 << SALT | 1 << SEAL));
}

const char *entry_builder_member(const struct entry_builder *builder)
{
    return builder->members.current < 0 ? NULL : member_names[builder->members.current];
}
