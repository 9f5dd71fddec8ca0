#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "certificate/bundle.h"
#include "check/checking.h"
#include "commands.h"
#include "common/inputs.h"
#include "ledger/consistency.h"

enum { HEAD_SIZE = 1024, PIECE_SIZE = 64 << 10 };

enum kind { KIND_BUNDLE, KIND_CERTIFICATE, KIND_RECEIPT, KIND_CHECKPOINT };

/* Standard input cannot be read twice, so the bytes that told its kind are handed on from here. */
struct input {
    const char *path;
    struct source *source;
    enum source_status status;
    struct buffer head;
    struct error error;
};

static void read_until(struct input *input, size_t length)
{
    while (input->status == SOURCE_MORE && input->head.length < length)
        input->status = source_read(input->source, &input->head, PIECE_SIZE, &input->error);
}

static ssize_t supply_input(void *context, void *bytes, size_t most)
{
    struct input *input = context;
    read_until(input, 1);
    size_t count = input->head.length < most ? input->head.length : most;
    memcpy(bytes, buffer_text(&input->head), count);
    buffer_drop_front(&input->head, count);
    return (ssize_t)count;
}

/* A tar file has a NUL within its first name's field, and the others are text. */
static enum kind kind_of(const struct buffer *head)
{
    const char *text = buffer_text(head);
    if (strlen(text) < head->length || !head->length)
        return KIND_BUNDLE;
    if (strstr(text, RECEIPT_FORMAT))
        return KIND_RECEIPT;
    return strstr(text, "jinhua-certificate/") ? KIND_CERTIFICATE : KIND_CHECKPOINT;
}

static bool read_tidied(struct call *call, const char *path, struct buffer *out)
{
    struct buffer content = {0};
    bool was_read = file_read(path, CERTIFICATE_BYTES_MAX, &content, &call->error);
    if (was_read)
        add_tidied(out, buffer_text(&content));
    buffer_free(&content);
    return was_read;
}

static bool check_consistency(struct checking *checking, const struct checkpoint *newer)
{
    struct call *call = checking->call;
    const char *since = call_value(call, "since");
    const char *proof_path = call_value(call, "proof");
    struct buffer note = {0};
    struct buffer proof = {0};
    struct checkpoint older;
    bool holds = read_tidied(call, since, &note) && read_tidied(call, proof_path, &proof) &&
                 (checkpoint_open(note.data, note.length, checking->verifier.key, &older, &call->error) ||
                  fail_at(&call->error, "%s", printable(since).text)) &&
                 (consistency_check(proof.data, proof.length, &older, newer, &call->error) ||
                  fail_at(&call->error, "%s", printable(proof_path).text));
    if (holds)
        say(&checking->out, call->wording, "Since it had size %llu it has only grown.\n",
            (unsigned long long)older.size);
    buffer_free(&proof);
    buffer_free(&note);
    return holds;
}

static bool check_checkpoint(struct checking *checking, const struct buffer *note)
{
    struct call *call = checking->call;
    struct checkpoint head;
    if (!strstr(note->data, "\n\n"))
        return fail(&call->error, "it is not a bundle, a certificate, a receipt or a checkpoint");
    if (!checkpoint_open(note->data, note->length, checking->verifier.key, &head, &call->error))
        return false;
    say(&checking->out, call->wording, "Good checkpoint: the ledger %s has size %llu.\n", head.name,
        (unsigned long long)head.size);
    say_other_name(checking, head.name);
    return !call_has(call, "since") || check_consistency(checking, &head);
}

static bool check_text(struct checking *checking, enum kind kind, const struct input *input)
{
    struct buffer text = {0};
    char *path = copy_text(input->path);
    add_tidied(&text, buffer_text(&input->head));
    bool holds = kind == KIND_CERTIFICATE ? check_certificate(checking, &input->head, dirname(path), NULL)
                 : kind == KIND_RECEIPT   ? open_receipts(checking, &text)
                                          : check_checkpoint(checking, &text);
    if (holds && kind == KIND_RECEIPT)
        say_receipts(checking);
    free(path);
    buffer_free(&text);
    return holds;
}

static bool check_stream(struct checking *checking, enum kind kind, struct input *input)
{
    struct error *error = &checking->call->error;
    bool holds = false;
    if (kind == KIND_BUNDLE) {
        struct source *bundle = source_new();
        source_open_supplier(bundle, supply_input, input);
        holds = check_bundle(checking, bundle);
        source_free(bundle);
    } else {
        read_until(input, CERTIFICATE_BYTES_MAX + 1);
        holds = input->status == SOURCE_END
                    ? check_text(checking, kind, input)
                    : fail(error, "it is larger than the limit of %zu bytes", (size_t)CERTIFICATE_BYTES_MAX);
    }
    if (input->status == SOURCE_MORE || input->status == SOURCE_END)
        return holds;
    /* The bundle's reader saw a damaged stream as one that ends. */
    buffer_clear(&checking->out);
    *error = input->error;
    return false;
}

static bool options_fit(struct call *call, enum kind kind)
{
    if (call_has(call, "receipt") && kind != KIND_BUNDLE && kind != KIND_CERTIFICATE)
        return fail(&call->error, "--receipt goes with a bundle or a certificate");
    return (call_has(call, "since") == call_has(call, "proof") &&
            (kind == KIND_CHECKPOINT || !call_has(call, "since"))) ||
           fail(&call->error, "--since and --proof go together, with a checkpoint");
}

static int check_file(struct checking *checking, const char *path)
{
    struct call *call = checking->call;
    struct input input = {.path = path, .source = source_new(), .error.wording = call->wording};
    input.status = source_open_file(input.source, path, &input.error) ? SOURCE_MORE : SOURCE_UNREADABLE;
    read_until(&input, HEAD_SIZE);
    enum kind kind = kind_of(&input.head);
    int status = EXIT_CANNOT_RUN;
    if (input.status == SOURCE_UNREADABLE)
        call->error = input.error;
    else if (options_fit(call, kind))
        status = check_stream(checking, kind, &input) ? EXIT_PASSED : EXIT_NOT_PASSED;
    buffer_free(&input.head);
    source_free(input.source);
    return input.status == SOURCE_UNREADABLE ? EXIT_CANNOT_RUN : status;
}

/* A folder as `jinhua certify` saves it, with or without the bundle. */
static int check_folder(struct checking *checking, const char *folder)
{
    struct call *call = checking->call;
    char *note_path = path_join(folder, BUNDLE_CERTIFICATE);
    char *bundle_path = path_join(folder, BUNDLE_FILE_NAME);
    struct source *bundle = access(bundle_path, F_OK) == 0 ? source_new() : NULL;
    struct buffer note = {0};
    int status = EXIT_CANNOT_RUN;
    if (options_fit(call, KIND_CERTIFICATE) && file_read(note_path, CERTIFICATE_BYTES_MAX, &note, &call->error) &&
        (!bundle || source_open_file(bundle, bundle_path, &call->error)))
        status = check_certificate(checking, &note, folder, bundle) ? EXIT_PASSED : EXIT_NOT_PASSED;
    buffer_free(&note);
    source_free(bundle);
    free(bundle_path);
    free(note_path);
    return status;
}

static bool is_zip(const char *path)
{
    char magic[4] = {0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    size_t count = fread(magic, 1, sizeof magic, file);
    fclose(file);
    return count == sizeof magic && memcmp(magic, "PK\3\4", sizeof magic) == 0;
}

static int check_zip(struct checking *checking, const char *path)
{
    char *folder = path_join(temporary_folder(), "jinhua-XXXXXX");
    int status = EXIT_CANNOT_RUN;
    if (mkdtemp(folder)) {
        status = zip_unpack(path, folder, &checking->call->error) ? check_folder(checking, folder) : EXIT_NOT_PASSED;
        zip_remove_unpacked(folder);
    } else {
        file_failed(folder, &checking->call->error);
    }
    free(folder);
    return status;
}

/* A pipe can be read only once, so only a plain file is tried as a zip. */
static int check_path(struct checking *checking, const char *path)
{
    struct stat facts;
    mode_t mode = stat(path, &facts) == 0 ? facts.st_mode : 0;
    if (S_ISDIR(mode))
        return check_folder(checking, path);
    return S_ISREG(mode) && is_zip(path) ? check_zip(checking, path) : check_file(checking, path);
}

static int read_receipts(struct checking *checking)
{
    struct call *call = checking->call;
    struct buffer text = {0};
    bool was_read = true;
    for (size_t i = 0; was_read && call_value_at(call, "receipt", i); i++)
        was_read = read_tidied(call, call_value_at(call, "receipt", i), &text);
    bool holds =
        was_read && (!text.length || open_receipts(checking, &text) || fail_at(&call->error, "--%s", "receipt"));
    buffer_free(&text);
    return holds ? EXIT_PASSED : was_read ? EXIT_NOT_PASSED : EXIT_CANNOT_RUN;
}

static bool read_key(struct checking *checking)
{
    struct call *call = checking->call;
    const char *key = call_value(call, "key");
    key += strspn(key, " ");
    return verifier_parse(key, strcspn(key, " \r\n"), &checking->verifier, &call->error) ||
           fail_at(&call->error, "--%s", "key");
}

static int run_check(struct call *call)
{
    struct checking checking = {.call = call};
    if (!read_key(&checking) || !call_trust(call, &checking.trust))
        return call_refuse(call);
    const char *path = call->operands[0];
    int status = read_receipts(&checking);
    if (status == EXIT_PASSED) {
        status = check_path(&checking, path);
        if (status == EXIT_NOT_PASSED)
            error_prefix(&call->error, "%s does not pass", printable(path).text);
    }
    print_and_free(&checking.out);
    fflush(stdout);
    if (status != EXIT_PASSED)
        call_refuse(call);
    close_receipts(&checking);
    trust_free(&checking.trust);
    return status;
}

const struct command check_command = {
    .name = "check",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = PHRASE("check a certified table or a receipt, with no network"),
    .description =
        PHRASE("FILE is a bundle (every game is replayed, and the table computed again), a certificate with the\n"
               "table's files beside it, a folder saved by `jinhua certify`, a receipt or a checkpoint.\n"
               "With --trust, a table passes only if you trust the host of every signed game that counts."),
    .example = "jinhua check --key \"$VERIFIER_KEY\" --receipt my-game.txt bundle.tar.zst",
    .options =
        (const struct option_spec[]){
            {"key", "VERIFIER_KEY", PHRASE("the daemon's verifier key, as /v1/key gives it"), .required = true},
            {"receipt", "FILE", PHRASE("also show whether the table left out what this receipt proves"),
             .repeats = true},
            {"since", "FILE", PHRASE("an earlier checkpoint, from which the ledger must only have grown")},
            {"proof", "FILE", PHRASE("the proof of that, from /v1/consistency")},
            TRUST_OPTIONS,
            {0},
        },
    .run = run_check,
};
