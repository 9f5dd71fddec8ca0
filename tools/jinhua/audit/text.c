#include "audit/text.h"

#include <string.h>

#include "base/memory.h"
#include "client/replies.h"
#include "render/columns.h"
#include "words/vocabulary.h"

enum { GAMES_SHOWN_MAX = 5, DAYS_SHOWN_MAX = 7 };

enum list { LIST_PLAYERS, LIST_OWED, LIST_UNDECIDED, LIST_CAUSES, LIST_SUSPECTS, LIST_COUNT };

static const char *const list_names[LIST_COUNT] = {"players", "owed", "undecided", "causes", "suspects"};

/* The part of the text that is about one host. */
struct section {
    struct buffer *out;
    const struct wording *wording;
    const struct json_value *result, *host;
    size_t *rows_said; /* of each list. Their rows come in the order of the hosts */
};

/* A text or a number as the terminal may show it; empty if there is none. */
static struct printable shown(const struct json_value *object, const char *name)
{
    return printable(spelling_of(json_member(object, name)));
}

static const struct json_value *list_of(const struct json_value *object, const char *name)
{
    static const struct json_value none = {.type = JSON_ARRAY};
    const struct json_value *list = json_member(object, name);
    return list ? list : &none;
}

static bool is_of_host(const struct json_value *row, const struct json_value *host)
{
    return strcmp(text_of(row, "host"), text_of(host, "host")) == 0 &&
           strcmp(text_of(row, "host_name"), text_of(host, "host_name")) == 0;
}

typedef void row_sayer(const struct section *section, const struct json_value *row);

/* Says the host's rows of a list, under the heading if it is not NULL. Returns whether there were any. */
static bool say_rows(const struct section *section, enum list list, const char *heading, row_sayer *say_row)
{
    const struct json_value *rows = list_of(section->result, list_names[list]);
    size_t first = section->rows_said[list], next = first;
    for (; next < rows->count && is_of_host(&rows->items[next], section->host); next++) {
        if (next == first && heading)
            buffer_printf(section->out, "\n%s\n", translate(section->wording, heading));
        say_row(section, &rows->items[next]);
    }
    section->rows_said[list] = next;
    return next > first;
}

static void say_person(const struct section *section, const struct json_value *row, const char *account,
                       const char *name)
{
    buffer_add_text(section->out, shown(row, account).text);
    if (*text_of(row, name))
        buffer_printf(section->out, " (%s)", shown(row, name).text);
}

static void say_owed(const struct section *section, const struct json_value *row)
{
    const struct json_value *games = list_of(row, "games");
    struct printable points = shown(row, "points");
    buffer_add_text(section->out, "  ");
    say_person(section, row, "account", "name");
    if (points.text[0] == '-')
        say(section->out, section->wording, " owes %s\n", points.text + 1);
    else
        say(section->out, section->wording, " is owed %s\n", points.text);
    for (size_t i = 0; i < games->count && i < GAMES_SHOWN_MAX; i++) {
        const struct json_value *game = &games->items[i];
        say(section->out, section->wording,
            is_true(game, "ruled") ? PHRASE("      %s: due %s by a ruling, paid %s\n")
                                   : PHRASE("      %s: due %s, paid %s\n"),
            shown(game, "id").text, shown(game, "due").text, shown(game, "paid").text);
    }
    if (games->count > GAMES_SHOWN_MAX)
        say(section->out, section->wording, "      and %zu more, which --csv owed_games lists\n",
            games->count - GAMES_SHOWN_MAX);
}

static void say_list(const struct section *section, const struct json_value *list)
{
    for (size_t i = 0; i < list->count; i++)
        buffer_printf(section->out, "%s%s", i ? ", " : "", printable(spelling_of(&list->items[i])).text);
}

static void say_undecided(const struct section *section, const struct json_value *row)
{
    buffer_printf(section->out, "  %s (", shown(row, "id").text);
    say_list(section, list_of(row, "accounts"));
    buffer_add_text(section->out, ")  [");
    say_list(section, list_of(row, "reasons"));
    buffer_add_text(section->out, "]\n");
}

static void say_days(const struct section *section, const struct json_value *days)
{
    buffer_add_text(section->out, "      ");
    for (size_t i = 0; i < days->count; i++) {
        bool is_shown = i + 2 < DAYS_SHOWN_MAX || i + 1 == days->count || days->count <= DAYS_SHOWN_MAX;
        if (is_shown)
            buffer_printf(section->out, "%s%s ×%s", i ? ", " : "", shown(&days->items[i], "day").text,
                          shown(&days->items[i], "count").text);
        else if (i + 2 == DAYS_SHOWN_MAX)
            buffer_add_text(section->out, ", …");
    }
    buffer_add_text(section->out, "\n");
}

static void say_cause(const struct section *section, const struct json_value *row)
{
    const struct json_value *example = json_member(row, "example");
    const char *pattern_name = text_of(row, "pattern");
    int pattern = rule_find(pattern_name, strlen(pattern_name));
    buffer_printf(section->out, "  %s ×%s", shown(row, "code").text, shown(row, "count").text);
    if (pattern != RULE_NONE && pattern < PATTERN_COUNT) {
        say(section->out, section->wording, ", of %s wins with ", shown(row, "wins").text);
        say_pattern(section->out, section->wording, pattern);
    }
    buffer_add_text(section->out, "\n");
    say_days(section, list_of(row, "days"));
    say(section->out, section->wording, "      First in %s. %s\n", shown(example, "id").text,
        shown(example, "message").text);
}

static void say_suspect(const struct section *section, const struct json_value *row)
{
    struct buffer *out = section->out;
    const struct json_value *lapses = list_of(row, "lapses"), *hands = list_of(row, "hands");
    buffer_add_text(out, "  ");
    if (json_member(row, "account"))
        say_person(section, row, "account", "name");
    else
        say(out, section->wording, "The host");
    buffer_printf(out, " %s [%s]\n", shown(row, "message").text, shown(row, "test").text);
    if (json_member(row, "partner")) {
        say(out, section->wording, "      That opponent is ");
        say_person(section, row, "partner", "partner_name");
        buffer_add_text(out, "\n");
    }
    say(out, section->wording, "      Evidence 10^%s, where 10^%s is needed\n", shown(row, "evidence").text,
        shown(row, "threshold").text);
    for (size_t i = 0; i < lapses->count; i++) {
        const struct json_value *lapse = &lapses->items[i];
        if (integer_of(lapse, "count"))
            say(out, section->wording, "      %s: %s of %s chances; against the rest, %s of %s\n",
                shown(lapse, "message").text, shown(lapse, "count").text, shown(lapse, "chances").text,
                shown(lapse, "rest_count").text, shown(lapse, "rest_chances").text);
    }
    for (size_t i = 0; i < hands->count; i++)
        say(out, section->wording, "      See %s, hand %s\n", shown(&hands->items[i], "id").text,
            shown(&hands->items[i], "hand").text);
}

static void say_opponents(const struct section *section, const struct json_value *opponents)
{
    static const struct {
        const char *member, *heading;
    } columns[] = {
        {.member = "account", .heading = PHRASE("Opponent")},    {.member = "name", .heading = PHRASE("Name")},
        {.member = "games", .heading = PHRASE("Played")},        {.member = "won", .heading = PHRASE("Won")},
        {.member = "lost", .heading = PHRASE("Lost")},           {.member = "tied", .heading = PHRASE("Tied")},
        {.member = "undecided", .heading = PHRASE("Undecided")}, {.member = "points", .heading = PHRASE("Points")},
    };
    struct columns table = {.alignment = "llrrrrrr"};
    for (size_t column = 0; column < COUNT_OF(columns); column++)
        columns_add(&table, translate(section->wording, columns[column].heading));
    for (size_t i = 0; i < opponents->count; i++)
        for (size_t column = 0; column < COUNT_OF(columns); column++)
            columns_add(&table, spelling_of(json_member(&opponents->items[i], columns[column].member)));
    buffer_add_text(section->out, "\n");
    columns_finish(&table, section->out);
}

/* Only an audit of one account, or of a pair, has opponents; and only then are its players shown. */
static void say_player(const struct section *section, const struct json_value *row)
{
    if (!json_member(row, "opponents"))
        return;
    buffer_add_text(section->out, "\n");
    say_person(section, row, "account", "name");
    say(section->out, section->wording, ": games %s, won %s, lost %s, points %s\n", shown(row, "games").text,
        shown(row, "won").text, shown(row, "lost").text, shown(row, "points").text);
    buffer_printf(section->out, "%s\n", shown(json_member(row, "luck"), "sentence").text);
    say_opponents(section, list_of(row, "opponents"));
}

static void say_basis(const struct section *section)
{
    struct buffer *out = section->out;
    const struct json_value *host = section->host;
    /* Imported games name no host, so its key stands in, if it has one. */
    const char *title = *text_of(host, "host_name") || !json_member(host, "host") ? "host_name" : "host";
    say(out, section->wording, "\n== Host %s, games: %s\n", shown(host, title).text, shown(host, "games").text);
    if (strcmp(text_of(host, "basis"), "trusted") == 0)
        say(out, section->wording, "Signed with the trusted key %s.\n", shown(host, "host").text);
    else if (json_member(host, "host"))
        say(out, section->wording,
            "What follows proves nothing: anyone could have made these games, since their key is not trusted.\n"
            "If you know from the operator that it is theirs, add --trust %s\n",
            shown(host, "host").text);
    else
        say(out, section->wording,
            "What follows proves nothing by itself: these are unsigned transcripts, which anyone could have written.\n");
    if (integer_of(host, "signed_by_host_alone"))
        say(out, section->wording, "Games that no player signed, and that rest on the host's word alone: %s\n",
            shown(host, "signed_by_host_alone").text);
}

static void say_section(const struct section *section)
{
    say_basis(section);
    say_rows(section, LIST_PLAYERS, NULL, say_player);
    if (!say_rows(section, LIST_OWED, PHRASE("Owed (due less paid)"), say_owed))
        say(section->out, section->wording, "\nNothing is owed.\n");
    say_rows(section, LIST_UNDECIDED, PHRASE("Still to be decided by a referee, and in no sum"), say_undecided);
    say_rows(section, LIST_CAUSES, PHRASE("Causes"), say_cause);
    if (!json_member(section->result, "suspects"))
        return;
    if (!say_rows(section, LIST_SUSPECTS, PHRASE("Suspects (leads for a person to look into, and not verdicts)"),
                  say_suspect))
        say(section->out, section->wording, "\nNobody is suspected. A rare cheat can take more games to show.\n");
}

void say_removed_games(struct buffer *out, const struct wording *wording, const struct json_value *result)
{
    if (integer_of(result, "pruned"))
        say(out, wording, "Pruned games, which count in the sums but not for luck or suspects: %s\n",
            shown(result, "pruned").text);
    if (integer_of(result, "erased"))
        say(out, wording, "Erased games, which are left out: %s\n", shown(result, "erased").text);
}

void say_audit(struct buffer *out, const struct wording *wording, const struct json_value *result)
{
    const struct json_value *hosts = list_of(result, "hosts");
    say(out, wording, "Games audited: %s\n", shown(result, "games").text);
    if (integer_of(result, "repeats"))
        say(out, wording, "Repeats, not counted again: %s\n", shown(result, "repeats").text);
    if (integer_of(result, "unusable"))
        say(out, wording, "Left out as malformed, unauthentic or incomplete: %s (jinhua verify says why)\n",
            shown(result, "unusable").text);
    say_removed_games(out, wording, result);
    size_t rows_said[LIST_COUNT] = {0};
    for (size_t i = 0; i < hosts->count; i++)
        say_section(&(struct section){
            .out = out, .wording = wording, .result = result, .host = &hosts->items[i], .rows_said = rows_said});
}
