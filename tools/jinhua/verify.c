#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/hex.h"
#include "commands.h"
#include "common/verifying.h"
#include "render/finding.h"
#include "render/verdict.h"
#include "words/vocabulary.h"

enum { HOSTS_NAMED_MAX = 8 };

struct run {
    struct verifying files;
    bool json, to_terminal;
    uint64_t total, by_status[STATUS_COUNT];
    struct trust untrusted_hosts; /* of games that are signed */
    bool has_transcript, has_unproven, has_host_word;
};

/* Goes before each item's text, from the thread that examines it to the one that prints it. */
struct note {
    enum status status;
    enum proof proof;
    bool has_signatures, is_transcript;
    uint8_t host[KEY_SIZE];
};

static void write_json(const struct run *run, const char *path, const struct read_item *item,
                       const struct verdict *verdict, struct buffer *out)
{
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    if (verdict)
        json_put_verdict_members(&json, &item->record->header, verdict, run->files.call->wording);
    else
        json_put_malformed_members(&json, item, run->files.call->wording);
    /* With one input the caller knows the file, and the verdict is then the same as the daemon's. */
    if (run->files.paths.count > 1)
        json_put_text(&json, "file", printable(path).text);
    json_close_object(&json);
    json_finish(&json);
    buffer_add_text(out, "\n");
}

static void write_text(const struct run *run, const char *path, const struct read_item *item,
                       const struct verdict *verdict, struct buffer *out)
{
    const struct wording *wording = run->files.call->wording;
    if (verdict) {
        say_verdict(out, wording, item->record, verdict);
        if (!status_is_sound(verdict->status) && verdict->status != STATUS_CONSISTENT && run->files.paths.count > 1)
            say(out, wording, "    In %s, line %llu\n", printable(path).text, (unsigned long long)item->line);
        return;
    }
    say_verdict_line(out, wording, &(struct verdict_summary){.status = STATUS_MALFORMED, .id = item->id});
    say(out, wording, "    %s: ", printable(path).text);
    say_malformed(out, wording, item);
    buffer_add_text(out, "\n");
}

static void examine(void *context, size_t input, const struct read_item *item, const struct verdict *verdict,
                    struct buffer *out)
{
    const struct run *run = context;
    struct note note = {.status = verdict ? verdict->status : STATUS_MALFORMED};
    if (verdict) {
        note.proof = verdict_proof(&item->record->header, verdict);
        note.has_signatures = verdict_signed_by(&item->record->header, verdict) != SIGNED_BY_NOBODY;
        note.is_transcript = item->record->header.form == FORM_TRANSCRIPT;
        memcpy(note.host, item->record->header.parties[PARTY_HOST].key, KEY_SIZE);
    }
    buffer_add(out, &note, sizeof note);
    (run->json ? write_json : write_text)(run, run->files.paths.paths[input], item, verdict, out);
}

static bool deliver(void *context, size_t input, const char *bytes, size_t length)
{
    (void)input;
    struct run *run = context;
    struct note note;
    memcpy(&note, bytes, sizeof note);
    run->total++;
    run->by_status[note.status]++;
    run->has_transcript |= note.status == STATUS_CONSISTENT && note.is_transcript;
    run->has_unproven |= note.proof == PROOF_NONE && note.status > STATUS_UNAUTHENTIC;
    run->has_host_word |= note.proof == PROOF_HOST;
    if (note.proof == PROOF_NONE && note.has_signatures && run->untrusted_hosts.count < HOSTS_NAMED_MAX)
        trust_add(&run->untrusted_hosts, note.host);
    if (run->to_terminal)
        progress_hide(&run->files.progress);
    fwrite(bytes + sizeof note, 1, length - sizeof note, stdout);
    progress_show(&run->files.progress, run->files.call->wording, run->total);
    return !ferror(stdout);
}

static void print_summary(const struct run *run)
{
    const struct wording *wording = run->files.call->wording;
    struct buffer out = {0};
    if (run->total > 1) {
        say(&out, wording, "\n%llu records:", (unsigned long long)run->total);
        for (int status = STATUS_COUNT - 1; status >= 0; status--)
            if (run->by_status[status])
                buffer_printf(&out, "  %llu %s", (unsigned long long)run->by_status[status],
                              status_title(wording, status));
        buffer_add_text(&out, "\n");
    }
    if (run->has_host_word || run->has_unproven)
        buffer_add_text(&out, "\n");
    if (run->has_host_word)
        say_proof_meaning(&out, wording, PROOF_HOST);
    if (run->has_unproven)
        say_proof_meaning(&out, wording, PROOF_NONE);
    if (run->untrusted_hosts.count)
        say(&out, wording, "If you know from the operator that this is their key, add:\n");
    for (size_t i = 0; i < run->untrusted_hosts.count; i++)
        buffer_printf(&out, "  --trust %s\n", hex_of(run->untrusted_hosts.keys[i], KEY_SIZE).text);
    if (run->has_transcript && !call_has(run->files.call, "any-host"))
        say(&out, wording, "\nA transcript is not signed, so it can be consistent at best; --any-host lets it pass.\n");
    print_and_free(&out);
}

static int conclude(struct run *run)
{
    if (!run->json)
        print_summary(run);
    if (run->files.some_unreadable)
        return EXIT_CANNOT_RUN;
    if (!run->total) {
        error_set(&run->files.call->error, "the input has no record");
        call_refuse(run->files.call);
        return EXIT_NOT_PASSED;
    }
    for (int status = 0; status < STATUS_COUNT; status++)
        if (run->by_status[status] && !status_passes(run->files.call, status))
            return EXIT_NOT_PASSED;
    return EXIT_PASSED;
}

static int run_verify(struct call *call)
{
    struct run run = {.files.call = call, .json = call_has(call, "json"), .to_terminal = isatty(STDOUT_FILENO)};
    if (!verify_operands(&run.files, (struct pipeline_job){.examine = examine, .deliver = deliver}))
        return call_refuse(call);
    int status = conclude(&run);
    trust_free(&run.untrusted_hosts);
    return status;
}

const struct command verify_command = {
    .name = "verify",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = PHRASE("replay game records and give each a verdict"),
    .description = PHRASE("Files may be plain, zstd or gzip; - is standard input; a folder is read recursively.\n"
                          "Exits with 0 only if there is a record and all are verified or vouched."),
    .example = "jinhua verify --trust \"$HOST_KEY\" games.jsonl.zst",
    .options =
        (const struct option_spec[]){
            {"json", NULL, PHRASE("write one JSON verdict on each line")},
            TRUST_OPTIONS,
            JOBS_OPTION,
            {0},
        },
    .run = run_verify,
};
