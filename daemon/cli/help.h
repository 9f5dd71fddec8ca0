/* --help, from the tables of commands and options. */
#ifndef JINHUA_CLI_HELP_H
#define JINHUA_CLI_HELP_H

#include "cli/command.h"

struct command_title {
    char text[64];
};

/* "jinhua verify"; the program's name alone for NULL and for the standard command. */
struct command_title command_title(const struct program *program, const struct command *command);

/* "jinhua keygen --output FILE [OPTION]..." */
void say_usage(struct buffer *out, const struct program *program, const struct command *command);

/* One command's help, or for NULL the program's. */
void print_help(const struct program *program, const struct command *command, const struct wording *wording);

#endif
