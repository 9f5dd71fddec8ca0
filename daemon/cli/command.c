#include "cli/command.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "cli/help.h"
#include "words/language.h"

enum { OPTIONS_MAX = 64, FIRST_LONG_CODE = 256 };

const struct option_spec common_options[] = {
    {"lang", "LANG", PHRASE("en, zh-Hans or zh-Hant; by default the locale's")},
    {"help", NULL, PHRASE("show this help"), .letter = 'h'},
    {0},
};

/* The command's options, and the same in getopt's form. */
struct grammar {
    const struct option_spec *specs[OPTIONS_MAX];
    struct option longs[OPTIONS_MAX + 1];
    char letters[2 * OPTIONS_MAX + 2];
    int count;
};

static void grammar_add(struct grammar *grammar, const struct option_spec *specs)
{
    for (const struct option_spec *spec = specs; spec && spec->name && grammar->count < OPTIONS_MAX; spec++) {
        int code = spec->letter ? spec->letter : FIRST_LONG_CODE + grammar->count;
        grammar->longs[grammar->count] = (struct option){spec->name, spec->value != NULL, NULL, code};
        grammar->specs[grammar->count++] = spec;
        char *end = grammar->letters + strlen(grammar->letters);
        end[0] = spec->letter;
        end[1] = spec->letter && spec->value ? ':' : '\0';
    }
}

static const struct option_spec *grammar_find(const struct grammar *grammar, int code)
{
    for (int i = 0; i < grammar->count; i++)
        if (grammar->longs[i].val == code)
            return grammar->specs[i];
    return NULL;
}

static bool read_options(struct call *call, const struct grammar *grammar, int argc, char **argv)
{
    for (int code; (code = getopt_long(argc, argv, grammar->letters, grammar->longs, NULL)) != -1;) {
        const struct option_spec *spec = grammar_find(grammar, code);
        if (code == ':')
            return fail(&call->error, "%s needs a value", printable(argv[optind - 1]).text);
        if (!spec) {
            const char letter[] = {'-', (char)optopt, '\0'};
            bool is_letter = optopt && !grammar_find(grammar, optopt);
            return fail(&call->error, "unknown option %s", printable(is_letter ? letter : argv[optind - 1]).text);
        }
        if (call_has(call, spec->name) && !spec->value)
            continue;
        if (call_has(call, spec->name) && !spec->repeats)
            return fail(&call->error, "--%s is given twice", spec->name);
        call->given[call->given_count++] = (struct given_option){.spec = spec, .value = spec->value ? optarg : ""};
    }
    call->typed_count = call->given_count;
    call->operands = argv + optind;
    call->operand_count = argc - optind;
    return true;
}

static bool complete_options(struct call *call, const struct grammar *grammar)
{
    for (int i = 0; i < grammar->count; i++) {
        const struct option_spec *spec = grammar->specs[i];
        const char *inherited = spec->environment ? getenv(spec->environment) : NULL;
        if (call_has(call, spec->name))
            continue;
        if (inherited && *inherited)
            call->given[call->given_count++] = (struct given_option){.spec = spec, .value = inherited};
        else if (spec->required)
            return fail(&call->error, "--%s %s is required", spec->name, spec->value);
    }
    return true;
}

static bool check_operands(struct call *call)
{
    const struct command *command = call->command;
    if (call->operand_count < command->least_operands)
        return fail(&call->error, "expected %s", command->operands);
    if (command->most_operands != ANY_NUMBER && call->operand_count > command->most_operands)
        return fail(&call->error, "did not expect \"%s\"", printable(call->operands[command->most_operands]).text);
    return true;
}

static int refuse_usage(const struct call *call)
{
    call_refuse(call);
    fprintf(stderr, translate(call->wording, "See: %s --help\n"), command_title(call->program, call->command).text);
    return EXIT_CANNOT_RUN;
}

static int run_command(struct call *call, int argc, char **argv)
{
    struct grammar grammar = {.letters = ":"};
    grammar_add(&grammar, call->command->options);
    grammar_add(&grammar, common_options);
    if (!read_options(call, &grammar, argc, argv))
        return refuse_usage(call);
    if (call_has(call, "help")) {
        print_help(call->program, call->command, call->wording);
        return EXIT_PASSED;
    }
    if (!complete_options(call, &grammar) || !check_operands(call))
        return refuse_usage(call);
    return call->command->run(call);
}

/* How many arguments --lang takes up at argv[0], with its value in `*name`. */
static int language_option(char **argv, const char **name)
{
    static const char joined[] = "--lang=";
    if (strcmp(argv[0], "--lang") == 0 && argv[1]) {
        *name = argv[1];
        return 2;
    }
    if (strncmp(argv[0], joined, strlen(joined)) != 0)
        return 0;
    *name = argv[0] + strlen(joined);
    return 1;
}

/* Looked for before the other options, so that errors in them are in the right language. */
static bool choose_language(struct call *call, int argc, char **argv)
{
    const char *name = NULL;
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        language_option(argv + i, &name);
    const struct wording *named = wording_find(name);
    call->is_language_named = named != NULL;
    call->error.wording = call->wording = named ? named : wording_from_locale();
    if (name && !named)
        return fail(&call->error, "--lang: expected en, zh-Hans or zh-Hant, found \"%s\"", printable(name).text);
    return true;
}

static const struct command *find_command(const struct program *program, const char *name)
{
    for (size_t i = 0; i < program->command_count; i++)
        if (strcmp(program->commands[i]->name, name) == 0)
            return program->commands[i];
    return NULL;
}

static int dispatch(struct call *call, int argc, char **argv)
{
    const struct program *program = call->program;
    const char *language = NULL;
    int first = 1 + (argc > 1 ? language_option(argv + 1, &language) : 0);
    const char *word = first < argc ? argv[first] : "";
    if (strcmp(word, "--version") == 0) {
        printf("%s %s\n", program->name, JINHUA_VERSION);
        return EXIT_PASSED;
    }
    if (strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        const struct command *topic = first + 1 < argc ? find_command(program, argv[first + 1]) : NULL;
        print_help(program, topic ? topic : program->standard, call->wording);
        return EXIT_PASSED;
    }
    if ((call->command = find_command(program, word)))
        return run_command(call, argc - first, argv + first);
    if ((!*word || *word == '-') && (call->command = program->standard))
        return run_command(call, argc, argv);
    if (*word)
        error_set(&call->error, "unknown command \"%s\"", printable(word).text);
    else
        error_set(&call->error, "expected a command");
    return refuse_usage(call);
}

int program_run(const struct program *program, int argc, char **argv)
{
    struct call call = {.program = program, .given = allocate((size_t)argc + OPTIONS_MAX, sizeof *call.given)};
    int status = choose_language(&call, argc, argv) ? dispatch(&call, argc, argv) : call_refuse(&call);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        error_set(&call.error, "cannot write the output: %s", strerror(errno));
        status = call_refuse(&call);
    }
    free(call.given);
    return status;
}

const char *call_value_at(const struct call *call, const char *name, size_t index)
{
    for (size_t i = 0; i < call->given_count; i++)
        if (strcmp(call->given[i].spec->name, name) == 0 && index-- == 0)
            return call->given[i].value;
    return NULL;
}

const char *call_value(const struct call *call, const char *name)
{
    return call_value_at(call, name, 0);
}

bool call_has(const struct call *call, const char *name)
{
    return call_value(call, name) != NULL;
}

bool call_typed(const struct call *call, const char *name)
{
    for (size_t i = 0; i < call->typed_count; i++)
        if (strcmp(call->given[i].spec->name, name) == 0)
            return true;
    return false;
}

bool call_needs(struct call *call, const char *name, const char *needed)
{
    return !call_typed(call, name) || call_has(call, needed) || fail(&call->error, "--%s needs --%s", name, needed);
}

const char *call_other_option(const struct call *call, const char *const *names)
{
    for (size_t i = 0; i < call->typed_count; i++) {
        const char *typed = call->given[i].spec->name;
        const char *const *name = names;
        while (*name && strcmp(*name, typed) != 0)
            name++;
        if (!*name && strcmp(typed, "lang") != 0)
            return typed;
    }
    return NULL;
}

bool call_takes_only(struct call *call, const char *const *names)
{
    const char *other = call_other_option(call, names);
    return !other || fail(&call->error, "--%s has no effect with --%s; leave it out", other, names[0]);
}

bool call_integer(struct call *call, const char *name, int64_t least, int64_t most, int64_t *value)
{
    const char *text = call_value(call, name);
    return !text || decimal_parse(text, least, most, value, &call->error) || fail_at(&call->error, "--%s", name);
}

int call_refuse(const struct call *call)
{
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", call->program->name, call->error.text);
    return EXIT_CANNOT_RUN;
}

void print_and_free(struct buffer *text)
{
    fwrite(buffer_text(text), 1, text->length, stdout);
    buffer_free(text);
}
