/* Manual pages, in man(7) markup. */
#ifndef JINHUA_MANUAL_PAGE_H
#define JINHUA_MANUAL_PAGE_H

#include "cli/help.h"

struct manual {
    const struct program *program;
    int section;
    const char *closing;   /* the markup of further sections, for the program's own page */
    const char *companion; /* the markup that names the other program's page */
};

/* "jinhua-verify"; the program's name alone for NULL and for the standard command. */
struct command_title page_name(const struct manual *manual, const struct command *command);

/* One command's page. The program's own is that of its standard command, which may be NULL. */
void write_page(struct buffer *out, const struct manual *manual, const struct command *command);

#endif
