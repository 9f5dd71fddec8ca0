#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "client/replies.h"
#include "client/table_options.h"
#include "commands.h"
#include "common/inputs.h"
#include "ledger/entry_json.h"
#include "render/columns.h"
#include "render/finding.h"
#include "render/verdict.h"
#include "sheets/results.h"
#include "sheets/timezone.h"
#include "standings/options.h"

enum { PIECE_SIZE = 64 << 10 };

/* Every input goes into one request, so that all of it is entered or none. */
struct attesting {
    struct call *call;
    struct results_style style;
    uint32_t accept;
    struct source *source;
    const char *path;
    int status;
    struct verdict verdict;

    struct buffer body;
    struct json_writer json;
    struct columns table;
    char *names[RESULTS_MAX]; /* each result's event and id */
    size_t count;
};

/* Prints call->error after the input's path. */
static bool refuse_input(struct attesting *attesting)
{
    error_prefix(&attesting->call->error, "%s", printable(attesting->path).text);
    call_refuse(attesting->call);
    if (attesting->status == EXIT_PASSED)
        attesting->status = EXIT_NOT_PASSED;
    return false;
}

static void add_row(struct columns *table, const struct result *result)
{
    columns_add(table, result->label.event);
    columns_add(table, result->label.id);
    columns_add(table, result->label.started);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        columns_add(table, result->players[seat].account);
        columns_add(table, result->players[seat].name);
        columns_add_integer(table, result->points[seat]);
    }
}

static bool add_result(struct attesting *attesting, const struct result *result)
{
    if (attesting->count == RESULTS_MAX) {
        error_set(&attesting->call->error, "at most %d results can be entered at once", RESULTS_MAX);
        return refuse_input(attesting);
    }
    struct buffer name = {0};
    buffer_printf(&name, "%s\n%s", result->label.event, result->label.id);
    attesting->names[attesting->count++] = buffer_take(&name);
    json_open_object(&attesting->json, NULL);
    json_put_result_members(&attesting->json, result);
    json_close_object(&attesting->json);
    add_row(&attesting->table, result);
    return true;
}

static void read_sheet(struct attesting *attesting, const struct buffer *content)
{
    struct call *call = attesting->call;
    struct results_sheet sheet = {0};
    bool is_sound = results_sheet_read(buffer_text(content), content->length, &attesting->style, &sheet, &call->error);
    if (sheet.sheet.ignored.length)
        fprintf(stderr, translate(call->wording, "%s: these columns are not used: %s\n"),
                printable(attesting->path).text, sheet.sheet.ignored.data);
    if (!is_sound)
        refuse_input(attesting);
    fputs(buffer_text(&sheet.problems), stderr);
    for (size_t i = 0; is_sound && i < sheet.sheet.row_count; i++)
        is_sound = add_result(attesting, &sheet.results[i]);
    results_sheet_free(&sheet);
}

static bool replays_well(struct attesting *attesting, const struct record *record)
{
    struct call *call = attesting->call;
    const struct verdict *verdict = &attesting->verdict;
    verify_record(record, NULL, &attesting->verdict);
    bool is_good = verdict->status >= STATUS_FLAGGED;
    for (size_t i = 0; i < verdict->finding_count; i++)
        is_good &= attesting->accept >> verdict->findings[i].code & 1;
    if (is_good)
        return true;
    struct buffer out = {0};
    say_verdict(&out, call->wording, record, verdict);
    fputs(out.data, stderr);
    buffer_free(&out);
    return fail(&call->error, "it does not replay cleanly; with --accept CODE, its computed points count all the same");
}

static bool check_transcript(struct attesting *attesting, const struct record *record, const struct result *result)
{
    struct error *error = &attesting->call->error;
    const char *missing = !result->label.event ? "event"
                          : !result->referee   ? "referee"
                          : !result->reason    ? "reason"
                                               : NULL;
    if (!record->header.is_transcript)
        return fail(error, "it is signed, so it needs no referee; use `jinhua upload`");
    return (!missing || fail(error, "it has no %s; give --%s", missing, missing)) && replays_well(attesting, record);
}

static bool take_transcript(void *context, const struct read_item *item)
{
    struct attesting *attesting = context;
    struct error *error = &attesting->call->error;
    if (item->problem) {
        error_set(error, "%s", item->problem);
        error_prefix(error, "line %zu", (size_t)item->line);
        refuse_input(attesting);
        return true;
    }
    const struct header *header = &item->record->header;
    struct result result = {
        .label = {*header->event ? header->event : attesting->style.event, header->id, header->started},
        .referee = attesting->style.referee,
        .reason = attesting->style.reason};
    if (!check_transcript(attesting, item->record, &result)) {
        error_prefix(error, "game \"%s\"", printable(header->id).text);
        refuse_input(attesting);
        return result.referee && result.reason;
    }
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        result.players[seat] = (struct player){header->parties[seat].account, header->parties[seat].name};
        result.points[seat] = attesting->verdict.points[seat];
    }
    return add_result(attesting, &result);
}

static void read_transcripts(struct attesting *attesting, struct buffer *piece, enum source_status status,
                             struct error *error)
{
    struct reader *reader = reader_new(&(struct read_job){take_transcript, attesting}, error);
    enum read_status reading = reader_feed(reader, buffer_text(piece), piece->length);
    while (reading == READ_OK && status == SOURCE_MORE) {
        buffer_clear(piece);
        status = source_read(attesting->source, piece, PIECE_SIZE, error);
        reading = reader_feed(reader, buffer_text(piece), piece->length);
    }
    if (reading == READ_OK)
        reading = reader_finish(reader, status);
    if (reading == READ_UNREADABLE || reading == READ_TOO_LARGE) {
        attesting->call->error = *error;
        refuse_input(attesting);
    }
    reader_free(reader);
}

static void read_input(struct attesting *attesting)
{
    struct call *call = attesting->call;
    struct error error = {call->wording};
    struct buffer content = {0};
    enum source_status status =
        source_open_file(attesting->source, attesting->path, &error) ? SOURCE_MORE : SOURCE_UNREADABLE;
    while (status == SOURCE_MORE && content.length <= CSV_FILE_BYTES_MAX)
        status = source_read(attesting->source, &content, PIECE_SIZE, &error);
    call->error = error;
    if (status == SOURCE_UNREADABLE) {
        attesting->status = call_refuse(call);
    } else if (looks_like_json(buffer_text(&content))) {
        read_transcripts(attesting, &content, status, &error);
    } else if (status == SOURCE_END) {
        read_sheet(attesting, &content);
    } else {
        if (status == SOURCE_MORE)
            error_set(&call->error, "it is larger than the limit of %zu bytes", (size_t)CSV_FILE_BYTES_MAX);
        refuse_input(attesting);
    }
    buffer_free(&content);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Of two with one id, the later would silently replace the earlier. */
static bool check_results(struct attesting *attesting)
{
    struct error *error = &attesting->call->error;
    if (attesting->status != EXIT_PASSED)
        return fail(error, "nothing was entered");
    qsort(attesting->names, attesting->count, sizeof *attesting->names, compare_names);
    for (size_t i = 1; i < attesting->count; i++)
        if (strcmp(attesting->names[i - 1], attesting->names[i]) == 0)
            return fail(error, "two results have the id \"%s\"; nothing was entered",
                        printable(strchr(attesting->names[i], '\n') + 1).text);
    return attesting->count || fail(error, "the input has no result");
}

static bool read_style(struct call *call, struct attesting *attesting)
{
    static const char *const defaults[] = {"event", "referee", "reason"};
    struct error *error = &call->error;
    const char *order = call_value(call, "date-order");
    const char *zone = call_value(call, "timezone");
    struct results_style *style = &attesting->style;
    *style = (struct results_style){call_value(call, "encoding"), .event = call_value(call, "event"),
                                    .referee = call_value(call, "referee"), .reason = call_value(call, "reason")};
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        const char *text = call_value(call, defaults[i]);
        if (text && !(text == style->reason ? reason_check : text_check)(text, strlen(text), error))
            return fail_at(error, "--%s", defaults[i]);
    }
    for (size_t i = 0; call_value_at(call, "accept", i); i++)
        if (!findings_from_text(call_value_at(call, "accept", i), &attesting->accept, error))
            return fail_at(error, "--%s", "accept");
    if (order && strcmp(order, "dmy") != 0 && strcmp(order, "mdy") != 0)
        return fail(error, "--date-order must be dmy or mdy");
    if (order)
        style->clock.order = *order == 'd' ? DATE_DAY_FIRST : DATE_MONTH_FIRST;
    return !zone || timezone_choose(zone, &style->clock, error) || fail_at(error, "--%s", "timezone");
}

static void read_inputs(struct attesting *attesting)
{
    struct path_list paths = {0};
    paths_from_operands(attesting->call, &paths);
    attesting->source = source_new();
    attesting->json = json_begin(&attesting->body);
    json_open_object(&attesting->json, NULL);
    json_open_array(&attesting->json, "results");
    for (size_t i = 0; i < paths.count; i++) {
        attesting->path = paths.paths[i];
        read_input(attesting);
    }
    json_close_array(&attesting->json);
    json_close_object(&attesting->json);
    json_finish(&attesting->json);
    buffer_add_text(&attesting->body, "\n");
    verdict_free(&attesting->verdict);
    source_free(attesting->source);
    path_list_free(&paths);
}

static bool say_entered(struct call *call, const struct client *client, const struct buffer *body, struct buffer *out)
{
    struct json_value *answer = json_parse(buffer_text(body), body->length, &call->error);
    const struct json_value *results = json_member(answer, "results");
    size_t known = 0;
    for (size_t i = 0; results && i < results->count; i++)
        known += strcmp(text_of(&results->items[i], "stored"), "duplicate") == 0;
    if (results)
        say(out, call->wording, "\nResults entered: %zu; there already: %zu\n", results->count - known, known);
    json_free(answer);
    return results || client_unexpected(client, &call->error);
}

/* `out` has the results as a table, and is what will be printed. */
static bool enter_results(struct call *call, const struct buffer *body, struct buffer *out)
{
    struct client *client = client_open(call);
    if (!client)
        return false;
    struct client_reply reply = {0};
    const struct client_request request = {"/v1/results", body->data, body->length, .is_repeatable = true};
    bool is_entered =
        client_send(client, &request, &reply, &call->error) && say_entered(call, client, &reply.body, out);
    if (call_has(call, "json")) {
        buffer_clear(out);
        buffer_add_text(out, buffer_text(&reply.body));
    }
    buffer_free(&reply.body);
    client_close(client);
    return is_entered;
}

static int conclude(struct attesting *attesting, struct buffer *out)
{
    struct call *call = attesting->call;
    if (!check_results(attesting)) {
        call_refuse(call);
        return attesting->status == EXIT_PASSED ? EXIT_NOT_PASSED : attesting->status;
    }
    bool is_trial = call_has(call, "dry-run");
    if (!is_trial && !enter_results(call, &attesting->body, out))
        return call_refuse(call);
    print_and_free(is_trial && call_has(call, "json") ? &attesting->body : out);
    return EXIT_PASSED;
}

static int run_attest(struct call *call)
{
    struct attesting attesting = {call, .table.alignment = "lllllrllr"};
    if (!read_style(call, &attesting))
        return call_refuse(call);
    read_inputs(&attesting);
    struct buffer out = {0};
    columns_finish(&attesting.table, &out);
    int status = conclude(&attesting, &out);
    for (size_t i = 0; i < attesting.count; i++)
        free(attesting.names[i]);
    buffer_free(&out);
    buffer_free(&attesting.body);
    return status;
}

const struct command attest_command = {
    .name = "attest",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = PHRASE("enter results that have no signed record, from CSV or from transcripts"),
    .description =
        PHRASE("A CSV file has the columns id, started, account1, points1, account2 and points2, and may have\n"
               "name1, name2, event, referee and reason, in any order. Transcripts are replayed first.\n"
               "If anything is wrong, nothing is entered. Needs the admin token; safe to run twice."),
    .example =
        "jinhua attest --event spring-cup --timezone Asia/Shanghai --referee 李明 --reason \"Real table\" round1.csv",
    .options =
        (const struct option_spec[]){
            {"event", "NAME", PHRASE("the event, for results that name none")},
            {"referee", "NAME", PHRASE("the referee, for results that name none")},
            {"reason", "TEXT", PHRASE("the reason, for results that give none")},
            {"timezone", "ZONE", PHRASE("of times that have no offset, such as Asia/Shanghai or +08:00")},
            {"date-order", "ORDER", PHRASE("dmy or mdy, for dates that end in their year")},
            ENCODING_OPTION,
            {"accept", "CODE", PHRASE("enter the computed points of a transcript with this finding"), .repeats = true},
            {"dry-run", NULL, PHRASE("show what would be entered, and enter nothing")},
            {"json", NULL, PHRASE("write the daemon's answer, with receipts")},
            TRUST_OPTIONS,
            SERVER_OPTIONS,
            {0},
        },
    .run = run_attest,
};
