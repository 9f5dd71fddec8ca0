#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "commands.h"
#include "common/inputs.h"
#include "common/progress.h"
#include "import/importer.h"
#include "import/output.h"

enum { TILE_MAP_MAX = 64 << 10 };

struct run {
    struct call *call;
    struct output *output;
    struct progress progress;
    bool shows_progress, some_unreadable;
    uint64_t games, problems;
};

static bool take_game(void *context, struct record *record)
{
    struct run *run = context;
    run->games++;
    if (run->shows_progress)
        progress_show(&run->progress, run->call->wording, run->games);
    return output_add(run->output, record);
}

static void take_problem(void *context, const struct error *problem)
{
    struct run *run = context;
    run->problems++;
    progress_hide(&run->progress);
    run->call->error = *problem;
    call_refuse(run->call);
}

static enum import_status import_paths(struct run *run, struct importer *importer, const struct path_list *list)
{
    struct source *source = source_new();
    enum import_status status = IMPORT_OK;
    for (size_t i = 0; status == IMPORT_OK && i < list->count; i++) {
        bool is_open = source_open_file(source, list->paths[i], &run->call->error);
        status = is_open ? importer_read(importer, source, list->paths[i]) : IMPORT_UNREADABLE;
        if (status == IMPORT_UNREADABLE) {
            take_problem(run, &run->call->error);
            importer_note_gap(importer);
            run->some_unreadable = true;
            status = IMPORT_OK;
        }
    }
    source_free(source);
    return status == IMPORT_OK ? importer_finish(importer) : status;
}

static int conclude(struct run *run, enum import_status status)
{
    struct call *call = run->call;
    progress_hide(&run->progress);
    if (status == IMPORT_FAILED)
        return call_refuse(call);
    if (run->games && !run->problems)
        return EXIT_PASSED;
    if (run->problems)
        error_set(&call->error, "games written: %llu; problems: %llu", (unsigned long long)run->games,
                  (unsigned long long)run->problems);
    else
        error_set(&call->error, "the input has no row");
    call_refuse(call);
    return run->some_unreadable ? EXIT_CANNOT_RUN : EXIT_NOT_PASSED;
}

static int import(struct call *call, const struct tile_codes *codes, const struct house_rules *rules,
                  const struct signer *host)
{
    struct run run = {.call = call, .shows_progress = !isatty(STDOUT_FILENO)};
    struct import_job job = {
        .codes = codes, .rules = rules, .take_game = take_game, .take_problem = take_problem, .context = &run};
    struct importer *importer = importer_new(&job, &call->error);
    if (!importer)
        return call_refuse(call);
    struct path_list list = {0};
    paths_from_operands(call, &list);
    run.output = output_new(host);
    enum import_status status = import_paths(&run, importer, &list);
    output_finish(run.output);
    importer_free(importer);
    path_list_free(&list);
    return conclude(&run, status);
}

static bool read_tile_codes(struct call *call, struct tile_codes *codes)
{
    const char *path = call_value(call, "tiles");
    tile_codes_standard(codes);
    if (!path)
        return true;
    struct buffer text = {0};
    bool is_read = file_read(path, TILE_MAP_MAX, &text, &call->error);
    if (is_read && !tile_codes_parse(codes, buffer_text(&text), text.length, &call->error))
        is_read = fail_at(&call->error, "%s", printable(path).text);
    buffer_free(&text);
    return is_read || fail_at(&call->error, "--%s", "tiles");
}

static int run_import(struct call *call)
{
    struct tile_codes codes;
    struct house_rules rules;
    house_rules_init(&rules);
    if (!read_tile_codes(call, &codes) || !call_rules(call, &rules))
        return call_refuse(call);
    const char *key_path = call_value(call, "host-key");
    struct signer *host = key_path ? signer_load(key_path, &call->error) : NULL;
    if (key_path && !host)
        return call_refuse(call);
    int status = import(call, &codes, &rules, host);
    signer_free(host);
    return status;
}

const struct command import_command = {
    .name = "import",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = PHRASE("turn a game server's own log into records"),
    .description = PHRASE("Reads one JSON row for each hand, with a game's rows together, and writes one record a\n"
                          "line. A row has game, hand, started, players, dealer, wild, deals, moves and points, and\n"
                          "may have hands, event and dissolved.\n"
                          "\n"
                          "A game that cannot be read for certain is named and left out, and the exit status is 1.\n"
                          "The same rows and options always give the same records."),
    .example = "jinhua import --tiles tiles.json --rule base=2 --host-key host.key rows.jsonl.zst > games.jsonl",
    .options =
        (const struct option_spec[]){
            {"tiles", "FILE", PHRASE("a JSON map from the server's codes to tiles, such as {\"37\": \"5z\"}")},
            RULE_OPTION,
            {"host-key", "FILE", PHRASE("sign as the host with this key; without it, write transcripts")},
            {0},
        },
    .run = run_import,
};
