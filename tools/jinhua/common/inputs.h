/* What the commands that read records share: their paths, and whom they trust. */
#ifndef JINHUA_TOOL_COMMON_INPUTS_H
#define JINHUA_TOOL_COMMON_INPUTS_H

#include "cli/command.h"
#include "verify/verdict.h"

// clang-format off
#define TRUST_OPTION \
    {"trust", "KEY", PHRASE("trust the host with this key of 64 hex digits"), .environment = "JINHUA_TRUST", \
     .repeats = true}
#define TRUST_OPTIONS TRUST_OPTION, {"any-host", NULL, PHRASE("also pass a faultless game that no trusted host signed")}
/* For a command that reads records but trusts no host, so that a script may give every command the same options. */
#define IDLE_TRUST_OPTIONS(help) {"trust", "KEY", help, .repeats = true}, {"any-host", NULL, help}
#define GAME_OPTION {"game", "ID", PHRASE("the game's id or digest, if the input has several")}
#define RULE_OPTION {"rule", "NAME=VALUE", PHRASE("a house rule, such as base=2"), .repeats = true}
#define JOBS_OPTION {"jobs", "N", PHRASE("how many threads to use; by default one for each core"), .letter = 'j'}
// clang-format on

/* Applies each --rule. On failure call->error says why. */
bool call_rules(struct call *call, struct house_rules *rules);

/* Reads --trust. On failure call->error says why. */
bool call_trust(struct call *call, struct trust *trust);

/* Whether a status is good enough for exit status 0, given --any-host. */
bool status_passes(const struct call *call, enum status status);

struct path_list {
    char **paths;
    size_t count, capacity;
};

/* Gives the list's own copy. */
const char *path_list_add(struct path_list *list, const char *path);

/*
 * The operands, with each folder replaced by the files under it in name order, hidden ones left out. What cannot be
 * listed is kept as a path, so that opening it reports the cause in its turn.
 */
void paths_from_operands(const struct call *call, struct path_list *list);
void path_list_free(struct path_list *list);

/*
 * The one record in the operands' files, or the one that --game names. Returns EXIT_PASSED, and the caller frees the
 * record; or it has printed why not, and returns the exit status.
 */
int read_one_record(struct call *call, struct record *record);

#endif
