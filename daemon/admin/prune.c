#include <stdio.h>
#include <string.h>

#include "admin/upkeep.h"
#include "store/removal/prune.h"

static void print_damage(const char *description)
{
    printf("skipped: %s; run `jinhuad fsck`\n", description);
}

static void print_kept(uint64_t count, const char *why)
{
    if (count)
        printf("Kept, %s: %llu\n", why, (unsigned long long)count);
}

static int prune(struct call *call, const struct store_options *options)
{
    const char *before = call_value(call, "before");
    struct pruning pruning = {.takes_held = call_has(call, "held"),
                              .takes_certified = call_has(call, "certified"),
                              .to = call_value(call, "to"),
                              .on_damage = print_damage};
    if (!instant_parse(before, strlen(before), &pruning.before, &call->error)) {
        error_prefix(&call->error, "--before");
        return call_refuse(call);
    }
    bool is_done = store_prune(options, &pruning, &call->error);
    if (is_done || pruning.pruned)
        printf("Games pruned: %llu\n", (unsigned long long)pruning.pruned);
    print_kept(pruning.held, "held for a referee (--held prunes them too)");
    print_kept(pruning.certified, "in a certified table (--certified prunes them too)");
    print_kept(pruning.outdated, "until `jinhuad reverify` has judged them again");
    if (!is_done)
        return call_refuse(call);
    return pruning.damaged ? EXIT_NOT_PASSED : EXIT_PASSED;
}

static int run(struct call *call)
{
    return run_on_store(call, prune);
}

const struct command store_prune_command = {
    .name = "prune",
    .summary = "drop the moves of older games, and keep their verdicts",
    .description =
        "Standings and receipts stay as they are, and uploading a game again restores its moves. The daemon\n"
        "may be running. It is safe to kill, and to run again. The exit status is 1 if it skipped damage.",
    .example = "jinhuad prune --data /var/lib/jinhua --before 2027-01-01T00:00:00+08:00 --to /mnt/old-games",
    .options =
        (const struct option_spec[]){
            {"before", "TIME", "only games that started before this time", .required = true},
            {"to", "DIR", "first write the games to this folder, as .jsonl.zst files"},
            {"held", NULL, "also games that are held for a referee"},
            {"certified", NULL, "also games in a certified table, whose bundle then cannot replay them"},
            STORE_OPTIONS,
            {0},
        },
    .run = run,
};
