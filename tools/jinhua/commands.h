/* The tool's commands, each defined in the file of its name. */
#ifndef JINHUA_TOOL_COMMANDS_H
#define JINHUA_TOOL_COMMANDS_H

#include "cli/command.h"

extern const struct command verify_command;
extern const struct command audit_command;
extern const struct command import_command;
extern const struct command fit_command;
extern const struct command explain_command;
extern const struct command report_command;
extern const struct command score_command;
extern const struct command wall_command;
extern const struct command simulate_command;
extern const struct command keygen_command;
extern const struct command upload_command;
extern const struct command games_command;
extern const struct command changes_command;
extern const struct command standings_command;
extern const struct command event_command;
extern const struct command rule_command;
extern const struct command direct_command;
extern const struct command attest_command;
extern const struct command certify_command;
extern const struct command check_command;
extern const struct command referees_command;
extern const struct command publish_command;
extern const struct command host_command;
extern const struct command prune_command;
extern const struct command erase_command;

extern const struct program tool_program;

#endif
