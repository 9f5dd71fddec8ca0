/* The daemon's commands, each defined in the file of its name. */
#ifndef JINHUA_ADMIN_COMMANDS_H
#define JINHUA_ADMIN_COMMANDS_H

#include "cli/command.h"

extern const struct command serve_command;
extern const struct command backup_command;
extern const struct command restore_command;
extern const struct command fsck_command;
extern const struct command reverify_command;
extern const struct command store_prune_command;
extern const struct command migrate_command;

extern const struct program daemon_program;

#endif
