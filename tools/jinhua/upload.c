/* The daemon parses every record anyway, so JSON Lines are only cut into batches here; anything else is parsed. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/replies.h"
#include "client/uploader.h"
#include "commands.h"
#include "common/inputs.h"
#include "common/progress.h"
#include "json/stream.h"

/*
 * Compressed frames with up to this much text are sent as they are. A longer one is cut into batches, which must be
 * compressed anew, since the daemon's workers share those between them while one request has only one.
 */
enum { FRAMES_TEXT_MAX = 3 * BATCH_BYTES, FRAMES_STEP = 128 << 10 };

/* Shows the results, and counts them. */
struct tally {
    struct call *call;
    bool prints_to_terminal;
    struct progress progress;
    unsigned long long stored[STORED_COUNT], flagged;
};

static void print_result(const struct call *call, const struct upload_result *result)
{
    if (call_has(call, "json")) {
        print_json_line(result->json);
        return;
    }
    struct buffer text = {0};
    say_upload_result(&text, call->wording, result->json);
    if (result->is_local)
        say(&text, call->wording, "    It is in %s.\n", printable(result->piece->path).text);
    print_and_free(&text);
}

static void take_result(void *context, const struct upload_result *result)
{
    struct tally *tally = context;
    enum stored stored = stored_of(result->json);
    tally->stored[stored]++;
    tally->flagged += stored != STORED_NO && status_of(json_member(result->json, "verdict")) == STATUS_FLAGGED;
    if (tally->prints_to_terminal)
        progress_hide(&tally->progress);
    print_result(tally->call, result);
    progress_show(&tally->progress, tally->call->wording,
                  tally->stored[STORED_NEW] + tally->stored[STORED_DUPLICATE] + tally->stored[STORED_NO]);
}

static void take_gap(void *context, const struct piece *piece)
{
    struct tally *tally = context;
    progress_hide(&tally->progress);
    fflush(stdout);
    fprintf(stderr, translate(tally->call->wording, "%s: reading goes on at line %llu\n"), printable(piece->path).text,
            (unsigned long long)piece->next_line);
}

struct input {
    struct uploader *uploader;
    struct source *source;
    enum source_status status;
    struct error error;
    struct buffer text;   /* read, and not yet handed on */
    struct buffer packed; /* what that was unpacked from, for as long as pieces end where frames do */
    struct piece piece;   /* where that text starts */
    uint64_t records_before;
};

static void fill(struct input *input, size_t size)
{
    while (input->status == SOURCE_MORE && input->text.length < size)
        input->status = source_read(input->source, &input->text, size - input->text.length, &input->error);
}

/* How much of the text is a run of whole objects. */
static size_t objects_length(const struct input *input)
{
    const char *text = buffer_text(&input->text);
    size_t end = input->text.length;
    while (end && strchr(" \t\r\n", text[end - 1]))
        end--;
    if (text[strspn(text, " \t\r\n")] != '{')
        return 0;
    return input->status == SOURCE_END && text[end - 1] == '}' ? input->text.length : json_last_boundary(text, end);
}

/* The whole frames at the front of an input's buffers. */
struct frames {
    size_t text_length, packed_length;
};

/*
 * Reads the frames that fill a batch or end the input, and then one byte more, which shows whether a record starts
 * there. Gives none if they are too long, or damaged, or if the input is not compressed.
 */
static struct frames read_frames(struct input *input)
{
    const struct frames none = {0};
    struct frames frames = none;
    while (input->status == SOURCE_MORE) {
        bool is_full = frames.text_length >= BATCH_BYTES;
        if (is_full && input->text.length > frames.text_length)
            return frames;
        input->status = source_read(input->source, &input->text, is_full ? 1 : FRAMES_STEP, &input->error);
        struct source_step step = source_last_step(input->source);
        if (!step.is_compressed || input->text.length > FRAMES_TEXT_MAX || input->packed.length > BATCH_BYTES)
            return none;
        buffer_add(&input->packed, step.bytes, step.length);
        if (step.ends_frame)
            frames = (struct frames){.text_length = input->text.length, .packed_length = input->packed.length};
    }
    return input->status == SOURCE_END ? frames : none;
}

/* True if that was the whole input. */
static bool send_as_text(struct input *input)
{
    struct piece *piece = &input->piece;
    for (bool is_at_frame = true; !piece->is_last && !input->uploader->has_failed;) {
        /* A daemon that has refused a batch as too large would refuse such frames too. */
        bool may_keep_frames = is_at_frame && input->uploader->batch_bytes == BATCH_BYTES;
        struct frames frames = may_keep_frames ? read_frames(input) : (struct frames){0};
        fill(input, input->uploader->batch_bytes);
        piece->length = objects_length(input);
        if (!piece->length)
            return false;
        piece->is_last = piece->length == input->text.length;
        piece->next_line = piece->line + count_lines(input->text.data, piece->length);
        is_at_frame = piece->length == frames.text_length;
        const struct buffer packed = {.data = input->packed.data, .length = is_at_frame ? frames.packed_length : 0};
        uploader_add_packed(input->uploader, piece, input->text.data, &packed);
        buffer_drop_front(&input->packed, packed.length);
        buffer_drop_front(&input->text, piece->length);
        piece->line = piece->next_line;
        piece->is_first = false;
    }
    return true;
}

static bool take_item(void *context, const struct read_item *item)
{
    struct input *input = context;
    uploader_add_item(input->uploader, input->piece.path, item, input->records_before);
    return !input->uploader->has_failed;
}

static bool send_as_records(struct input *input)
{
    if (!input->piece.is_first) {
        uploader_drain(input->uploader);
        input->records_before = input->uploader->records_in_file;
    }
    struct read_job job = {.sink = take_item, .context = input};
    struct reader *reader = reader_new(&job, &input->error);
    reader_restart(reader, input->piece.line);
    enum read_status status = reader_feed(reader, buffer_text(&input->text), input->text.length);
    while (status == READ_OK && input->status == SOURCE_MORE) {
        buffer_clear(&input->text);
        fill(input, BATCH_BYTES);
        status = reader_feed(reader, buffer_text(&input->text), input->text.length);
    }
    if (status == READ_OK)
        status = reader_finish(reader, input->status);
    reader_free(reader);
    return (status != READ_UNREADABLE && status != READ_TOO_LARGE) ||
           fail_at(&input->error, "%s", printable(input->piece.path).text);
}

/* Takes the cheapest way that suits the input. False if it could not be read. */
static bool send_input(struct input *input)
{
    if (!source_open_file(input->source, input->piece.path, &input->error))
        return false;
    if (send_as_text(input))
        return true;
    return send_as_records(input);
}

/* False if it could not be read, which is then reported. */
static bool send_file(struct uploader *uploader, struct tally *tally, struct source *source, const char *path)
{
    struct input input = {.uploader = uploader,
                          .source = source,
                          .status = SOURCE_MORE,
                          .error = {.wording = tally->call->wording},
                          .piece = {.path = path, .line = 1, .is_first = true}};
    bool is_read = send_input(&input);
    buffer_free(&input.packed);
    buffer_free(&input.text);
    if (!is_read) {
        uploader_drain(uploader);
        progress_hide(&tally->progress);
        call_refuse(&(struct call){.program = tally->call->program, .error = input.error});
    }
    return is_read;
}

static int conclude(const struct tally *tally, const struct uploader *uploader, bool is_all_read)
{
    struct call *call = tally->call;
    const unsigned long long *stored = tally->stored;
    bool has_stored = stored[STORED_NEW] || stored[STORED_DUPLICATE];
    fflush(stdout);
    if (has_stored || !uploader->has_failed)
        fprintf(stderr, translate(call->wording, "%llu new, %llu duplicate, %llu not stored; %llu flagged\n"),
                stored[STORED_NEW], stored[STORED_DUPLICATE], stored[STORED_NO], tally->flagged);
    if (uploader->has_failed) {
        call->error = uploader->error;
        return call_refuse(call);
    }
    if (!is_all_read)
        return EXIT_CANNOT_RUN;
    return has_stored && !stored[STORED_NO] ? EXIT_PASSED : EXIT_NOT_PASSED;
}

static int run_upload(struct call *call)
{
    struct client *client = client_open(call);
    if (!client)
        return call_refuse(call);
    struct tally tally = {.call = call, .prints_to_terminal = isatty(STDOUT_FILENO)};
    const struct upload_listener listener = {.on_result = take_result, .on_gap = take_gap, .context = &tally};
    struct uploader uploader = uploader_begin(client, call->wording, listener);
    struct path_list paths = {0};
    struct source *source = source_new();
    bool is_all_read = true;
    paths_from_operands(call, &paths);
    for (size_t i = 0; i < paths.count && !uploader.has_failed; i++)
        is_all_read &= send_file(&uploader, &tally, source, paths.paths[i]);
    uploader_finish(&uploader);
    progress_hide(&tally.progress);
    source_free(source);
    path_list_free(&paths);
    client_close(client);
    return conclude(&tally, &uploader, is_all_read);
}

const struct command upload_command = {
    .name = "upload",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = PHRASE("send records to a daemon, which verifies and stores them"),
    .description = PHRASE("It compresses, batches and retries, and is safe to run twice: a game is stored once.\n"
                          "The daemon stores the verified, vouched and flagged games of the hosts that it trusts.\n"
                          "The exit status is 0 if there is a record and all are now stored, flagged ones too."),
    .example = "jinhua upload --server https://referee.example.org games.jsonl.zst",
    .options =
        (const struct option_spec[]){
            {"json", NULL, PHRASE("write each result, with its receipt, as JSON Lines")},
            SERVER_OPTIONS,
            IDLE_TRUST_OPTIONS(PHRASE("has no effect here: the daemon decides whom it trusts")),
            {0},
        },
    .run = run_upload,
};
