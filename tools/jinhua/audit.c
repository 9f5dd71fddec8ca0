#include <string.h>

#include "audit/backlog.h"
#include "audit/rows.h"
#include "audit/text.h"
#include "base/file.h"
#include "client/client.h"
#include "client/replies.h"
#include "commands.h"
#include "common/verifying.h"

struct run {
    struct verifying files;
    struct audit *audit;
    struct backlog backlog;
    uint64_t records;
};

static void examine(void *context, size_t input, const struct read_item *item, const struct verdict *verdict,
                    struct buffer *out)
{
    (void)input;
    backlog_prepare(((struct run *)context)->audit, verdict ? item->record : NULL, verdict, out);
}

static bool deliver(void *context, size_t input, const char *bytes, size_t length)
{
    (void)input;
    struct run *run = context;
    progress_show(&run->files.progress, run->files.call->wording, ++run->records);
    return backlog_add(&run->backlog, bytes, length);
}

/* Sums that lack a file would be wrong, so there is no result unless every path could be read. */
static int audit_files(struct call *call, const struct audit_options *options, struct buffer *result)
{
    struct run run = {.files.call = call, .audit = audit_new(options)};
    bool is_done = backlog_open(&run.backlog, &call->error);
    if (is_done)
        is_done = verify_operands(&run.files, (struct pipeline_job){.examine = examine, .deliver = deliver});
    if (is_done)
        is_done = backlog_enter_all(&run.backlog, run.audit, &call->error);
    if (is_done)
        audit_write(result, run.audit);
    backlog_close(&run.backlog);
    audit_free(run.audit);
    if (!is_done)
        return call_refuse(call);
    return run.files.some_unreadable ? EXIT_CANNOT_RUN : EXIT_PASSED;
}

/* The reply may have blanks around it, which an audit of files would not. */
static bool take_reply(const struct client *client, const struct buffer *body, struct buffer *result,
                       struct error *error)
{
    const char *first = strchr(buffer_text(body), '{'), *last = strrchr(buffer_text(body), '}');
    if (!first || !last || last < first)
        return client_unexpected(client, error);
    buffer_add(result, first, (size_t)(last + 1 - first));
    return true;
}

static int audit_daemon(struct call *call, struct buffer *result)
{
    static const char *const filters[] = {"event", "account", "opponent", "from", "to", NULL};
    struct client *client = client_open(call);
    if (!client)
        return call_refuse(call);
    struct buffer target = {0};
    struct client_reply reply = {0};
    buffer_add_text(&target, "/v1/audit");
    for (const char *const *name = filters; *name; name++)
        target_add(&target, *name, call_value(call, *name));
    bool is_done = client_send(client, &(struct client_request){.target = target.data}, &reply, &call->error);
    if (is_done)
        is_done = take_reply(client, &reply.body, result, &call->error);
    buffer_free(&reply.body);
    buffer_free(&target);
    client_close(client);
    return is_done ? EXIT_PASSED : call_refuse(call);
}

/* A spreadsheet has no place for these, so they go to standard error. */
static int conclude(struct call *call, const struct json_value *result)
{
    if (integer_of(result, "unusable"))
        error_set(&call->error, "some records were left out as malformed, unauthentic or incomplete");
    else if (!integer_of(result, "games"))
        error_set(&call->error, "there is no game to audit");
    else
        return EXIT_PASSED;
    call_refuse(call);
    return EXIT_NOT_PASSED;
}

static bool save_workbook(const char *path, const struct json_value *result, struct error *error)
{
    struct buffer file = {0};
    bool is_saved = audit_write_workbook(&file, result, error);
    if (is_saved)
        is_saved = file_replace(path, file.data, file.length, 0644, error);
    buffer_free(&file);
    return is_saved;
}

/* The text says this itself, and a CSV file has no place for it. */
static void note_removed(const struct call *call, const struct json_value *result)
{
    struct buffer note = {0};
    say_removed_games(&note, call->wording, result);
    fputs(buffer_text(&note), stderr);
    buffer_free(&note);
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
        audit_table_write_csv(&out, audit_table_named(call_value(call, "csv"), &call->error), result);
    else
        say_audit(&out, call->wording, result);
    print_and_free(&out);
    if (call_has(call, "csv"))
        note_removed(call, result);
    const char *path = call_value(call, "xlsx");
    bool is_saved = path ? save_workbook(path, result, &call->error) : true;
    int status = is_saved ? conclude(call, result) : call_refuse(call);
    json_free(result);
    return status;
}

static bool check_output(struct call *call)
{
    const char *name = call_value(call, "csv");
    if (name && call_has(call, "json"))
        return fail(&call->error, "give either --json or --csv");
    if (!name || audit_table_named(name, &call->error))
        return true;
    return fail_at(&call->error, "--%s", "csv");
}

static bool check_scope(struct call *call, const struct audit_options *options)
{
    if (!call->operand_count && call_typed(call, "trust"))
        return fail(&call->error, "--trust goes with files; a daemon's audit trusts the hosts that the daemon does");
    if (!call_needs(call, "opponent", "account"))
        return false;
    if (options->opponent && strcmp(options->opponent, options->account) == 0)
        return fail(&call->error, "--opponent must be another account than --account");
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
    if (!check_output(call) || !check_scope(call, &options) || !read_time(call, "from", &from) ||
        !read_time(call, "to", &to))
        return call_refuse(call);
    struct buffer result = {0};
    int status = call->operand_count ? audit_files(call, &options, &result) : audit_daemon(call, &result);
    if (status == EXIT_PASSED)
        status = print_result(call, &result);
    buffer_free(&result);
    return status;
}

const struct command audit_command = {
    .name = "audit",
    .operands = "[PATH...]",
    .most_operands = ANY_NUMBER,
    .summary = PHRASE("find who is owed what, why, and who is suspect, in files or on a daemon"),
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
            {"xlsx", "FILE", PHRASE("also write every table into an Excel workbook")},
            TRUST_OPTION,
            {"any-host", NULL,
             PHRASE("accepted as in verify; an audit always covers every host, and says which are trusted")},
            JOBS_OPTION,
            SERVER_OPTIONS,
            {0},
        },
    .run = run_audit,
};
