#include "live/reveal.h"

#include <string.h>

#include "live/common.h"
#include "record/reader.h"
#include "record/writer.h"
#include "render/win.h"

/* A hand's entries, from its `start` to its `settle`. */
struct hand_span {
    const struct entry *start, *settle;
    int number; /* 0 if no hand is settled */
};

static struct hand_span last_settled_hand(const struct record *log)
{
    struct hand_span span = {0};
    const struct entry *start = NULL;
    for (size_t i = 0; i < log->entry_count; i++) {
        const struct entry *entry = &log->entries[i];
        if (entry->move.act == ACT_START)
            start = entry;
        if (entry->move.act == ACT_SETTLE)
            span = (struct hand_span){.start = start, .settle = entry, .number = span.number + 1};
    }
    return span;
}

static bool gives_tiles_to(const struct entry *entry, int seat)
{
    return (entry->move.act == ACT_DEAL || entry->move.act == ACT_DRAW) && entry->move.seat == seat;
}

static void put_opened(struct json_writer *json, const struct record *log, int winner)
{
    struct hand_span span = last_settled_hand(log);
    json_open_array(json, "opened");
    for (const struct entry *entry = span.start; entry < span.settle; entry++) {
        if (!gives_tiles_to(entry, winner))
            continue;
        struct entry without_signature = *entry;
        without_signature.is_signed = false;
        json_put_entry(json, NULL, &without_signature, FORM_FULL);
    }
    json_close_array(json);
}

void json_put_reveal(struct json_writer *json, const char *name, const struct host *host)
{
    const struct hand_result *hand = &host->last_hand;
    json_open_object(json, name);
    json_put_integer(json, "hand", hand->number);
    json_put_integer(json, "winner", hand->winner);
    if (hand->win.tile != TILE_NONE)
        json_put_text(json, "tile", tile_names[hand->win.tile]);
    json_put_reading_and_sum(json, &hand->win, &host->game.rules);
    put_opened(json, &host->record, hand->winner);
    json_close_object(json);
}

/* The winner's tiles, melds included, as the hand goes by. */
struct tally {
    int winner;
    int copies[KIND_COUNT];
    tile_t offered; /* the loser's tile that may be claimed now, or TILE_NONE */
    tile_t last;    /* the latest tile that was drawn or claimed, or TILE_NONE */
};

static void take_tile(struct tally *tally, tile_t tile)
{
    tally->copies[tile]++;
    tally->last = tile;
}

static void tally_move(struct tally *tally, const struct move *move)
{
    if (move->act == ACT_DISSOLVE)
        return;
    tile_t offered = tally->offered;
    tally->offered = TILE_NONE;
    bool is_discard = move->act == ACT_DISCARD || move->act == ACT_TIMEOUT;
    if (move->seat != tally->winner && move->act != ACT_RESIGN) {
        if (is_discard || (move->act == ACT_KONG && move->cover == COVER_OPEN))
            tally->offered = move->tile;
    } else if (move->act == ACT_DEAL) {
        for (int i = 0; i < move->tile_count; i++)
            tally->copies[move->tiles[i]]++;
    } else if (move->act == ACT_DRAW) {
        take_tile(tally, move->tile);
    } else if (is_discard) {
        tally->copies[move->tile]--;
    } else if (offered != TILE_NONE) {
        take_tile(tally, offered);
    }
}

/* An opened entry matches a sealed one only if its salt and tiles hash to the seal. */
static bool opens(const struct json_value *value, const struct entry *logged, struct entry *opened)
{
    return entry_from_json(value, opened, &(struct error){0}) && opened->move.cover != COVER_SEALED &&
           entries_match(opened, logged);
}

static bool tally_hand(struct tally *tally, struct hand_span span, const struct json_value *opened)
{
    size_t used = 0;
    for (const struct entry *logged = span.start + 1; logged < span.settle; logged++) {
        struct entry entry = *logged;
        if (gives_tiles_to(logged, tally->winner)) {
            if (used == opened->count || !opens(&opened->items[used], logged, &entry))
                return false;
            used++;
        }
        tally_move(tally, &entry.move);
    }
    return used == opened->count;
}

/* What is no array counts as an empty one. */
static const struct json_value *list_in(const struct json_value *object, const char *name)
{
    static const struct json_value empty = {.type = JSON_ARRAY};
    const struct json_value *list = json_member(object, name);
    return list && list->type == JSON_ARRAY ? list : &empty;
}

static tile_t tile_in(const struct json_value *value)
{
    bool is_name = value && value->type == JSON_TEXT && strlen(value->text) == 2;
    return is_name ? tile_from_name(value->text[0], value->text[1]) : TILE_NONE;
}

/* Takes the group's tiles off the tally. False if one shows a face that it cannot have. */
static bool count_off_group(struct tally *tally, const struct json_value *group, tile_t wild)
{
    const struct json_value *tiles = list_in(group, "tiles"), *faces = list_in(group, "faces");
    for (size_t i = 0; i < tiles->count && i < faces->count; i++) {
        tile_t tile = tile_in(&tiles->items[i]), face = tile_in(&faces->items[i]);
        if (tile == TILE_NONE || face == TILE_NONE || (tile != wild && face != tile && face != chow_face(tile, wild)))
            return false;
        tally->copies[tile]--;
    }
    return tiles->count == faces->count;
}

static bool reading_has_the_tiles(struct tally tally, const struct json_value *reading, tile_t wild)
{
    static const int none[KIND_COUNT];
    const struct json_value *groups = list_in(reading, "groups");
    for (size_t i = 0; i < groups->count; i++)
        if (!count_off_group(&tally, &groups->items[i], wild))
            return false;
    return memcmp(tally.copies, none, sizeof none) == 0;
}

static bool has_integer(const struct json_value *object, const char *name, int64_t wanted)
{
    int64_t found = 0;
    return json_get_integer(object, name, wanted, wanted, &found, &(struct error){0});
}

static bool is_true_to_log(const struct json_value *reveal, struct hand_span span)
{
    const int64_t *paid = span.settle->move.points;
    const struct json_value *sum = list_in(reveal, "sum");
    struct tally tally = {.winner = paid[1] > 0, .offered = TILE_NONE, .last = TILE_NONE};
    if (!has_integer(reveal, "hand", span.number) || !has_integer(reveal, "winner", tally.winner) || !sum->count ||
        !has_integer(&sum->items[sum->count - 1], "points", paid[tally.winner]))
        return false;
    if (!tally_hand(&tally, span, list_in(reveal, "opened")))
        return false;
    return tile_in(json_member(reveal, "tile")) == tally.last &&
           reading_has_the_tiles(tally, json_member(reveal, "reading"), span.start->move.tile);
}

bool reveal_check(const struct json_value *reveal, const struct record *log, struct error *error)
{
    struct hand_span span = last_settled_hand(log);
    if (!span.start || !is_true_to_log(reveal, span))
        return fail(error, "the winning hand that the host shows is not the one that it sealed and paid");
    return true;
}
