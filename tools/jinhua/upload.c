/* The daemon parses every record anyway, so JSON Lines are only cut into batches here; anything else is parsed. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/batches.h"
#include "commands.h"
#include "common/inputs.h"
#include "json/stream.h"

struct input {
    struct uploader *uploader;
    struct source *source;
    enum source_status status;
    struct error error;
    struct buffer text; /* read, and not yet handed on */
    struct piece piece; /* where that text starts */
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

/* True if that was the whole input. */
static bool send_as_text(struct input *input)
{
    struct piece *piece = &input->piece;
    while (!piece->is_last && !input->uploader->has_failed) {
        fill(input, input->uploader->batch_bytes);
        if (!(piece->length = objects_length(input)))
            return false;
        piece->is_last = piece->length == input->text.length;
        piece->next_line = piece->line + count_lines(input->text.data, piece->length);
        uploader_add_text(input->uploader, piece, input->text.data);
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
    struct read_job job = {take_item, input};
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

/* False if it could not be read, which is then reported. */
static bool send_file(struct uploader *uploader, struct source *source, const char *path)
{
    struct input input = {uploader, source, SOURCE_MORE, .piece = {path, .line = 1, .is_first = true}};
    input.error.wording = uploader->call->wording;
    bool is_read = source_open_file(source, path, &input.error) && (send_as_text(&input) || send_as_records(&input));
    buffer_free(&input.text);
    if (!is_read) {
        uploader_drain(uploader);
        call_refuse(&(struct call){.program = uploader->call->program, .error = input.error});
    }
    return is_read;
}

static int run_upload(struct call *call)
{
    struct uploader uploader = {call, client_open(call), BATCH_BYTES, isatty(STDOUT_FILENO)};
    if (!uploader.client)
        return call_refuse(call);
    struct path_list paths = {0};
    struct source *source = source_new();
    bool is_all_read = true;
    paths_from_operands(call, &paths);
    for (size_t i = 0; i < paths.count && !uploader.has_failed; i++)
        is_all_read &= send_file(&uploader, source, paths.paths[i]);
    uploader_finish(&uploader);
    source_free(source);
    path_list_free(&paths);
    client_close(uploader.client);

    const unsigned long long *tally = uploader.tally;
    bool has_stored = tally[STORED_NEW] || tally[STORED_DUPLICATE];
    fflush(stdout);
    if (has_stored || !uploader.has_failed)
        fprintf(stderr, translate(call->wording, "%llu new, %llu duplicate, %llu not stored; %llu flagged\n"),
                tally[STORED_NEW], tally[STORED_DUPLICATE], tally[STORED_NO], uploader.flagged);
    if (uploader.has_failed)
        return call_refuse(call);
    return !is_all_read ? EXIT_CANNOT_RUN : has_stored && !tally[STORED_NO] ? EXIT_PASSED : EXIT_NOT_PASSED;
}

const struct command upload_command = {
    .name = "upload",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = PHRASE("send records to a daemon, which verifies and stores them"),
    .description = PHRASE("It compresses, batches and retries, and is safe to run twice: a game is stored once.\n"
                          "The daemon stores the verified and flagged games of the hosts that it trusts.\n"
                          "The exit status is 0 if there is a record and all are now stored, flagged ones too."),
    .example = "jinhua upload --server https://referee.example.org games.jsonl.zst",
    .options =
        (const struct option_spec[]){
            {"json", NULL, PHRASE("write each result, with its receipt, as JSON Lines")},
            SERVER_OPTIONS,
            {"trust", "KEY", PHRASE("has no effect here: the daemon decides whom it trusts"), .repeats = true},
            {"any-host", NULL, PHRASE("has no effect here: the daemon decides whom it trusts")},
            {0},
        },
    .run = run_upload,
};
