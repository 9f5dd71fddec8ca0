/* CSV files of results and of rosters. The first byte chooses the options that a referee could give. */
#include <string.h>

#include "fuzz.h"
#include "sheets/results.h"
#include "sheets/roster.h"

static bool china_offset(const void *zone, const struct tm *local, int *offset, struct error *error)
{
    (void)zone, (void)local, (void)error;
    *offset = 8 * 3600;
    return true;
}

/* Whatever a sheet may say, the ledger can hold and give back. */
static void require_fit_for_the_ledger(const struct result *result)
{
    struct error error = {0};
    struct buffer text = {0}, again = {0};
    struct leaf leaf;
    leaf_write_result(&text, result);
    INVARIANT(leaf_parse(text.data, text.length, &leaf, &error) && leaf.kind == LEAF_RESULT);
    leaf_write_result(&again, &leaf.result);
    INVARIANT(same_text(&text, &again));
    buffer_free(&text);
    buffer_free(&again);
}

static void try_results(const char *data, size_t size, const struct results_style *style)
{
    struct error error = {.wording = wording_for(size)};
    struct results_sheet sheet = {0};
    bool is_read = results_sheet_read(data, size, style, &sheet, &error);
    for (size_t i = 0; is_read && i < sheet.sheet.row_count; i++)
        require_fit_for_the_ledger(&sheet.results[i]);
    if (!is_read)
        require_reason(error.text);
    if (sheet.problems.length)
        require_reason(sheet.problems.data);
    results_sheet_free(&sheet);
}

static void try_roster(const char *data, size_t size, const char *encoding)
{
    struct error error = {.wording = wording_for(size)};
    struct roster roster = {0};
    bool is_read = roster_sheet_read(data, size, encoding, &roster, &error);
    for (size_t i = 0; is_read && i < roster.count; i++)
        INVARIANT(roster_admits(&roster, roster.entrants[i].account, roster.entrants[i].key));
    if (!is_read)
        require_reason(error.text);
    roster_free(&roster);
}

void fuzz_one(const char *data, size_t size)
{
    if (!size)
        return;
    static const char *const encodings[] = {NULL, NULL, "gb18030", "utf-16le"};
    unsigned choice = (uint8_t)data[0];
    struct results_style style = {
        .encoding = encodings[choice % 4],
        .clock = {choice / 4 % 3, choice & 64 ? NULL : china_offset},
        .event = "Spring Cup",
        .referee = "Referee",
        .reason = "Paper score sheet",
    };
    if (choice & 128)
        try_roster(data + 1, size - 1, style.encoding);
    else
        try_results(data + 1, size - 1, &style);
}

void fuzz_seeds(void)
{
    static const char *const texts[] = {
        "0id,started,account1,account2,points1,points2\nr1,2027-03-01T20:00:00+08:00,007,008,16,-16\n",
        ("0\xef\xbb\xbfSpring Cup;;\r\n\r\nID;Started;Account 1;Name 1;Account 2;Name 2;Points 1;Points 2;Reason\r\n"
         "r1;2027/3/1 20:00;=\"007\";王芳;'008;\"Li; \"\"Lei\"\"\";+1 024;−1024;\"two\nlines\"\r\n;;;\r\n"),
        ("4event\tid\tstarted\taccount1\taccount2\tpoints1\tpoints2\treferee\n"
         "金華盃\t1\t1/3/2027 8:00 PM\t1\t2\t(8)\t8.0\tA\n金華盃\t2\t2027年3月1日 下午8:00\t１\t2\t0\t0\tA\n"),
        "2id,started,account1,name1,account2,points1,points2\nr1,2027-03-01 20:00 UTC+8,1,\xcd\xf5\xb7\xbc,2,4,-4\n",
        ("\200Account,Key\n007," SIMULATED_HOST_KEY "\n008,\n"),
    };
    add_text_seeds(texts, COUNT_OF(texts));
}
