/* Commands and options as tables, which drive parsing, help, manual pages and completion in both programs. */
#ifndef JINHUA_CLI_COMMAND_H
#define JINHUA_CLI_COMMAND_H

#include <stdint.h>

#include "base/error.h"

enum { EXIT_PASSED = 0, EXIT_NOT_PASSED = 1, EXIT_CANNOT_RUN = 2 };

struct option_spec {
    const char *name;
    const char *value; /* what help calls the value, such as "FILE"; NULL for a switch */
    const char *help;  /* a phrase to translate */
    char letter;
    const char *environment; /* a variable that gives the value when the option is absent */
    bool required;
    bool repeats;
};

struct call;

struct command {
    const char *name;
    const char *operands; /* as help shows them, such as "PATH..."; NULL if it takes none */
    int least_operands;
    int most_operands;       /* ANY_NUMBER for no limit */
    const char *summary;     /* one line; a phrase to translate */
    const char *description; /* lines of at most 100 columns; a phrase to translate; may be NULL */
    const char *example;
    const struct option_spec *options; /* ends with {0}; every command also has --lang and --help */
    int (*run)(struct call *call);
};

enum { ANY_NUMBER = -1 };

struct program {
    const char *name;
    const char *summary;
    const struct command *const *commands;
    size_t command_count;
    const struct command *standard; /* runs when no command is named; may be NULL */
};

struct given_option {
    const struct option_spec *spec;
    const char *value;
};

/* One run of a command. */
struct call {
    const struct program *program;
    const struct command *command;
    const struct wording *wording;
    bool is_language_named; /* by --lang, which may also stand before the command */
    struct error error;     /* in that wording, for the command to use */
    struct given_option *given;
    size_t given_count;
    size_t typed_count; /* the first of those; the rest come from the environment */
    char **operands;
    int operand_count;
};

/* The options that every command has. Ends with {0}. */
extern const struct option_spec common_options[];

/* Parses the command line, runs the command and returns its exit status, or 2 if standard output failed. */
int program_run(const struct program *program, int argc, char **argv);

bool call_has(const struct call *call, const char *name);

/* The option's value, or NULL. call_value_at gives the values of one that repeats, from 0 until NULL. */
const char *call_value(const struct call *call, const char *name);
const char *call_value_at(const struct call *call, const char *name, size_t index);

/* Whether it is on the command line. A variable serves many commands, so one that has no use is no mistake. */
bool call_typed(const struct call *call, const char *name);

/* Fails if the option is typed without the one that it needs. */
bool call_needs(struct call *call, const char *name, const char *needed);

/* The first typed option that is neither --lang nor one of `names`, which ends with NULL; or NULL. */
const char *call_other_option(const struct call *call, const char *const *names);

/* Fails if there is such an option. The first of `names` is the option that leaves it without effect. */
bool call_takes_only(struct call *call, const char *const *names);

/* Leaves `*value` alone if the option is absent. On failure call->error says why. */
bool call_integer(struct call *call, const char *name, int64_t least, int64_t most, int64_t *value);

/* Prints call->error to standard error after the program's name, and returns EXIT_CANNOT_RUN. */
int call_refuse(const struct call *call);

/* Writes the text to standard output, and frees it. */
void print_and_free(struct buffer *text);

#endif
