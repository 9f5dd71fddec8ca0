#include "render/win.h"

#include <stdlib.h>

#include "record/writer.h"
#include "render/columns.h"
#include "words/vocabulary.h"

/* The greatest base can be doubled SUM_DOUBLES_MAX times and still be an exact number in JSON. */
enum { SUM_LINES_MAX = PATTERN_COUNT + 5, SUM_DOUBLES_MAX = 39 };

/* An item is a rule. Each line's points are those of the line before, doubled `doubles` times; but for max_points. */
struct sum {
    struct sum_line {
        int item, doubles;
        int64_t points;
    } lines[SUM_LINES_MAX];
    int count, doubles;
};

static void add_line(struct sum *sum, const struct house_rules *rules, int item, int doubles)
{
    /* What is left out here lies far beyond the cap, which would take it off again. */
    if (sum->doubles + doubles > SUM_DOUBLES_MAX)
        doubles = SUM_DOUBLES_MAX - sum->doubles;
    sum->doubles += doubles;
    int64_t points = (int64_t)rules->value[RULE_BASE] << sum->doubles;
    sum->lines[sum->count++] = (struct sum_line){.item = item, .doubles = doubles, .points = points};
}

static struct sum sum_of(const struct win *win, const struct house_rules *rules, const struct score *score)
{
    struct sum sum = {0};
    add_line(&sum, rules, RULE_BASE, 0);
    for (int pattern = 0; pattern < PATTERN_COUNT; pattern++)
        if (score->patterns >> pattern & 1)
            add_line(&sum, rules, pattern, rules->value[pattern]);
    if (sum.doubles > score->doubles)
        add_line(&sum, rules, RULE_CAP, score->doubles - sum.doubles);
    if (win->by == BY_SELF_DRAW)
        add_line(&sum, rules, RULE_SELF_DRAW_DOUBLES, rules->value[RULE_SELF_DRAW_DOUBLES]);
    if (win->dealer && rules->value[RULE_DEALER_DOUBLES])
        add_line(&sum, rules, RULE_DEALER_DOUBLES, rules->value[RULE_DEALER_DOUBLES]);
    if (sum.lines[sum.count - 1].points > score->points)
        sum.lines[sum.count++] = (struct sum_line){.item = RULE_MAX_POINTS, .points = score->points};
    return sum;
}

static void put_sum(struct json_writer *json, const struct sum *sum)
{
    json_open_array(json, "sum");
    for (const struct sum_line *line = sum->lines; line < sum->lines + sum->count; line++) {
        json_open_object(json, NULL);
        json_put_text(json, "item",
                      line->item == RULE_SELF_DRAW_DOUBLES ? win_by_names[BY_SELF_DRAW] : rule_table[line->item].name);
        json_put_integer(json, "doubles", line->doubles);
        json_put_integer(json, "points", line->points);
        json_close_object(json);
    }
    json_close_array(json);
}

static void say_item(struct buffer *out, const struct wording *wording, int item, const struct house_rules *rules)
{
    if (item == RULE_SELF_DRAW_DOUBLES)
        say(out, wording, "self-draw (自摸)");
    else if (item == RULE_DEALER_DOUBLES)
        say(out, wording, "the dealer wins");
    else if (item == RULE_MAX_POINTS)
        say(out, wording, "limit on points: %d", rules->value[RULE_MAX_POINTS]);
    else if (item == RULE_CAP)
        say(out, wording, "limit on doubles: %d", rules->value[RULE_CAP]);
    else if (item == RULE_BASE)
        buffer_add_text(out, translate(wording, rule_table[RULE_BASE].title));
    else
        say_pattern(out, wording, item);
}

static void say_sum(struct buffer *out, const struct wording *wording, const char *indent, const struct sum *sum,
                    const struct house_rules *rules)
{
    struct columns table = {.alignment = "lrr"};
    struct buffer cell = {0};
    for (const struct sum_line *line = sum->lines; line < sum->lines + sum->count; line++) {
        buffer_add_text(&cell, indent);
        say_item(&cell, wording, line->item, rules);
        columns_add(&table, cell.data);
        buffer_clear(&cell);
        if (line->item != RULE_BASE && line->item != RULE_MAX_POINTS)
            buffer_printf(&cell, "%s%lld", line->doubles < 0 ? "÷" : "×", 1LL << abs(line->doubles));
        columns_add(&table, cell.data);
        buffer_clear(&cell);
        columns_add_integer(&table, line->points);
    }
    buffer_free(&cell);
    columns_finish(&table, out);
}

static void say_groups(struct buffer *out, const struct wording *wording, const struct reading *reading)
{
    for (const struct group *group = reading->groups; group < reading->groups + reading->group_count; group++) {
        buffer_printf(out, "%s%s", group == reading->groups ? "" : " | ", group->melded ? "[" : "");
        say_tiles(out, wording, group->faces, group->size);
        buffer_add_text(out, group->melded ? "]" : "");
    }
    buffer_add_text(out, "\n");
}

static void say_face(struct buffer *out, const struct wording *wording, tile_t tile, tile_t face, tile_t wild)
{
    if (tile == wild && face == wild)
        say(out, wording, "a wildcard is at home as %s\n", tile_title(wording, face));
    else if (tile == wild)
        say(out, wording, "a wildcard (%s) stands for %s\n", tile_title(wording, wild), tile_title(wording, face));
    else if (face == wild)
        say(out, wording, "a white stands for %s\n", tile_title(wording, face));
    else
        say(out, wording, "a white is itself\n");
}

void say_win(struct buffer *out, const struct wording *wording, const char *indent, const struct win *win,
             const struct house_rules *rules)
{
    struct score score;
    struct reading reading;
    if (!hand_score(win, rules, &score, &reading))
        return;
    buffer_add_text(out, indent);
    say_groups(out, wording, &reading);
    for (const struct group *group = reading.groups; group < reading.groups + reading.group_count; group++) {
        for (int i = 0; i < group->size; i++) {
            if (group->tiles[i] != win->wild && group->tiles[i] != TILE_WHITE)
                continue;
            buffer_add_text(out, indent);
            say_face(out, wording, group->tiles[i], group->faces[i], win->wild);
        }
    }
    struct sum sum = sum_of(win, rules, &score);
    say_sum(out, wording, indent, &sum, rules);
}

void json_put_patterns(struct json_writer *json, const char *name, uint32_t patterns, const struct house_rules *rules)
{
    json_open_object(json, name);
    for (; patterns; patterns &= patterns - 1) {
        int pattern = __builtin_ctz(patterns);
        json_put_integer(json, rule_table[pattern].name, rules->value[pattern]);
    }
    json_close_object(json);
}

static void put_reading(struct json_writer *json, const struct reading *reading)
{
    json_open_object(json, "reading");
    json_put_text(json, "shape", shape_names[reading->shape]);
    json_open_array(json, "groups");
    for (const struct group *group = reading->groups; group < reading->groups + reading->group_count; group++) {
        json_open_object(json, NULL);
        json_put_text(json, "kind", group_kind_names[group->kind]);
        json_put_bool(json, "melded", group->melded);
        json_put_tiles(json, "tiles", group->tiles, group->size);
        json_put_tiles(json, "faces", group->faces, group->size);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

void json_put_reading_and_sum(struct json_writer *json, const struct win *win, const struct house_rules *rules)
{
    struct score score;
    struct reading reading;
    if (!hand_score(win, rules, &score, &reading))
        return;
    struct sum sum = sum_of(win, rules, &score);
    put_reading(json, &reading);
    put_sum(json, &sum);
}
