/* The tool's commands, each defined in the file of its name. */
#ifndef JINHUA_TOOL_COMMANDS_H
#define JINHUA_TOOL_COMMANDS_H

#include "cli/command.h"

extern const struct command verify_command __attribute__((weak));
extern const struct command explain_command __attribute__((weak));
extern const struct command report_command __attribute__((weak));
extern const struct command score_command __attribute__((weak));
extern const struct command wall_command __attribute__((weak));
extern const struct command simulate_command __attribute__((weak));
extern const struct command keygen_command __attribute__((weak));
extern const struct command upload_command __attribute__((weak));
extern const struct command games_command __attribute__((weak));
extern const struct command standings_command __attribute__((weak));
extern const struct command rule_command __attribute__((weak));
extern const struct command attest_command __attribute__((weak));
extern const struct command certify_command __attribute__((weak));
extern const struct command check_command __attribute__((weak));
extern const struct command host_command __attribute__((weak));

extern const struct program tool_program;

#endif
