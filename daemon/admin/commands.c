#include "admin/commands.h"

#include "base/memory.h"

static const struct command *const commands[] = {
    &serve_command,    &backup_command,      &restore_command, &fsck_command,
    &reverify_command, &store_prune_command, &migrate_command,
};

const struct program daemon_program = {
    .name = "jinhuad",
    .summary = "the referee's daemon for two-player Jinhua mahjong",
    .commands = commands,
    .command_count = COUNT_OF(commands),
    .standard = &serve_command,
};
