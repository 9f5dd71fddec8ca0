#include "commands.h"

#include "base/memory.h"

static const struct command *const commands[] = {
    &verify_command,   &import_command, &fit_command,     &audit_command,     &explain_command,
    &report_command,   &score_command,  &wall_command,    &simulate_command,  &keygen_command,
    &upload_command,   &games_command,  &changes_command, &standings_command, &event_command,
    &rule_command,     &direct_command, &attest_command,  &certify_command,   &publish_command,
    &referees_command, &check_command,  &host_command,    &prune_command,     &erase_command,
};

const struct program tool_program = {
    .name = "jinhua",
    .summary = PHRASE("the referee for two-player Jinhua mahjong"),
    .commands = commands,
    .command_count = COUNT_OF(commands),
};
