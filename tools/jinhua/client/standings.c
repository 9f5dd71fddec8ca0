#include "client/standings.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/replies.h"
#include "client/table_options.h"
#include "render/columns.h"
#include "standings/words.h"

static void say_state(struct buffer *out, const struct wording *wording, const struct json_value *object)
{
    say(out, wording, "To certify just these standings, give `jinhua certify` --shown %s\n",
        printable(text_of(object, "state")).text);
}

static void say_rows(struct buffer *out, const struct wording *wording, const struct json_value *list)
{
    struct standing *rows = allocate(list->count, sizeof *rows);
    for (size_t i = 0; i < list->count; i++) {
        const struct json_value *row = &list->items[i];
        rows[i] = (struct standing){.rank = integer_of(row, "rank"),
                                    .adjustment = integer_of(row, "adjustment"),
                                    .player = {.account = text_of(row, "account"), .name = text_of(row, "name")}};
        for (int stat = 0; stat < STAT_COUNT; stat++)
            rows[i].stats[stat] = integer_of(row, stat_table[stat].name);
    }
    say_standings(out, wording, rows, list->count);
    free(rows);
}

bool print_standings(struct call *call, const struct client *client, const struct buffer *body, struct buffer *state)
{
    struct json_value *table = json_parse(buffer_text(body), body->length, &call->error);
    const struct json_value *standings = json_member(table, "standings");
    size_t treated[TREATMENT_COUNT];
    size_t total = 0;
    for (int treatment = 0; treatment < TREATMENT_COUNT; treatment++) {
        treated[treatment] = (size_t)integer_of(json_member(table, "treatments"), treatment_names[treatment]);
        total += treated[treatment];
    }
    struct buffer out = {0};
    if (standings && total) {
        say_rows(&out, call->wording, standings);
        say(&out, call->wording, "\nGames: ");
        say_treatments(&out, call->wording, treated);
        buffer_add_text(&out, "\n");
        say_host_signed(&out, call->wording, (size_t)integer_of(table, "host_signed"));
        buffer_add_text(&out, treated[TREATMENT_HELD] ? "\n" : "");
        say_held_games(&out, call->wording, json_member(table, "games"), json_member(table, "rules"));
        if (state)
            buffer_add_text(state, text_of(table, "state"));
        else
            say_state(&out, call->wording, table);
    } else if (standings) {
        say(&out, call->wording, "the event \"%s\" has no game in scope", printable(call_value(call, "event")).text);
        buffer_add_text(&out, "\n");
    }
    print_and_free(&out);
    json_free(table);
    return standings || client_unexpected(client, &call->error);
}

static void add_standing(struct columns *table, const struct json_value *row)
{
    columns_add(table, spelling_of(json_member(row, "rank")));
    columns_add(table, text_of(row, "account"));
    columns_add(table, text_of(row, "name"));
    columns_add(table, spelling_of(json_member(row, "points")));
}

static void add_game(struct columns *table, const struct json_value *game)
{
    const struct json_value *points = json_member(game, "points");
    columns_add(table, text_of(game, "id"));
    for (int seat = 0; seat < 2; seat++) {
        columns_add(table, text_of(player_of(game, seat), "account"));
        columns_add(table, points && (size_t)seat < points->count ? spelling_of(&points->items[seat]) : "");
    }
}

static void say_section(struct buffer *out, const struct json_value *changes, const char *name, const char *alignment,
                        void (*add)(struct columns *table, const struct json_value *row))
{
    static const char *const sides[][2] = {{"before", "-"}, {"now", "+"}};
    struct columns table = {.alignment = alignment};
    for (int side = 0; side < 2; side++) {
        const struct json_value *rows = json_member(json_member(changes, sides[side][0]), name);
        for (size_t i = 0; rows && i < rows->count; i++) {
            columns_add(&table, sides[side][1]);
            add(&table, &rows->items[i]);
        }
    }
    columns_finish(&table, out);
}

void say_changes(struct buffer *out, const struct wording *wording, const struct json_value *changes)
{
    say(out, wording, "Standings that have changed:\n");
    say_section(out, changes, "standings", "lrllr", add_standing);
    say(out, wording, "Games that have changed:\n");
    say_section(out, changes, "games", "lllrlr", add_game);
    say_state(out, wording, changes);
}
