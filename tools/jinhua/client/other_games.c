#include "client/other_games.h"

#include "base/text.h"
#include "client/replies.h"

static void say_game(struct buffer *out, const struct wording *wording, const struct json_value *game)
{
    int64_t points[SEAT_COUNT] = {0};
    json_get_pair(game, "points", points, &(struct error){0});
    say(out, wording, "game %s at %s, \"%s\" %lld and \"%s\" %lld", printable(text_of(game, "id")).text,
        printable(text_of(game, "started")).text, printable(text_of(player_of(game, 0), "account")).text,
        (long long)points[0], printable(text_of(player_of(game, 1), "account")).text, (long long)points[1]);
    if (*text_of(game, "digest"))
        say(out, wording, ", signed as %s", printable(text_of(game, "digest")).text);
    buffer_add_text(out, "\n");
}

void say_replaced(struct buffer *out, const struct wording *wording, const struct json_value *answer)
{
    const struct json_value *replaced = json_member(answer, "replaced");
    const struct json_value *ruled = json_member(answer, "outruled_by");
    for (size_t i = 0; replaced && i < replaced->count; i++) {
        say(out, wording, "Replaced: ");
        say_game(out, wording, &replaced->items[i]);
    }
    if (ruled) {
        say(out, wording, "The result does not count without --replace, since a ruling counts this: ");
        say_game(out, wording, ruled);
    }
}

void say_other_conflicts(struct buffer *out, const struct wording *wording, const char *indent,
                         const struct json_value *answer)
{
    int64_t count = 0;
    if (!json_get_integer(answer, "other_conflicts", 1, JSON_INTEGER_MAX, &count, &(struct error){0}))
        return;
    buffer_add_text(out, indent);
    say(out, wording, "Games in conflict with it that are not named, such as other players': %lld\n", (long long)count);
}
