#include <string.h>

#include "commands.h"
#include "host/pruning.h"

static int run_prune(struct call *call)
{
    const char *before = call_value(call, "before");
    struct host_pruning pruning = {.records = call_value(call, "records"), .to = call_value(call, "to")};
    if (!instant_parse(before, strlen(before), &pruning.before, &call->error)) {
        error_prefix(&call->error, "--%s", "before");
        return call_refuse(call);
    }
    bool is_done = host_prune(&pruning, &call->error);
    struct buffer out = {0};
    say(&out, call->wording, "Games removed: %llu\n", (unsigned long long)pruning.count);
    print_and_free(&out);
    return is_done ? EXIT_PASSED : call_refuse(call);
}

const struct command prune_command = {
    .name = "prune",
    .summary = PHRASE("remove old games from the records folder of jinhua host"),
    .description = PHRASE("The host may be running, and still refuses the ids of these games afterwards.\n"
                          "For a daemon's store, use jinhuad prune."),
    .example = "jinhua prune --records tables/records --before 2027-01-01T00:00:00+08:00 --to old-games",
    .options =
        (const struct option_spec[]){
            {"records", "DIR", PHRASE("the host's records folder"), .required = true},
            {"before", "TIME", PHRASE("only games started before this time"), .required = true},
            {"to", "DIR", PHRASE("first write the games to this folder, as .jsonl.zst files")},
            {0},
        },
    .run = run_prune,
};
