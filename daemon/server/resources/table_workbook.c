/* A table as a workbook. It is made from the table's JSON, so a certified one shows what was signed. */
#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "server/resources.h"
#include "server/resources/table_rows.h"
#include "sheets/workbook.h"
#include "standings/words.h"

/* A column shows a row's `member`; with `seat`, that item of it; with `inner`, that member of the item. */
struct column {
    const char *title, *member;
    enum { WHOLE, FIRST_SEAT, SECOND_SEAT } seat;
    const char *inner;
    bool is_code; /* so it is put into words */
};

// clang-format off
#define COLUMN(heading, name) {.title = (heading), .member = (name)}
#define CODE_COLUMN(heading, name) {.title = (heading), .member = (name), .is_code = true}
#define SEAT_COLUMN(heading, name, which, part) {.title = (heading), .member = (name), .seat = (which), .inner = (part)}
#define POINTS_COLUMNS \
    SEAT_COLUMN(PHRASE("Points 1"), "points", FIRST_SEAT, NULL), SEAT_COLUMN(PHRASE("Points 2"), "points", SECOND_SEAT, NULL)
#define SIGNING_OFF_COLUMNS \
    COLUMN(PHRASE("Referee"), "referee"), COLUMN(PHRASE("Referee's token"), "referee_token"), \
    COLUMN(PHRASE("Reason"), "reason"), COLUMN(PHRASE("Entered at"), "time")
// clang-format on

/* The statistics follow the first three. */
static const struct column player_columns[] = {COLUMN(PHRASE("Rank"), "rank"), COLUMN(PHRASE("Account"), "account"),
                                               COLUMN(PHRASE("Name"), "name")};
static const struct column mark_columns[] = {COLUMN(PHRASE("Of which penalties and bonuses"), "adjustment"),
                                             COLUMN(PHRASE("Byes"), "byes"),
                                             COLUMN(PHRASE("Disqualified"), "disqualified")};

static const struct column game_columns[] = {
    COLUMN(PHRASE("Game id"), "id"),
    COLUMN(PHRASE("Round"), "round"),
    COLUMN(PHRASE("Started"), "started"),
    SEAT_COLUMN(PHRASE("Account 1"), "players", FIRST_SEAT, "account"),
    SEAT_COLUMN(PHRASE("Name 1"), "players", FIRST_SEAT, "name"),
    SEAT_COLUMN(PHRASE("Account 2"), "players", SECOND_SEAT, "account"),
    SEAT_COLUMN(PHRASE("Name 2"), "players", SECOND_SEAT, "name"),
    POINTS_COLUMNS,
    COLUMN(PHRASE("Counts"), "counts"),
    CODE_COLUMN(PHRASE("Treatment"), "treatment"),
    COLUMN(PHRASE("Forfeit"), "forfeit"),
    COLUMN(PHRASE("Referee"), "referee"),
    COLUMN(PHRASE("Digest"), "digest"),
    {0},
};

static const struct column ruling_columns[] = {COLUMN(PHRASE("Game id"), "id"),
                                               CODE_COLUMN(PHRASE("Decision"), "decision"),
                                               POINTS_COLUMNS,
                                               SIGNING_OFF_COLUMNS,
                                               {0}};

static const struct column directive_columns[] = {CODE_COLUMN(PHRASE("Decision"), "kind"),
                                                  COLUMN(PHRASE("Account"), "account"),
                                                  COLUMN(PHRASE("Points"), "points"),
                                                  COLUMN(PHRASE("Round"), "round"),
                                                  COLUMN(PHRASE("Game id"), "id"),
                                                  COLUMN(PHRASE("In force"), "stands"),
                                                  SIGNING_OFF_COLUMNS,
                                                  {0}};

static const struct {
    const char *code, *title;
} decision_titles[] = {
    {.code = "accept", .title = PHRASE("Counts with the computed points")},
    {.code = "points", .title = PHRASE("Counts with the referee's points")},
    {.code = "exclude", .title = PHRASE("Does not count")},
    {.code = "penalty", .title = PHRASE("Penalty")},
    {.code = "bonus", .title = PHRASE("Bonus")},
    {.code = "disqualification", .title = PHRASE("Disqualified")},
    {.code = "round", .title = PHRASE("Round")},
    {.code = "withdrawal", .title = PHRASE("Withdrawal")},
};

struct sheet {
    const char *section, *title;
    const struct column *columns;
};

enum { SHEET_COUNT = 4 };

struct making {
    struct workbook *book;
    const struct wording *wording;
    struct column standing_columns[COUNT_OF(player_columns) + STAT_COUNT + COUNT_OF(mark_columns) + 1];
    struct sheet sheets[SHEET_COUNT];
    const struct sheet *current;
    struct json_value *opening;
};

static const char *title_of_code(const struct wording *wording, const char *code)
{
    for (int treatment = 0; treatment < TREATMENT_COUNT; treatment++)
        if (strcmp(code, treatment_names[treatment]) == 0)
            return treatment_title(wording, treatment);
    for (size_t i = 0; i < COUNT_OF(decision_titles); i++)
        if (strcmp(code, decision_titles[i].code) == 0)
            return translate(wording, decision_titles[i].title);
    return code;
}

static void put_cell(const struct making *making, const struct json_value *row, const struct column *column)
{
    const struct json_value *value = json_member(row, column->member);
    if (column->seat)
        value = value && value->count >= column->seat ? &value->items[column->seat - FIRST_SEAT] : NULL;
    if (column->inner)
        value = json_member(value, column->inner);
    if (!value)
        workbook_put_text(making->book, NULL);
    else if (value->type == JSON_NUMBER)
        workbook_put_integer(making->book, strtoll(value->text, NULL, 10));
    else if (value->type == JSON_BOOL)
        workbook_put_text(making->book, translate(making->wording, value->truth ? PHRASE("Yes") : PHRASE("No")));
    else
        workbook_put_text(making->book, column->is_code ? title_of_code(making->wording, value->text) : value->text);
}

static void begin_sheet(struct making *making, const struct sheet *sheet)
{
    making->current = sheet;
    workbook_add_sheet(making->book, translate(making->wording, sheet->title));
    for (const struct column *column = sheet->columns; column->title; column++)
        workbook_put_heading(making->book, translate(making->wording, column->title));
    workbook_end_row(making->book);
}

static void put_row(struct making *making, const struct sheet *sheet, struct span line)
{
    if (making->current != sheet)
        begin_sheet(making, sheet);
    struct json_value *row = json_parse(line.text, line.length, &(struct error){0});
    for (const struct column *column = sheet->columns; column->title; column++)
        put_cell(making, row, column);
    workbook_end_row(making->book);
    json_free(row);
}

static void take_line_of_table(const struct table_walk *walk, struct span line, bool is_row)
{
    struct making *making = walk->context;
    if (walk_is_in(walk, "")) {
        /* The opening line is an object, but for a comma in place of its closing brace. */
        char *object = copy_bytes(line.text, line.length);
        object[line.length - 1] = '}';
        making->opening = json_parse(object, line.length, &(struct error){0});
        free(object);
    }
    for (size_t i = 0; is_row && i < SHEET_COUNT; i++)
        if (walk_is_in(walk, making->sheets[i].section))
            put_row(making, &making->sheets[i], line);
}

static void put_fact(const struct making *making, const struct json_value *object, struct column fact)
{
    workbook_put_text(making->book, translate(making->wording, fact.title));
    put_cell(making, object, &fact);
    workbook_end_row(making->book);
}

static void put_basis(const struct making *making, const struct table_source *source)
{
    const struct json_value *opening = making->opening;
    workbook_add_sheet(making->book, translate(making->wording, PHRASE("About this table")));
    put_fact(making, opening, (struct column)COLUMN(PHRASE("Event"), "event"));
    put_fact(making, json_member(opening, "treatments"), (struct column)COLUMN(PHRASE("Held games"), "held"));
    if (json_member(opening, "host_signed"))
        put_fact(making, opening, (struct column)COLUMN(PHRASE("Games on the host's word"), "host_signed"));
    const char *basis = source->live ? PHRASE("Live standings: not certified, and they may still change.")
                                     : PHRASE("An unsigned copy of this certified table:");
    workbook_put_text(making->book, translate(making->wording, basis));
    workbook_put_text(making->book, source->live ? NULL : hex_of(source->id, HASH_SIZE).text);
}

static void list_standing_columns(struct column *columns)
{
    columns = mempcpy(columns, player_columns, sizeof player_columns);
    for (int stat = 0; stat < STAT_COUNT; stat++)
        *columns++ = (struct column)COLUMN(stat_table[stat].title, stat_table[stat].name);
    memcpy(columns, mark_columns, sizeof mark_columns);
}

void reply_workbook(struct request *request, const struct table_source *source)
{
    struct making making = {
        .book = workbook_begin(),
        .wording = request->wording,
        .sheets = {{.section = "standings", .title = PHRASE("Standings"), .columns = making.standing_columns},
                   {.section = "games", .title = PHRASE("All games"), .columns = game_columns},
                   {.section = "rulings", .title = PHRASE("Rulings"), .columns = ruling_columns},
                   {.section = "directives", .title = PHRASE("Other decisions"), .columns = directive_columns}}};
    list_standing_columns(making.standing_columns);
    begin_sheet(&making, making.sheets);
    struct table_walk walk = {.visit = take_line_of_table, .context = &making};
    bool is_walked = request_walk_table(request, source, &walk);
    put_basis(&making, source);
    struct buffer file = {0};
    bool is_made = workbook_finish(making.book, &file, &request->error);
    if (is_walked && is_made) {
        reply_file_name(request, source->live ? "standings.xlsx" : "table.xlsx");
        reply(request, HTTP_200_OK, WORKBOOK_TYPE, &file);
    } else if (is_walked) {
        reply_error(request, HTTP_507_NO_SPACE);
    }
    buffer_free(&file);
    json_free(making.opening);
}

void get_table_workbook(struct request *request)
{
    struct table_source source = {0};
    if (request_digest(request, source.id))
        reply_workbook(request, &source);
}
