#include "words/vocabulary.h"

#include <stdio.h>
#include <string.h>

#include "rules/notation.h"

#define NUMBERED(suit) "一" suit, "二" suit, "三" suit, "四" suit, "五" suit, "六" suit, "七" suit, "八" suit, "九" suit

static bool is_english(const struct wording *wording)
{
    return !wording || wording->language == LANGUAGE_ENGLISH;
}

struct printable party_title(const struct wording *wording, const struct header *header, enum party party)
{
    const struct participant *participant = &header->parties[party];
    if (!*participant->name)
        return printable(party == PARTY_HOST ? translate(wording, "the host") : participant->account);
    if (party == PARTY_HOST || strcmp(participant->name, header->parties[1 - party].name) != 0)
        return printable(participant->name);
    char both[2 * TEXT_MAX + sizeof " ()"];
    snprintf(both, sizeof both, "%s (%s)", participant->name, participant->account);
    return printable(both);
}

const char *tile_title(const struct wording *wording, tile_t tile)
{
    static const char *const chinese[LANGUAGE_COUNT][KIND_COUNT] = {
        [LANGUAGE_SIMPLIFIED] = {NUMBERED("万"), NUMBERED("筒"), NUMBERED("条"), "东风", "南风", "西风", "北风", "白板",
                                 "发财", "红中"},
        [LANGUAGE_TRADITIONAL] = {NUMBERED("萬"), NUMBERED("筒"), NUMBERED("條"), "東風", "南風", "西風", "北風",
                                  "白板", "發財", "紅中"},
    };
    return is_english(wording) ? tile_names[tile] : chinese[wording->language][tile];
}

void say_tiles(struct buffer *out, const struct wording *wording, const tile_t *tiles, int count)
{
    if (is_english(wording)) {
        buffer_add_text(out, notation_of_list(tiles, count).text);
        return;
    }
    for (int i = 0; i < count; i++)
        buffer_printf(out, "%s%s", i ? " " : "", tile_title(wording, tiles[i]));
}

void say_tile_set(struct buffer *out, const struct wording *wording, const struct tiles *tiles)
{
    tile_t list[TILE_COUNT];
    say_tiles(out, wording, list, tiles_list(tiles, list));
}

void say_pattern(struct buffer *out, const struct wording *wording, enum pattern pattern)
{
    buffer_add_text(out, translate(wording, rule_table[pattern].title));
    if (is_english(wording))
        buffer_printf(out, " (%s)", rule_table[pattern].chinese);
}

void say_house_rule(struct buffer *out, const struct wording *wording, int rule, int value)
{
    const char *title = translate(wording, rule_table[rule].title);
    struct buffer pattern = {0};
    char number[sizeof "-2147483648"];
    snprintf(number, sizeof number, "%d", value);
    if (rule < PATTERN_COUNT) {
        say_pattern(&pattern, wording, rule);
        say(out, wording, "doubles for %s: %s", buffer_text(&pattern), number);
    } else if (rule_table[rule].most > 1) {
        say(out, wording, "%s: %s", title, number);
    } else if (value) {
        buffer_add_text(out, title);
    } else {
        say(out, wording, "%s: no", title);
    }
    buffer_free(&pattern);
}

const char *act_title(const struct wording *wording, enum act act)
{
    static const char *const titles[ACT_COUNT] = {
        [ACT_JOIN] = PHRASE("a join"),          [ACT_START] = PHRASE("a new hand"),
        [ACT_DEAL] = PHRASE("a deal"),          [ACT_DRAW] = PHRASE("a draw"),
        [ACT_DISCARD] = PHRASE("a discard"),    [ACT_TIMEOUT] = PHRASE("a timeout"),
        [ACT_CHOW] = PHRASE("a chow"),          [ACT_PONG] = PHRASE("a pong"),
        [ACT_KONG] = PHRASE("a kong"),          [ACT_WIN] = PHRASE("a win"),
        [ACT_ABORT] = PHRASE("an abort"),       [ACT_SETTLE] = PHRASE("a settlement"),
        [ACT_END] = PHRASE("the game's end"),   [ACT_DISSOLVE] = PHRASE("an offer to dissolve"),
        [ACT_RESIGN] = PHRASE("a resignation"),
    };
    return translate(wording, titles[act]);
}

const char *status_title(const struct wording *wording, enum status status)
{
    static const char *const titles[STATUS_COUNT] = {
        PHRASE("malformed"),  PHRASE("unauthentic"), PHRASE("incomplete"), PHRASE("flagged"),
        PHRASE("consistent"), PHRASE("verified"),    PHRASE("vouched"),
    };
    return translate(wording, titles[status]);
}

const char *win_by_title(const struct wording *wording, enum win_by by)
{
    static const char *const titles[WIN_BY_COUNT] = {
        [BY_SELF_DRAW] = PHRASE("on a self-draw"),
        [BY_DISCARD] = PHRASE("on a discard"),
        [BY_ROBBED_KONG] = PHRASE("on a robbed kong"),
    };
    return translate(wording, titles[by]);
}
