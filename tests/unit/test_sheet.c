#include <string.h>

#include "sheets/results.h"
#include "sheets/roster.h"
#include "support.h"

#define HEADER "id,started,account1,name1,points1,account2,points2\n"
#define ROW "r1,2027/3/1 20:00,007,王芳,16,8,-16\n"
#define READ "r1 2027-03-01T20:00:00+08:00 007 王芳 16 8 -16"

static struct error error;

static bool china_time(const void *zone, const struct tm *local, int *offset, struct error *unused)
{
    (void)zone;
    (void)local;
    (void)unused;
    *offset = 8 * 3600;
    return true;
}

static const struct clock_style china = {.offset_at = china_time};

static const struct sheet_case {
    const char *text, *outcome, *encoding;
} sheets[] = {
    {HEADER ROW, READ},
    {"\xEF\xBB\xBF"
     "Points 2;ACCOUNT_2;Points1;Player 1 name;Account A;Started;ID\r\n-16;8;16;王芳;007;2027/3/1 20:00;r1",
     READ},
    {"Spring \"Cup\", round 1\n\n\tid\tstarted\taccount1\tname1\tpoints1\taccount2\tpoints2\t\n\t\t\t\n"
     "\tr1\t2027-03-01 20:00:00\t007\t王芳\t+16\t8\t−16\t\n",
     READ},
    {"sep=,\rid,started,account1,name1,points1,account2,points2,notes\r"
     "\" r1 \",2027年3月1日 下午8:00,\"=\"\"007\"\"\",　王芳\u00a0,１６,'8,(16),\"two\nlines, here\"\r,,,\r",
     READ},
    {"编号,时间,账号1,姓名1,得分1,账号2,得分2\n" ROW, READ},
    {HEADER HEADER ROW, READ},
    {HEADER "r1,2027/3/1 20:00,007,\xCD\xF5\xB7\xBC,16,8,-16\n", READ, "gb18030"},
    {HEADER "r1,2027/3/1 20:00,007,\xCD\xF5\xB7\xBC,16,8,-16\n", "line 2 is not UTF-8 text"},
    {"\xEF\xBB\xBF" HEADER ROW, "starts with UTF-8's byte order mark", "gb18030"},
    {HEADER ROW, "the encoding \"klingon\" is not known", "klingon"},
    {"", "no row is a header with the columns id, started, account1, account2, points1, points2"},
    {HEADER, "there is no row under the header"},
    {"title\nid;started;account1;account2;points1\n", "line 2: the header has no column \"points2\""},
    {"id,date,time,account1,points1,account2,points2\n" ROW, "line 1: columns B and C are both started"},
    {HEADER ROW "\n" ROW, "line 4, column A (id): line 2 has the id \"r1\" too"},
    {HEADER "r1,2027/3/1 20:00,007,Wang, Fang,16,8,-16\n", "line 2, column H: \"-16\" is under no heading"},
    {HEADER "r1,2027/3/1 20:00,007,\"Wang,16,8,-16\n" ROW, "line 2, column D: a quote is misplaced or never closed"},
    {HEADER "r0,2027/3/1,1,\"a\nb\",0,2,0\nr1,2027/3/1 20:00,007,a,16,8\n",
     "line 4, column G (points2): expected whole"},
    {HEADER "r1,2027/3/1 20:00,1.38001E+10,a,16,8,-16\n", "line 2, column C (account1): the spreadsheet has rounded"},
    {HEADER "r1,2027/3/1 20:00,7,a,16,8.0,-16\n", "column F (account2): 8.0 looks like a number with decimals"},
    {HEADER "1.0,2027/3/1 20:00,7.01,a,16,'8.0,-16\n", "1.0 2027-03-01T20:00:00+08:00 7.01 a 16 8.0 -16"},
    {HEADER "r1,2027/3/1 20:00,7,#N/A,16,8,-16\n", "column D (name1): #N/A is a spreadsheet's error"},
    {HEADER "r1,2027/3/1 20:00,8,a,16,8,-16\n", "column F (account2): both players have the account \"8\""},
    {"event," HEADER "Cup.," ROW, "column A (event): \"Cup.\" and \"cup\" would be two events"},
    {HEADER ROW "Total,,,,16,,-16\n", "line 3, column B (started): expected a time"},
};

START_TEST(a_sheet_is_read_as_it_was_meant_or_refused_by_place)
{
    const struct sheet_case *one = &sheets[_i];
    const struct results_style style = {one->encoding, china, "cup", "referee", "reason"};
    struct results_sheet sheet = {0};
    struct buffer outcome = {0};
    if (results_sheet_read(one->text, strlen(one->text), &style, &sheet, &error)) {
        const struct result *result = sheet.results;
        ck_assert_uint_eq(sheet.sheet.row_count, 1);
        buffer_printf(&outcome, "%s %s %s %s %lld %s %lld", result->label.id, result->label.started,
                      result->players[0].account, result->players[0].name, (long long)result->points[0],
                      result->players[1].account, (long long)result->points[1]);
    } else {
        buffer_printf(&outcome, "%s%s", buffer_text(&sheet.problems), error.text);
    }
    ck_assert_msg(strstr(outcome.data, one->outcome), "%s", outcome.data);
    buffer_free(&outcome);
    results_sheet_free(&sheet);
}

enum { REFUSED = 999 };

static const struct points_case {
    const char *cell;
    char delimiter;
    int64_t points;
} points[] = {
    {"0", ',', 0},
    {"16.00", ',', 16},
    {"-16,0", ';', -16},
    {"1,024", ',', 1024},
    {"-1,000,000.00", ',', -1000000},
    {"1 024", ';', 1024},
    {"1,024", ';', REFUSED},
    {"1.024", ';', REFUSED},
    {"1.000", ';', REFUSED},
    {"1,000", '\t', REFUSED},
    {"16.5", ',', REFUSED},
    {"1,02", ',', REFUSED},
    {"16 8", ',', REFUSED},
    {"--16", ',', REFUSED},
    {"(16", ',', REFUSED},
    {"-", ',', REFUSED},
    {"1e3", ',', REFUSED},
    {"9007199254740992", ',', REFUSED},
    {"999,999,999,999,999,999,999", ',', REFUSED},
};

START_TEST(points_are_never_guessed)
{
    int64_t value;
    bool was_read = cell_points(points[_i].cell, points[_i].delimiter, &value, &error);
    ck_assert_int_eq(was_read ? value : REFUSED, points[_i].points);
}

static const struct time_case {
    const char *cell, *outcome;
    enum date_order order;
} times[] = {
    {"2027-03-01T20:00:00.250Z", "2027-03-01T20:00:00.250Z"},
    {"2027-03-01 20:00 -0530", "2027-03-01T20:00:00-05:30"},
    {"2027.3.1 8:05 pm UTC+9", "2027-03-01T20:05:00+09:00"},
    {"2027/3/1 12:05 AM", "2027-03-01T00:05:00+08:00"},
    {"２０２７／３／１　２０：００", "2027-03-01T20:00:00+08:00"},
    {"2027/3/1", "2027-03-01T00:00:00+08:00"},
    {"3/1/2027 20:00", "give --date-order"},
    {"3/1/2027 20:00", "2027-01-03T20:00:00+08:00", DATE_DAY_FIRST},
    {"3/1/2027 20:00", "2027-03-01T20:00:00+08:00", DATE_MONTH_FIRST},
    {"27/3/1 20:00", "expected a time", DATE_DAY_FIRST},
    {"2027/2/30 20:00", "not a real date"},
    {"2027/3/1 24:00", "not a real date"},
    {"2027/3/1 20:00 AM", "expected a time"},
    {"2027/3/1 20:00 CST", "expected a time"},
    {"46447.83", "expected a time"},
};

START_TEST(times_are_never_guessed)
{
    struct instant_text time;
    const struct clock_style style = {times[_i].order, china_time};
    const char *outcome = cell_time(times[_i].cell, &style, &time, &error) ? time.text : error.text;
    ck_assert_msg(strstr(outcome, times[_i].outcome), "%s", outcome);
}

#define KEY_TEXT "6b6f87c22fa67872fc071de38c3b8f1af5a85a26554bc8d5faae856d6b7cd801"

START_TEST(a_roster_sheet_gives_accounts_and_their_keys)
{
    static const char *const texts[] = {"Name;Account;Key\r\nWei, Lin;007;" KEY_TEXT "\r\nWang;8;\r\n;007;\r\n",
                                        "Entrants\n\nAccount\n8\n007\n8\n"};
    struct roster roster = {0};
    struct signer *host = test_signer("host");
    ck_assert_msg(roster_sheet_read(texts[_i], strlen(texts[_i]), NULL, &roster, &error), "%s", error.text);
    ck_assert(roster_admits(&roster, "007", signer_key(host)) && !roster_admits(&roster, "7", signer_key(host)));
    ck_assert(roster_admits(&roster, "8", (uint8_t[KEY_SIZE]){1}));
    ck_assert_int_eq(roster_admits(&roster, "007", (uint8_t[KEY_SIZE]){1}), _i);
    signer_free(host);
    roster_free(&roster);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_sheet_is_read_as_it_was_meant_or_refused_by_place, 0, COUNT_OF(sheets));
    tcase_add_loop_test(tests, points_are_never_guessed, 0, COUNT_OF(points));
    tcase_add_loop_test(tests, times_are_never_guessed, 0, COUNT_OF(times));
    tcase_add_loop_test(tests, a_roster_sheet_gives_accounts_and_their_keys, 0, 2);
}
