#include <string.h>

#include "audit/rows.h"
#include "audit/spool.h"
#include "audit/text.h"
#include "commands.h"
#include "common/inputs.h"
#include "common/progress.h"
#include "verify/pipeline.h"

enum { JOBS_MAX = 1024 };

struct run {
    struct call *call;
    struct path_list paths;
    struct audit *audit;
    struct spool spool;
    struct progress progress;
    uint64_t records;
    bool some_unreadable;
};

static bool open_path(void *context, size_t input, struct source *source, struct error *error)
{
    return source_open_file(source, ((struct run *)context)->paths.paths[input], error);
}

static void examine(void *context, size_t input, const struct read_item *item, const struct verdict *verdict,
                    struct buffer *out)
{
    (void)input;
    spool_prepare(((struct run *)context)->audit, verdict ? item->record : NULL, verdict, out);
}

static bool deliver(void *context, size_t input, const char *bytes, size_t length)
{
    (void)input;
    struct run *run = context;
    progress_show(&run->progress, run->call->wording, ++run->records);
    return spool_add(&run->spool, bytes, length);
}

static void report_unreadable(void *context, size_t input, const struct error *error)
{
    (void)input;
    struct run *run = context;
    progress_hide(&run->progress);
    run->call->error = *error;
    run->some_unreadable = true;
    call_refuse(run->call);
}

static void write_result(struct buffer *out, struct audit *audit)
{
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    audit_put_members(&json, audit);
    json_close_object(&json);
    json_finish(&json);
}

static bool read_and_audit(struct run *run, const struct trust *trust, int jobs)
{
    pipeline_run(&(struct pipeline_job){.input_count = run->paths.count,
                                        .threads = jobs,
                                        .trust = trust,
                                        .wording = run->call->wording,
                                        .context = run,
                                        .open = open_path,
                                        .examine = examine,
                                        .deliver = deliver,
                                        .unreadable = report_unreadable});
    progress_hide(&run->progress);
    return spool_enter_all(&run->spool, run->audit, &run->call->error);
}

/* Sums that lack a file would be wrong, so there is no result unless every path could be read. */
static int audit_files(struct call *call, const struct audit_options *options, struct buffer *result)
{
    struct trust trust = {0};
    int64_t jobs = 0;
    if (!call_integer(call, "jobs", 1, JOBS_MAX, &jobs) || !call_trust(call, &trust))
        return call_refuse(call);
    struct run run = {.call = call, .audit = audit_new(options)};
    paths_from_operands(call, &run.paths);
    bool is_done = spool_open(&run.spool, &call->error);
    if (is_done)
        is_done = read_and_audit(&run, &trust, (int)jobs);
    if (is_done)
        write_result(result, run.audit);
    spool_close(&run.spool);
    audit_free(run.audit);
    path_list_free(&run.paths);
    trust_free(&trust);
    if (!is_done)
        return call_refuse(call);
    return run.some_unreadable ? EXIT_CANNOT_RUN : EXIT_PASSED;
}

static int64_t count_in(const struct json_value *result, const char *name)
{
    int64_t count = 0;
    struct error ignored = {0};
    json_get_integer(result, name, 0, JSON_INTEGER_MAX, &count, &ignored);
    return count;
}

/* A spreadsheet has no place for these, so they go to standard error. */
static int conclude(struct call *call, const struct json_value *result)
{
    if (count_in(result, "unusable"))
        error_set(&call->error, "some records were left out as malformed, unauthentic or incomplete");
    else if (!count_in(result, "games"))
        error_set(&call->error, "there is no game to audit");
    else
        return EXIT_PASSED;
    fflush(stdout);
    call_refuse(call);
    return EXIT_NOT_PASSED;
}

static int print_result(struct call *call, const struct buffer *json)
{
    struct json_value *result = json_parse(json->data, json->length, &call->error);
    if (!result)
        return call_refuse(call);
    struct buffer out = {0};
    if (call_has(call, "json"))
        buffer_printf(&out, "%s\n", json->data);
    else if (call_has(call, "csv"))
        audit_table_write_csv(&out, audit_table_named(call_value(call, "csv")), result);
    else
        say_audit(&out, call->wording, result);
    print_and_free(&out);
    int status = conclude(call, result);
    json_free(result);
    return status;
}

static bool check_output(struct call *call)
{
    const char *name = call_value(call, "csv");
    if (name && call_has(call, "json"))
        return fail(&call->error, "give either --json or --csv");
    if (!name || audit_table_named(name))
        return true;
    struct buffer names = {0};
    for (const struct audit_table *table = audit_tables; table->name; table++)
        buffer_printf(&names, "%s%s", table == audit_tables ? "" : ", ", table->name);
    error_set(&call->error, "--csv: expected one of %s, found \"%s\"", names.data, printable(name).text);
    buffer_free(&names);
    return false;
}

static bool check_accounts(const struct audit_options *options, struct error *error)
{
    if (options->opponent && !options->account)
        return fail(error, "--opponent needs --account");
    if (options->opponent && strcmp(options->opponent, options->account) == 0)
        return fail(error, "--opponent must be another account than --account");
    return true;
}

static bool read_time(struct call *call, const char *name, struct instant *instant)
{
    const char *text = call_value(call, name);
    if (!text || instant_parse(text, strlen(text), instant, &call->error))
        return true;
    return fail_at(&call->error, "--%s", name);
}

static int run_audit(struct call *call)
{
    struct instant from, to;
    const struct audit_options options = {.event = call_value(call, "event"),
                                          .account = call_value(call, "account"),
                                          .opponent = call_value(call, "opponent"),
                                          .from = call_has(call, "from") ? &from : NULL,
                                          .to = call_has(call, "to") ? &to : NULL,
                                          .wording = call->wording};
    if (!check_output(call) || !check_accounts(&options, &call->error) || !read_time(call, "from", &from) ||
        !read_time(call, "to", &to))
        return call_refuse(call);
    struct buffer result = {0};
    int status = audit_files(call, &options, &result);
    if (status == EXIT_PASSED)
        status = print_result(call, &result);
    buffer_free(&result);
    return status;
}

const struct command audit_command = {
    .name = "audit",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = PHRASE("find who is owed what, why, and who is suspect, across many games"),
    .description =
        PHRASE("A suspect is a lead for a person, and changes no verdict. If everyone is honest, at most\n"
               "1 audit in 1,000 names anyone. Exits with 1 if some record was unusable, or there is no game."),
    .example = "jinhua audit --trust \"$HOST_KEY\" games.jsonl.zst",
    .options =
        (const struct option_spec[]){
            {"event", "NAME", PHRASE("only this event's games")},
            {"account", "ACCOUNT", PHRASE("only this account's games, with its luck and its results by opponent")},
            {"opponent", "ACCOUNT", PHRASE("with --account: only the games between the two")},
            {"from", "TIME", PHRASE("only games started at this time or later")},
            {"to", "TIME", PHRASE("only games started before this time")},
            {"json", NULL, PHRASE("write the whole result as JSON")},
            {"csv", "TABLE", PHRASE("write one table as CSV, such as owed, causes, players or suspects")},
            {"trust", "KEY", PHRASE("trust the host with this key of 64 hex digits"), .environment = "JINHUA_TRUST",
             .repeats = true},
            {"any-host", NULL,
             PHRASE("accepted as in verify; an audit always covers every host, and says which are trusted")},
            {"jobs", "N", PHRASE("how many threads to use; by default one for each core"), .letter = 'j'},
            {0},
        },
    .run = run_audit,
};
