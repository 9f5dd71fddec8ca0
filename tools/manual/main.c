/* Usage: write-manual FOLDER. Writes each manual page into the folder, and completion's words to standard output. */
#include <stdio.h>
#include <stdlib.h>

#include "admin/commands.h"
#include "base/file.h"
#include "base/memory.h"
#include "commands.h"
#include "page.h"

static const struct manual manuals[] = {
    {&tool_program, 1,
     ".SH INPUT\nRecords may be plain, zstd or gzip. A \\fB\\-\\fR is standard input; a folder is read recursively.\n",
     ".BR jinhuad (8)\n"},
    {&daemon_program, 8,
     ".SH FILES\n"
     ".TP\n.I /etc/jinhua/jinhuad.conf\nthe settings of jinhuad.service\n"
     ".TP\n.I /var/lib/jinhua\nits store, certifying key and admin token\n"
     ".TP\n.I /var/backups/jinhua\nthe backups that jinhuad\\-backup.timer makes\n",
     ".BR jinhua (1),\nand the operating guide, \\fIshare/doc/jinhua/systemd/README.md\\fR\n"},
};

static bool save_page(const char *folder, const struct manual *manual, const struct command *command,
                      struct error *error)
{
    struct buffer path = {0}, page = {0};
    buffer_printf(&path, "%s/%s.%d", folder, page_name(manual, command).text, manual->section);
    write_page(&page, manual, command);
    bool is_saved = file_replace(path.data, page.data, page.length, 0644, error);
    buffer_free(&path);
    buffer_free(&page);
    return is_saved;
}

/* An option that takes a value is followed by "=" and the value's name. */
static void print_options(const struct option_spec *specs)
{
    for (const struct option_spec *spec = specs; spec && spec->name; spec++) {
        const char *sign = spec->value ? "=" : "", *value = spec->value ? spec->value : "";
        printf(" --%s%s%s", spec->name, sign, value);
        if (spec->letter)
            printf(" -%c%s%s", spec->letter, sign, value);
    }
}

static void print_words(const struct program *program, const struct command *command)
{
    printf("    '%s %s') echo '", program->name, command ? command->name : "");
    const struct command *run = command ? command : program->standard;
    for (size_t i = 0; !command && i < program->command_count; i++)
        printf(" %s", program->commands[i]->name);
    print_options(run ? run->options : NULL);
    print_options(common_options);
    printf("' ;;\n");
}

static bool describe(const char *folder, const struct manual *manual, struct error *error)
{
    const struct program *program = manual->program;
    print_words(program, NULL);
    bool is_saved = save_page(folder, manual, program->standard, error);
    for (size_t i = 0; is_saved && i < program->command_count; i++) {
        print_words(program, program->commands[i]);
        is_saved = save_page(folder, manual, program->commands[i], error);
    }
    return is_saved;
}

int main(int argc, char **argv)
{
    struct error error = {0};
    bool is_done = argc == 2 || fail(&error, "%s", "usage: write-manual FOLDER");
    printf("\n_jinhua_words() {\n    case $1 in\n");
    for (size_t i = 0; is_done && i < COUNT_OF(manuals); i++)
        is_done = describe(argv[1], &manuals[i], &error);
    printf("    esac\n}\n");
    if (!is_done)
        fprintf(stderr, "%s\n", error.text);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
