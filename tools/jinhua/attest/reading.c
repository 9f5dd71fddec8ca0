#include "attest/reading.h"

#include <stdio.h>

#include "common/inputs.h"
#include "record/reader.h"
#include "render/verdict.h"
#include "standings/options.h"

enum { PIECE_SIZE = 64 << 10 };

struct input_reading {
    struct call *call;
    const struct results_style *style;
    uint32_t accept;
    struct collection *collection;
    int status;

    /* These serve one input after another. */
    struct source *source;
    const char *path;
    struct verdict verdict;
};

/* Prints call->error after the input's path. */
static bool refuse_input(struct input_reading *reading)
{
    error_prefix(&reading->call->error, "%s", printable(reading->path).text);
    call_refuse(reading->call);
    if (reading->status == EXIT_PASSED)
        reading->status = EXIT_NOT_PASSED;
    return false;
}

static bool add_result(struct input_reading *reading, const struct result *result)
{
    if (!collection_add(reading->collection, result, &reading->call->error))
        return refuse_input(reading);
    return true;
}

static void read_sheet(struct input_reading *reading, const struct buffer *content)
{
    struct call *call = reading->call;
    struct results_sheet sheet = {0};
    bool is_sound = results_sheet_read(buffer_text(content), content->length, reading->style, &sheet, &call->error);
    if (sheet.sheet.ignored.length)
        fprintf(stderr, translate(call->wording, "%s: these columns are not used: %s\n"), printable(reading->path).text,
                sheet.sheet.ignored.data);
    if (!is_sound)
        refuse_input(reading);
    fputs(buffer_text(&sheet.problems), stderr);
    for (size_t i = 0; is_sound && i < sheet.sheet.row_count; i++)
        is_sound = add_result(reading, &sheet.results[i]);
    results_sheet_free(&sheet);
}

static bool replays_well(struct input_reading *reading, const struct record *record)
{
    struct call *call = reading->call;
    const struct verdict *verdict = &reading->verdict;
    verify_record(record, NULL, &reading->verdict);
    bool is_good = verdict->status >= STATUS_FLAGGED;
    for (size_t i = 0; i < verdict->finding_count; i++)
        is_good &= reading->accept >> verdict->findings[i].code & 1;
    if (is_good && accepts_ending(reading->accept, verdict->ending))
        return true;
    struct buffer out = {0};
    say_verdict(&out, call->wording, record, verdict);
    fputs(out.data, stderr);
    buffer_free(&out);
    if (is_good)
        return fail(&call->error, "a player resigned; with --accept resigned, its points count as they stood");
    return fail(&call->error, "it does not replay cleanly; with --accept CODE, its computed points count all the same");
}

static bool check_transcript(struct input_reading *reading, const struct record *record, const struct result *result)
{
    struct error *error = &reading->call->error;
    const char *missing = !result->label.event ? "event"
                          : !result->referee   ? "referee"
                          : !result->reason    ? "reason"
                                               : NULL;
    if (record->header.form != FORM_TRANSCRIPT)
        return fail(error, "it is signed, so it needs no referee; use `jinhua upload`");
    if (missing)
        return fail(error, "it has no %s; give --%s", missing, missing);
    return replays_well(reading, record);
}

static bool take_transcript(void *context, const struct read_item *item)
{
    struct input_reading *reading = context;
    struct error *error = &reading->call->error;
    if (item->problem) {
        error_set(error, "%s", item->problem);
        error_prefix(error, "line %zu", (size_t)item->line);
        refuse_input(reading);
        return true;
    }
    const struct header *header = &item->record->header;
    struct result result = {.label = {.event = *header->event ? header->event : reading->style->event,
                                      .id = header->id,
                                      .started = header->started},
                            .referee = reading->style->referee,
                            .reason = reading->style->reason};
    if (!check_transcript(reading, item->record, &result)) {
        error_prefix(error, "game \"%s\"", printable(header->id).text);
        refuse_input(reading);
        /* Without these two options every transcript would get the same complaint, so one is enough. */
        return result.referee && result.reason;
    }
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        result.players[seat] =
            (struct player){.account = header->parties[seat].account, .name = header->parties[seat].name};
        result.points[seat] = reading->verdict.points[seat];
    }
    return add_result(reading, &result);
}

static void read_transcripts(struct input_reading *reading, struct buffer *piece, enum source_status status,
                             struct error *error)
{
    struct reader *reader = reader_new(&(struct read_job){.sink = take_transcript, .context = reading}, error);
    enum read_status outcome = reader_feed(reader, buffer_text(piece), piece->length);
    while (outcome == READ_OK && status == SOURCE_MORE) {
        buffer_clear(piece);
        status = source_read(reading->source, piece, PIECE_SIZE, error);
        outcome = reader_feed(reader, buffer_text(piece), piece->length);
    }
    if (outcome == READ_OK)
        outcome = reader_finish(reader, status);
    if (outcome == READ_UNREADABLE || outcome == READ_TOO_LARGE) {
        reading->call->error = *error;
        refuse_input(reading);
    }
    reader_free(reader);
}

static void read_input(struct input_reading *reading)
{
    struct call *call = reading->call;
    struct error error = {.wording = call->wording};
    struct buffer content = {0};
    enum source_status status =
        source_open_file(reading->source, reading->path, &error) ? SOURCE_MORE : SOURCE_UNREADABLE;
    while (status == SOURCE_MORE && content.length <= CSV_FILE_BYTES_MAX)
        status = source_read(reading->source, &content, PIECE_SIZE, &error);
    call->error = error;
    if (status == SOURCE_UNREADABLE) {
        reading->status = call_refuse(call);
    } else if (looks_like_json(buffer_text(&content))) {
        read_transcripts(reading, &content, status, &error);
    } else if (status == SOURCE_END) {
        read_sheet(reading, &content);
    } else {
        if (status == SOURCE_MORE)
            error_set(&call->error, "it is larger than the limit of %zu bytes", (size_t)CSV_FILE_BYTES_MAX);
        refuse_input(reading);
    }
    buffer_free(&content);
}

int collect_results(struct call *call, const struct results_style *style, uint32_t accept,
                    struct collection *collection)
{
    struct input_reading reading = {.call = call,
                                    .style = style,
                                    .accept = accept,
                                    .collection = collection,
                                    .status = EXIT_PASSED,
                                    .source = source_new()};
    struct path_list paths = {0};
    paths_from_operands(call, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        reading.path = paths.paths[i];
        read_input(&reading);
    }
    verdict_free(&reading.verdict);
    source_free(reading.source);
    path_list_free(&paths);
    return reading.status;
}
