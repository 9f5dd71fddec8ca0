#include "web/report.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "commands.h"
#include "common/dispute.h"
#include "render/verdict.h"

static bool is_same_file(const char *one, const char *other)
{
    struct stat a;
    struct stat b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool write_report(struct call *call, const struct dispute *dispute)
{
    const char *path = call_value(call, "output");
    if (is_same_file(path, call->operands[0]))
        return fail(&call->error, "%s is the log itself; name another file for the report", printable(path).text);
    struct buffer page = {0};
    const char *language = call->is_language_named ? call->wording->tag : NULL;
    report_write(&page, &(struct report){.record = &dispute->record,
                                         .verdict = &dispute->verdict,
                                         .stored = dispute->stored,
                                         .language = language});
    if (strcmp(path, "-") == 0) {
        print_and_free(&page);
        return true;
    }
    bool is_written = file_replace(path, page.data, page.length, 0644, &call->error);
    buffer_clear(&page);
    if (is_written) {
        say_verdict(&page, call->wording, &dispute->record, &dispute->verdict);
        say(&page, call->wording, "Wrote %s\n", printable(path).text);
    }
    print_and_free(&page);
    return is_written;
}

static int run(struct call *call)
{
    return dispute_run(call, write_report);
}

const struct command report_command = {
    .name = "report",
    .operands = "PATH|DIGEST",
    .least_operands = 1,
    .most_operands = 1,
    .summary = PHRASE("write a game's replay viewer as one HTML file that works offline"),
    .description = PHRASE("The game is read as by `explain`. The page has all three languages, and opens in the\n"
                          "reader's unless --lang is given. It is written whatever the verdict; exit status 1 means\n"
                          "that the game did not pass."),
    .example = "jinhua report games.jsonl.zst --game t7-0012 -o t7-0012.html",
    .options =
        (const struct option_spec[]){
            {"output", "FILE", PHRASE("the HTML file to write, or - for standard output"), 'o', .required = true},
            DISPUTE_OPTIONS,
            {0},
        },
    .run = run,
};
