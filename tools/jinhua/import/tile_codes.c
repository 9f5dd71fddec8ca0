#include "import/tile_codes.h"

#include <string.h>

#include "base/text.h"
#include "json/value.h"

static uint8_t first_slot(const char *code, size_t length)
{
    unsigned hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash * 11 + (uint8_t)code[i];
    return (uint8_t)hash;
}

static void clear(struct tile_codes *codes)
{
    *codes = (struct tile_codes){0};
    memset(codes->slots, TILE_NONE, sizeof codes->slots);
}

static void add(struct tile_codes *codes, const char *code, tile_t tile)
{
    size_t length = strlen(code);
    memcpy(codes->code[tile], code, length + 1);
    codes->length[tile] = (uint8_t)length;
    uint8_t slot = first_slot(code, length);
    while (codes->slots[slot] != TILE_NONE)
        slot++;
    codes->slots[slot] = tile;
}

/* Codes are mostly two bytes long, which a loop compares sooner than memcmp is called. */
static bool is_code_of(const struct tile_codes *codes, tile_t tile, const char *code, size_t length)
{
    bool is_same = codes->length[tile] == length;
    for (size_t i = 0; is_same && i < length; i++)
        is_same = codes->code[tile][i] == code[i];
    return is_same;
}

tile_t tile_codes_find(const struct tile_codes *codes, const char *code, size_t length)
{
    uint8_t slot = first_slot(code, length);
    while (codes->slots[slot] != TILE_NONE && !is_code_of(codes, codes->slots[slot], code, length))
        slot++;
    return codes->slots[slot];
}

void tile_codes_standard(struct tile_codes *codes)
{
    clear(codes);
    for (int tile = 0; tile < KIND_COUNT; tile++)
        add(codes, tile_names[tile], (tile_t)tile);
}

static bool add_member(struct tile_codes *codes, const struct json_value *member, struct error *error)
{
    if (!*member->name || strlen(member->name) > TILE_CODE_MAX)
        return fail(error, "a code has 1 to %d bytes", TILE_CODE_MAX);
    bool is_name = member->type == JSON_TEXT && strlen(member->text) == 2;
    tile_t tile = is_name ? tile_from_name(member->text[0], member->text[1]) : TILE_NONE;
    if (tile == TILE_NONE)
        return fail(error, "expected a tile from 1m to 7z; the map goes from codes to tiles, as in {\"37\": \"5z\"}");
    if (codes->length[tile])
        return fail(error, "the map is not one to one: %s has the code \"%s\" too", tile_names[tile],
                    printable(codes->code[tile]).text);
    add(codes, member->name, tile);
    return true;
}

bool tile_codes_parse(struct tile_codes *codes, const char *text, size_t length, struct error *error)
{
    clear(codes);
    struct json_value *map = json_parse(text, length, error);
    bool is_sound = map && json_expect(map, JSON_OBJECT, error);
    for (size_t i = 0; is_sound && i < map->count; i++)
        if (!add_member(codes, &map->items[i], error))
            is_sound = fail_at(error, "%s", excerpt(map->items[i].name, strlen(map->items[i].name)).text);
    json_free(map);
    return is_sound;
}
