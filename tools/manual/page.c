#include "page.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

struct command_title page_name(const struct manual *manual, const struct command *command)
{
    struct command_title name = command_title(manual->program, command);
    char *space = strchr(name.text, ' ');
    if (space)
        *space = '-';
    return name;
}

/* What is typed must come out as it is, to be pasted into a shell. */
static const char *markup_of(uint32_t character)
{
    static const char *const special[128] = {
        ['-'] = "\\-", ['\\'] = "\\e", ['\''] = "\\(aq", ['"'] = "\\(dq", ['`'] = "\\(ga", ['~'] = "\\(ti"};
    return character < 128 ? special[character] : NULL;
}

static void add_escaped(struct buffer *out, const char *text)
{
    uint32_t character = 0;
    for (int length; *text && (length = utf8_next(text, strlen(text), &character)); text += length) {
        if (character == '.' && out->data[out->length - 1] == '\n')
            buffer_add_text(out, "\\&");
        if (markup_of(character))
            buffer_add_text(out, markup_of(character));
        else
            buffer_add(out, text, (size_t)length);
    }
}

static void add_between(struct buffer *out, const char *before, const char *text, const char *after)
{
    buffer_add_text(out, before);
    add_escaped(out, text);
    buffer_add_text(out, after);
}

static void add_heading(struct buffer *out, const struct manual *manual, const struct command *command)
{
    struct command_title name = page_name(manual, command), capitals = name;
    for (char *at = capitals.text; *at; at++)
        *at = (char)toupper(*at);
    buffer_printf(out, ".TH %s %d \"\" \"jinhua " JINHUA_VERSION "\"\n.nh\n.ad l\n", capitals.text, manual->section);
    add_between(out, ".SH NAME\n", name.text, " \\- ");
    add_between(out, "", command ? command->summary : manual->program->summary, "\n.SH SYNOPSIS\n");
    if (command) {
        struct buffer usage = {0};
        say_usage(&usage, manual->program, command);
        size_t title_length = strlen(command_title(manual->program, command).text);
        add_between(out, "\\fB", command_title(manual->program, command).text, "\\fR");
        add_between(out, "", usage.data + title_length, "\n.br\n");
        buffer_free(&usage);
    }
    if (command == manual->program->standard)
        add_between(out, "\\fB", manual->program->name, "\\fR COMMAND [OPTION]...\n");
}

static void add_options(struct buffer *out, const struct option_spec *specs)
{
    for (const struct option_spec *spec = specs; spec && spec->name; spec++) {
        buffer_add_text(out, ".TP\n");
        if (spec->letter)
            buffer_printf(out, "\\fB\\-%c\\fR, ", spec->letter);
        add_between(out, "\\fB\\-\\-", spec->name, "\\fR");
        if (spec->value)
            add_between(out, " \\fI", spec->value, "\\fR");
        add_between(out, "\n", spec->help, spec->repeats ? "; may be repeated" : "");
        if (spec->environment)
            add_between(out, " (or \\fB$", spec->environment, "\\fR)");
        buffer_add_text(out, "\n");
    }
}

static void add_commands(struct buffer *out, const struct manual *manual)
{
    buffer_add_text(out, ".SH COMMANDS\n");
    for (size_t i = 0; i < manual->program->command_count; i++) {
        const struct command *command = manual->program->commands[i];
        if (command == manual->program->standard)
            continue;
        add_between(out, ".TP\n\\fB", page_name(manual, command).text, "\\fR");
        buffer_printf(out, "(%d)\n", manual->section);
        add_between(out, "", command->summary, "\n");
    }
}

void write_page(struct buffer *out, const struct manual *manual, const struct command *command)
{
    bool is_main = command == manual->program->standard;
    add_heading(out, manual, command);
    if (command && command->description)
        add_between(out, ".SH DESCRIPTION\n", command->description, "\n");
    if (is_main)
        add_commands(out, manual);
    buffer_add_text(out, ".SH OPTIONS\n");
    add_options(out, command ? command->options : NULL);
    add_options(out, common_options);
    buffer_add_text(out, ".SH EXIT STATUS\n0 all good, 1 something did not pass, 2 the command could not run.\n");
    if (command)
        add_between(out, ".SH EXAMPLE\n", command->example, "\n");
    if (is_main)
        buffer_printf(out, "%s.SH SEE ALSO\n%s", manual->closing, manual->companion);
    else
        buffer_printf(out, ".SH SEE ALSO\n.BR %s (%d)\n", manual->program->name, manual->section);
}
