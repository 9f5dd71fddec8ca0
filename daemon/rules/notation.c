#include "rules/notation.h"

#include <string.h>

int notation_parse(const char *text, tile_t *list, int room, const char **fault)
{
    static const char separators[] = " ,\t";
    int count = 0;
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        const char *letter = text + strspn(text, "0123456789");
        *fault = text;
        if (letter == text)
            return -1;
        for (; text < letter; text++) {
            *fault = text;
            tile_t tile = tile_from_name(*text, (char)(*letter | 0x20));
            if (tile == TILE_NONE || count == room)
                return -1;
            list[count++] = tile;
        }
        text++;
    }
    return count;
}

struct notation notation_of_list(const tile_t *list, int count)
{
    struct notation notation;
    char *out = notation.text;
    for (int i = 0; i < count; i++) {
        *out++ = tile_names[list[i]][0];
        if (i + 1 == count || tile_suit(list[i + 1]) != tile_suit(list[i]))
            *out++ = tile_names[list[i]][1];
    }
    *out = '\0';
    return notation;
}

struct notation notation_of_tiles(const struct tiles *tiles)
{
    tile_t list[KIND_COUNT * 7];
    return notation_of_list(list, tiles_list(tiles, list));
}
