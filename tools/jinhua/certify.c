#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hex.h"
#include "base/memory.h"
#include "certificate/bundle.h"
#include "client/replies.h"
#include "client/standings.h"
#include "client/table_options.h"
#include "commands.h"

struct saving {
    struct call *call;
    struct client *client;
    const char *folder;
    bool made_folder;
    bool is_repeat; /* the daemon had certified the same table before */
    uint8_t id[HASH_SIZE];
};

/* Before anything is certified, since that cannot be undone. */
static bool prepare_folder(struct saving *saving)
{
    struct error *error = &saving->call->error;
    saving->made_folder = mkdir(saving->folder, 0777) == 0;
    if (!saving->made_folder && errno != EEXIST)
        return file_failed(saving->folder, error);
    char *itself = path_join(saving->folder, ".");
    char *certificate = path_join(saving->folder, BUNDLE_CERTIFICATE);
    bool is_ready =
        (access(itself, W_OK) == 0 || file_failed(saving->folder, error)) &&
        (access(certificate, F_OK) != 0 ||
         fail(error, "%s has a certified table already; name another folder", printable(saving->folder).text));
    free(certificate);
    free(itself);
    return is_ready;
}

/* Shows the standings and asks. Gives their state, so that no others can be certified. */
static bool confirm_standings(struct saving *saving, struct buffer *state)
{
    struct call *call = saving->call;
    struct client_reply reply = {0};
    bool is_shown = send_table_options(call, saving->client, "/v1/standings?games=held", &reply) &&
                    print_standings(call, saving->client, &reply.body, state);
    buffer_free(&reply.body);
    if (!is_shown)
        return false;
    fputs(translate(call->wording, "Certify this table? It can never be changed. [y/N] "), stdout);
    fflush(stdout);
    int answer = getchar();
    return answer == 'y' || answer == 'Y' || fail(&call->error, "nothing was certified");
}

static int request_table(struct saving *saving, const char *state)
{
    struct call *call = saving->call;
    struct client_reply reply = {0};
    struct buffer target = {0};
    buffer_add_text(&target, "/v1/tables");
    target_add(&target, "shown", state);
    bool is_certified = send_table_options(call, saving->client, target.data, &reply);
    buffer_free(&target);
    struct json_value *answer = json_parse(buffer_text(&reply.body), reply.body.length, &(struct error){0});
    const struct json_value *held = json_member(answer, "held");
    int status = EXIT_PASSED;
    if (json_member(answer, "changes")) {
        struct buffer out = {0};
        say_changes(&out, call->wording, json_member(answer, "changes"));
        print_and_free(&out);
        status = EXIT_NOT_PASSED;
    } else if (json_member(answer, "correction")) {
        status = EXIT_NOT_PASSED;
    } else if (held) {
        struct buffer out = {0};
        say_held_games(&out, call->wording, held, NULL);
        print_and_free(&out);
        error_set(&call->error,
                  "nothing was certified; rule on the held games, or add --allow-held to leave them uncounted");
        status = EXIT_NOT_PASSED;
    } else if (!is_certified || !(json_get_hex(answer, "id", saving->id, HASH_SIZE, &call->error) ||
                                  client_unexpected(saving->client, &call->error))) {
        status = EXIT_CANNOT_RUN;
    }
    saving->is_repeat = stored_of(answer) == STORED_DUPLICATE;
    json_free(answer);
    buffer_free(&reply.body);
    return status;
}

static int certify_shown(struct saving *saving)
{
    struct call *call = saving->call;
    bool is_attended = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    if (!is_attended || call_has(call, "yes") || call_has(call, "shown"))
        return request_table(saving, call_value(call, "shown"));
    struct buffer state = {0};
    int status = confirm_standings(saving, &state) ? request_table(saving, state.data) : EXIT_CANNOT_RUN;
    buffer_free(&state);
    return status;
}

static int choose_table(struct saving *saving)
{
    struct call *call = saving->call;
    const char *id = call_value(call, "table");
    if (!id)
        return certify_shown(saving);
    if (!call_takes_only(call, (const char *[]){"table", "output", "xlsx", "yes", "server", "token-file", NULL}))
        return EXIT_CANNOT_RUN;
    bool is_valid =
        hex_read(id, strlen(id), saving->id, HASH_SIZE, &call->error) || fail_at(&call->error, "--%s", "table");
    return is_valid ? EXIT_PASSED : EXIT_CANNOT_RUN;
}

static bool download(struct saving *saving, const char *resource, const char *path)
{
    struct buffer target = {0};
    buffer_printf(&target, "/v1/tables/%s/%s", hex_of(saving->id, HASH_SIZE).text, resource);
    bool is_saved = client_download(saving->client, target.data, path, &saving->call->error);
    buffer_free(&target);
    return is_saved;
}

static bool save_file(struct saving *saving, const char *resource, const char *name)
{
    char *path = path_join(saving->folder, name);
    bool is_saved = download(saving, resource, path);
    free(path);
    return is_saved;
}

/* The certificate comes last, so that a folder that has one is complete. */
static bool save_files(struct saving *saving)
{
    bool is_saved = true;
    for (int file = 0; is_saved && file < TABLE_FILE_COUNT; file++)
        is_saved = save_file(saving, table_file_names[file], table_file_names[file]);
    is_saved = is_saved && save_file(saving, "bundle", BUNDLE_FILE_NAME) &&
               save_file(saving, "certificate", BUNDLE_CERTIFICATE);
    if (!is_saved && !call_has(saving->call, "table"))
        error_prefix(&saving->call->error, "the table is certified but not saved; try again with --table %s",
                     hex_of(saving->id, HASH_SIZE).text);
    return is_saved;
}

static void print_outcome(struct saving *saving)
{
    const struct wording *wording = saving->call->wording;
    struct client_reply key = {0};
    struct buffer out = {0};
    say(&out, wording, "Certified table %s\n", hex_of(saving->id, HASH_SIZE).text);
    if (saving->is_repeat)
        say(&out, wording, "The same table was certified before, so nothing was entered.\n");
    say(&out, wording, "Saved in %s: table.html, table.csv, table.json, certificate, bundle.tar.zst\n",
        printable(saving->folder).text);
    if (client_send(saving->client, &(struct client_request){.target = "/v1/key"}, &key, &saving->call->error)) {
        const char *text = buffer_text(&key.body);
        say(&out, wording, "Anyone can check it, with no network:\n");
        buffer_printf(&out, "  jinhua check --key '%s' " BUNDLE_FILE_NAME "\n",
                      printable_bytes(text, strcspn(text, "\n'")).text);
    }
    print_and_free(&out);
    buffer_free(&key.body);
}

static bool warn_if_corrected(struct saving *saving)
{
    struct buffer text = {0};
    buffer_printf(&text, "/v1/tables/%s", hex_of(saving->id, HASH_SIZE).text);
    struct json_value *table = client_get_json(saving->client, text.data, &saving->call->error);
    const struct json_value *later = json_member(table, "superseded_by");
    buffer_clear(&text);
    for (size_t i = 0; later && i < later->count && later->items[i].text; i++)
        say(&text, saving->call->wording, "Warning: this table no longer stands. It was corrected by %s\n",
            printable(later->items[i].text).text);
    fputs(buffer_text(&text), stderr);
    bool is_known = table != NULL;
    json_free(table);
    buffer_free(&text);
    return is_known;
}

static int run_certify(struct call *call)
{
    struct saving saving = {.call = call, .client = client_open(call), .folder = call_value(call, "output")};
    if (!saving.client)
        return call_refuse(call);
    int status = prepare_folder(&saving) ? choose_table(&saving) : EXIT_CANNOT_RUN;
    if (status == EXIT_PASSED && !save_files(&saving))
        status = EXIT_CANNOT_RUN;
    if (status == EXIT_PASSED && call_has(call, "table") && !warn_if_corrected(&saving))
        status = EXIT_CANNOT_RUN;
    if (status == EXIT_PASSED)
        print_outcome(&saving);
    /* This comes last, so that its failure cannot hide that the table is certified. */
    if (status == EXIT_PASSED && call_has(call, "xlsx") && !download(&saving, "table.xlsx", call_value(call, "xlsx")))
        status = EXIT_CANNOT_RUN;
    if (status != EXIT_PASSED)
        call_refuse(call);
    if (status != EXIT_PASSED && saving.made_folder)
        rmdir(saving.folder);
    client_close(saving.client);
    return status;
}

const struct command certify_command = {
    .name = "certify",
    .summary = PHRASE("certify an event's table, and save it to a folder"),
    .description =
        PHRASE("Needs the admin token. The table enters the ledger and never changes; to correct it, certify\n"
               "another with --supersedes. --lang sets the language of table.html."),
    .example = "jinhua certify --event spring-cup -o spring-cup-final",
    .options =
        (const struct option_spec[]){
            {"output", "DIR", PHRASE("the folder to save it in"), .letter = 'o', .required = true},
            {"event", "NAME", PHRASE("the event")},
            SCOPE_OPTIONS,
            ROUND_OPTION,
            {"allow-held", NULL, PHRASE("certify although games are held; they are listed, and do not count")},
            {"supersedes", "ID",
             PHRASE("the earlier table that this one corrects; its options apply unless others are given")},
            {"shown", "STATE", PHRASE("refuse if the standings are no longer those that had this state")},
            {"yes", NULL, PHRASE("at a terminal, do not show the standings and ask first")},
            {"table", "ID", PHRASE("certify nothing, and save this earlier table again")},
            {"xlsx", "FILE", PHRASE("also save it as an Excel workbook, with headings in the language of --lang")},
            SERVER_OPTIONS,
            {0},
        },
    .run = run_certify,
};
