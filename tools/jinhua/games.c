#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "client/client.h"
#include "client/replies.h"
#include "commands.h"
#include "render/columns.h"
#include "render/proof.h"
#include "words/vocabulary.h"

enum { LIMIT_STANDARD = 50, PAGE_MOST = 1000 };

static const char *const filters[] = {"event",  "host",    "account", "name", "nickname", "id",
                                      "status", "finding", "ruled",   "from", "to",       "order"};

static const char *const headings[] = {
    PHRASE("Started"), PHRASE("Status"), PHRASE("Event"),    PHRASE("Game"),   PHRASE("Player"),
    PHRASE("Paid"),    PHRASE("Due"),    PHRASE("Final"),    PHRASE("Player"), PHRASE("Paid"),
    PHRASE("Due"),     PHRASE("Final"),  PHRASE("Findings"), PHRASE("Digest"),
};

struct listing {
    struct call *call;
    struct client *client;
    int64_t wanted, found;
    char *cursor; /* of the next page */
    struct columns table;
};

static void add_points(struct columns *table, const struct json_value *game, int seat)
{
    static const char *const members[] = {"paid", "due", "final"};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        int64_t points[SEAT_COUNT];
        if (json_get_pair(game, members[i], points, &(struct error){0}))
            columns_add_integer(table, points[seat]);
        else
            columns_add(table, "-");
    }
}

static void add_finding_codes(struct columns *table, const struct json_value *codes)
{
    struct buffer cell = {0};
    for (size_t i = 0; codes && i < codes->count; i++)
        buffer_printf(&cell, "%s%s", i ? "," : "", spelling_of(&codes->items[i]));
    columns_add(table, cell.length ? cell.data : "-");
    buffer_free(&cell);
}

static void add_row(struct columns *table, const struct json_value *game, struct call *call)
{
    struct buffer cell = {0};
    columns_add(table, text_of(game, "started"));
    /* A daemon stores only what a trusted host signed. */
    say_proof_label(&cell, call->wording, proof_of(true, signed_by_of(game)));
    buffer_add_text(&cell, status_title(call->wording, status_of(game)));
    if (is_true(game, "in_conflict"))
        say(&cell, call->wording, ", in conflict");
    if (is_true(game, "ruled"))
        say(&cell, call->wording, ", ruled");
    columns_add(table, cell.data);
    columns_add(table, text_of(game, "event"));
    columns_add(table, text_of(game, "id"));
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        const struct json_value *player = player_of(game, seat);
        buffer_clear(&cell);
        buffer_printf(&cell, *text_of(player, "name") ? "%s (%s)" : "%s%s", text_of(player, "name"),
                      text_of(player, "account"));
        columns_add(table, cell.data);
        add_points(table, game, seat);
    }
    add_finding_codes(table, json_member(game, "finding_codes"));
    columns_add(table, text_of(game, "digest"));
    buffer_free(&cell);
}

static struct json_value *get_page(struct listing *listing)
{
    struct buffer target = {0};
    int64_t missing = listing->wanted - listing->found;
    buffer_printf(&target, "/v1/games?limit=%d", (int)(missing < PAGE_MOST ? missing : PAGE_MOST));
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        for (size_t nth = 0; call_value_at(listing->call, filters[i], nth); nth++)
            target_add(&target, filters[i], call_value_at(listing->call, filters[i], nth));
    target_add(&target, "cursor", listing->cursor);
    struct json_value *page = client_get_json(listing->client, target.data, &listing->call->error);
    buffer_free(&target);
    return page;
}

static bool list_page(struct listing *listing)
{
    struct call *call = listing->call;
    struct json_value *page = get_page(listing);
    const struct json_value *games = json_member(page, "games");
    bool is_listed = page && (games || client_unexpected(listing->client, &call->error));
    for (size_t i = 0; games && i < games->count; i++, listing->found++) {
        if (call_has(call, "json"))
            print_json_line(&games->items[i]);
        else
            add_row(&listing->table, &games->items[i], call);
    }
    const char *next = json_member_text(page, "next");
    free(listing->cursor);
    listing->cursor = next ? copy_text(next) : NULL;
    json_free(page);
    return is_listed;
}

static void print_table(struct listing *listing)
{
    const struct wording *wording = listing->call->wording;
    struct buffer out = {0};
    columns_finish(&listing->table, &out);
    if (!listing->found || call_has(listing->call, "json"))
        buffer_clear(&out);
    print_and_free(&out);
    fflush(stdout);
    if (listing->cursor)
        fprintf(stderr, translate(wording, "There are more: use --all, or --cursor %s\n"),
                printable(listing->cursor).text);
}

static int run_games(struct call *call)
{
    struct listing listing = {.call = call, .wanted = call_has(call, "all") ? INT64_MAX : LIMIT_STANDARD};
    if (!call_integer(call, "limit", 1, INT64_MAX, &listing.wanted) || !(listing.client = client_open(call)))
        return call_refuse(call);
    listing.cursor = call_has(call, "cursor") ? copy_text(call_value(call, "cursor")) : NULL;
    listing.table.alignment = "lllllrrrlrrrll";
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        columns_add(&listing.table, translate(call->wording, headings[i]));
    bool is_listed = list_page(&listing);
    while (is_listed && listing.cursor && listing.found < listing.wanted)
        is_listed = list_page(&listing);
    print_table(&listing);
    if (is_listed && !listing.found)
        fputs(translate(call->wording, "No game matches.\n"), stderr);
    free(listing.cursor);
    client_close(listing.client);
    return is_listed ? EXIT_PASSED : call_refuse(call);
}

const struct command games_command = {
    .name = "games",
    .summary = PHRASE("search a daemon's games, newest received first"),
    .description =
        PHRASE("A game must match every filter. Each player has the points that the host paid, those that were due, "
               "and the final ones, which a ruling may have changed."),
    .example = "jinhua games --nickname 王芳 --order started --from 2027-03-01T00:00:00+08:00",
    .options =
        (const struct option_spec[]){
            {"event", "NAME", PHRASE("only games of this event")},
            {"host", "KEY", PHRASE("only games of this host")},
            {"account", "ACCOUNT", PHRASE("only games in which this account played; give two for their games together"),
             .repeats = true},
            {"name", "NAME", PHRASE("only games in which a player had exactly this name")},
            {"nickname", "TEXT",
             PHRASE("only games in which a name begins so, whatever its case, script, spaces and emoji")},
            {"id", "ID", PHRASE("only games with this id")},
            {"status", "STATUS", PHRASE("only games that are verified, vouched or flagged")},
            {"finding", "CODE", PHRASE("only games with this finding, such as wrong_points")},
            {"ruled", "true|false", PHRASE("only games that have a ruling, or only those that have none")},
            {"from", "TIME", PHRASE("only games started at this time or later")},
            {"to", "TIME", PHRASE("only games started before this time")},
            {"order", "received|started",
             PHRASE("list the latest received first, as by default, or the latest played")},
            {"limit", "N", PHRASE("list at most N games; by default 50")},
            {"all", NULL, PHRASE("list every game that matches")},
            {"cursor", "CURSOR", PHRASE("go on where an earlier list ended")},
            {"json", NULL, PHRASE("write one JSON object for each game, as JSON Lines")},
            SERVER_OPTIONS,
            {0},
        },
    .run = run_games,
};
