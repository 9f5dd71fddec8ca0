#include "sheets/results.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "ledger/entry_json.h"

enum { PROBLEMS_SHOWN = 20 };

enum {
    ID,
    EVENT,
    STARTED,
    REFEREE,
    REASON,
    FORFEIT,
    FORFEITED_BY,
    ROUND,
    ACCOUNT,
    NAME = ACCOUNT + SEAT_COUNT,
    POINTS = NAME + SEAT_COUNT
};

/* "account1", "player1account", and so on: each word with the player's number or letter. */
#define OF_PLAYER(word, n, letter) " " word n " " word letter " player" n word " player" letter word " p" n word
#define ACCOUNT_OF(n, letter) OF_PLAYER("account", n, letter) " 账号" n " 帐号" n " 帳號" n " "
#define NAME_OF(n, letter) OF_PLAYER("name", n, letter) " 姓名" n " 名字" n " 昵称" n " 暱稱" n " "
#define POINTS_OF(n, letter) \
    OF_PLAYER("points", n, letter) OF_PLAYER("score", n, letter) " 得分" n " 分数" n " 分數" n " "

static const struct csv_column result_columns[] = {
    [ID] = {"id", " id game gameid 编号 編號 对局 對局 对局编号 對局編號 ", true},
    [EVENT] = {"event", " event 赛事 賽事 "},
    [STARTED] = {"started", " started start starttime time date 时间 時間 开始时间 開始時間 日期 ", true},
    [REFEREE] = {"referee", " referee 裁判 "},
    [REASON] = {"reason", " reason 理由 原因 "},
    [FORFEIT] = {"forfeit", " forfeit forfeited walkover 弃权 棄權 "},
    [FORFEITED_BY] = {"forfeited_by", " forfeitedby 弃权方 棄權方 "},
    [ROUND] = {"round", " round 轮次 輪次 轮 輪 "},
    [ACCOUNT] = {"account1", ACCOUNT_OF("1", "a"), true},
    [ACCOUNT + 1] = {"account2", ACCOUNT_OF("2", "b"), true},
    [NAME] = {"name1", NAME_OF("1", "a")},
    [NAME + 1] = {"name2", NAME_OF("2", "b")},
    [POINTS] = {"points1", POINTS_OF("1", "a"), true},
    [POINTS + 1] = {"points2", POINTS_OF("2", "b"), true},
    {0},
};

struct row_reading {
    const struct csv_file *sheet;
    const struct csv_row *row;
    const struct results_style *style;
    struct error error;
};

static bool at_cell(struct row_reading *in, int column)
{
    return csv_file_fail_at(in->sheet, in->row, column, &in->error);
}

static bool read_id(struct row_reading *in, const char **id)
{
    char *cell = in->row->cells[ID];
    *id = cell;
    bool is_read = *cell ? cell_identifier(cell, &in->error) : fail(&in->error, "%s must not be blank", "id");
    return is_read || at_cell(in, ID);
}

static bool read_or_default(struct row_reading *in, int column, const char *standard, const char **text)
{
    const char *name = result_columns[column].name;
    *text = *in->row->cells[column] ? in->row->cells[column] : standard;
    if (!*text)
        error_set(&in->error, "it has no %s; fill that column in, or give --%s", name, name);
    return (*text &&
            (column == REASON ? reason_check(*text, strlen(*text), &in->error) : cell_text(*text, &in->error))) ||
           at_cell(in, column);
}

static bool means_both(const char *cell)
{
    return is_among(
        cell, (const char *const[]){"both", "double", "double forfeit", "双方", "雙方", "双方弃权", "雙方棄權", NULL});
}

static bool means_nobody(const char *cell)
{
    return is_among(cell, (const char *const[]){"", "-", "bye", "轮空", "輪空", NULL});
}

static bool read_seat(struct row_reading *in, int seat, struct result *result)
{
    char *const *cells = in->row->cells;
    result->players[seat] = (struct player){.account = cells[ACCOUNT + seat], .name = cells[NAME + seat]};
    if (*cells[ACCOUNT + seat] && means_nobody(cells[ACCOUNT + seat])) {
        error_set(&in->error, "a result with one player is a bye, which has only that player's points, and no forfeit");
        return at_cell(in, ACCOUNT + seat);
    }
    return (cell_account(cells[ACCOUNT + seat], &in->error) || at_cell(in, ACCOUNT + seat)) &&
           (cell_text(cells[NAME + seat], &in->error) || at_cell(in, NAME + seat)) &&
           (cell_points(cells[POINTS + seat], in->sheet->delimiter, &result->points[seat], &in->error) ||
            at_cell(in, POINTS + seat));
}

/* "Cup." beside "cup" is a slip, and would put the result into an event of its own. */
static bool check_spelling(struct row_reading *in, const char *event)
{
    const char *usual = in->style->event ? in->style->event : in->sheet->rows[0].cells[EVENT];
    char *folded[] = {fold_width(event), fold_width(usual)};
    for (size_t i = 0; i < COUNT_OF(folded); i++)
        for (size_t end = strlen(folded[i]); end && folded[i][end - 1] == '.'; end--)
            folded[i][end - 1] = '\0';
    bool is_slip = strcasecmp(folded[0], folded[1]) == 0 && strcmp(event, usual) != 0;
    free(folded[0]);
    free(folded[1]);
    if (is_slip)
        error_set(&in->error, "\"%s\" and \"%s\" would be two events; spell them alike", printable(event).text,
                  printable(usual).text);
    return !is_slip || at_cell(in, EVENT);
}

/* Cuts "R3", "Round 3" or "第3轮" down to its number. Other text stays whole. */
static const char *unframe_round(char *cell)
{
    char *digits = cell + strcspn(cell, "0123456789");
    char *end = digits + strspn(digits, "0123456789");
    char *opening = copy_bytes(cell, (size_t)(digits - cell));
    bool is_framed = is_among(opening, (const char *const[]){"", "r", "round", "round ", "第", "第 ", NULL}) &&
                     is_among(end, (const char *const[]){"", "轮", "輪", " 轮", " 輪", NULL});
    free(opening);
    if (is_framed)
        *end = '\0';
    return is_framed ? digits : cell;
}

/* The number is read as points are, since a spreadsheet may save 3 as "3.0". */
static bool read_round(struct row_reading *in, int *round)
{
    const char *cell = in->row->cells[ROUND];
    *round = NO_ROUND;
    if (!*cell)
        return true;
    char *folded = fold_width(cell);
    int64_t number = 0;
    bool is_number = cell_points(unframe_round(folded), in->sheet->delimiter, &number, &in->error);
    free(folded);
    if (!is_number || number < 1 || number > ROUND_MAX) {
        integer_out_of_range(cell, strlen(cell), 1, ROUND_MAX, &in->error);
        return at_cell(in, ROUND);
    }
    *round = (int)number;
    return true;
}

static bool read_forfeiters(struct row_reading *in, struct result *result)
{
    char *named = in->row->cells[FORFEITED_BY];
    if (!cell_identifier(named, &in->error))
        return at_cell(in, FORFEITED_BY);
    for (int seat = 0; *named && seat < SEAT_COUNT; seat++)
        result->forfeiters |= (unsigned)(strcmp(named, result->players[seat].account) == 0) << seat;
    if (!result->forfeiters && means_both(named))
        result->forfeiters = BOTH_SEATS;
    if (result->forfeiters || !*named)
        return true;
    error_set(&in->error, "expected the account that forfeited, or both, found \"%s\"", printable(named).text);
    return at_cell(in, FORFEITED_BY);
}

static bool read_forfeit(struct row_reading *in, struct result *result)
{
    if (means_both(in->row->cells[FORFEIT]))
        result->forfeiters = BOTH_SEATS;
    else if (!cell_mark(in->row->cells[FORFEIT], &result->is_forfeit, &in->error))
        return at_cell(in, FORFEIT);
    if (!read_forfeiters(in, result))
        return false;
    result->is_forfeit |= result->forfeiters != 0;
    return true;
}

/* A row with an opponent's name or points has only lost the account, and is no bye. */
static bool is_bye_row(const struct csv_row *row)
{
    const char *points = row->cells[POINTS + 1];
    return means_nobody(row->cells[ACCOUNT + 1]) && means_nobody(row->cells[NAME + 1]) &&
           (means_nobody(points) || strcmp(points, "0") == 0);
}

static bool read_outcome(struct row_reading *in, struct result *result)
{
    bool is_bye = is_bye_row(in->row);
    result->players[1] = (struct player){.account = "", .name = ""};
    if (!read_seat(in, 0, result) || (!is_bye && !read_seat(in, 1, result)) || !read_forfeit(in, result))
        return false;
    if (is_bye && (result->is_forfeit || result->points[0] < 0)) {
        error_set(&in->error, "a result with one player is a bye, which has only that player's points, and no forfeit");
        return at_cell(in, ACCOUNT + 1);
    }
    if (strcmp(result->players[0].account, result->players[1].account) == 0) {
        error_set(&in->error, "both players have the account \"%s\"", printable(result->players[0].account).text);
        return at_cell(in, ACCOUNT + 1);
    }
    if (result->is_forfeit)
        return forfeit_check(result->points, result->forfeiters, &in->error) || at_cell(in, POINTS + 1);
    return points_check(result->points, false, &in->error) || at_cell(in, POINTS + 1);
}

static bool read_result(struct row_reading *in, struct result *result, struct instant_text *time)
{
    const struct results_style *style = in->style;
    result->label.started = time->text;
    if (!read_id(in, &result->label.id) || !read_or_default(in, EVENT, style->event, &result->label.event) ||
        !check_spelling(in, result->label.event))
        return false;
    if (!cell_time(in->row->cells[STARTED], &style->clock, time, &in->error))
        return at_cell(in, STARTED);
    if (!read_round(in, &result->round) || !read_outcome(in, result))
        return false;
    return read_or_default(in, REFEREE, style->referee, &result->referee) &&
           read_or_default(in, REASON, style->reason, &result->reason);
}

static int compare_names(const struct result *a, const struct result *b)
{
    int order = strcmp(a->label.id, b->label.id);
    if (!order)
        order = a->round - b->round;
    return order ? order : strcmp(a->label.event, b->label.event);
}

static int by_name_then_row(const void *first, const void *second)
{
    const struct result *a = *(const struct result *const *)first;
    const struct result *b = *(const struct result *const *)second;
    int order = compare_names(a, b);
    return order ? order : (a > b) - (a < b);
}

/* The later of two rows with one id would silently replace the earlier. */
static bool check_ids_differ(const struct results_sheet *results, struct error *error)
{
    const struct csv_file *sheet = &results->sheet;
    const struct result **sorted = allocate(sheet->row_count, sizeof(void *));
    for (size_t i = 0; i < sheet->row_count; i++)
        sorted[i] = &results->results[i];
    qsort(sorted, sheet->row_count, sizeof(void *), by_name_then_row);
    size_t at = 1;
    while (at < sheet->row_count && compare_names(sorted[at - 1], sorted[at]) != 0)
        at++;
    bool differ = at >= sheet->row_count;
    if (!differ) {
        error_set(error, "line %zu has the id \"%s\" too", sheet->rows[sorted[at - 1] - results->results].line,
                  printable(sorted[at]->label.id).text);
        csv_file_fail_at(sheet, &sheet->rows[sorted[at] - results->results], ID, error);
    }
    free(sorted);
    return differ;
}

bool results_sheet_read(const char *bytes, size_t length, const struct results_style *style,
                        struct results_sheet *results, struct error *error)
{
    struct csv_file *sheet = &results->sheet;
    if (!csv_file_read(bytes, length, style->encoding, result_columns, sheet, error))
        return false;
    results->results = allocate(sheet->row_count, sizeof *results->results);
    results->times = allocate(sheet->row_count, sizeof *results->times);
    size_t bad = 0;
    for (size_t i = 0; i < sheet->row_count; i++) {
        struct row_reading in = {
            .sheet = sheet, .row = &sheet->rows[i], .style = style, .error = {.wording = error->wording}};
        if (!read_result(&in, &results->results[i], &results->times[i]) && bad++ < PROBLEMS_SHOWN)
            buffer_printf(&results->problems, "%s\n", in.error.text);
    }
    return bad ? fail(error, "rows with a fault: %zu of %zu", bad, sheet->row_count) : check_ids_differ(results, error);
}

void results_sheet_free(struct results_sheet *results)
{
    csv_file_free(&results->sheet);
    free(results->results);
    free(results->times);
    buffer_free(&results->problems);
}
