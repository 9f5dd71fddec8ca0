#include "render/score_request.h"

#include <string.h>

#include "base/memory.h"
#include "record/writer.h"
#include "render/win.h"
#include "rules/notation.h"
#include "words/vocabulary.h"

/* Reads from `least` to `most` tiles, and counts them among those in sight. Gives how many, or -1. */
static int read_tiles(const struct json_value *value, tile_t *list, int least, int most, int in_sight[KIND_COUNT],
                      struct error *error)
{
    tile_t all[TILE_COUNT];
    const char *fault = NULL;
    if (!json_expect(value, JSON_TEXT, error))
        return -1;
    int count = notation_parse(value->text, all, TILE_COUNT, &fault);
    if (count < 0)
        error_set(error, "expected tiles such as 123m456p789s11z, but cannot read %s",
                  excerpt(fault, strlen(fault)).text);
    else if (count < least || count > most)
        error_set(error, "the number of tiles should be %d, but is %d", count < least ? least : most, count);
    if (count < least || count > most)
        return -1;
    for (int i = 0; i < count; i++)
        in_sight[list[i] = all[i]]++;
    return count;
}

/* A meld as it was given; lay_meld says whether it is one. */
struct given_meld {
    tile_t tiles[COPIES];
    int count;
};

static bool read_melds(const struct json_value *melds, struct given_meld given[MELDS_MAX], struct win *win,
                       int in_sight[KIND_COUNT], struct error *error)
{
    if (!melds)
        return true;
    if (!json_expect(melds, JSON_ARRAY, error))
        return false;
    if (melds->count > MELDS_MAX)
        return fail(error, "a hand has at most %d melds", MELDS_MAX);
    win->meld_count = (int)melds->count;
    for (int i = 0; i < win->meld_count; i++) {
        given[i].count = read_tiles(&melds->items[i], given[i].tiles, 3, COPIES, in_sight, error);
        if (given[i].count < 0)
            return false;
    }
    return true;
}

static bool lay_meld(const struct given_meld *given, tile_t wild, struct meld *meld, struct error *error)
{
    const tile_t *tiles = given->tiles;
    int count = given->count;
    if (memchr(tiles, wild, (size_t)count))
        return fail(error, "%s is the wildcard, which is never part of a meld", tile_title(error->wording, wild));
    *meld = (struct meld){.kind = count == 3 ? MELD_PONG : MELD_OPEN_KONG, .tiles = {tiles[0], tiles[0], tiles[0]}};
    if (memcmp(tiles, tiles + 1, (size_t)count - 1) == 0)
        return true;
    if (count == 3 && meld_make_chow(meld, tiles, wild))
        return true;
    struct buffer words = {0};
    say_tiles(&words, error->wording, tiles, count);
    error_set(error, "%s is no chow, pong or kong", buffer_text(&words));
    buffer_free(&words);
    return false;
}

static bool read_hand(const struct json_value *ask, struct win *win, struct error *error)
{
    int in_sight[KIND_COUNT] = {0};
    tile_t held[HAND_MAX];
    struct given_meld melds[MELDS_MAX] = {0};
    if (read_tiles(json_member(ask, "wild"), &win->wild, 1, 1, in_sight, error) < 0)
        return fail_at(error, "%s", "wild");
    if (read_tiles(json_member(ask, "win"), &win->tile, 1, 1, in_sight, error) < 0)
        return fail_at(error, "%s", "win");
    if (!read_melds(json_member(ask, "melds"), melds, win, in_sight, error))
        return fail_at(error, "%s", "melds");
    for (int i = 0; i < win->meld_count; i++)
        if (!lay_meld(&melds[i], win->wild, &win->melds[i], error))
            return false;
    int size = HAND_MAX - 1 - 3 * win->meld_count;
    if (read_tiles(json_member(ask, "hand"), held, size, size, in_sight, error) < 0)
        return fail_at(error, "hand (without the melds and the winning tile)");
    for (int tile = 0; tile < KIND_COUNT; tile++)
        if (in_sight[tile] > COPIES)
            return fail(error, "%s is used %d times, but there are only four, the indicator included",
                        tile_title(error->wording, (tile_t)tile), in_sight[tile]);
    tiles_add(&win->held, win->tile, 1);
    for (int i = 0; i < size; i++)
        tiles_add(&win->held, held[i], 1);
    return true;
}

static bool read_by(const struct json_value *value, enum win_by *by, struct error *error)
{
    *by = BY_DISCARD;
    if (!value)
        return true;
    if (!json_expect(value, JSON_TEXT, error))
        return false;
    for (*by = 0; *by < WIN_BY_COUNT; ++*by)
        if (strcmp(value->text, win_by_names[*by]) == 0)
            return true;
    return fail(error, "expected %s, found %s", "self_draw | discard | robbed_kong",
                excerpt(value->text, strlen(value->text)).text);
}

static bool read_flag(const struct json_value *value, struct win *win, struct error *error)
{
    if (!json_expect(value, JSON_TEXT, error))
        return false;
    int pattern = rule_find(value->text, strlen(value->text));
    bool *const flags[PATTERN_COUNT] = {[PATTERN_KONG_BLOOM] = &win->replacement,
                                        [PATTERN_SEA_MOON] = &win->sea_moon,
                                        [PATTERN_HEAVENLY] = &win->heavenly,
                                        [PATTERN_EARTHLY] = &win->earthly};
    if (pattern < 0 || pattern >= PATTERN_COUNT || !flags[pattern])
        return fail(error, "expected %s, found %s", "kong_bloom | sea_moon | heavenly | earthly",
                    excerpt(value->text, strlen(value->text)).text);
    *flags[pattern] = true;
    return true;
}

static bool read_flags(const struct json_value *flags, struct win *win, struct error *error)
{
    if (flags && !json_expect(flags, JSON_ARRAY, error))
        return false;
    for (size_t i = 0; flags && i < flags->count; i++)
        if (!read_flag(&flags->items[i], win, error))
            return false;
    return true;
}

/* Unless it is said, the winner is the dealer only of a heavenly win. */
static bool read_dealer(const struct json_value *value, struct win *win, struct error *error)
{
    win->dealer = win->heavenly;
    if (!value)
        return true;
    if (!json_expect(value, JSON_BOOL, error))
        return false;
    win->dealer = value->truth;
    return true;
}

static bool has_kong(const struct win *win)
{
    for (int i = 0; i < win->meld_count; i++)
        if (meld_size(&win->melds[i]) == COPIES)
            return true;
    return false;
}

static bool check_robbed_kong(const struct win *win, struct error *error)
{
    const char *tile = tile_title(error->wording, win->tile);
    if (win->tile == win->wild)
        return fail(error, "%s is the wildcard, so there is no kong of it to rob", tile);
    if (win_copies(win, win->tile) > 1)
        return fail(error, "a robbed kong has all four of %s, so the winner cannot have another", tile);
    return true;
}

static bool needs_way(enum pattern pattern, enum win_by by, struct error *error)
{
    return fail(error, "%s is only possible %s", translate(error->wording, rule_table[pattern].title),
                win_by_title(error->wording, by));
}

bool score_request_can_occur(const struct score_request *asked, struct error *error)
{
    const struct win *win = &asked->win;
    if (win->replacement && win->by != BY_SELF_DRAW)
        return needs_way(PATTERN_KONG_BLOOM, BY_SELF_DRAW, error);
    if (win->sea_moon && win->by != BY_SELF_DRAW)
        return needs_way(PATTERN_SEA_MOON, BY_SELF_DRAW, error);
    if (win->heavenly && win->by != BY_SELF_DRAW)
        return needs_way(PATTERN_HEAVENLY, BY_SELF_DRAW, error);
    if (win->earthly && win->by != BY_DISCARD)
        return needs_way(PATTERN_EARTHLY, BY_DISCARD, error);
    if ((win->heavenly || win->earthly) && (win->meld_count || win->replacement || win->sea_moon))
        return fail(error, "a heavenly or earthly win comes before any meld or draw");
    if (win->dealer ? win->earthly : win->heavenly)
        return fail(error, "only the dealer can have a heavenly win, and only the other seat an earthly one");
    if (win->replacement && !has_kong(win))
        return fail(error, "a kong bloom is won on a kong's replacement, but the hand has no kong");
    if (win->sea_moon && !asked->rules.value[RULE_SEA_TILES])
        return fail(error, "under these house rules no tile counts as a sea moon");
    return win->by != BY_ROBBED_KONG || check_robbed_kong(win, error);
}

enum no_win why_no_win(const struct score_request *asked)
{
    const struct win *win = &asked->win;
    if (hand_doubles(win, &asked->rules) >= 0)
        return NO_WIN_TOO_FEW_DOUBLES;
    bool claims_wildcard = win->by != BY_SELF_DRAW && win->tile == win->wild;
    return claims_wildcard && !asked->rules.value[RULE_WIN_ON_WILD] ? NO_WIN_DISCARDED_WILDCARD : NO_WIN_SHAPE;
}

static void put_no_win(struct json_writer *json, const struct score_request *asked)
{
    tile_t waits[KIND_COUNT];
    enum no_win reason = why_no_win(asked);
    json_put_tiles(json, "waits", waits, hand_waits(&asked->win, &asked->rules, waits));
    if (reason == NO_WIN_DISCARDED_WILDCARD)
        json_put_text(json, "reason", "discarded_wildcard");
    if (reason == NO_WIN_TOO_FEW_DOUBLES) {
        json_put_text(json, "reason", "too_few_doubles");
        json_put_integer(json, "doubles", hand_doubles(&asked->win, &asked->rules));
    }
}

bool score_request_from_json(const struct json_value *ask, struct score_request *asked, struct error *error)
{
    static const char *const members[] = {"wild", "hand", "melds", "win", "by", "flags", "dealer", "rules", NULL};
    const struct json_value *rules = json_member(ask, "rules");
    asked->win = (struct win){0};
    house_rules_init(&asked->rules);
    return json_check_members(ask, members, error) && read_hand(ask, &asked->win, error) &&
           (read_by(json_member(ask, "by"), &asked->win.by, error) || fail_at(error, "%s", "by")) &&
           (read_flags(json_member(ask, "flags"), &asked->win, error) || fail_at(error, "%s", "flags")) &&
           (read_dealer(json_member(ask, "dealer"), &asked->win, error) || fail_at(error, "%s", "dealer")) &&
           (!rules || rules_from_json(rules, &asked->rules, error) || fail_at(error, "%s", "rules")) &&
           score_request_can_occur(asked, error);
}

bool json_put_answer(struct json_writer *json, const char *name, const struct score_request *asked, bool explained)
{
    struct score score;
    bool wins = hand_score(&asked->win, &asked->rules, &score, NULL);
    json_open_object(json, name);
    json_put_bool(json, "wins", wins);
    if (wins) {
        json_put_integer(json, "doubles", score.doubles);
        json_put_integer(json, "points", score.points);
        json_put_patterns(json, "patterns", score.patterns, &asked->rules);
    }
    if (wins && explained)
        json_put_reading_and_sum(json, &asked->win, &asked->rules);
    else if (explained)
        put_no_win(json, asked);
    json_close_object(json);
    return wins;
}
