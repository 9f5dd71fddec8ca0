#include "cli/help.h"

#include <stdio.h>

#include "render/columns.h"

struct command_title command_title(const struct program *program, const struct command *command)
{
    struct command_title title;
    bool named = command && command != program->standard;
    snprintf(title.text, sizeof title.text, "%s%s%s", program->name, named ? " " : "", named ? command->name : "");
    return title;
}

void say_usage(struct buffer *out, const struct program *program, const struct command *command)
{
    buffer_add_text(out, command_title(program, command).text);
    for (const struct option_spec *spec = command->options; spec && spec->name; spec++)
        if (spec->required)
            buffer_printf(out, " --%s %s", spec->name, spec->value);
    buffer_add_text(out, " [OPTION]...");
    if (command->operands)
        buffer_printf(out, " %s", command->operands);
}

static void add_options(struct columns *table, const struct option_spec *specs, const struct wording *wording)
{
    struct buffer cell = {0};
    for (const struct option_spec *spec = specs; spec && spec->name; spec++) {
        buffer_clear(&cell);
        buffer_add_text(&cell, "  ");
        if (spec->letter)
            buffer_printf(&cell, "-%c, ", spec->letter);
        buffer_printf(&cell, "--%s %s", spec->name, spec->value ? spec->value : "");
        columns_add(table, cell.data);
        buffer_clear(&cell);
        buffer_add_text(&cell, translate(wording, spec->help));
        if (spec->repeats)
            say(&cell, wording, "; may be repeated");
        if (spec->environment)
            say(&cell, wording, " (or $%s)", spec->environment);
        columns_add(table, cell.data);
    }
    buffer_free(&cell);
}

static void say_command(struct buffer *out, const struct program *program, const struct command *command,
                        const struct wording *wording)
{
    buffer_printf(out, "%s - %s\n\n", command_title(program, command).text, translate(wording, command->summary));
    say(out, wording, "Usage: ");
    say_usage(out, program, command);
    buffer_add_text(out, "\n");
    if (command->description)
        buffer_printf(out, "\n%s\n", translate(wording, command->description));
    say(out, wording, "\nOptions:\n");
    struct columns table = {.alignment = "ll"};
    add_options(&table, command->options, wording);
    add_options(&table, common_options, wording);
    columns_finish(&table, out);
    say(out, wording, "\nExample:\n  %s\n", command->example);
}

static void say_commands(struct buffer *out, const struct program *program, const struct wording *wording)
{
    say(out, wording, "\nCommands:\n");
    struct columns table = {.alignment = "lll"};
    for (size_t i = 0; i < program->command_count; i++) {
        columns_add(&table, "");
        columns_add(&table, program->commands[i]->name);
        columns_add(&table, translate(wording, program->commands[i]->summary));
    }
    columns_finish(&table, out);
    say(out, wording, "\nEach has its own help and an example: %s COMMAND --help\n", program->name);
    say(out, wording, "Exit status: 0 all good, 1 something did not pass, 2 the command could not run.\n");
}

void print_help(const struct program *program, const struct command *command, const struct wording *wording)
{
    struct buffer out = {0};
    if (command)
        say_command(&out, program, command, wording);
    else
        buffer_printf(&out, "%s - %s\n", program->name, translate(wording, program->summary));
    if (command == program->standard)
        say_commands(&out, program, wording);
    print_and_free(&out);
}
