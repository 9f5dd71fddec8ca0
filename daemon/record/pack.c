#include "record/pack.h"

#include <string.h>

#include "base/memory.h"
#include "json/value.h"
#include "record/frame.h"

/* The first byte. Stores keep these bytes for ever: a new layout takes a new number, and this one stays readable. */
enum { PACK_VERSION = 1 };

/* A set of rules, by their stored numbers, and then the value of each. */
uint64_t code_rules(struct codec *codec, uint64_t set, struct house_rules *rules)
{
    uint64_t numbers = 0;
    for (int number = 0; set && number < RULE_COUNT; number++)
        numbers |= (set >> stored_rules[number] & 1) << number;
    numbers = codec_number(codec, numbers, (UINT64_C(1) << RULE_COUNT) - 1);
    for (set = 0; numbers; numbers &= numbers - 1) {
        int rule = stored_rules[__builtin_ctzll(numbers)];
        set |= UINT64_C(1) << rule;
        rules->value[rule] = (int)codec_number(codec, (uint64_t)rules->value[rule], (uint64_t)rule_table[rule].most);
        codec->failed |= rules->value[rule] < rule_table[rule].least;
    }
    return set;
}

void code_header(struct codec *codec, struct header *header)
{
    if (!codec->out) {
        *header = (struct header){0};
        house_rules_init(&header->rules);
    }
    codec->failed |= codec_number(codec, PACK_VERSION, PACK_VERSION) != PACK_VERSION;
    header->form = codec_number(codec, header->form, FORM_COUNT - 1);
    codec_text(codec, header->id, sizeof header->id);
    codec_text(codec, header->event, sizeof header->event);
    codec_text(codec, header->note, sizeof header->note);
    codec_text(codec, header->started, sizeof header->started);
    header->hands = (int)codec_number(codec, (uint64_t)header->hands, HANDS_MAX);
    header->rules.given = code_rules(codec, header->rules.given, &header->rules);
    for (struct participant *party = header->parties; party < header->parties + PARTY_COUNT; party++) {
        codec_text(codec, party->name, sizeof party->name);
        codec_text(codec, party->account, sizeof party->account);
        if (header->form != FORM_HOST_SIGNED || party == &header->parties[PARTY_HOST])
            codec_bytes(codec, party->key, KEY_SIZE);
        if (header->form != FORM_HOST_SIGNED)
            codec_bytes(codec, party->commit, HASH_SIZE);
    }
    if (!codec->out)
        codec->failed |=
            !instant_parse(header->started, strlen(header->started), &header->started_at, &(struct error){0});
}

_Static_assert(ACT_COUNT <= 16 && COVER_COUNT <= 4, "the kind byte is full; let the spare cover announce a second one");

/* One byte, from the lowest bit: four for the act, one for the seat, two for the cover, one if a signature follows. */
static void code_kind(struct codec *codec, struct entry *entry)
{
    struct move *move = &entry->move;
    uint8_t kind = (uint8_t)(move->act | (move->seat & 1) << 4 | move->cover << 5 | entry->is_signed << 7);
    codec_bytes(codec, &kind, 1);
    unsigned act = kind & 15;
    unsigned cover = kind >> 5 & 3;
    codec->failed |= act >= ACT_COUNT || cover >= COVER_COUNT || (cover != COVER_OPEN && !act_table[act].may_hide);
    if (codec->failed)
        return;
    move->act = act;
    move->seat = kind >> 4 & 1;
    move->cover = cover;
    entry->is_signed = kind >> 7;
}

static void code_tiles(struct codec *codec, struct move *move)
{
    unsigned members = act_table[move->act].members;
    if (members & HAS_TILE)
        move->tile = (tile_t)codec_number(codec, move->tile, KIND_COUNT - 1);
    if (members & HAS_TILES) {
        move->tile_count = (uint8_t)codec_number(codec, move->tile_count, HAND_MAX);
        for (int i = 0; i < move->tile_count; i++)
            move->tiles[i] = (tile_t)codec_number(codec, move->tiles[i], KIND_COUNT - 1);
    }
}

static int64_t code_integer(struct codec *codec, int64_t value)
{
    value = codec_signed(codec, value);
    codec->failed |= value > JSON_INTEGER_MAX || value < -JSON_INTEGER_MAX;
    return codec->failed ? 0 : value;
}

static void code_points(struct codec *codec, struct move *move)
{
    for (int seat = 0; seat < SEAT_COUNT && (act_table[move->act].members & HAS_POINTS); seat++)
        move->points[seat] = code_integer(codec, move->points[seat]);
}

void code_move(struct codec *codec, struct move *move)
{
    struct entry entry = {.move = *move};
    code_kind(codec, &entry);
    *move = entry.move;
    if (move->cover != COVER_SEALED)
        code_tiles(codec, move);
    code_points(codec, move);
}

static void code_entry(struct codec *codec, enum record_form form, struct entry *entry, int64_t time_before)
{
    struct move *move = &entry->move;
    code_kind(codec, entry);
    entry->time = time_before + code_integer(codec, entry->time - time_before);
    codec->failed |= entry->time < 0 || entry->time > JSON_INTEGER_MAX;
    if (move->cover == COVER_SEALED)
        codec_bytes(codec, entry->seal, HASH_SIZE);
    else
        code_tiles(codec, move);
    if (move->cover == COVER_SALTED)
        codec_bytes(codec, entry->salt, SALT_SIZE);
    code_points(codec, move);
    if ((act_table[move->act].members & HAS_SECRET) && form != FORM_HOST_SIGNED)
        codec_bytes(codec, entry->secret, SECRET_SIZE);
    if (entry->is_signed)
        codec_bytes(codec, entry->signature, SIGNATURE_SIZE);
}

/* Flattened, here and below, so that the compiler makes a copy of the codec for just this direction. */
__attribute__((flatten)) void record_pack(struct buffer *out, const struct record *record)
{
    struct codec codec = {.out = out};
    struct header header = record->header;
    code_header(&codec, &header);
    codec_number(&codec, record->entry_count, ENTRIES_MAX);
    for (size_t i = 0; i < record->entry_count; i++) {
        struct entry entry = record->entries[i];
        code_entry(&codec, header.form, &entry, i ? record->entries[i - 1].time : 0);
    }
}

void record_hash_packed(const struct record *record, uint8_t hash[HASH_SIZE])
{
    struct buffer packed = {0};
    record_pack(&packed, record);
    sha256(packed.data, packed.length, hash);
    buffer_free(&packed);
}

__attribute__((flatten)) bool record_unpack(const void *bytes, size_t length, struct record *record,
                                            struct error *error)
{
    struct codec codec = codec_reader(bytes, length);
    struct header *header = &record->header;
    code_header(&codec, header);
    size_t count = codec_number(&codec, 0, length < ENTRIES_MAX ? length : ENTRIES_MAX);
    record->entries = grow(record->entries, &record->entry_capacity, count, sizeof *record->entries);
    struct frame frame = {0};
    for (record->entry_count = 0; record->entry_count < count && !codec.failed; record->entry_count++) {
        struct entry *entry = &record->entries[record->entry_count];
        *entry = (struct entry){0};
        code_entry(&codec, header->form, entry, record->entry_count ? entry[-1].time : 0);
        codec.failed |= !frame_step(&frame, &entry->move, header->form, error);
    }
    return codec_done(&codec) || fail(error, "the stored record is damaged");
}
